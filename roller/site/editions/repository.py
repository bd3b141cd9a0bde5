"""Where a rulebook's source can be edited on GitHub."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from roller.errors import RollerError
from roller.site.git import GitError, run_git

_ON_GITHUB = re.compile(r"github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")


def edit_address(docs: Path, repo_url: str | None) -> str:
    """The address to put before a page's path to edit it, or "" if the repository is not known."""
    remote = _ON_GITHUB.search(_git(docs, "remote", "get-url", "origin")) or _ON_GITHUB.search(repo_url or "")
    repository = os.environ.get("GITHUB_REPOSITORY") or (remote and remote[1])
    if not repository:
        return ""
    branch = os.environ.get("GITHUB_REF_NAME") or _git(docs, "branch", "--show-current") or "main"
    folder = _git(docs, "rev-parse", "--show-prefix") or f"{docs.name}/"
    return f"https://github.com/{repository}/edit/{quote(branch)}/{quote(folder)}"


def _git(folder: Path, *arguments: str) -> str:
    """What git says, or "" where there is no git or no repository."""
    try:
        return run_git("-C", folder, *arguments).decode(errors="replace").strip()
    except (GitError, RollerError):
        return ""
