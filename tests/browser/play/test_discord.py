import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.calculator_actions import result_of
from tests.browser.channel import WEBHOOK, Channel, invitation

TOKEN = WEBHOOK.rpartition("/")[2]
CHECK = "elder-days.check"


@pytest.fixture
def channel(reader):
    allowed = reader.may_contact
    reader.may_contact = (*allowed, "https://discord.com/")
    yield Channel(reader)
    reader.run("storage/device.js", "({ setDeviceValue }) => setDeviceValue('channel', null)")
    reader.page.context.unroute("https://discord.com/**")
    reader.may_contact = allowed


def invite(reader, address=WEBHOOK):
    reader.page.evaluate("(fragment) => { location.hash = fragment; }", invitation(address))


def join(reader, path="elder-days/", address=WEBHOOK):
    invite(reader.open(path), address)
    reader.page.get_by_role("dialog").get_by_label("Your name").fill("Sam")
    reader.click("Post my rolls")
    return reader


def roll(reader, *faces):
    for face in faces:
        assert result_of(reader.roll(reader.calculator(CHECK), bonus=0, faces=face))[1] == face


def totals(posts):
    return [int(re.search(r"Score: (\d+)", post)[1]) for post in posts]


def test_the_gm_gets_a_link_that_asks_each_player_first(reader, channel):
    page = reader.open("log/").page
    page.get_by_label("Webhook address").fill(f" {WEBHOOK.replace('discord.com', 'ptb.discordapp.com')}/ ")
    reader.click("Connect")
    reader.click("Copy the players' link")
    assert reader.clipboard() == reader.site + invitation()
    reader.click("Stop posting")
    assert TOKEN not in page.evaluate("JSON.stringify(localStorage)")

    page.goto(f"{reader.site}elder-days/?a=1{invitation()}")
    expect(page.get_by_role("button", name="Post my rolls")).to_be_visible()
    assert page.url == f"{reader.site}elder-days/?a=1"
    reader.click("No thanks")
    roll(reader, 3)
    assert TOKEN not in page.evaluate("JSON.stringify(localStorage)")
    invite(reader)
    page.get_by_label("Your name").fill("Sam")
    invite(reader)
    page.wait_for_function("!location.hash")
    expect(page.get_by_label("Your name")).to_have_value("Sam")
    reader.click("Post my rolls")
    roll(reader, 4)
    assert totals(channel.shows(1)) == [4]


def test_only_discords_own_webhooks_are_accepted(reader):
    path = "/api/webhooks/1234/abc"
    good = {
        "https://canary.discord.com/api/v9/webhooks/1234/abc?wait=true#x": f"https://discord.com{path}",
        f"<https://DISCORD.com{path}?thread_id=77>": f"https://discord.com{path}?thread_id=77",
        reader.site + invitation(): WEBHOOK,
    }
    hosts = ("discord.com.example", "notdiscord.com", "discord.com@group.example", "a@discord.com", "discord.com:444")
    bad = [
        *(f"https://{host}{path}" for host in hosts),
        *(f"https://discord.com{path}{end}" for end in ("/../../../users/@me", "/messages/1", "?thread_id=x")),
        *(f"http://discord.com{path}", "https://discord.com/channels/1/2", "", "#discord=%E0%A4%A"),
    ]
    read = reader.open("log/").run(
        "discord/channel.js", "({ parseWebhook }, all) => all.map(parseWebhook)", [*good, *bad]
    )
    assert read == [*good.values(), *[None] * len(bad)]

    reader.page.get_by_label("Webhook address").fill(bad[0])
    reader.click("Connect")
    expect(reader.page.locator("roller-discord").get_by_role("alert")).to_contain_text("Copy Webhook URL")
    invite(reader, bad[0])
    expect(reader.notice("discord")).to_contain_text("no Discord webhook")
    assert "#" not in reader.page.url
    expect(reader.page.get_by_role("dialog", name="Post your rolls")).to_have_count(0)


def test_a_post_says_who_what_the_dice_and_the_verdict(reader, channel):
    check = join(reader, address=f"{WEBHOOK}?thread_id=77").calculator(CHECK)
    reader.roll(check, bonus=3, faces=9)
    reader.roll(check, faces="")
    typed, thrown = channel.shows(2)
    heading, dice, *_ = typed.splitlines()
    assert heading == "**Sam** · Elder Days: Check: **Success (Score: 12)** (typed dice)"
    assert re.match(r"> .*\b9\b", dice)
    assert "typed" not in thrown
    _, request = channel.asked[0]
    assert request.url == WEBHOOK.replace("/api/", "/api/v10/") + "?thread_id=77&wait=true"
    assert request.post_data_json == {"content": typed, "allowed_mentions": {"parse": []}, "flags": 4}


def test_names_stay_text_and_any_entry_fits(reader):
    entry = {"who": "@everyone <@1> **x** [a](b)", "what": "# Big\n-# small", "verdict": "||no||", "lines": []}
    huge = {"who": "*" * 500, "what": "_" * 500, "verdict": "~" * 5000, "lines": ["|" * 300] * 14, "undone": True}
    named, long = reader.open("log/").run(
        "discord/message.js", "({ formatMessage }, all) => all.map(formatMessage)", [entry, huge]
    )
    assert named == (
        "**@\u200beveryone \\<@\u200b1\\> \\*\\*x\\*\\* [a\\](b)** · \\# Big -\\# small: **\\|\\|no\\|\\|**"
    )
    assert len(long) < 1960
    assert "(undone)" in long


def test_examples_and_private_rolls_are_not_posted(reader, channel):
    join(reader, "elder-days/rules/").try_example(reader.calculator(CHECK))
    reader.page.get_by_label("Private rolls").check()
    roll(reader, 2)
    reader.page.get_by_label("Private rolls").uncheck()
    roll(reader, 3)
    assert totals(channel.shows(1)) == [3]
    reader.follow("log/")
    expect(reader.entries.nth(1)).to_contain_text("Private")
    reader.click("Send", reader.entries.nth(1))
    assert totals(channel.shows(2)) == [3, 2]
    reader.click("Stop posting")
    reader.follow("elder-days/")
    roll(reader, 4)
    assert reader.run("storage/device.js", "({ deviceEntries }) => deviceEntries('post')") == []
    assert len(channel.asked) == 2


def test_a_sheet_posts_its_moves_and_their_undoing_but_no_edit_and_no_link_has_the_secret(reader, channel):
    join(reader, "dread/play/").edit(name="Ash")
    status = reader.tap("lost")
    reader.click("Undo", status)
    move, undone = channel.shows(2)
    assert move.startswith("**Ash** · Lose the charm")
    assert undone == f"{move.splitlines()[0]} (undone)"
    reader.click("Copy character link")
    assert TOKEN not in reader.clipboard() + json.dumps(reader.export()) + reader.page.content() + reader.page.url


def test_rolls_never_wait_and_posts_go_in_order_and_once_after_a_429(reader, channel):
    channel.answers = ["hold", 429]
    roll(join(reader), 2, 3, 4)
    assert len(channel.asked) == 1
    channel.release()
    assert totals(channel.shows(3)) == [2, 3, 4]
    times = [time for time, _ in channel.asked]
    assert len(times) == 4
    assert times[2] - times[1] >= channel.retry_after


def test_a_forum_channel_and_a_long_wait_tell_the_player_what_to_do(reader, channel):
    channel.answers, channel.retry_after = [220001, 429], 1800
    roll(join(reader), 2)
    expect(reader.notice("discord")).to_contain_text("make the webhook in a text channel")
    reader.click("Dismiss")
    roll(reader, 3)
    expect(reader.notice("discord-wait")).to_contain_text(re.compile("30 minutes.*tap Copy"))
    reader.run("discord/channel.js", "({ updateChannel }) => updateChannel({ notBefore: 0 })")
    assert totals(channel.shows(1)) == [3]
    expect(reader.notice("discord-wait")).to_have_count(0)


def test_a_reload_sends_what_was_waiting_and_never_repeats_what_may_have_arrived(reader, channel):
    channel.answers = ["hold"]
    roll(join(reader), 2, 3)
    reader.open("log/", wait=False)
    assert totals(channel.shows(1)) == [3]
    expect(reader.entries.nth(1)).to_contain_text("not confirmed")
    expect(reader.entries.first).to_have_attribute("data-post", "sent")
    assert len(channel.asked) == 2


def test_a_second_tab_does_not_repeat_what_the_first_is_sending(reader, channel):
    channel.answers = ["hold"]
    roll(join(reader), 2, 3)
    other = reader.page.context.new_page()
    other.goto(f"{reader.site}log/")
    expect(other.locator(".r-post").first).to_contain_text("Sending")
    channel.release()
    expect(other.locator('.r-entry[data-post="sent"]')).to_have_count(2)
    assert totals(channel.shows(2)) == [2, 3]


def test_the_log_shows_what_was_not_sent_and_sends_it(reader, channel):
    channel.answers = ["drop", 500]
    roll(join(reader), 2, 3)
    expect(reader.notice("discord")).to_contain_text("error 500")
    reader.page.context.set_offline(True)
    roll(reader, 4)
    expect(reader.notice("discord")).to_contain_text("offline")
    reader.page.context.set_offline(False)
    reader.follow("log/")
    expect(reader.page.locator(".r-unsent")).to_contain_text("3 rolls did not reach")
    reader.click("Send", reader.entries.nth(1))
    channel.shows(1)
    reader.click("Send all")
    assert totals(channel.shows(3)) == [3, 2, 4]
    expect(reader.page.locator(".r-unsent")).to_be_hidden()


@pytest.mark.parametrize("status", [401, 404])
def test_a_deleted_webhook_stops_and_says_so(reader, channel, status):
    channel.answers = [status]
    roll(join(reader), 2, 3)
    expect(reader.notice("discord")).to_contain_text("posting has stopped")
    reader.follow("log/")
    reader.click("Send all")
    expect(reader.page.locator(".r-unsent")).to_contain_text("2 rolls")
    assert len(channel.asked) == 1
    reader.page.get_by_label("Webhook address").fill(WEBHOOK)
    reader.click("Connect")
    reader.click("Send all")
    assert totals(channel.shows(2)) == [2, 3]
