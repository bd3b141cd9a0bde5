import re
from types import SimpleNamespace

import pytest
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig

from benchmarks.hosting import PROJECT
from roller.errors import RollerError
from roller.site.check import check_project
from roller.site.config.config_file import MKDOCS_SETTINGS
from tests.declared.typos import follow_advice, with_typos
from tests.helpers import edit
from tests.sites import assert_stops, build, tiny, try_build

SETTINGS = """\
site_name: The Rulebook
plugins:
  - roller:
      games:
        dread: yes
        facets: yes
        elder-days: yes
      rulings:
        # dread.overkill_rescues: no
        facets.tie_bonus: default
      offline: no
theme: {name: material, font: false}
"""
GAMES = SETTINGS[SETTINGS.index("games:") : SETTINGS.index("\n      rulings:")]


def test_the_settings_that_come_with_the_rulebook_pass():
    check_project(PROJECT / "mkdocs.yml")


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ("facets: yes", "facets: no\n        facets: yes", 7, '"facets" is here twice, on lines 6 and 7'),
        ("The Rulebook", "https://discord.com/api/webhooks/12/ab", 1, "delete that webhook"),
        ("offline: no", "rulings: {}", 11, '"rulings" is here twice'),
        ("theme:", "plugins: [search]\ntheme:", 12, '"plugins" is here twice'),
        ("# dread.", " dread.", 9, "starts with 9 spaces. Unindent it to 8"),
        ("dread: yes", "dread:no", 5, "Write dread: no"),
        ("facets: yes", "facets:no", 6, "Write facets: no"),
        ("facets: yes", "facets no", 6, "Write facets: no"),
        ("        facets: yes", "\tfacets: no", 6, "a tab"),
        ("  elder-days", "elder-days", 7, "Put it under games:"),
        ("The Rulebook", "Thursdays: the rules", 1, 'Write site_name: "Thursdays: the rules"'),
        ("The Rulebook", "Table #2", 1, 'Write site_name: "Table #2"'),
        ("The Rulebook", '"The Rulebook', 1, "never closed"),
        ("The Rulebook", "", 1, "site_name is empty"),
        ("facets: yes", "facets:\xa0no", 6, "not an ordinary space"),
        ("site_name", "sitename", 1, 'Did you mean "site_name"'),
        *(("      rulings:", " " * depth + "rulings:", 8, "it to 6 spaces") for depth in (0, 2, 4, 5, 8, 10)),
        ("theme:", "rulings:\n  facets.tie_bonus: 2\ntheme:", 12, "go under - roller:"),
        ("- roller:", "- roler:", 3, "not installed"),
        ("# dread.overkill_rescues", "dread.overkill_rescue", 9, 'Did you mean "dread.overkill_rescues"'),
        ("default", "default or, say, d4", 10, "Write, for example, facets.tie_bonus: d4"),
        ("The Rulebook", '"The "best" rules"', 1, "Write site_name: 'The \"best\" rules'"),
        ("default", "d0", 10, "at least 1 side"),
        ("facets: yes", "facet: no", 6, 'Did you mean "facets"'),
        ("theme:", "nav:\n  - Home: index.md\n  Dice: dice.md\n  - a.md\ntheme:", 14, "a dash. Write - Dice: dice.md"),
        ("theme:", "nav:\n  - Home: index.md\n    Dice: dice.md\ntheme:", 14, "2 spaces. Write - Dice: dice.md"),
        ("theme:", "nav:\n  Home: index.md\n  - a.md\ntheme:", 13, "a dash. Write - Home: index.md"),
        ("theme:", "nav:\n  - Guide:\n      - a.md\n      b.md\ntheme:", 15, "a dash. Write - b.md"),
        ("theme:", "nav:\n  - a.md\n    b.md\ntheme:", 14, "2 spaces. Write - b.md"),
        ("theme:", "nav:\n  - Road:rules/road.md\ntheme:", 13, "Write - Road: rules/road.md"),
        ("font: false", "icon: {logo: material/dice-multple}", 12, 'no icon named "material/dice-multple"'),
        ("font: false", "logo: crest.png", 12, 'no picture "crest.png"'),
        (GAMES, "games: facets:no", 4, "A space and a new line are missing. End this line after games: and start"),
        (GAMES, "games: facets: no", 4, "start the next with 8 spaces. Write facets: no"),
        (GAMES, "games: facets no", 4, "Write facets: no"),
        *((GAMES, f"games:\n        - facets{no}", 5, "Write facets: no") for no in (":no", ": no", " no", "=no")),
        (GAMES, "games:\n        - dread\n        - facets:no", 6, "with no dash and a space after its colon"),
        (GAMES, "games: [facets:no]", 4, "as in facets: no"),
        ("theme:", "exclude_docs:\n  - a.md\n  - b/\ntheme:", 12, "as in exclude_docs: |, and drop the dashes."),
        ("theme:", "draft_docs:\n  - *.tmp\ntheme:", 12, "Write a bar after the colon"),
        ("theme:", 'not_in_nav:\n- "*.md"\ntheme:', 12, "and the quotes. Start each of those lines with 2 spaces"),
        ("theme:", "exclude_docs: [a.md]\ntheme:", 12, "exclude_docs takes no list"),
        ("offline", "ofline", 11, 'Did you mean "offline"'),
    ],
)
def test_a_mistake_is_named_with_its_line_and_its_fix(tmp_path, old, new, line, advice):
    tiny(tmp_path, {}, SETTINGS.replace(old, new, 1))
    with pytest.raises(RollerError, match=rf"^mkdocs\.yml, line {line}: ") as refusal:
        check_project(tmp_path / "mkdocs.yml")
    assert advice in str(refusal.value)


def test_following_the_advice_gives_a_valid_file(tmp_path):
    path = tiny(tmp_path, {"assets/icon.svg": "<svg/>"}, SETTINGS) / "mkdocs.yml"
    (tmp_path / "overrides").mkdir()
    refused = fixed = 0
    for text in with_typos((PROJECT / "mkdocs.yml").read_text("utf-8"), 120, seed=1):
        path.write_text(text, "utf-8")
        try:
            check_project(path)
        except RollerError as error:
            refused += 1
            line = int(re.match(r"mkdocs\.yml, line (\d+)", str(error))[1])
            if edited := follow_advice(text, line, str(error)):
                path.write_text(edited, "utf-8")
                check_project(path)
                fixed += 1
    assert fixed > 0.75 * refused > 0


def test_our_list_of_settings_is_mkdocs_own():
    assert [name for name, _ in MkDocsConfig._schema] == MKDOCS_SETTINGS


@pytest.mark.parametrize(
    ("page", "block", "advice"),
    [
        ("moth/a.md", "roll: d6\noutcomes: {1-2: A, 4-6: B}", "gap"),
        ("moth/a.md", "roll: d6\nexamples: [{faces: 3, expect: {value: 4}}]", "the rule gives 3"),
        ("about.md", "title: Ours\nmechanic: dread.chek", "Did you mean"),
    ],
)
def test_a_mistake_in_a_block_is_found_without_a_build(tmp_path, page, block, advice):
    tiny(tmp_path, {page: f"---\ntitle: A\n---\n```roller\n{block}\n```\n"}, SETTINGS)
    with pytest.raises(RollerError, match=rf"^docs/{page}, line 6: .*{advice}"):
        check_project(tmp_path / "mkdocs.yml")


def test_a_mistake_shows_on_the_github_run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    tiny(tmp_path / "book", {}, SETTINGS.replace("facets: yes", "facets:no"))
    with pytest.raises(RollerError):
        check_project(tmp_path / "book/mkdocs.yml")
    assert capsys.readouterr().out.startswith("::error file=book/mkdocs.yml,line=6::")


def test_a_build_that_was_not_checked_first_still_refuses_a_key_written_twice(tmp_path):
    tiny(tmp_path, {}, SETTINGS.replace("facets: yes", "facets: no\n        facets: yes"))
    assert_stops(tmp_path, "mkdocs.yml, line 7: ", "twice")


def test_a_build_leaves_the_rest_of_a_sites_settings_to_its_owner(tmp_path):
    assert "Second" in build(tiny(tmp_path, {}, SETTINGS + "site_name: Second\n")).pages["index.html"]


def test_a_mistake_that_is_saved_while_serving_gets_the_checks_message(tmp_path):
    config = load_config(str(path := tiny(tmp_path, {}, SETTINGS) / "mkdocs.yml"))
    config.plugins["roller"].on_serve(
        server := SimpleNamespace(), config=config, builder=lambda: load_config(str(path))
    )
    edit(path, "dread: yes", "dread:no")
    with pytest.raises(SystemExit, match=r"line 5: .*Write dread: no"):  # which the server prints with no traceback
        server.builder()


def test_a_failed_download_shows_on_the_github_run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert try_build(tiny(tmp_path, {}, SETTINGS.replace("offline: no", "pyodide_dir: nowhere"))).stopped
    assert capsys.readouterr().out.startswith("::error::pyodide.asm.wasm in ")
