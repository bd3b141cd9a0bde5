import html
import json
import re

import pytest

from tests.site.test_own_game import starter_game_pages
from tests.sites import SETTINGS, assert_stops, build, tiny


def with_relays(tmp_path, relays):
    return tiny(tmp_path, starter_game_pages("post"), SETTINGS.replace("roller]", f"{{roller: {{relays: {relays}}}}}]"))


@pytest.mark.parametrize(("relays", "is_offered"), [("[]", False), ("ws://127.0.0.1:1", True)])
def test_a_table_is_offered_only_with_relays_and_none_of_its_code_comes_with_a_page(tmp_path, relays, is_offered):
    pages = build(with_relays(tmp_path, relays)).pages
    assert ("Start a live table" in pages["post/gm-screen/index.html"]) == is_offered
    assert [path for path, page in pages.items() if "live-table/" in page] == []


@pytest.mark.parametrize("relay", ["relay.example", "https://relay.example", "ws://relay.example"])
def test_a_relay_needs_a_secure_address(tmp_path, relay):
    assert_stops(with_relays(tmp_path, f'["{relay}"]'), "mkdocs.yml", "starts with wss://")


def test_every_page_lists_a_games_private_fields_with_their_earlier_names(tmp_path):
    sheet = "sheet: Spy\nfields:\n  All:\n    notes: {rows: {}, was: [Diary, log]}\n    cover: {max: 3, was: mask}\n"
    files = {"spies/index.md": f"# Spies\n\n```roller\n{sheet}```\n", "other.md": "# Other\n"}
    page = build(tiny(tmp_path, files, SETTINGS)).pages["other/index.html"]
    config = json.loads(html.unescape(re.search(r'name="roller-site" content="([^"]*)"', page)[1]))
    assert config["privateFields"] == {"spies": ["+notes", "diary", "log", "notes"]}


def test_a_tables_link_in_a_page_is_left_out(tmp_path):
    secret = "eyJzZWNyZXQi" * 20
    built = build(tiny(tmp_path, {"notes.md": f"[Join](https://a.example/play/#table={secret})"}))
    assert "New link" in built.log
    assert "Join" in built.text("notes")
    assert built.holding(secret) == []
