"""Lists of entries in a built site: `show: list`, a subfolder's own list, queries and `read:`."""

import html
import json
import re

import pytest

from roller.site.check import check_project, load_checked_project
from roller.site.parts.blocks import block_content
from roller.site.runtime.archives import roller_sources, workbench_sources
from tests.sites import RULEBOOK, assert_stops, build, fence, tiny


def spell(name, level, school, more=""):
    return f"---\nlevel: {level}\nschool: {school}\ntags: [spell]\n{more}---\n# {name}\n"


SPELLS = {
    "g/spells/Ember.md": spell("Ember", 1, "Fire", "art: '[[ember.png]]'\nsketch: '[[unshown.png]]'\n"),
    "g/spells/Pyre.md": spell("Pyre", 10, "Fire"),
    "g/spells/Kindle.md": spell("Kindle", 2, "Fire", "source: hushed\n"),
    "g/spells/Sleet.md": spell("Sleet", 1, "Frost", "note: '<img src=x onerror=y> [go](javascript:z)'\n"),
    "g/spells/hushed.md": spell("hushed", 3, "Fire", "publish: false\n"),
    "g/spells/ember.png": b"\x89PNG",
    "g/spells/unshown.png": b"\x89PNG",
}
BASE = """filters:
  and:
    - file.hasTag("spell")
    - level < 2
    - '!file.inFolder("hushed")'
views:
  - type: table
    name: Low
    order: [file.name, school]"""
SHEET = "sheet: Hero\nfields:\n  Stats:\n    grit: 1\nscene:\n  Enemies:\n    foes: {from: beasts, rows: {hp: 1}}"
FILES = SPELLS | {
    "g/index.md": '---\nfacts: [level, school]\nread: {hp: "# HP", armour: "# Armor"}\n---\n# Game\n',
    "g/folder.md": fence("show: list\nof: spells\ncolumns: [level, school]"),
    "g/several.md": fence('show: list\nof: ["#spell", Gear, spells]\ncolumns: [level, cost]'),
    "g/gear.md": "# Shop\n\n## Gear\n\n| Name | Cost | Notes |\n|---|---|---|\n| Rope | 2 | Long |\n",
    "g/pictures.md": fence("show: list\nof: spells\ncolumns: [art, note]"),
    "g/table.md": fence(
        'TABLE level, school AS "Kind"\nFROM "spells"\nWHERE school = "Fire"\nSORT level DESC', "dataview"
    ),
    "g/moon.md": fence('TABLE level FROM "spells" WHERE moon(level) > 1', "dataview"),
    "g/folded.md": fence('TASK FROM "private/hushed"', "dataview") + fence("dv.pages('\"hushed\"')", "dataviewjs"),
    "g/button.md": fence("name Plot\naction private/hushed.md", "button") + fence("+ The flood", "timeline"),
    "g/emptied.md": fence('LIST FROM "spells" WHERE contains(school, "[[hushed]]")', "dataview"),
    "g/base.md": fence(BASE, "base"),
    "g/embeds.md": "Before ![[Low.base]] after. [[Low.base|The file]]\n\n![[folder]]",
    "g/Low.base": BASE,
    "g/read.md": fence("show: list\nof: beasts\ncolumns: [hp, armour]"),
    "g/nothing.md": fence("show: list\nof: [spels, beasts]\ncolumns: [hq]"),
    "g/beasts/troll.md": "---\nlevel: 4\n---\n# Troll\n\n14 HP, 1 Armor, 12 STR\n",
    "g/beasts/wisp.md": "# Wisp\n\n3 HP\n",
    "g/beasts/private/hushed beast.md": "# hushed beast\n\n9 HP\n",
    "g/lore/Beasts.md": "# Of beasts",
    "g/links.md": "[[Beasts]] and [[spells]]",
    "g/play.md": fence(SHEET),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return tiny(tmp_path_factory.mktemp("lists"), FILES, RULEBOOK)


@pytest.fixture(scope="module")
def built(project):
    return build(project)


@pytest.mark.parametrize(
    ("page", "shows", "never"),
    [
        ("folder", "Name Level School Ember 1 Fire Kindle 2 Fire Pyre 10 Fire Sleet 1 Frost", "show"),
        ("spells", "Name Level School Ember 1 Fire Kindle 2 Fire Pyre 10 Fire Sleet 1 Frost", "show"),
        ("several", "Name Level Cost Ember 1 Kindle 2 Pyre 10 Sleet 1 Rope 2", "Long"),
        ("table", "Name Level Kind Pyre 10 Fire Kindle 2 Fire Ember 1 Fire", "Sleet"),
        ("moon", "moon(level)", "Ember"),
        ("folded", "A Dataview query, which does not run here A Dataview script", "TASK"),
        ("button", "+ The flood", "Plot"),
        ("emptied", "which does not run here", "Ember"),
        ("base", "Name School Ember Fire Sleet Frost", "Pyre"),
        ("embeds", "Before Name School Ember Fire Sleet Frost after. The file Name Level School Ember", "filters"),
        ("read", "Troll 14 1 Wisp 3", "STR"),
        ("beasts", "Name Level Troll 4 Wisp", "School"),
    ],
)
def test_a_list_shows_its_entries_and_columns(built, page, shows, never):
    assert shows in built.text(f"g/{page}")
    assert never not in built.text(f"g/{page}")


def test_nothing_private_or_unnamed_is_published(built):
    assert not built.holding("hushed")
    assert not built.holding("unshown")
    assert not list(built.site.rglob("*.base"))


def test_names_link_and_values_stay_text(built):
    assert '<a href="../spells/Pyre/">Pyre</a>' in built.article("g/folder")
    assert '<img src="../spells/ember.png"' in built.article("g/pictures")
    assert (built.site / "g/spells/ember.png").is_file()
    assert "&lt;img src=x" in built.article("g/pictures")
    assert 'href="javascript' not in built.article("g/pictures")
    assert re.findall(r'<roller-list name="(.*?)"', built.article("g/embeds")) == ["list", "list-2"]


def test_a_subfolders_list_takes_no_link_from_a_page_of_that_name(built):
    assert re.findall('<a href="(.*?)"', built.article("g/links")) == ["../lore/Beasts/", "../spells/"]


def test_the_printed_book_has_plain_tables(built):
    assert '<table class="r-list">' in built.article("g/print")
    assert "<roller-list" not in built.article("g/print")


def test_the_build_says_what_gives_nothing(built):
    assert 'nothing.md, line 4: "spels" leads to no entries' in built.log
    assert 'nothing.md, line 5: No entry of this list has "hq"' in built.log
    assert "moon.md, line 2: This query is not run, because it uses moon()." in built.log


def test_the_sheet_offers_what_the_patterns_read(built):
    books = json.loads(html.unescape(re.search('data-books="(.*?)"', built.pages["g/play/index.html"])[1]))
    assert books["foes"]["labels"] == {"name": "Name", "hp": "Hp"}
    assert books["foes"]["entries"] == [
        {"name": "Troll", "address": "/g/beasts/troll/", "fields": {"hp": "14"}, "facts": {"level": "4"}},
        {"name": "Wisp", "address": "/g/beasts/wisp/", "fields": {"hp": "3"}},
    ]


def test_the_gm_sees_secret_entries_marked(project):
    site = load_checked_project(project / "mkdocs.yml").for_gm
    page = site.context("g/folder.md")
    table = block_content(site.book.blocks(page.source)[0], page)
    assert re.findall(r'<tr class="r-secret-line">.*?">(\w+)</a>', table) == ["hushed"]
    entries = site.book.sources["g"].sheet_book.entries("beasts", ["hp"])
    assert [entry["name"] for entry in entries if entry.get("secret")] == ["hushed beast"]


def test_check_counts_the_entries_that_a_pattern_misses(project):
    assert check_project(project / "mkdocs.yml") == [
        'docs/g/index.md, line 3: The pattern "# HP" for hp found nothing for 0 of 2 entries.',
        'docs/g/index.md, line 3: The pattern "# Armor" for armour found nothing for 1 of 2 entries, such as Wisp.',
    ]


@pytest.mark.parametrize(
    ("block", "advice"),
    [("show: list\nof: #spell", "A tag needs quotes"), ("show: list\ncolums: [a]", 'Did you mean "columns"')],
)
def test_a_mistake_in_a_list_is_explained(tmp_path, block, advice):
    assert_stops(tiny(tmp_path, {"g/page.md": fence(block)}, RULEBOOK), "page.md, line 4", advice)


def test_the_browser_is_sent_no_query_language():
    shipped = roller_sources() | roller_sources("sheets") | workbench_sources()
    assert not [path for path, source in shipped.items() if b"from lark" in source or b"entries.queries" in source]
