"""The workflows' shell steps, run here with folders in place of GitHub's repositories."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from benchmarks.hosting import PROJECT
from roller.starter import update_rulebook
from roller.starter.files import RECEIPT, rulebook_files, write_files
from tests.helpers import edit, refusal
from tests.repositories import bare_repository, commit_all, contents, git, isolate_git, write
from tests.sites import RULEBOOK, tiny

# It answers the one question that Update asks, and notes any other call.
GH = '#!/bin/sh\nif [ "$1" = api ]; then echo "$TEMPLATE"; else echo "$@" >> "$RUNNER_TEMP/gh.log"; fi\n'


@pytest.fixture(autouse=True)
def runner(monkeypatch, tmp_path):
    isolate_git(monkeypatch, tmp_path)
    write(tmp_path, {"bin/gh": GH})
    (tmp_path / "bin/gh").chmod(0o755)
    monkeypatch.setenv(
        "PATH", os.pathsep.join([str(tmp_path / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
    )
    monkeypatch.setenv("PYTHONPATH", str(PROJECT))
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_SERVER_URL", str(tmp_path / "github"))
    monkeypatch.setenv("GITHUB_REPOSITORY", "robin/source")
    monkeypatch.setenv("GITHUB_REF_NAME", "main")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    monkeypatch.setenv("RUNNER_TEMP", str(tmp_path / "runner"))
    (tmp_path / "runner").mkdir()


def steps(workflow, job):
    return yaml.safe_load((PROJECT / ".github/workflows" / workflow).read_text("utf-8"))["jobs"][job]["steps"]


def run_steps(job_steps, folder, expressions):
    """Runs each shell step but pip's, until one fails. Returns whether all passed, and what they printed."""
    printed = ""
    for step in job_steps:
        if "run" not in step or "pip install" in step["run"]:
            continue
        variables = {name: expressions.get(value.strip("${} "), "") for name, value in step.get("env", {}).items()}
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
        printed += done.stdout + done.stderr
        if done.returncode:
            return False, printed
    return True, printed


@pytest.mark.parametrize("is_private", [True, False])
def test_publish_reaches_the_second_repository_and_warns_if_the_source_is_public(tmp_path, monkeypatch, is_private):
    pages = {"game/plot.md": "---\npublish: false\n---\n# Plot"}
    source = tiny(tmp_path / "source", pages, RULEBOOK + "site_url: !ENV SITE_URL\n")
    site = bare_repository(tmp_path / "site.git")
    write(tmp_path, {"event.json": json.dumps({"repository": {"private": is_private}})})
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
    settings = {"vars.PUBLISH_TO": str(site), "secrets.PUBLISH_TOKEN != ''": "true"}
    passed, printed = run_steps(steps("pages.yml", "second-repository"), source, settings)
    assert passed, printed
    assert "index.html" in git(site, "ls-tree", "gh-pages")
    warnings = [line for line in printed.splitlines() if line.startswith("::warning") and "is public" in line]
    assert len(warnings) == (0 if is_private else 1)


def test_publish_says_what_is_not_set_up(tmp_path):
    passed, printed = run_steps(steps("pages.yml", "second-repository"), tmp_path, {})
    assert not passed
    assert "add a secret named PUBLISH_TOKEN" in printed
    advice = [step for step in steps("pages.yml", "publish") if "failure()" in step.get("if", "")]
    for is_private, words in (("true", "add the variable PUBLISH_TO"), ("false", "set Source to GitHub Actions")):
        [line] = run_steps(advice, tmp_path, {"github.event.repository.private": is_private})[1].splitlines()
        assert line.startswith("::error")
        assert words in line


def test_pages_gets_hidden_files():
    [upload] = [step for step in steps("pages.yml", "publish") if "upload-pages" in step.get("uses", "")]
    assert upload["with"]["include-hidden-files"] is True


@pytest.fixture
def original(tmp_path):
    """The project's repository at an earlier version, which has a page, a module and a workflow that later change."""
    folder = tmp_path / "github/us/roller"
    write_files(folder, rulebook_files())
    write(folder, {"roller/old.py": "", "tests/test_old.py": "", ".github/workflows/test.yml": "name: Test"})
    edit(folder / "docs/dice.md", "# ", "# Old ")
    edit(folder / ".github/workflows/pages.yml", "# Builds", "# Old")
    return commit_all(folder)


def copy_on_github(original, how):
    """Returns a clone of a private copy, which like GitHub refuses a run's push if it changes a workflow."""
    github = original.parents[1]
    copy, remote = github.parent / "copy", bare_repository(github / "robin/source")
    shutil.copytree(original, copy, ignore=shutil.ignore_patterns(".git") if how == "template" else None)
    git(commit_all(copy), "remote", "add", "origin", remote)
    git(copy, "push", "--set-upstream", "origin", "main")
    write(remote, {"hooks/update": '#!/bin/sh\ngit diff --quiet "$2" "$3" -- .github/workflows\n'})
    (remote / "hooks/update").chmod(0o755)
    write_files(original, rulebook_files())
    (original / "roller/old.py").unlink()
    commit_all(original)
    return copy


def test_update_brings_a_template_copy_over_and_starts_publish(original, tmp_path, monkeypatch):
    copy = copy_on_github(original, "template")
    edit(copy / "mkdocs.yml", "The Rulebook", "Thursdays")
    for game in ("elder-days", "facets", "rule-of-three", "flesh-and-restraint"):  # for a quicker build
        edit(copy / "mkdocs.yml", f"{game}: yes", f"{game}: no")
    edit(copy / "overrides/main.html", "{%", "<!-- mine -->{%")
    write(copy, {"docs/ours/index.md": "# Ours"})
    (copy / "docs/house-rules/risky-move.md").unlink()
    before = contents(commit_all(copy))
    monkeypatch.setenv("TEMPLATE", "us/roller")

    passed, printed = run_steps(steps("update.yml", "update"), copy, {})
    assert passed, printed
    git(tmp_path, "clone", tmp_path / "github/robin/source", "after")
    after = contents(tmp_path / "after")
    for name in ("mkdocs.yml", "docs/ours/index.md", ".github/workflows/pages.yml", ".github/workflows/test.yml"):
        assert after[name] == before[name]
    assert after["docs/dice.md"] == (PROJECT / "docs/dice.md").read_bytes()
    assert not {"roller/old.py", "tests/test_old.py", "docs/house-rules/risky-move.md"} & set(after)
    assert after["requirements.txt"].decode().split()[-1].removeprefix("./") in after
    assert {name: content for name, content in after.items() if name.startswith("set-aside/")} == {
        "set-aside/1/yours/overrides/main.html": before["overrides/main.html"],
        "set-aside/1/ours/.github/workflows/pages.yml": (PROJECT / ".github/workflows/pages.yml").read_bytes(),
    }
    summary = (tmp_path / "summary.md").read_text()
    assert "overrides/main.html" in summary
    assert ".github/workflows/pages.yml" in summary
    assert (tmp_path / "runner/gh.log").read_text() == "workflow run pages.yml --ref main\n"
    assert update_rulebook(copy, copy_of=original, keep_workflows=True).endswith("is up to date.")


def test_update_of_an_import_saves_nothing_if_the_result_has_a_mistake(original, tmp_path):
    copy = copy_on_github(original, "import")
    write(copy, {"docs/ours/index.md": "# Ours\n\n```roller\nroll: 2d\n```\n"})
    git(commit_all(copy), "push")
    saved = git(tmp_path / "github/robin/source", "rev-parse", "main")
    passed, printed = run_steps(steps("update.yml", "update"), copy, {"inputs.original": str(original)})
    assert not passed
    assert "index.md, line 4" in printed
    assert "You had changed" not in printed
    assert (copy / RECEIPT).is_file()
    assert git(tmp_path / "github/robin/source", "rev-parse", "main") == saved


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({}, "enter it as OWNER/NAME"),
        ({"inputs.original": "us/rollr"}, "enter it as OWNER/NAME"),
        ({"github.event.repository.fork": "true"}, "Sync fork"),
    ],
)
def test_update_says_what_to_do_when_it_cannot_start(tmp_path, settings, advice):
    passed, printed = run_steps(steps("update.yml", "update"), tmp_path, settings)
    assert not passed
    assert advice in printed


def test_a_hosts_page_in_the_first_commit_is_not_taken_for_ours(original, tmp_path):
    copy = shutil.copytree(original, tmp_path / "copy", ignore=shutil.ignore_patterns(".git"))
    mine = {"docs/ours/index.md": "# Ours", "docs/log.md": "# My log", "docs/ours/empty.md": ""}
    commit_all(write(copy, mine))
    unrelated = commit_all(write(tmp_path / "unrelated", {"README.md": "Something else"}))
    assert "was not copied from" in str(refusal(update_rulebook, copy, copy_of=unrelated))
    update_rulebook(copy, copy_of=original)
    assert {name: (copy / name).read_text() for name in mine} == mine
