"""Real git repositories in a temporary folder."""

import os
import subprocess


def isolate_git(monkeypatch, folder):
    """Gives git no identity, no settings and no network. Returns its global settings file, which is empty."""
    settings = folder / "gitconfig"
    settings.touch()
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_")) or name in ("SITE_URL", "PUBLISH_TOKEN", "EMAIL"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    return settings


def git(folder, *arguments):
    identity = ["-c", "user.name=Robin", "-c", "user.email=robin@example.invalid", "-c", "core.quotePath=false"]
    done = subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode(errors="replace").strip()


def bare_repository(folder):
    folder.mkdir(parents=True)
    git(folder, "init", "--bare", "--initial-branch=main")
    return folder


def commit_all(folder):
    if not (folder / ".git").exists():
        git(folder, "init", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message=Save")
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder
