"""The receipt of a repository that GitHub copied from ours, from a template or by import, and that so has none."""

import io
import re
import subprocess
from pathlib import Path
from zipfile import ZipFile

from roller.errors import RollerError
from roller.starter.files import Receipt

_CHANGED_FILE = re.compile(rb":\d+ \d+ \w+ (\w+) \w\0([^\0]+)\0")  # in git log --raw -z: the new blob, and the path
_LISTED_FILE = re.compile(rb"\d+ blob (\w+)\t([^\0]+)\0")  # in git ls-tree -z


def receipt_from_history(copy: Path, original: Path) -> Receipt:
    """List the files that `copy` got from `original`, as they were then. Both are clones with their whole history.

    An import shares commits with the original, and the newest of those is what was copied. A template's copy shares
    none, and its first commit is. A file counts only if the original once had it, so no page of the host's ever does.
    """
    original_commits = set(_git(original, "rev-list", "HEAD").split())
    commits = _git(copy, "rev-list", "--topo-order", "HEAD").split()
    copied_commit = next((commit for commit in commits if commit in original_commits), commits[-1]).decode()

    history = _git(original, "log", "--root", "-m", "--raw", "-z", "--no-abbrev", "--no-renames", "--format=")
    original_files = set(_CHANGED_FILE.findall(history))
    copied_files = _LISTED_FILE.findall(_git(copy, "ls-tree", "-r", "-z", copied_commit))
    paths = [path.decode() for blob, path in copied_files if (blob, path) in original_files]
    if "roller/__init__.py" not in paths:
        raise RollerError(f"{copy} was not copied from {original}. Name the repository that you made your copy from.")
    with ZipFile(io.BytesIO(_git(copy, "archive", "--format=zip", copied_commit))) as archive:
        return Receipt.of({path: archive.read(path) for path in paths}, blank=False)


def _git(clone: Path, *arguments: str) -> bytes:
    try:
        return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=True).stdout
    except (FileNotFoundError, subprocess.CalledProcessError):
        raise RollerError(
            f"Cannot read the history of {clone}. Install git, and name a folder that it cloned."
        ) from None
