import shutil

from benchmarks.hosting import PROJECT
from roller.starter import update_rulebook, write_rulebook
from roller.starter.files import RECEIPT, Receipt
from tests.helpers import edit, refusal
from tests.released import python_in

MINE = "# Mine\n\n```roller\ntitle: Mine\nroll: d6\n```\n"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_an_untouched_folder_becomes_a_new_one_even_with_windows_line_endings(released_rulebook, tmp_path):
    for name in ("mkdocs.yml", "roller/cli.py", "docs/dread/rules.md"):
        (released_rulebook / name).write_bytes((released_rulebook / name).read_bytes().replace(b"\n", b"\r\n"))
    assert "You had changed" not in update_rulebook(released_rulebook)
    write_rulebook(tmp_path / "new")
    assert Receipt.of(contents(released_rulebook), blank=False) == Receipt.of(contents(tmp_path / "new"), blank=False)
    assert update_rulebook(released_rulebook).endswith("is up to date.")


def test_what_the_host_wrote_is_kept_and_named_and_the_site_builds(released_rulebook):
    book = released_rulebook
    edit(book / "mkdocs.yml", "The Rulebook", "Thursdays")
    edit(book / "docs/dread/rules.md", "Sheer luck", "Our kind of luck")
    edit(book / "docs/guide/tables.md", "Weather", "Sky")
    edit(book / "overrides/assets/theme.css", "#77356b", "green")
    edit(book / "roller/games/dread/rules.py", "MARKS_FOR_LOSS = 3", "MARKS_FOR_LOSS = 4")
    (book / "docs/house-rules/mine.md").write_text(MINE)
    (book / "docs/ours").mkdir()
    (book / "docs/ours/index.md").write_text(MINE)
    (book / "docs/house-rules/risky-move.md").unlink()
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
    assert "Thursdays" in (book / "site/ours/index.html").read_text("utf-8")


def test_a_blank_rulebook_stays_blank_and_a_deleted_folder_stays_deleted(tmp_path):
    write_rulebook(tmp_path, blank=True)
    shutil.rmtree(tmp_path / "docs/house-rules")
    shutil.rmtree(tmp_path / "docs/my-game")
    before = contents(tmp_path)
    (tmp_path / "roller/cli.py").unlink()
    update_rulebook(tmp_path)
    assert contents(tmp_path) == before


def test_refusals_name_the_fix(tmp_path):
    assert "not a rulebook" in str(refusal(update_rulebook, tmp_path))
    write_rulebook(tmp_path)
    assert "roller update" in str(refusal(write_rulebook, tmp_path))
    with_its_own_copy = "import roller.cli, sys; sys.stderr = sys.stdout; roller.cli.main(['update', '.'])"
    assert "Install the newer version" in python_in(tmp_path, "-c", with_its_own_copy)
    (tmp_path / RECEIPT).write_text("<<<<<<< HEAD")
    assert "receipt.json is damaged" in str(refusal(update_rulebook, tmp_path))
