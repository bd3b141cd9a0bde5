import re
import shutil
from pathlib import Path

import pytest

from benchmarks.hosting import PROJECT
from roller.starter import update_rulebook, write_rulebook
from roller.starter.files import RECEIPT, Receipt
from tests.helpers import edit, refusal
from tests.released import python_in
from tests.repositories import contents
from tests.test_compatibility import python_example

MINE = "# Mine\n\n```roller\ntitle: Mine\nroll: d6\n```\n"


def test_an_untouched_folder_becomes_a_new_one_even_with_windows_line_endings(released_rulebook, tmp_path):
    for name in ("mkdocs.yml", "roller/cli.py", "docs/dread/rules.md", ".github/workflows/pages.yml"):
        for path in released_rulebook.glob(name):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert "You had changed" not in update_rulebook(released_rulebook)
    write_rulebook(tmp_path / "new")
    assert Receipt.of(contents(released_rulebook), blank=False) == Receipt.of(contents(tmp_path / "new"), blank=False)
    assert update_rulebook(released_rulebook).endswith("is up to date.")


def test_what_the_host_wrote_is_kept_and_named_and_the_site_builds(rulebook_with_source):
    book = rulebook_with_source
    edit(book / "mkdocs.yml", "The Rulebook", "Thursdays")
    edit(book / "docs/dread/rules.md", "Sheer luck", "Our kind of luck")
    edit(book / "docs/guide/tables.md", "Weather", "Sky")
    edit(book / "overrides/assets/theme.css", "#77356b", "green")
    edit(book / "roller/games/dread/rules.py", "MARKS_FOR_LOSS = 3", "MARKS_FOR_LOSS = 4")
    (book / "docs/house-rules/mine.md").write_text(MINE)
    (book / "docs/ours").mkdir()
    (book / "docs/ours/index.md").write_text(MINE)
    (book / "docs/house-rules/risky-move.md").unlink()
    (book / "docs/guide/performance.md").unlink()
    before = contents(book)

    report = update_rulebook(book)
    after = contents(book)
    for name in ("mkdocs.yml", "docs/dread/rules.md", "docs/house-rules/mine.md", "docs/ours/index.md"):
        assert after[name] == before[name]
    for name in ("overrides/assets/theme.css", "roller/games/dread/rules.py"):
        assert after[f"set-aside/1/yours/{name}"] == before[name] != after.get(name)
        assert f"  {name}\n" in report.partition("Your versions")[2]
    assert "  docs/guide/tables.md\n" in report.partition("Your versions")[0]
    assert after["set-aside/1/ours/docs/guide/tables.md"] == (PROJECT / "docs/guide/tables.md").read_bytes()
    assert "docs/house-rules/risky-move.md" not in after
    assert update_rulebook(book).endswith("is up to date.")
    assert contents(book) == after

    python_in(book, "-m", "mkdocs", "build", "--strict")
    assert "Our kind of luck" in (book / "site/dread/rules/index.html").read_text("utf-8")
    assert "Sky" in (book / "site/guide/tables/index.html").read_text("utf-8")
    assert not (book / "site/guide/performance").exists()
    assert "Thursdays" in (book / "site/ours/index.html").read_text("utf-8")


def test_a_blank_rulebook_stays_blank_and_a_deleted_folder_stays_deleted(tmp_path):
    write_rulebook(tmp_path, blank=True)
    shutil.rmtree(tmp_path / "docs/house-rules")
    shutil.rmtree(tmp_path / "docs/my-game")
    before = contents(tmp_path)
    next(tmp_path.glob("roller/*.whl")).unlink()
    update_rulebook(tmp_path)
    assert contents(tmp_path) == before


def test_refusals_name_the_fix(tmp_path):
    assert "not a rulebook" in str(refusal(update_rulebook, tmp_path))
    write_rulebook(tmp_path)
    assert "roller update" in str(refusal(write_rulebook, tmp_path))
    edit(tmp_path / RECEIPT, '"version": "', '"version": "9')
    assert "Install a newer one" in str(refusal(update_rulebook, tmp_path))
    (tmp_path / RECEIPT).write_text("<<<<<<< HEAD")
    assert "receipt.json is damaged" in str(refusal(update_rulebook, tmp_path))


def test_a_folder_with_a_game_in_python_keeps_its_source(rulebook_with_source):
    (game := rulebook_with_source / "roller/games/coin_toss").mkdir()
    (game / "__init__.py").touch()
    (game / "rules.py").write_text(python_example(PROJECT))
    update_rulebook(rulebook_with_source)
    command = "import roller.cli, sys; sys.stderr = sys.stdout; roller.cli.main()"
    assert "Success" in python_in(rulebook_with_source, "-c", command, "odds", "coin-toss.check")
    assert "Install the newer version" in python_in(rulebook_with_source, "-c", command, "update", ".")


@pytest.mark.parametrize(("step", "count"), [("write_bytes", 1), ("write_bytes", 5), ("unlink", 200)])
def test_an_update_that_is_killed_ends_the_same_when_it_is_run_again(
    rulebook_with_source, tmp_path, monkeypatch, step, count
):
    whole = shutil.copytree(rulebook_with_source, tmp_path / "whole")
    update_rulebook(whole)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        kill_at(patch, step, count)
        update_rulebook(rulebook_with_source)
    assert "You had changed" not in update_rulebook(rulebook_with_source)
    assert contents(rulebook_with_source) == contents(whole)


@pytest.mark.parametrize("count", [1, 2, 4, 6])
def test_after_an_interruption_every_file_set_aside_is_named(released_rulebook, monkeypatch, count):
    book, workflow = released_rulebook, ".github/workflows/pages.yml"
    edit(book / workflow, "name: Publish", "name: Mine")
    edit(book / "mkdocs.yml", "The Rulebook", "Thursdays")
    before = contents(book)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        kill_at(patch, "write_bytes", count)
        update_rulebook(book)
    report, after = update_rulebook(book), contents(book)

    named, folder = [], ""
    for line in report.splitlines():
        if line.startswith("  "):
            named.append(folder + line.strip())
        else:
            folder = "".join(re.findall(r"set-aside/\d+/\w+/", line))
    assert sorted(named) == sorted(name for name in after if "set-aside/" in name and not name.endswith(".draft"))
    assert before[workflow] in [after[name] for name in named]
    assert after[workflow] == (PROJECT / workflow).read_bytes()
    assert after["mkdocs.yml"] == before["mkdocs.yml"]


def test_a_new_rulebook_that_is_killed_can_be_finished(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        kill_at(patch, "write_bytes", 7)
        write_rulebook(tmp_path / "a", blank=True)
    for name in "ab":
        write_rulebook(tmp_path / name, blank=True)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def kill_at(patch, step, count):
    """A write gets halfway first."""
    real, calls = getattr(Path, step), iter(range(count - 1))

    def dying(path, *content, **options):
        if next(calls, None) is not None:
            return real(path, *content, **options)
        real(path, *(each[: len(each) // 2] for each in content), **options)
        raise KeyboardInterrupt

    patch.setattr(Path, step, dying)


def test_nothing_outside_the_folder_is_written_through_a_link(rulebook_with_source, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    for name in ("docs/dice.md", "docs/guide", "constraints.txt"):
        (rulebook_with_source / name).symlink_to((rulebook_with_source / name).rename(outside / Path(name).name))
    before, inside = contents(outside), contents(rulebook_with_source)
    assert "constraints.txt is a link" in str(refusal(update_rulebook, rulebook_with_source))
    assert contents(rulebook_with_source) == inside
    (rulebook_with_source / "constraints.txt").unlink()
    update_rulebook(rulebook_with_source)
    assert contents(outside) == before
    assert (rulebook_with_source / "docs/dice.md").is_symlink()
