"""What a build tells its host: the notes, grouped by cause, and how much was kept back."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from roller.book.diagnostics import Cause, Note

_PLACED = re.compile(r"(.+?), line (\d+): (.*)", re.DOTALL)
_IN_FULL = 8  # notes of one cause
_FIRST_FEW = 5  # of more than that
_NAMED = 40  # pages with a heading that sounds secret


class Reporter:
    """Keeps each note once. `file` gives a path's name from `root`, the folder of mkdocs.yml."""

    def __init__(self, root: Path, file: Callable[[str], str]) -> None:
        self.root, self.file = root, file
        self.notes: dict[Note, None] = {}

    def add(self, note: Note) -> None:
        self.notes[note] = None

    def line(self, note: Note) -> str:
        file = note.path if note.cause is Cause.NAV else self.file(note.path)
        return f"{file}, line {note.line}: {' '.join(note.message.split())}"

    def flush(self, say: Callable[[str], None]) -> None:
        notes, self.notes = list(self.notes), {}
        for cause in Cause:
            for line in self._summary(
                sorted((note for note in notes if note.cause is cause), key=lambda note: note[1:3])
            ):
                say(line)
                annotate("warning", line, self.root)

    def _summary(self, notes: Sequence[Note]) -> Iterator[str]:
        if len(notes) > 1 and notes[0].cause is Cause.UNMARKED_SECRET:
            places = ", ".join(f"{self.file(note.path)}:{note.line}" for note in notes[1:_NAMED])
            yield f"{self.line(notes[0])} So are {len(notes) - 1:,} more that sound secret: {places}"
            return
        if len(notes) > _IN_FULL:
            [(folder, count)] = Counter(note.absent_folder for note in notes).most_common(1)
            absent = f" {count:,} of them lead into {self.file(folder)}, which is not here." if folder else ""
            yield f"{len(notes):,} {notes[0].cause.value}.{absent} For them all, run roller check --notes. The first:"
        yield from map(self.line, notes[:_FIRST_FEW] if len(notes) > _IN_FULL else notes)


def annotate(level: str, note: str, root: Path) -> None:
    """On GitHub, this shows on the run's own page and beside the line, so that nobody has to open the log."""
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
