import re

import pytest
from playwright.sync_api import expect

from tests.browser.reader import answered, fill, result_of

CHECK = "elder-days.check"
KEEP_MEMORY = """const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (source, imports) => {
  const made = await instantiate(source, imports);
  self.memory = imports.env.memory ?? made.instance.exports.memory;
  return made;
};"""


def prefix_worker(reader, host, script):
    body = script + next(host.folder.rglob("worker.js")).read_text("utf-8")
    reader.page.context.route("**/worker.js", lambda route: route.fulfill(body=body, content_type="text/javascript"))


def test_a_page_is_complete_without_javascript(new_reader):
    check = new_reader(java_script_enabled=False).open("elder-days/rules/", wait=False).calculator(CHECK)
    expect(check).to_have_attribute("data-state", "static")
    expect(check.get_by_label("Bonus")).to_have_value("0")
    expect(check.get_by_role("status")).to_contain_text("difficulty 10")
    expect(check.locator(".r-chances")).to_contain_text("55.0%")


@pytest.mark.parametrize("held", [".wasm", "/main.js"])
def test_a_click_during_loading_is_answered(reader, host, held):
    host.fault = lambda path: "held" if path.endswith(held) else None
    reader.page.goto(f"{reader.site}elder-days/", wait_until="commit")
    check = reader.calculator(CHECK)
    fill(check, bonus=3, faces=9)
    reader.click("Roll", check)
    expect(check).not_to_have_attribute("data-state", "ready")
    host.release.set()
    expect(check.get_by_role("status")).to_have_attribute("data-value", "12")
    expect(check.locator(".r-chances")).to_contain_text("70.0%")


@pytest.mark.parametrize("path", ["", "dread/rules/", "flesh-and-restraint/play/", "guide/workbench/"])
def test_progress_is_real_and_nothing_shifts_when_python_arrives(reader, host, path):
    host.fault = lambda path: "held" if path.endswith(".wasm") else None
    page = reader.open(path, wait=False).page
    page.wait_for_function("document.querySelector('.r-state progress')?.value > 0.03")
    assert page.locator(".r-state progress").first.evaluate("(bar) => bar.value") < 0.3
    places = (
        "[...document.querySelectorAll('article :is(h2, .r-primary, .r-tile)')].map((e) => e.getBoundingClientRect().y)"
    )
    before = page.evaluate(places)
    host.release.set()
    reader.wait_for_python()
    page.wait_for_timeout(1000)
    assert page.evaluate(places) == before


def test_only_the_newest_input_is_answered(reader):
    check = reader.open("elder-days/").calculator(CHECK)
    drawn = check.evaluate("""(widget) => new Promise((resolve) => {
      const odds = widget.querySelector(".r-odds"), field = widget.querySelector('[name="difficulty"]');
      new MutationObserver(() => resolve(odds.textContent)).observe(odds, { childList: true });
      for (let value = 1; value <= 20; value++) {
        field.value = value;
        field.dispatchEvent(new Event("input", { bubbles: true }));
      }
    })""")
    assert "Success5.0%" in drawn


@pytest.mark.parametrize(
    ("ending", "fault", "message"),
    [
        (".wasm", "missing", "missing"),
        (".wasm", "cut", "cut off"),
        ("python_stdlib.zip", "cut", "cut off"),
        ("roller.zip", "missing", "missing"),
        ("pyodide.asm.mjs", "missing", "could not be downloaded"),
        ("/worker.js", "missing", "could not start"),
    ],
)
def test_a_failed_download_is_explained_and_can_be_retried(reader, host, ending, fault, message):
    host.fault = lambda path: fault if path.endswith(ending) else None
    check = reader.open("elder-days/", wait=False).calculator(CHECK)
    expect(check).to_have_attribute("data-state", "failed")
    expect(check.get_by_role("alert")).to_contain_text(message)
    expect(check.locator(".r-chances")).to_contain_text("55.0%")
    fill(check, bonus=3, faces=9)
    reader.click("Roll", check)
    host.fault = lambda _: None
    reader.click("Try again", check)
    assert result_of(answered(check)) == ("success", 12)


@pytest.mark.parametrize(
    ("sabotage", "message"),
    [
        ("delete self.WebAssembly;", "WebAssembly turned off"),
        ("WebAssembly.instantiateStreaming = () => Promise.reject(new RangeError());", "could not run"),
    ],
)
def test_a_browser_without_webassembly_is_told_so(reader, host, sabotage, message):
    prefix_worker(reader, host, sabotage)
    check = reader.open("elder-days/", wait=False).calculator(CHECK)
    expect(check.get_by_role("alert")).to_contain_text(message)
    expect(check.get_by_role("button", name="Try again")).to_be_visible()


@pytest.mark.parametrize(
    "sabotage",
    [
        "setTimeout(() => self.close())",
        "setTimeout(() => { throw new Error('on purpose'); })",
        "self.onmessage = () => { postMessage({ taken: true }); for (;;); }",
    ],
    ids=["dies silently", "crashes", "hangs"],
)
def test_a_dead_worker_is_replaced_and_inputs_stay(reader, sabotage):
    check = reader.open("elder-days/").calculator(CHECK)
    [worker] = [each for each in reader.page.workers if each.url.endswith("/worker.js")]
    worker.evaluate(f"() => {{ {sabotage}; }}")
    assert result_of(reader.roll(check, bonus=3, faces=9)) == ("success", 12)
    expect(check).to_have_attribute("data-state", "ready")


def test_a_thousand_rolls_over_fifty_pages_share_one_worker_and_do_not_pile_up(reader, host):
    prefix_worker(reader, host, KEEP_MEMORY)
    page = reader.open("elder-days/").page
    tools = page.context.new_cdp_session(page)
    [worker] = [each for each in page.workers if each.url.endswith("/worker.js")]

    def visit(pages):
        for path in ("dread/rules/", "rule-of-three/", "flesh-and-restraint/rules/", "facets/play/", "elder-days/") * (
            pages // 5
        ):
            reader.follow(path)
            page.evaluate("""async () => {
              const status = document.querySelector(".r-result");
              for (let roll = 0; roll < 20; roll++) {
                document.querySelector(".r-primary, .r-tile").click();
                while (status.ariaBusy) await new Promise((resolve) => setTimeout(resolve));
              }
            }""")
        page.wait_for_timeout(500)
        for _ in range(2):
            tools.send("HeapProfiler.collectGarbage")
        python = worker.evaluate("memory.buffer.byteLength")
        return tools.send("Memory.getDOMCounters") | tools.send("Runtime.getHeapUsage") | {"python": python}

    early, late = visit(15), visit(35)
    for measure in ("nodes", "jsEventListeners", "usedSize", "python"):
        assert late[measure] <= early[measure] * 1.25, measure
    assert sum(path.endswith(".wasm") for path, _ in host.sent) == 1
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.includes(':log:')).length") == 200


@pytest.mark.parametrize(
    ("typed", "game"),
    [
        ("d20", "Elder Days"),
        ("HP", "Flesh & Restraint"),
        ("reroll", "Dread"),
        ("rerolls", "Dread"),
        ("favour", "Flesh & Restraint"),
        ("Endurance", "Rule of Three"),
        ("willpower", "Flesh & Restraint"),
        ("unstable", "Flesh & Restraint"),
        ("metacurrency", "Facets"),
        ("success levels", "Rule of Three"),
    ],
)
def test_search_finds_what_players_type_and_shows_the_game(reader, host, typed, game):
    host.fault = lambda path: "held" if path.endswith(".wasm") else None  # search must not wait for Python
    page = reader.open(wait=False).page
    page.locator('.md-header__button[for="__search"]').click()
    page.get_by_role("textbox", name="Search").press_sequentially(typed)
    hit = page.locator(".md-search-result__item:nth-child(-n+3) .md-search-result__article:has(mark)")
    expect(hit.filter(has_text=re.compile(typed, re.I)).locator(".md-tag", has_text=game).first).to_be_attached()


def test_the_404_page_leads_back(reader):
    page = reader.open("dread/no/such/page/", wait=False).page
    page.locator("article").get_by_role("link", name="Dread").click()
    expect(reader.calculator("dread.check")).to_have_attribute("data-state", "ready")
