"""A live table, with real browsers and real relays on the loopback address. No other relay is ever named."""

import json
import re
from base64 import urlsafe_b64decode

import pytest
from playwright.sync_api import expect

from benchmarks.relays import Relay, Traffic
from tests.browser.calculator_actions import fill
from tests.browser.reader import Reader
from tests.browser.storage_actions import character
from tests.helpers import edit
from tests.play.fights import FIGHT_PAGES
from tests.play.test_evenings import PAGES
from tests.sites import SETTINGS, build, tiny

FLESH = "flesh-and-restraint"
STRIKE = "Fight/Strike/weapons/1"
# A device that is not a page of ours, made from the site's own modules: it signs whatever it is told to.
SEND = """async ({ EventCodec, newKeys }, [invitation, url, messages]) => {
  const socket = new WebSocket(url);
  await new Promise((resolve) => { socket.onopen = resolve; });
  for (const { text, content, flip } of messages) {
    const codec = await EventCodec.for({ ...invitation, ...newKeys() });
    const encrypted = content ?? await codec.encrypt(text);
    const sent = flip ? encrypted.slice(0, 30) + "AAAA" + encrypted.slice(34) : encrypted;
    const event = await codec.sign(sent, Math.floor(Date.now() / 1000));
    for (let copy = 0; copy < 2; copy++) {
      socket.send(JSON.stringify(["EVENT", event]));
      await new Promise((resolve) => { socket.onmessage = resolve; });
    }
  }
  socket.close();
}"""
SHORTER_DELAYS = {
    "session.js": ("tick: 500, between: 2000", "tick: 50, between: 100"),
    "relay.js": ("between: 2000", "between: 100"),
    "broadcast.js": ("REPAIR_AFTER = 4000", "REPAIR_AFTER = 400"),
}
DAYS_OFF = "{ const now = Date.now; Date.now = () => now() + %d * 86400000; }"


@pytest.fixture(scope="module")
def relays():
    return Relay(), Relay()


@pytest.fixture(scope="module")
def site(_site, relays, tmp_path_factory):
    settings = SETTINGS.replace("roller]", f"{{roller: {{relays: {[relay.url for relay in relays]}}}}}]")
    pages = PAGES | FIGHT_PAGES | {f"{FLESH}/play.md": f"# Play\n\n```roller\nshow: play\nof: {FLESH}\n```\n"}
    url = f"{_site.url}live/"
    build(tiny(tmp_path_factory.mktemp("live"), pages, settings), _site.folder / "live", url)
    # tests/web/ checks the pacing with a fake clock, so these tests need not wait it out.
    for name, (slow, quick) in SHORTER_DELAYS.items():
        edit(next(_site.folder.glob(f"live/assets/roller/*/live-table/{name}")), slow, quick)
    return url


@pytest.fixture
def traffic():
    return Traffic()


@pytest.fixture
def device(new_reader, site, relays, traffic):
    def create(days_off=0):
        reader = new_reader(site)
        traffic.watch(reader.page)
        if days_off:
            reader.page.add_init_script(DAYS_OFF % days_off)
        return reader

    for relay in relays:
        relay.start()
    yield create
    for relay in relays:
        relay.stop()
    assert {url.rstrip("/") for url in traffic.urls} <= {relay.url for relay in relays}


def start(gm, game):
    gm.open(f"{game}/gm-screen/", wait=False).click("Start a live table")
    gm.click("Copy the table's link")
    return gm.clipboard()


def join(player, link):
    player.open(link, wait=False).click("Join the table")
    return player


def status_button(reader):
    return reader.page.locator(".r-table-mark")


def rolls(reader, what):
    return reader.entries.filter(has=reader.page.locator('[data-slot="what"]', has_text=what))


def foe(reader):
    return reader.page.locator('section[data-group="foes"] .r-vital input')


def test_an_evening_at_a_table(device, host, traffic):
    gm, ash, bo = device(), device(), device(days_off=-400)
    ash.open("delve/play/").tap("Saves/Save/quick", "1")
    ash.edit(name="<b>Ash</b>", **{"+notes": "I am the traitor"})
    ash.store({"scene:delve": {"version": 2, "id": "delve", "fields": {"foes/1/name": "My own rat"}}})
    assert not [path for path, _ in host.sent if "/live-table/" in path]
    link = start(gm, "delve")
    gm.wait_for_python()
    gm.click("Add from the book")
    gm.separate_taps()
    gm.page.get_by_role("button", name="Bog troll hp").click()
    expect(status_button(gm)).to_have_text("Live")
    connections = len(traffic.urls)
    ash.page.evaluate("(link) => { location.href = link; }", link)
    expect(ash.page.locator("dialog")).to_contain_text("127.0.0.1")
    assert (len(traffic.urls), "table=" in ash.page.url) == (connections, False)
    ash.click("Join the table")
    join(bo, link).wait_for_python()
    for player in (ash, bo):
        expect(foe(player)).to_have_value("14")

    # Two hit one enemy at once, one of them with no signal.
    foe(gm).focus()
    bo.page.context.set_offline(True)
    expect(status_button(bo)).to_have_text("Offline")
    bo.tap(STRIKE, "3")
    ash.tap(STRIKE, "6")
    expect(foe(bo)).to_have_value("12")
    expect(foe(gm)).to_have_value("9")
    bo.page.context.set_offline(False)
    for each in (gm, ash, bo):
        expect(foe(each)).to_have_value("7")
        expect(rolls(each, "Strike")).to_have_count(2)
    expect(gm.page.locator(".r-gm-card h3").filter(has_text="<b>Ash</b>")).to_be_visible()
    ash.choose("Undo")
    ash.page.get_by_label("Private rolls").check()
    ash.tap("Saves/Save/might", "20")
    ash.page.get_by_label("Private rolls").uncheck()
    ash.click("Guard 1")
    expect(gm.page.locator(".r-gm-card", has_text="Ash")).to_contain_text("Guard 1/3")
    expect(foe(bo)).to_have_value("12")
    expect(bo.page.locator(".r-entry[data-undone]")).to_have_count(1)
    expect(rolls(gm, "Save")).to_have_count(0)
    assert "traitor" not in gm.page.evaluate("JSON.stringify(localStorage)")
    ash.click("Send")
    expect(rolls(gm, "Save: Might")).to_have_count(1)

    gm.click("Start the fight")
    gm.separate_taps()
    gm.page.locator(".r-turns").get_by_role("button", name="Ash").click()
    gm.unfold(gm.page, "Ask for a roll")
    gm.click("Save: Quick")
    status_button(gm).click()
    gm.click("Show it to the table")
    expect(ash.page.locator(".r-dock")).to_contain_text("Round 1: your turn")
    expect(bo.page.locator(".r-dock")).to_contain_text("<b>Ash</b>'s turn")
    expect(bo.notice("call-page").get_by_role("link")).to_have_attribute("href", re.compile("/delve/gm-screen/$"))
    bo.click("Save: Quick", bo.notice("call-roll"))
    expect(rolls(gm, "Save: Quick")).to_have_count(1)

    invitation = json.loads(urlsafe_b64decode(link.partition("#table=")[2] + "=="))
    assert invitation["secret"] not in json.dumps(ash.export()) + str(traffic.sent)
    assert not re.search(r"Bog troll|Strike|Save: |\bdelve\b", str(traffic.sent))
    gm.unfold(gm.page, "Set-up")
    gm.click("New link")
    gm.click("Make a new link")
    expect(ash.notice("table")).to_contain_text("made a new link")
    expect(ash.page.locator('section[data-group="foes"]')).to_contain_text("My own rat")
    expect(bo.notice("table")).to_be_visible()
    bo.click("Dismiss", bo.notice("table"))
    bo.store({"scene:delve": {"version": 2, "id": "delve", "fields": {"alarm": 3}}})
    bo.click("Undo", rolls(bo, "Strike"))
    expect(bo.page.locator("roller-log")).to_contain_text("another scene")
    assert '"alarm": 3' in bo.stored("scene:")["scene:delve"]
    expect(foe(gm)).to_have_value("12")


def test_a_fight_in_another_game_and_leaving_with_no_signal(device):
    gm, ash = device(), device()
    link = start(gm, "delve")
    gm.open("salt/gm-screen/", wait=False).click("Bring the table here")
    ash.open(link, wait=False).page.get_by_label("Your character's name").fill("Ash")
    ash.click("Join the table")
    ash.page.get_by_role("link", name="Open your sheet").click()
    card = gm.page.locator(".r-gm-card")
    expect(card).to_contain_text(re.compile("Ash.*Guard 6/6"))
    gm.click("Add from the book")
    for name in ("Marsh hound", "Giant crab"):
        gm.separate_taps()
        gm.page.locator(".r-book button", has_text=name).click()
    expect(foe(gm)).to_have_count(2)
    gm.click("Start the fight")

    # A bite is aimed at the only character, and waits through a reload until it is accepted.
    fill(gm.page.locator("roller-screen"), faces="5")
    gm.page.locator(".r-row-moves .r-tile").first.click()
    expect(card).to_contain_text("Not accepted yet")
    expect(ash.page.locator(".r-proposal")).to_contain_text("Guard −4")
    ash.page.reload()
    ash.wait_for_python()
    ash.click("Accept")
    expect(card.locator("summary")).to_contain_text("Guard 2/6")
    for each in (gm, ash):
        expect(each.page.locator(".r-proposal")).to_have_count(0)
    ash.click("Close the result")
    expect(ash.page.locator(".r-dock .r-result")).to_be_empty()

    ash.click("Remove all: Enemies")
    ash.click("Remove them")
    expect(foe(gm)).to_have_count(0)
    gm.click("Undo", rolls(gm, "Cleared Enemies").filter(has_text="Ash"))
    expect(foe(ash)).to_have_count(2)

    ash.page.context.set_offline(True)
    ash.tap("Fight/Throw a fire pot", "4")
    ash.click("Pick all")
    ash.choose("Roll")
    status_button(ash).click()
    ash.click("Leave")
    ash.click("Leave anyway")
    ash.page.context.set_offline(False)
    expect(card).to_have_count(0)
    expect(rolls(gm, "fire pot")).to_have_count(1)
    expect(gm.page.locator("[data-out]")).to_contain_text("Marsh hound")
    gm.click("End the fight")
    gm.click("Remove the fallen (1)")
    expect(foe(gm)).to_have_count(1)
    expect(foe(gm)).to_have_value("2")

    # On a calculator too, an input that is for once goes back to its default.
    blow = ash.page.locator('roller-widget[mechanic="salt.blow"]')
    fill(blow, opening=True)
    ash.click("Roll", blow)
    expect(blow.get_by_role("status")).to_contain_text("Best of two yes")
    expect(blow.locator('[name="opening"]')).not_to_be_checked()


def test_a_table_outlasts_its_relays_and_bad_events(device, relays, traffic):
    """Only the GM and the late joiner need Python, so the player stays on a page without it."""
    first, second = relays
    gm, player = device(), device(days_off=30)
    link = start(gm, FLESH)
    player.open("", wait=False).store({"character:a": character("a", FLESH, name="Wren")})
    join(player, player.site + link[link.index("#") :])
    cards = gm.page.locator(".r-gm-card h3")
    expect(cards).to_have_text(["Wren"])

    def rename(name):
        record = character("a", FLESH, name=name)
        player.run("storage/store.js", "({ write }, record) => write('character:a', record)", record)

    first.stop()
    player.page.reload()
    front = Reader(player.page.context.new_page(), player.site).open("", wait=False)  # it takes over from the first
    expect(status_button(front)).to_have_text("Live")
    rename("Wren the Bold")
    expect(cards).to_have_text(["Wren the Bold"])
    front.page.close()
    fill(gm.page.locator("roller-screen"), dc=17)

    # The only relay left is wiped while the player sleeps, and the GM's device puts back both snapshots.
    expect(status_button(player)).to_have_text("Live")
    player.page.context.set_offline(True)
    second.stop()
    expect(status_button(gm)).to_have_text("Offline")
    since = len(traffic.sent)
    second.start()
    gm.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    gm.wait_until(lambda: len({json.loads(text)[1]["pubkey"] for *_, text in traffic.sent[since:]}) == 2)

    invitation = json.loads(urlsafe_b64decode(link.partition("#table=")[2] + "=="))
    good = {"protocol": 1, "version": 2, "counter": 1, "edition": "", "rolls": [], "requests": []}

    def snapshot_of(name, **others):
        return json.dumps(good | {"sheet": character("a", FLESH, name=name)} | others)

    messages = [
        {"text": snapshot_of("Damaged"), "flip": True},
        {"text": snapshot_of("Malformed", rolls=[{"what": 1}])},
        {"text": snapshot_of("Swollen", padding=" " * 300_000)},
        {"content": "A" * 65_000},
        {"text": snapshot_of("Newer", protocol=3)},
        {"text": snapshot_of("Sound", scene={"fields": {"enemies/1/name": "Forged"}, "applied": {}})},
    ]
    gm.run("live-table/encryption.js", SEND, [invitation, second.url, messages])
    expect(cards.filter(has_not_text="Wren")).to_have_text(["Sound"])
    expect(gm.notice("table")).to_contain_text("newer rulebook")

    gm.page.close()
    late = join(device(), link)
    expect(late.page.locator('[name="dc"]')).to_have_value("17")
    status_button(late).click()
    expect(late.page.locator("dialog")).to_contain_text("Wren the Bold")
    expect(late.page.locator("dialog")).to_contain_text("Sound")
    assert "Forged" not in late.page.content()
