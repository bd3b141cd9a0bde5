import html
import json
import re
import sys

import pytest

from benchmarks.hosting import build_site
from tests.helpers import GAMES, edit
from tests.sites import URL, assert_stops, build, tiny

RULE = "# Café\n\n```roller\ntitle: Café\nroll: 2D6\noutcomes:\n  2–6: No\n  7+: Yes\n```\n"


def test_the_rulebook_is_complete_and_builds_to_the_same_bytes(project):
    built = build(project)
    assert built.log.count("Shipping Python source") == (sys.version_info[:2] != (3, 14))
    assert ", line " not in built.log  # what a host is forgiven, our own pages are not
    pages = built.pages
    for game in GAMES.games():
        rules = pages[f"{game.slug}/rules/index.html"]
        assert "<abbr title=" in rules
        for name in game.mechanics:
            assert f'mechanic="{game.slug}.{name}"' in rules
        anchors = re.findall(r'href="../rules/#([\w-]+)"', pages[f"{game.slug}/play/index.html"])
        assert anchors
        for anchor in anchors:
            assert f'id="{anchor}"' in rules
        assert "<roller-widget" not in pages[f"{game.slug}/print/index.html"]
    assert '\n<link rel="icon"' in pages["index.html"]  # without the theme's indentation
    assert "19.3%" in pages["flesh-and-restraint/rules/index.html"]
    listing = (project / "site/roller-sw.js").read_text()
    assert build_site(project, project / "site", URL).returncode == 0  # in a new process, with other hash seeds
    assert (project / "site/roller-sw.js").read_text() == listing


def test_a_dropped_in_file_is_published_as_people_save_it(project):
    (project / "docs/house-rules/Café noir.md").write_bytes(RULE.replace("\n", "\r\n").encode("utf-8-sig"))
    pages = build(project).pages
    assert "house-rules/Caf%C3%A9%20noir/" in pages["index.html"]
    assert "<span>Yes</span>" in pages["house-rules/Café noir/index.html"]
    hits = json.loads((project / "site/search/search_index.json").read_text())["docs"]
    assert [hit["tags"] for hit in hits if hit["title"] == "Café"] == [["House rule"]]


def test_every_ruling_can_change_without_breaking_an_example(project):
    settings = project / "mkdocs.yml"
    settings.write_text(re.sub("default # or, say, ", "", settings.read_text("utf-8")), "utf-8")
    pages = build(project).pages
    assert "<strong>d4</strong> (set by this group; our default is 1)" in pages["facets/rules/index.html"]
    assert re.search(r'value="d4"[^>]*name="tie_bonus"', pages["facets/index.html"])
    assert "87.5%" in pages["facets/reference/index.html"]
    for page in ("index.html", "play/index.html"):
        assert "37.0%" in pages[f"flesh-and-restraint/{page}"]


@pytest.mark.parametrize("hidden", [["dread"], list(GAMES.slugs)], ids=["one", "all"])
def test_a_hidden_game_leaves_no_trace(project, hidden):
    for slug in hidden:
        edit(project / "mkdocs.yml", f"{slug}: yes", f"{slug}: no")
    mine = "# Mine\n\nSee [that game](../dread/rules.md#check).\n\n```roller\nmechanic: dread.check\n```\n"
    (project / "docs/house-rules/mine.md").write_text(mine)
    pages = build(project).pages
    assert "See that game." in pages["house-rules/mine/index.html"]
    others = {
        name: (project / "site" / name).read_text()
        for name in ("search/search_index.json", "roller-sw.js", "sitemap.xml")
    }
    for name, text in (pages | others).items():
        for slug in hidden:
            traces = [GAMES.game(slug).title, html.escape(GAMES.game(slug).title), f"{slug}/"]
            assert not [
                trace for trace in (traces if name.startswith("guide/") else [*traces, slug]) if trace in text
            ], name


def test_the_home_page_keeps_a_calculator_when_its_game_is_hidden(project):
    edit(project / "mkdocs.yml", "elder-days: yes", "elder-days: no")
    assert 'mechanic="dread.check"' in build(project).pages["index.html"]


def block(text):
    return f"---\ntitle: Mine\n---\n\n```roller\n{text}\n```\n".encode()


@pytest.mark.parametrize(
    ("name", "content", "line", "advice"),
    [
        ("a.md", block("mechanic: dread.chek"), 6, 'Did you mean "dread.check"'),
        ("a.md", block("mechanic: dread.check\ninputs:\n  hoby: yes"), 8, 'Did you mean "hobby"'),
        ("a.md", block("roll: d6\noutcomes:\n  1-2: A\n  4-6: B"), 8, "gap"),
        ("a.md", block("roll: d6\n title: x: y"), 7, "indented too far"),
        ("a.md", b"# A\n\n```roller\nroll: d6\n", 3, "never closed"),
        ("a.md", b"# A\n\n```roller\nroll: d6", 3, "never closed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_in_a_block_stops_the_build(tmp_path, name, content, line, advice):
    project = tiny(tmp_path, {f"house-rules/{name}": content})
    assert_stops(project, f"docs/house-rules/{name}, line {line}: ", advice)


def test_a_wrong_worked_example_stops_the_build(project):
    edit(project / "docs/elder-days/rules.md", "outcome: hit, value: 12", "outcome: hit, value: 13")
    assert_stops(project, "docs/elder-days/rules.md, line ", "the rule gives 12")
