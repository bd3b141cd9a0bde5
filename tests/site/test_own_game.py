import re
from html import escape

from benchmarks.hosting import PROJECT
from tests.sites import assert_stops, build, tiny

FILES = {
    name: (PROJECT / "roller/starter_game" / name).read_text("utf-8") for name in ("index.md", "rules.md", "play.md")
}


def starter_game_pages(name, *pairs):
    pages = {f"{name}/{page}": text for page, text in FILES.items()}
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert any(old in text for text in pages.values())
        pages = {page: text.replace(old, new) for page, text in pages.items()}
    return pages


def test_the_guide_shows_the_starter_game_as_it_is():
    guide = (PROJECT / "docs/guide/add-a-game.md").read_text("utf-8")
    assert re.findall(r"(?s)````markdown\n(.*?)````\n", guide) == list(FILES.values())


def test_the_site_publishes_after_each_of_the_guides_commits(tmp_path):
    pages = {"index.md": "# Home\n\n```roller\nshow: games\n```\n"}
    for page, text in starter_game_pages("my-game").items():
        pages[page] = text
        assert "Lantern Post" in build(tiny(tmp_path, pages)).pages["index.html"]


def test_two_games_each_roll_their_own_rule_of_one_name(tmp_path):
    pages = build(
        tiny(tmp_path, starter_game_pages("post") | starter_game_pages("other", "dice: 2d6", "dice: 2d4"))
    ).pages
    legs = r'data-move="Checks/Check/legs".*?<small>([\d.]+%)'
    assert re.search(legs, pages["post/play/index.html"])[1].startswith("72")  # 6 or more on 2d6 is 26 in 36
    assert re.search(legs, pages["other/play/index.html"])[1].startswith(("37.5", "38"))  # and on 2d4, 6 in 16


def test_a_mistake_in_a_sheet_stops_the_build_at_its_line(tmp_path):
    line = FILES["play.md"].splitlines().index("      rule: check") + 1
    project = tiny(tmp_path, starter_game_pages("post", "rule: check", "rule: chek"))
    assert_stops(project, f"post/play.md, line {line}:", 'Did you mean "check"?')


def test_a_hosts_text_stays_text(tmp_path):
    tags = [f"<i id={place}>" for place in ("heading", "panel", "move", "label", "hint", "choice", "name", "row")]
    heading, panel, move, label, hint, choice, name, row = tags
    pages = starter_game_pages(
        "post",
        *("Satchel:", f"{heading}:", "Rest:", f"{panel}:", "Refill the lantern:", f"{move}:"),
        *("legs: {", f"legs: {{label: {label}, ", "Wren", name, "For the miller", row),
        *("    oil: {track", f"    mood: {{hint: {hint}, choices: [{choice}]}}\n    oil: {{track"),
    )
    built = build(tiny(tmp_path, pages)).pages
    assert [tag for tag in tags if escape(tag) not in built["post/play/index.html"]] == []
    assert [page for page, html in built.items() if "<i id=" in html] == []
