"""Slips in prose. Each is reported with its file and line, and the site is published all the same."""

import logging
import os
import re
from collections.abc import Callable
from pathlib import Path

_PLACED = re.compile(r"(.+?), line (\d+): (.*)", re.DOTALL)


class Reporter:
    """Says each note once. `root` is the folder from which files are named."""

    def __init__(self, root: Path, say: Callable[[str], None]) -> None:
        self.root = root
        self.say = say
        self.said: set[str] = set()

    def add(self, file: str, line: int, message: str) -> None:
        if (note := f"{file}, line {line}: {' '.join(message.split())}") not in self.said:
            self.said.add(note)
            self.say(note)
            annotate("warning", note, self.root)


def is_not_a_note(record: logging.LogRecord) -> bool:
    return not getattr(record, "is_note", False)


def annotate(level: str, note: str, root: Path) -> None:
    """On GitHub, this shows on the run's own page and beside the line, so that nobody has to open the log."""
    if os.environ.get("GITHUB_ACTIONS") and (placed := _PLACED.fullmatch(note)):
        file, workspace = root.resolve() / placed[1], Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
        name = file.relative_to(workspace).as_posix() if file.is_relative_to(workspace) else placed[1]
        print(f"::{level} file={_escaped(name, ':,')},line={placed[2]}::{_escaped(note)}", flush=True)


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda special: f"%{ord(special[0]):02X}", text)
