import json
import re
from fractions import Fraction

import pytest

from roller.book.targets import read_games
from roller.browser import handle
from roller.declared.games import games_from_json
from roller.errors import RollerError
from roller.site.glossary import read_glossary
from roller.site.navigation import paths_in, section
from tests.helpers import book_of, page_of
from tests.sites import assert_stops, build, fence, tiny

HOME = {"index.md": "# Home\n\n```roller\nshow: games\n```\n"}


def settings(options="{}", nav="[index.md, about.md]"):
    plugins = f"plugins: [search, {{roller: {options}}}]"
    return (
        f"site_name: Tiny\ntheme: {{name: material, font: false}}\nmarkdown_extensions: [abbr]\n{plugins}\nnav: {nav}\n"
    )


def menu(page):
    """The words in a page's navigation, in order."""
    nav = page.partition("md-nav--primary")[2].partition("md-sidebar--secondary")[0]
    return re.findall(r'<span class="md-ellipsis">\s*(.*?)\s*</span>', nav)


GAMES = HOME | {
    "about.md": "# About\n\nYou pass `chance: success of 13th-sea.check`." + fence("mechanic: moth.check"),
    "13th Sea/index.md": "---\ndescription: Pirates: wet ones\ncolour: #1d5c8a\n---\n# Salt & <Rope>\n",
    "13th Sea/rules.md": "# Rules\n\nSpend Grit." + fence("name: check\ntitle: Haul\nroll: d20 >= 16"),
    "13th Sea/glossary.md": "# Glossary\n\n**Grit**: What keeps you *going*.\n",
    "13th Sea/reference.md": "---\none_page: true\n---\n# Glance\n\n[Near](<ports/2 Near.md>)\n",
    "13th Sea/ports/10 Far.md": "# Far\n\n## Docks\n\n[Down](#docks) ![Map](map.png) [Rules](../rules.md)\n",
    "13th Sea/ports/2 Near.md": "# Near\n\n## Docks\n",
    "13th Sea/ports/map.png": b"\x89PNG",
    "moth/notes.md": "# Notes" + fence("title: Check\nroll: d6 >= 4") + fence("mechanic: check"),
    "wisp_lights/a_[b].md": "Text",
    "wisp_lights/far/c.md": "# C *d* 2*3",
    "session 1.md": "# First night",
    "house-rules/twins.md": "# Twins" + fence("title: Luck\nroll: d4") + fence("title: Luck\nroll: d8"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tiny(tmp_path_factory.mktemp("games"), GAMES, settings("{offline: yes}")))


def test_a_folder_is_a_section_with_its_subfolders(built):
    sea = "Salt & &lt;Rope&gt;"
    assert "line" not in built.log
    assert [word for word in menu(built.pages["about/index.html"]) if "Salt" not in word or word == sea] == [
        *(
            "Home",
            sea,
            "Overview",
            "Rules",
            "Ports",
            "List of Ports",
            "Near",
            "Far",
            "GM's screen",
            "Glossary",
            "Glance",
            "Print the book",
        ),
        *("Moth", "Notes", "GM's screen", "Print the book"),
        *("Wisp lights", "Contents", "A [b]", "Far", "List of Far", "C d 2*3", "GM's screen", "Print the book"),
        *("House rules", "Twins", "Print the book", "First night", "About"),
    ]


def test_a_folder_with_no_index_lists_its_pages_at_its_address(built):
    assert '<a href="a_%5Bb%5D/">A [b]</a>' in built.pages["wisp_lights/index.html"]
    assert '<a href="far/c/">' in built.pages["wisp_lights/index.html"]
    assert '<a href="notes/">Notes</a>' in built.pages["moth/index.html"]
    assert 'href="wisp_lights/"' in built.pages["index.html"].partition("<article")[2]


def test_it_has_a_card_and_house_rules_have_none(built):
    cards = built.pages["index.html"].partition("<article")[2]
    for expected in ('href="13th%20Sea/"', "Salt &amp; &lt;Rope&gt;", "Pirates: wet ones", 'href="moth/notes/"'):
        assert expected in cards
    assert "house-rules/" not in cards.partition("</article>")[0]


def test_it_has_search_tags_hover_text_and_an_offline_copy(built):
    hits = json.loads((built.site / "search/search_index.json").read_text())["docs"]
    assert {tuple(hit["tags"]) for hit in hits if hit["location"].startswith("moth/")} == {("Moth",)}
    assert ["Salt & &lt;Rope&gt;"] in [hit.get("tags") for hit in hits]  # the theme shows a tag as HTML
    assert '<abbr title="What keeps you going.">Grit</abbr>' in built.pages["13th Sea/rules/index.html"]
    saved = (built.site / "roller-sw.js").read_text()
    assert "13th Sea/ports/map.png" in saved
    assert "games.json" in saved


def test_its_book_keeps_each_chapters_links_and_pictures(built):
    book = built.pages["13th Sea/print/index.html"].partition("<article")[2]
    assert re.findall(r"<h1.*?>(\w+)", book) == ["Salt", "Rules", "Near", "Far", "Glossary"]
    for expected in (
        'src="../ports/map.png"',
        'href="#chapter-start_1"',
        'id="docks"',
        'id="docks_1"',
        'href="#docks_1"',
    ):
        assert expected in book
    assert "<roller-widget" not in book


def test_its_gms_screen_ends_with_its_reference_or_else_its_rules(built):
    sea, moth = (
        built.pages[f"{name}/gm-screen/index.html"].partition("</roller-screen>") for name in ("13th Sea", "moth")
    )
    assert 'game="13th-sea"' in sea[0]
    assert re.search(r'<h2 id="glance".*href="../ports/2%20Near/"', sea[2], re.DOTALL)
    assert 'mechanic="moth.check"' in moth[2]
    assert "house-rules/gm-screen/index.html" not in built.pages


def test_a_sheet_needs_a_games_folder_and_may_use_a_hidden_games_rule(tmp_path):
    sheet = fence("sheet: Moth\nmoves: {Act: {Haul: {rule: 13th-sea.check}}}")
    pages = GAMES | {"moth/sheet.md": sheet}
    built = build(tiny(tmp_path, pages, settings("{games: {13th-sea: no}}")))
    assert games_from_json(built.games_json).has_sheet("moth")
    assert 'data-md-type="toc" hidden' in built.pages["moth/sheet/index.html"]
    assert_stops(tiny(tmp_path, {"about.md": sheet}, settings()), "docs/about.md, line 2: ", "the game's folder")


def test_its_rules_are_named_after_it_on_every_page(built):
    assert 'mechanic="13th-sea.check"' in built.pages["13th Sea/rules/index.html"]
    assert built.pages["moth/notes/index.html"].count('mechanic="moth.check"') == 2
    assert 'mechanic="moth.check"' in built.pages["about/index.html"]
    assert "You pass 25.0%" in built.pages["about/index.html"]


def test_rules_that_share_only_a_title_are_numbered_and_keep_their_anchors(built):
    widgets = re.findall(r'id="(rule-[\w-]+)" mechanic="([\w.-]+)"', built.pages["house-rules/twins/index.html"])
    assert widgets == [("rule-luck", "house-rules.luck"), ("rule-luck-2", "house-rules.luck-2")]


def test_the_browser_gets_the_same_games(built):
    games = games_from_json(built.games_json)
    reply = json.loads(handle(json.dumps({"op": "roll", "mechanic": "13th-sea.check", "faces": "16"}), games))
    assert (reply["outcome"], reply["value"]) == ("success", 16)
    assert games.game("13th-sea").title == "Salt & <Rope>"
    assert "dread" not in built.games_json


def test_the_command_line_gets_the_same_games_and_minds_only_the_one_it_asks_for(tmp_path):
    games = read_games(tiny(tmp_path, GAMES | {"broken/a.md": fence("roll: 2d")}) / "docs")
    check = games.target("13th Sea.Check")
    odds = check.odds({})
    assert Fraction(odds.weight_of(["success"]), odds.ways) == Fraction(1, 4)
    with pytest.raises(RollerError, match=r"docs/broken/a\.md, line 3: "):
        games.game("broken")


def test_settings_order_and_hide_it_even_while_it_is_broken(tmp_path):
    pages = GAMES | {"about.md": "[Sea](13th%20Sea/rules.md)" + fence("mechanic: 13th-sea.check"), "zed/a.md": "# A"}
    pages["13th Sea/rules.md"] = fence("roll: 2d")
    built = build(tiny(tmp_path, pages, settings("{games: {zed: yes, 13th Sea: no}}")))
    assert menu(built.pages["about/index.html"])[:4] == ["Home", "Zed", "A", "GM's screen"]
    assert "13th" not in built.games_json + "".join([*built.pages, *built.pages.values()])


def test_a_list_of_games_keeps_a_folder_that_the_nav_names_and_completes_its_section(tmp_path):
    nav = "[index.md, about.md, {Mine: [moth/notes.md]}, {Guide: [guide/hosting.md, guide/python.md]}]"
    guide = {f"guide/{name}.md": f"# {name}" for name in ("hosting", "python", "tables", "performance")}
    built = build(tiny(tmp_path, GAMES | guide | {"about.md": "# About"}, settings("{games: [dread]}", nav)))
    assert menu(built.pages["about/index.html"]) == [
        *("Home", "House rules", "Twins", "Print the book", "First night", "About", "Mine", "Notes", "GM's screen"),
        *("Print the book", "Guide", "hosting", "python"),
    ]


@pytest.mark.parametrize("nav", ["[{Docs: [api/b.md, play/a.md]}, index.md]", "null"])
def test_a_site_that_is_no_rulebook_keeps_its_navigation(tmp_path, nav):
    pages = {"api/b.md": "# B", "includes/c.md": "# C", "play/a.md": "# A" + fence("roll: d6"), "play/d.md": "# D"}
    ours = build(tiny(tmp_path, pages, settings(nav=nav)))
    theirs = build(tiny(tmp_path, pages, settings(nav=nav).replace(", {roller: {}}", "")))
    assert menu(ours.pages["api/b/index.html"]) == menu(theirs.pages["api/b/index.html"])
    assert set(ours.pages) - set(theirs.pages) == {"play/print/index.html"}


def test_a_name_used_twice_in_one_game_is_a_mistake(tmp_path):
    tiny(tmp_path, {"moth/a.md": fence("name: luck\nroll: d4"), "moth/b.md": fence("roll: d6\nname: Luck")})
    assert_stops(tmp_path, "docs/moth/b.md, line 4: ", "here and at docs/moth/a.md, line 3")


def test_a_page_of_a_large_book_carries_a_small_part_of_the_navigation(tmp_path):
    pages = {f"moth/page {number}.md": "Text" for number in range(90)}
    built = build(tiny(tmp_path, HOME | pages, settings(nav="[index.md]")))
    words = menu(built.pages["moth/page 20/index.html"])
    assert words[:5] == ["Home", "Moth", "Contents", "Page 0 – Page 13", "Page 14 – Page 27"]
    assert len(words) < 30


@pytest.mark.parametrize(
    "glossary",
    [
        "Grit\n: What keeps you going.",
        "Grit\n\n:   What keeps\n    you going.",
        "- **Grit** — What keeps you going.",
        "**Grit:** What keeps [you](you.md) going.",
        "## Grit\n\nWhat keeps you\ngoing.",
        "| Term | Meaning |\n| --- | --- |\n| **Grit** | What keeps you going. |",
    ],
)
def test_a_glossary_may_be_written_in_any_usual_way(glossary):
    assert read_glossary(page_of(f"# Glossary\n\n{glossary}\n").tree).meanings == {"Grit": "What keeps you going."}


def test_splitting_a_long_list_loses_no_page():
    pages = [f"moth/lore/{name}.md" for name in sorted([*(f"{a}{b}" for a in "az" for b in range(20)), "glossary"])]
    assert sorted(paths_in(section("moth", pages, book_of(dict.fromkeys(pages, "")).vault))) == pages
