import html
import re
import subprocess
import sys
import tomllib

import pytest
import yaml

from benchmarks.hosting import PROJECT
from roller.games import built_in_games
from roller.starter import RULEBOOK_PATHS, write_rulebook
from roller.starter.files import rulebook_files, write_files
from tests.helpers import refusal
from tests.released import python_in
from tests.sites import build


@pytest.mark.parametrize("obstacle", ["mkdocs.yml", "docs"])
def test_nothing_is_overwritten_or_half_written(tmp_path, obstacle):
    (tmp_path / obstacle).write_text("mine")
    assert obstacle in str(refusal(write_rulebook, tmp_path))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(obstacle, "mine")]


def test_the_wheel_packs_what_is_written():
    wheel = tomllib.loads((PROJECT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert wheel["force-include"] == {path: f"roller/rulebook/{path}" for path in RULEBOOK_PATHS}


def test_the_guides_examples_build_and_a_sixth_game_is_a_folder_of_python_and_one_of_pages(tmp_path):
    write_files(tmp_path, rulebook_files())  # as a fork has them
    guide = tmp_path / "docs/guide"
    module = re.search(r"```python\n(.*?)```", (guide / "contributing.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "roller/games/coin_toss").mkdir()
    (tmp_path / "roller/games/coin_toss/__init__.py").touch()
    (tmp_path / "roller/games/coin_toss/rules.py").write_text(module)
    (tmp_path / "docs/coin-toss").mkdir()
    (tmp_path / "docs/coin-toss/index.md").write_text("# Coin Toss\n\n```roller\nmechanic: coin-toss.check\n```\n")
    samples = re.findall(r"^(`{3,})markdown\n(.*?)^\1$", (guide / "house-rules.md").read_text("utf-8"), re.S | re.M)
    (tmp_path / "docs/house-rules/mine.md").write_text("\n".join(text for _, text in samples))
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=tmp_path, check=True)
    for page in ("index.html", "compare/index.html"):
        assert re.search(r'coin-toss/"[^>]*>(<[^>]+>)*Coin Toss', (tmp_path / "site" / page).read_text("utf-8"))
    mine = (tmp_path / "site/house-rules/mine/index.html").read_text("utf-8")
    assert mine.count("<roller-widget") == len(samples) > 0


def test_a_blank_rulebook_has_one_game_and_no_word_of_other_peoples(tmp_path):
    write_rulebook(tmp_path, blank=True)
    assert len([path for path in tmp_path.rglob("*") if path.is_file()]) <= 40
    assert not re.search(r"docs/\S+\.md", (tmp_path / "mkdocs.yml").read_text())
    built = build(tmp_path)
    pages = built.pages
    assert ", line " not in built.log
    assert "<roller-workbench" in pages["guide/workbench/index.html"]
    assert 'href="guide/workbench/"' in pages["index.html"]
    assert "assets/theme.css" in pages["index.html"]
    assert (built.site / "assets/theme.css").is_file()
    assert "<roller-sheet" in pages["my-game/play/index.html"]
    assert 'href="my-game/"' in pages["index.html"]
    for game in built_in_games().games():
        assert f"{game.slug}/index.html" not in pages
        assert html.escape(game.title) not in pages["index.html"]
    assert not [path for path, page in pages.items() if "unfinished" in page]


def test_a_builder_that_knows_only_zensicals_tags_cannot_read_the_settings(tmp_path):
    class Loader(yaml.SafeLoader):
        pass

    Loader.add_constructor("!ENV", lambda *_: None)
    write_rulebook(tmp_path, blank=True)
    with pytest.raises(yaml.YAMLError, match="!relative"):
        yaml.load((tmp_path / "mkdocs.yml").read_text(), Loader)


def test_its_workflow_installs_a_wheel_that_can_write_another_and_builds_under_properdocs(tmp_path):
    write_rulebook(book := tmp_path / "book", blank=True)
    [wheel] = book.glob("roller/*.whl")
    instructions = (book / ".github/workflows/pages.yml").read_text() + (book / "README.md").read_text()
    [install] = set(re.findall(r"python (-m pip install [^#\n]*\w)", instructions))
    offline = ["--no-deps", "--no-index", "--no-compile", "--target", tmp_path / "installed"]
    python_in(book, *install.split(), *offline)  # with no shell to expand anything
    python_in(tmp_path / "installed", "-c", "import roller.cli as c; c.main(['new', '--blank', '../again'])")
    assert (tmp_path / "again/roller" / wheel.name).read_bytes() == wheel.read_bytes()
    (book / "docs/my-game/dead-link.md").write_text("[[Nowhere]]")  # which is no reason to stop
    python_in(tmp_path / "installed", "-m", "properdocs", "build", "--strict", "-f", book / "mkdocs.yml")
    assert "<roller-workbench" in (book / "site/guide/workbench/index.html").read_text("utf-8")
