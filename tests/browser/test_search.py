from html import escape

import pytest
from playwright.sync_api import expect

FLESH = "flesh-and-restraint/"
# Milliseconds that cover Material's timers, which pin the page after search opens and put it back after it closes.
MATERIALS_DELAYS = 500
FIRST_HITS = {
    "dying": f"{FLESH}rules/#damage",
    "fumble": "elder-days/rules/#natural",
    "fumbled": "elder-days/rules/#natural",
    "crit": f"{FLESH}rules/#damage",
    "initative": f"{FLESH}rulings/#agree",
    "vilence": f"{FLESH}rules/#attack",
    "fmuble": "elder-days/rules/#natural",
    "nat 20": "elder-days/rules/#natural",
    "favours": f"{FLESH}rules/#favor",
    "re-roll": "dread/rules/#skills",
    "reroll": "dread/rules/#skills",
    "dieing": f"{FLESH}rules/#damage",
    "rerolling": "dread/rules/#skills",
    "hit points": f"{FLESH}rules/#stats",
    "hitpoints": f"{FLESH}rules/#stats",
    "HP": f"{FLESH}rules/#stats",
    "cognisance": f"{FLESH}rules/#stats",
    "wounds": f"{FLESH}rules/#attack",
    "how do I run away?": f"{FLESH}rules/#fight",
    "subattribute": "facets/rules/#attributes",
    "metacurr": "facets/rules/#tie",
    "rule of three": "rule-of-three/rules/",
    "overkill": "dread/rules/#equipment",
    "success levels": "rule-of-three/rules/#result",
    "elder days attack": "elder-days/rules/#attack",
    "dread armor": "dread/rulings/#agree",
    "facets character creation": "facets/rulings/#agree",
}


@pytest.fixture
def page(new_reader, host):
    host.fault = lambda path: "held" if path.endswith(".wasm") else None  # search must not wait for Python
    return new_reader().open(f"{FLESH}rules/", wait=False).page


def best_hit(page, typed):
    """Pastes the words, so that no key comes up."""
    if not page.locator("#__search").is_checked():
        page.locator('.md-header__button[for="__search"]').click()
    box, hits = page.get_by_role("textbox", name="Search"), page.locator(".md-search-result__item")
    box.fill("")
    expect(hits).to_have_count(0)
    box.fill(typed)
    return hits.locator('> a:has(article:not([data-md-score="0.00"]))').first


def with_markup_as_text(route):
    index = route.fetch().json()
    index["docs"].append(
        {"location": "odd/", "title": "Odd", "text": f"<p>{escape('A quokka <img src=x> & a <b>.')}</p>"}
    )
    route.fulfill(json=index)


def test_search_leads_with_the_rule_whatever_players_call_it(page):
    found = {typed: best_hit(page, typed).get_attribute("href").partition("/repo/")[2] for typed in FIRST_HITS}
    assert found == FIRST_HITS
    expect(best_hit(page, "armour")).to_contain_text("There is none, and weapons")  # of the game that is open
    expect(best_hit(page, "co-ordination reflex").locator(".md-tag")).to_have_text("Facets")
    expect(best_hit(page, "favours").locator("mark").first).to_have_text("FAVOR")
    expect(best_hit(page, "dying")).to_contain_text("Also found as dying")
    page.route("**/search_index.json", with_markup_as_text)
    page.goto(page.url.replace(FLESH, "dread/"))
    expect(best_hit(page, "quokka img")).to_contain_text("A quokka <img src=x> & a <b>.")
    for typed in ("HP", "dying"):
        assert best_hit(page, typed).get_attribute("href").endswith("/dread/rulings/#agree")


def outlast_materials_timers(page):
    """A page's timers fire in order, so Material's have run when this one has. A fake clock can fire cancelled ones."""
    page.evaluate("(delay) => new Promise((resolve) => setTimeout(resolve, delay))", MATERIALS_DELAYS)


def test_a_hit_goes_to_its_heading(page):
    def answer_after_materials_timers(route):
        outlast_materials_timers(page)
        route.continue_()

    page.route("**/elder-days/rules/", answer_after_materials_timers)
    hits = (
        ("dying", "#damage"),
        ("dying", "#damage"),
        ("favour", "#favor"),
        ("fumble", "#natural"),
        ("favour", "#favor"),
    )
    for typed, heading in hits:
        page.evaluate("scrollTo(0, 2500)")
        hit = best_hit(page, typed)
        outlast_materials_timers(page)
        expect(page.locator("body[data-md-scrolllock]")).to_be_attached()
        hit.tap()
        expect(page.locator(heading)).to_be_attached()
        expect(page.locator("#__search")).not_to_be_checked()
        outlast_materials_timers(page)
        assert 0 < page.locator(heading).bounding_box()["y"] < 150, typed


def test_back_closes_the_menu_or_search_and_returns_to_where_the_reader_was(page):
    address, heading = page.url, page.locator("#favor")

    def assert_is_back(top):
        expect(page).to_have_url(address)
        page.wait_for_function("(top) => Math.abs(window.favor?.getBoundingClientRect().top - top) < 2", arg=top)

    page.locator("article details").evaluate_all("(folds) => folds.forEach((fold) => (fold.open = true))")
    heading.evaluate("(heading) => heading.scrollIntoView()")
    top, entries = heading.bounding_box()["y"], page.evaluate("history.length")
    for overlay in ("__drawer", "__search"):
        page.locator(f'.md-header__button[for="{overlay}"]').tap()
        expect(page.locator(f"#{overlay}")).to_be_checked()
        page.go_back()
        expect(page.locator(f"#{overlay}")).not_to_be_checked()
        expect(page.locator(".md-overlay")).to_be_hidden()
        expect(page.locator(".md-search__inner")).to_be_hidden()
        assert_is_back(top)
    hit = best_hit(page, "fumble")
    expect(page.locator("body[data-md-scrolllock]")).to_be_attached()
    hit.tap()
    expect(page.locator("#natural")).to_be_in_viewport()
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    assert_is_back(top)


def test_a_link_shows_its_target_on_a_long_press_a_hover_or_the_keyboard(page):
    page.goto(page.url.replace(f"{FLESH}rules/", "dread/"))
    preview, link = page.locator("#link-preview"), page.get_by_role("link", name="agree the open points")
    expect(preview).to_be_attached()
    link.scroll_into_view_if_needed()
    box, here = link.evaluate("(link) => link.getClientRects()[0].toJSON()"), page.url
    finger = page.context.new_cdp_session(page)
    finger.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": box["x"] + 5, "y": box["y"] + 5}]}
    )
    expect(preview).to_contain_text("There is no armour")
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    assert page.url == here

    page.get_by_role("link", name="read the rules").hover()
    expect(preview).to_contain_text("You are an ordinary person")
    page.get_by_role("link", name="read the rules").focus()
    page.keyboard.press("Tab")
    expect(preview).to_contain_text("There is no armour")
    expect(preview).to_be_in_viewport(ratio=1)

    with_calculator = page.get_by_role("link", name="read the rules")
    with_calculator.evaluate("(link) => { link.hash = 'charm' }")
    with_calculator.focus()
    expect(preview).to_contain_text("Charm items")
    assert preview.locator("roller-widget, roller-inline, [id]").count() == 0
