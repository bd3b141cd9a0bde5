import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from roller.book.pages.sentences import compile_markdown
from roller.views.sentence import sentence_html, with_plain_dice
from tests.helpers import GAMES

# A link in a sentence is exempt, plain dice in one are as wide as their words, and a checkbox is tapped by its label.
SMALL_TARGETS = """[...document.querySelectorAll(
  ".md-header__button, article :is(button, select, summary, textarea, input[type=text], label:has(input), a[class^=r-])"
)].filter((target) => {
  const { width, height } = target.getBoundingClientRect();
  const narrowest = target.matches(".r-plain-dice .r-inline") ? 24 : 43.9;
  return target.checkVisibility() && width > 0 && (width < narrowest || height < 43.9);
}).map((target) => target.outerHTML)"""
# A button is taller than its line, so its margin lies over the lines around it.
COVERED_WORDS = """[...document.querySelectorAll("article :is(.r-inline span, a)")].filter((words) => {
  const { x, width, top, bottom } = words.getClientRects()[0], target = words.closest("button, a");
  return [top + 3, bottom - 3].some((y) => !target.contains(document.elementFromPoint(x + width / 2, y)));
}).map((words) => words.outerHTML)"""
# Contrast is by far the slowest rule, so it is judged on the first few texts in each colour and size on each backdrop.
# Only colours differ in the dark, so only their rules are run again.
VIOLATIONS = """async (scope) => {
  const options = { resultTypes: ["violations"], preload: false };
  const seen = (window.looksSeen ??= {});
  const backdrop = (element) => {
    if (!element) return "";
    const { backgroundColor, backgroundImage, opacity } = getComputedStyle(element);
    const layer = `${backgroundColor} ${backgroundImage} ${opacity};`;
    return backdrop(element.parentElement) + (layer === "rgba(0, 0, 0, 0) none 1;" ? "" : layer);
  };
  const isNewLook = (element) => {
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (!(hasText || element.matches("input, select, textarea")) || element.closest(":disabled")) return false;
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    const { color, fontSize, fontWeight } = getComputedStyle(element);
    const look = [color, fontSize, fontWeight, backdrop(element)].join();
    seen[look] = (seen[look] ?? 0) + 1;
    return seen[look] <= 3;
  };
  const run = (more) => {
    for (const each of document.querySelectorAll(`${scope} *`)) each.toggleAttribute("data-judged", isNewLook(each));
    return axe.run(scope, { ...options, ...more });
  };
  axe.configure({ rules: [{ id: "color-contrast", selector: "[data-judged]" }] });
  const light = await run();
  Object.assign(document.body.dataset, { mdColorSwitching: "", mdColorScheme: "slate" });
  const dark = await run({ runOnly: ["color-contrast", "link-in-text-block"] });
  document.body.dataset.mdColorScheme = "default";
  return Object.entries({ light, dark }).flatMap(([scheme, { violations }]) => violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.slice(0, 2).map((node) =>
      [scheme, id, node.html.slice(0, 150), node.failureSummary.slice(0, 250)])));
}"""
OPEN_AND_ROLL = """() => {
  for (const fold of document.querySelectorAll("article details")) fold.open = true;
  const button = document.querySelector(".r-primary, .r-tile");
  window.rolledIn = button?.closest("[data-state]");
  button?.click();
  return Boolean(button);
}"""
ALL_DRAWN = """!document.querySelector(".r-tool-output:empty, [aria-busy=true]")
  && (!rolledIn || rolledIn.querySelector(".r-result:not(:empty)"))"""


def problems(page, scope="html"):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate(VIOLATIONS, scope)
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        found.append("scrolls sideways")
    return found + page.evaluate(SMALL_TARGETS)[:2]


@pytest.mark.parametrize("half", [0, 1])
def test_every_page_at_phone_width_with_a_roll_made_and_every_fold_open(reader, host, half):
    page, found, rolled = reader.open("dread/").page, {}, 0
    page.emulate_media(reduced_motion="reduce")
    paths = re.findall(r"<loc>.*?/repo/(.*?)</loc>", (host.folder / "repo/sitemap.xml").read_text())
    assert len(paths) > 40
    for path in paths[half::2]:
        reader.follow(path)
        rolled += page.evaluate(OPEN_AND_ROLL)
        page.wait_for_function(ALL_DRAWN)
        # What surrounds the article differs only from game to game.
        found[path] = problems(page, "html" if path.count("/") < 2 else "article")
    assert rolled >= 3
    assert not {path: each for path, each in found.items() if each}


def test_faint_text_is_caught_in_either_scheme(reader):
    page = reader.open("dread/glossary/", wait=False).page
    page.locator("article").evaluate("""(article) => article.insertAdjacentHTML(
      "afterbegin", '<p style="color: #ddd">Faint by day</p><p style="color: #333">Faint by night</p>')""")
    found = [(scheme, rule) for scheme, rule, *_ in problems(page, "article")]
    assert found == [("light", "color-contrast"), ("dark", "color-contrast")]


def test_a_page_that_scrolls_sideways_is_caught(reader):
    page = reader.open("dread/glossary/", wait=False).page
    page.locator("article").evaluate("""(article) => article.insertAdjacentHTML(
      "afterbegin", '<p style="width: 600px">Too wide</p>')""")
    assert "scrolls sideways" in problems(page, "article")


def test_a_tap_on_dice_or_a_link_in_a_sentence_never_lands_on_the_next_line(reader):
    plain, boxed = "".join(with_plain_dice("d6")), sentence_html(compile_markdown("`dice: d6`"))
    lines = (plain, plain, '<a href="#">link</a>', boxed)
    reader.show(f"<p>{'<br>'.join(lines * 2)}</p>")
    assert reader.page.evaluate(COVERED_WORDS) == []
    assert reader.page.evaluate(SMALL_TARGETS) == []


def test_desktop_width_with_search_open(new_reader):
    page = new_reader(viewport={"width": 1280, "height": 800}).open("dread/rules/").page
    assert problems(page) == []
    page.get_by_role("textbox", name="Search").press_sequentially("reroll")
    expect(page.locator(".md-search-result__item").first).to_be_visible()
    page.wait_for_function("!document.getAnimations().length")  # contrast is judged once the panel has faded in
    assert problems(page) == []


@pytest.mark.parametrize(("motion", "animation"), [("reduce", "none"), ("no-preference", "r-land")])
def test_dice_move_only_for_those_who_allow_it(reader, motion, animation):
    reader.open("dread/").page.emulate_media(reduced_motion=motion)
    expect(reader.roll(reader.calculator("dread.check")).locator(".r-die")).to_have_css("animation-name", animation)


@pytest.mark.parametrize("slug", GAMES.slugs)
def test_a_reference_prints_on_one_page(reader, slug):
    page = reader.open(f"{slug}/reference/", wait=False).page
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def test_the_404_page_leads_back(new_reader):
    reader = new_reader()
    page = reader.open("dread/no/such/page/", wait=False).page
    assert problems(page) == []
    page.locator("article").get_by_role("link", name="Dread").click()
    expect(reader.calculator("dread.check")).to_have_attribute("data-state", "ready")
