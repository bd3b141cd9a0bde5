"""Features that are right alone, combined in whole builds, where no planted word may reach any byte."""

import json
import random
import re

import pytest

from roller.browser import handle
from roller.declared.games import games_from_json
from roller.site.check import check_project
from tests.helpers import refusal
from tests.site.test_planted_words import MARKS, PARTS, quoted
from tests.sites import RULEBOOK, SETTINGS, assert_stops, build, fence, tiny


def with_games(games):
    return RULEBOOK.replace("games: {}", f"games: {games}")


def test_an_html_file_at_the_top_is_published_only_if_it_is_linked_or_asked_for(tmp_path):
    files = {"g/a.md": "[Map](../map.html)", "map.html": "", "google12ab.html": "", "Session 3.html": "hushed"}
    site = build(tiny(tmp_path, files)).site
    assert [(site / name).exists() for name in list(files)[1:]] == [True, True, False]


def test_marks_count_outside_the_games_of_an_ordinary_site(tmp_path):
    files = {
        "notes/a.md": "---\ndescription: Inn %%hushed%%\n---\n# A\n\nOpen %% hushed %% [b](hushed.md) ![](used.png)\n\n"
        "!!! secret\n    hushed\n\n## GM notes\n\nhushed ![](hushed.png)\n",
        "notes/broken.md": "---\na: [\nlair: hushed\n---\n# Broken",
        "notes/hushed.md": "---\npublish: false\n---\nhushed",
        "private/b.md": "hushed",
        "notes/used.png": "x",
        "notes/hushed.png": "x",
    }
    built = build(tiny(tmp_path, files, SETTINGS + "nav: [index.md, notes/a.md, {hushed: notes/hushed.md}]"))
    assert built.holding("hushed") == []
    assert built.text("notes/a") == "A Open b"
    assert (built.site / "notes/used.png").exists()


def test_comments_and_secrets_are_cut_from_front_matter_rules_and_starting_points(tmp_path):
    front = "".join(f"{name}: Inn %%hushed%%\n" for name in ("title", "subtitle", "author", "synonyms", "description"))
    rule = "name: a\ntitle: A <!--hushed-->\ninputs:\n  b: {min: 0, max: 1, label: B %%hushed%%, hint: C %%hushed%%}"
    files = {
        "g/index.md": f"---\n{front}---\nText" + fence(f"{rule}\nroll: d2\noutcomes:\n  1+: D %%hushed%%"),
        "g/owl.md": "---\nname: Owl\nhp: 3\nsecrets: [{name: hushed, desc: hushed}]\nplots: [{name: hushed}]\n---\n"
        "```statblock\nmonster: Owl\n```",
        "guide/starting-points.md": "# Points\n\n## One\n\n%%hushed%%\n\n> [!secret]\n> hushed\n\n"
        + "[x](../private/hushed.md)"
        + fence("roll: d6")
        + "\n## hushed {.secret}\n\nhushed",
        "private/hushed.md": "x",
        "bench.md": fence("show: workbench\nof: 'roll: d6'"),
    }
    built = build(tiny(tmp_path, files, RULEBOOK))
    assert built.holding("hushed") == []
    assert "Hit points 3" in built.text("g/owl")
    assert "# One" in built.pages["bench/index.html"]


def test_of_a_hidden_game_only_the_rules_in_use_are_published_and_they_roll(tmp_path):
    hidden = "# hushed" + fence("name: base\nroll: d6") + fence("name: used\nsteps:\n  it: {rule: base}")
    files = {
        "old/index.md": hidden + fence("name: other\ntitle: hushed\nroll: d8") + fence("sheet: hushed"),
        "g/play.md": fence("sheet: Hero\nmoves: {Act: {Go: {rule: old.used}}}"),
        "g/rules.md": fence("name: mine\nsteps:\n  it: {rule: old.used}")
        + fence("show: before-and-after\nof: [old.other, mine]"),
    }
    built = build(tiny(tmp_path, files, with_games("{old: no}")))
    assert built.holding("hushed") == []
    assert list(json.loads(built.games_json)["old"]["rules"]) == ["used", "base"]
    games = games_from_json(built.games_json)
    assert json.loads(handle(json.dumps({"op": "roll", "mechanic": "g.mine", "faces": "4"}), games))["value"] == 4
    assert games.has_sheet("g")


def test_a_shortcut_is_judged_by_its_target_too(tmp_path):
    files = {"g/a.md": "[1](b.md) [2](c.txt) [3](d.txt) [4](e.md) [5](f/plot.md)", "g/open.md": "Open %%hushed%%"}
    tiny(
        tmp_path, files | {"private/plot.md": "hushed", "../outside.txt": "hushed", "../vault/h.md": "hushed"}, RULEBOOK
    )
    links = {"b.md": "../private/plot.md", "c.txt": "../../outside.txt", "d.txt": "open.md", "e.md": "open.md"}
    for name, target in (links | {"f": "../private", "g": "../../vault"}).items():
        (tmp_path / "docs/g" / name).symlink_to(target)
    built = build(tmp_path)
    assert built.holding("hushed") == []
    assert built.text("g/e") == "E Open"
    assert re.findall(r"docs/(\S+): This is a shortcut to something outside", built.log) == ["g/c.txt", "g/g"]


def test_a_shortcut_that_loops_gets_a_note_and_each_page_is_published_once(tmp_path):
    tiny(tmp_path, {"g/a/one.md": fence("name: luck\nroll: d6"), "g/b/two.md": "Two"}, RULEBOOK)
    for name, target in {"loop": ".", "up": "..", "a/to-b": "../b", "b/to-a": "../a"}.items():
        (tmp_path / "docs/g" / name).symlink_to(target)
    built = build(tmp_path)
    assert [page for page in sorted(built.pages) if "one" in page or "two" in page] == [
        "g/a/one/index.html",
        "g/b/two/index.html",
    ]
    assert built.log.count("leads back to itself") == 4


@pytest.mark.parametrize(
    "pattern",
    ["g/plot.md", "docs/g/The Plot.md", "g/The Plot", "g\\The Plot.md", "- g/The Plot.md", "g/The Polt.md", "*.MD"],
)
def test_an_exclusion_that_nearly_names_a_file_stops_the_build(tmp_path, pattern):
    name = "g/Plot.md" if pattern == "g/plot.md" else "g/The Plot.md"
    tiny(tmp_path, {name: "hushed"}, f"{RULEBOOK}exclude_docs: |\n  {pattern}\n")
    assert str(refusal(check_project, tmp_path / "mkdocs.yml")).startswith("mkdocs.yml, line 6: ")
    assert_stops(tmp_path, "matches no file", name)


def test_an_exclusion_that_names_nothing_like_a_file_is_no_mistake(tmp_path):
    tiny(tmp_path, {"g/session 1.md": "A"}, f"{RULEBOOK}exclude_docs: |\n  drafts/\n  g/session 2.md\n  *.psd\n")
    assert check_project(tmp_path / "mkdocs.yml") == []


def test_what_a_web_host_looks_for_under_a_dot_is_published(tmp_path):
    files = {".well-known/nostr.json": "{}", ".nojekyll": "", ".env": "hushed", "g/.trash/a.md": "hushed"}
    built = build(tiny(tmp_path, files, RULEBOOK))
    assert all((built.site / path).exists() for path in (".well-known/nostr.json", ".nojekyll"))
    assert built.holding("hushed") == []


def test_long_values_and_deep_markup_are_whole(tmp_path):
    long = "word " * 130 + "last"
    files = {
        "g/index.md": f"---\ndescription: {long}\nfacts: [motto]\n---\n# Game\n\n{'*' * 1000}deep{'*' * 1000}",
        "g/foes/eel.md": f'---\nmotto: "Stay", {long}\nlore: {"x" * 2001}\nsaga: {"x" * 20_001}\n---\n# Eel',
        "g/play.md": fence("sheet: Hero\nfields:\n  Foes:\n    foes: {from: foes, rows: {motto: text, lore: text}}"),
    }
    built = build(tiny(tmp_path, files, RULEBOOK))
    assert all(long in built.pages[f"g/{page}index.html"] for page in ("", "foes/eel/", "play/"))
    assert "deep" in built.text("g")
    assert "eel.md, line 3: A sheet keeps only the first 2,000 characters" in built.log
    assert "eel.md, line 4: This property is cut short, since the limit is 20,000" in built.log


SECRET_FILES = [*(("hushed{}.md", mark) for mark in MARKS), ("DM Notes/hushed{}.md", ""), ("_drafts/hushed{}.md", "")]
WRAPPERS = [str, quoted, lambda text: f"> [!note]\n{quoted(text)}", lambda text: f"!!! tip\n{quoted(text, '    ')}"]


def random_game(chance, game):
    """A game's files, in which each private thing is named, embedded or used from some public place."""
    files = {}
    links = []
    for number in range(4):
        name, mark = chance.choice(SECRET_FILES)
        path = name.format(number)
        files[path] = f"{mark}hushed\n\n## hushed\n\n|d2|X|\n|-|-|\n|1-2|hushed|\n" + fence("title: hushed\nroll: d6")
        address = path.replace(" ", "%20")
        links += [f"[[hushed{number}|it]]", f"[it]({address})", f"[it]({address} 'hushed')", f"![[hushed{number}]]"]
    links += ["[[parts#hushed|it]]", "[[parts#hushed]]", "![[parts#hushed]]", "[[old/hushed|it]]", "%%hushed%%"]

    def sentence():
        return f"See {chance.choice(links)} and {chance.choice(links)}"

    parts = (chance.choice(WRAPPERS)(part) for part in chance.sample(PARTS, 5))
    table = f"|d2|X|\n|-|-|\n|1-2|{sentence()}|"
    files["parts.md"] = "# Parts\n\n" + "\n\nOpen.\n\n".join([*parts, table, "## hushed {.secret}\n\nhushed"])
    files["index.md"] = f'---\nfacts: [home]\nhome: "{sentence()}"\ndescription: A %%hushed%%\n---\n![[parts]] ![[eel]]'
    files["foes/eel.md"] = (
        f'---\nmood: "{sentence()}"\nsecret: hushed\n---\n# Eel\n\n`=this.mood` `=this.secret`\n\n'
        f'```statblock\nname: Eel\nhp: 3\nlore: "{sentence()}"\ngm_notes: hushed\n```\n```dataview\n{sentence()}\n```'
    )
    files["rules.md"] = fence(
        f'name: go\ntitle: "{sentence()}"\nsteps:\n  it: {{rule: old.used}}\noutcomes:\n  1+: "{sentence()}"'
    )
    files["play.md"] = fence(
        f'sheet: Hero\nfields:\n  Stats:\n    luck: {{min: 0, max: 3, hint: "{sentence()}"}}\n    past: text\n'
        "  Foes:\n    foes: {from: foes, rows: {mood: text, lore: text, secret: text}}\n"
        f'moves: {{Act: {{Go: {{rule: go}}}}}}\nsample: {{past: "{sentence()}"}}'
    )
    return {f"{game}/{path}": text for path, text in files.items()}


@pytest.mark.parametrize("seed", range(3))
def test_no_planted_word_leaves_a_random_vault(tmp_path, seed):
    chance = random.Random(seed)
    files = {"old/hushed.md": fence("name: used\nroll: d6") + fence("title: hushed\nroll: d4")}
    for number in range(8):
        files |= random_game(chance, f"g{number}")
    settings = with_games("{old: no}") + ["", "use_directory_urls: false\n", "nav: [index.md, old/hushed.md]\n"][seed]
    built = build(tiny(tmp_path, files, settings))
    assert built.holding("hushed") == []
    assert sum("Open." in page for page in built.pages.values()) >= 8
