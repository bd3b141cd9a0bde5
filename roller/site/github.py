"""A build that runs in GitHub Actions: its annotations, and whether its repository is public."""

import json
import os
import re
from pathlib import Path

_PLACED = re.compile(r"(.+?), line (\d+): (.*)", re.DOTALL)


def annotate(level: str, note: str, root: Path) -> None:
    """Prints a note as a GitHub Actions annotation, if this runs there.

    On GitHub, this shows on the run's own page and beside the line, so that nobody has to open the log.
    """
    if not os.environ.get("GITHUB_ACTIONS"):
        return
    place = ""
    if placed := _PLACED.fullmatch(note):
        file, workspace = root.resolve() / placed[1], Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
        name = file.relative_to(workspace).as_posix() if file.is_relative_to(workspace) else placed[1]
        place = f" file={_escaped(name, ':,')},line={placed[2]}"
    print(f"::{level}{place}::{_escaped(note)}", flush=True)


def is_public_repository() -> bool:
    """Whether this is a run on GitHub whose event does not say that the repository is private."""
    event = Path(os.environ.get("GITHUB_EVENT_PATH", ""))
    repository = json.loads(event.read_bytes()).get("repository", {}) if event.is_file() else {}
    return bool(os.environ.get("GITHUB_ACTIONS")) and not repository.get("private")


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda special: f"%{ord(special[0]):02X}", text)
