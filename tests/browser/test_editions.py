"""The GM's edition and handouts in a browser. Every secret has the word hushed, which must never stray."""

import json

from playwright.sync_api import expect

from tests.browser.channel import invitation
from tests.browser.published_campaign import EVERYTHING_STORED

# Playwright cannot route every request of a page that has a service worker, so Discord is replaced within the page.
DISCORD = """{
  const realFetch = fetch;
  window.fetch = async (url, options) => {
    if (!String(url).includes("discord.com")) return realFetch(url, options);
    await posted(options.body);
    return Response.json({});
  };
}"""
SEEN_PAGES = "() => Object.entries(localStorage).filter(([key]) => key.includes('seen-pages')).sort()"
ADD_A_SHARE_BUTTON = """(item) => item.insertAdjacentHTML("beforeend", '<button data-action="share">Link</button>')"""


def open_gm_edition(new_reader, marsh):
    gm = new_reader(marsh.url, service_workers="allow")
    gm.open(marsh.link, wait=False).click("Open the GM's edition")
    expect(gm.page.locator("roller-gm-bar")).to_be_visible()
    assert marsh.key not in gm.page.url
    return gm


def assert_locks_clean(gm, marsh, *words):
    gm.click("Lock this device")
    expect(gm.page.locator("roller-gm-bar, .r-players-view")).to_have_count(0)
    expect(gm.page.locator("article")).to_be_visible()
    stored = gm.page.evaluate(EVERYTHING_STORED)
    for word in ("hushed", "folded", "assets/encrypted", marsh.key, *words):
        assert word not in stored, stored[max(0, stored.find(word) - 300) :][:600]


def test_the_gm_reads_offline_follows_a_publication_and_locks(new_reader, host, marsh):
    stranger = new_reader(marsh.url, service_workers="allow")
    for key, problem in ((marsh.key[:-3], "cut off"), ("A" * 43, "wrong or out of date")):
        stranger.open(f"{marsh.url}#gm={key}", wait=False)
        expect(stranger.notice("edition")).to_contain_text(problem)
        stranger.page.goto("about:blank")  # so that the next link loads the page, as one from a message does
    host.fault = lambda path: "cut" if "assets/encrypted" in path else None
    stranger.open(marsh.link, wait=False).click("Open the GM's edition")
    expect(stranger.notice("edition")).to_contain_text("Nothing has changed")
    assert marsh.key not in stranger.page.evaluate(EVERYTHING_STORED)
    stranger.page.add_init_script("delete Navigator.prototype.serviceWorker")
    stranger.open("marsh/inn/", wait=False).open(marsh.link, wait=False)
    expect(stranger.notice("edition")).to_contain_text("no service worker")
    stranger.page.close()
    host.fault = lambda _: None

    gm = open_gm_edition(new_reader, marsh)
    article = gm.open("marsh/inn/", wait=False).page.locator("article")
    expect(article.locator(".r-secret").first).to_contain_text("He is hushed")
    gm.click("See what players see")
    expect(gm.page.locator(".r-players-view")).to_be_visible()
    assert "hushed" not in gm.page.content()
    gm.click("Back to the GM's edition")
    expect(article).to_contain_text("A hushed tunnel")

    # Until the edition is saved, a file that has left the site makes the device take the update unasked.
    expect(gm.page.locator("roller-offline")).to_contain_text("Ready offline")
    seen = gm.page.evaluate(SEEN_PAGES)
    gm.open("no-such-page/", wait=False).run("runtime/changed-pages.js", "(module) => module.showChangedPages()")
    assert gm.page.evaluate(SEEN_PAGES) == seen
    gm.open("marsh/inn/", wait=False)
    expect(gm.page.locator("roller-offline")).to_contain_text("Ready offline")
    with (marsh.source / "docs/marsh/DM Notes/Baron hushed.md").open("a") as baron:
        baron.write("\n\nHe has a hushed twin.")
    marsh.publish()
    gm.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    gm.click("Get the new rules")
    expect(gm.notice("changes").get_by_role("link")).to_have_text(["The Marsh: Baron hushed"])

    expect(gm.page.locator("roller-offline")).to_contain_text("Ready offline")
    host.down = True
    gm.open("marsh/DM Notes/Baron hushed/", wait=False)
    expect(article).to_contain_text("a hushed twin")
    assert article.locator("img").evaluate("(picture) => picture.decode().then(() => picture.naturalWidth)") == 40
    host.down = False
    assert_locks_clean(gm, marsh)
    assert gm.page.url == marsh.url


def test_play_gives_nothing_away_and_a_handout_reaches_the_table(new_reader, marsh):
    gm, posts = open_gm_edition(new_reader, marsh), []
    gm.page.expose_function("posted", posts.append)
    gm.page.add_init_script(DISCORD)
    gm.open(f"marsh/gm-screen/{invitation()}")
    gm.page.locator("dialog").get_by_label("Your name").fill("Sam")
    gm.click("Post my rolls")
    gm.click("Add from the book")
    gm.separate_taps()
    gm.page.get_by_role("button", name="Lurker").click()
    expect(gm.page.locator("roller-screen roller-link a").first).to_have_attribute(
        "href", f"{marsh.url}marsh/beasts/hushed/"
    )
    added = gm.entries.filter(has_text="Added Lurker")
    assert added.locator(".r-entry-head").bounding_box()["x"] - added.bounding_box()["x"] < 20  # under its mark
    gm.click("See what players see")
    expect(gm.page.locator(".r-players-view")).to_be_visible()
    gm.wait_for_python()
    expect(gm.page.locator('section[data-group="foes"]')).not_to_contain_text("Lurker")
    gm.click("Back to the GM's edition")
    expect(gm.page.locator('section[data-group="foes"]')).to_contain_text("Lurker")
    gm.click("Start a live table")
    gm.click("Copy the table's link")
    player = new_reader(marsh.url, service_workers="allow")
    asked_for = []
    player.page.context.on("request", lambda request: asked_for.append(request.url))
    player.open(gm.clipboard(), wait=False).click("Join the table")
    expect(player.page.locator('section[data-group="foes"]')).to_contain_text("Lurker")
    expect(player.page.locator("roller-offline")).to_contain_text("Ready offline")
    assert not [url for url in asked_for if "encrypted" in url or "/editions/" in url]

    gm.follow("marsh/DM%20Notes/Baron%20hushed/")
    gm.roll(gm.page.locator("roller-widget"), faces="4")
    expect(gm.page.get_by_role("button", name="Copy link")).to_have_count(0)
    gm.page.locator(".r-table-mark").click()
    expect(gm.page.locator("dialog")).to_contain_text("This page is secret")
    gm.click("Close")
    gm.follow("marsh/ford/")
    sentence = gm.page.locator("roller-inline").first
    gm.separate_taps()
    sentence.get_by_role("button").click()
    expect(sentence).to_contain_text("A hushed dragon")
    gm.separate_taps()
    sentence.locator("roller-inline").get_by_role("button").click()
    expect(sentence.locator("roller-inline .r-result")).not_to_be_empty()
    gm.follow("marsh/inn/")
    gm.page.locator(".r-table-mark").click()
    expect(gm.page.get_by_label("What to show").locator("option")).to_have_text(["The Drowned Bell"])
    gm.click("Close")
    gm.page.locator("li.r-secret-line").first.evaluate(ADD_A_SHARE_BUTTON)
    expect(gm.page.locator('.r-secret-line [data-action="share"]').first).to_be_hidden()
    gm.roll(gm.page.locator(".r-secret roller-widget"), faces="1")
    gm.roll(gm.page.locator("roller-widget").first, faces="1")
    expect(player.entries).to_have_count(1)
    expect(player.entries).to_contain_text("A tinker")
    assert len(posts) == 1
    assert "A tinker" in posts[0]

    gm.follow("marsh/letter/")
    gm.click("Copy the handout's link")
    expect(gm.notice("brief")).to_have_text("Handout link copied.")
    gm.click("Give it to the table")
    player.notice("edition").get_by_role("link", name="A folded letter").click()
    expect(player.page.locator("article")).to_contain_text("Come at dusk")
    expect(player.page.locator(".md-sidebar--primary")).to_contain_text("Your handouts")
    assert "hushed" not in player.page.content() + player.page.evaluate(EVERYTHING_STORED)

    gm.follow("marsh/gm-screen/")
    gm.page.locator(".r-table-mark").click()
    expect(gm.page.locator("dialog")).not_to_contain_text("same version")
    gm.click("Leave", gm.page.locator("dialog"))
    gm.click("End the table")
    expect(gm.page.locator(".r-table-mark")).to_have_count(0)
    gm.follow("marsh/")
    expect(gm.entries.filter(has_text="hushed")).to_have_count(3)
    assert "hushed" not in json.dumps(gm.export())
    assert_locks_clean(gm, marsh, "Lurker", "77d100")
