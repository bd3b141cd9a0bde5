"""What a build tells its host: the notes, grouped by cause, and how much was kept back."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from roller.book.diagnostics import Cause, Note
from roller.site.github import annotate

_IN_FULL = 8  # notes of one cause
_FIRST_FEW = 5  # of more than that
_ALWAYS_IN_FULL = (Cause.FRONT_PAGE, Cause.SECRET_ADDRESS)


class Reporter:
    """Collects a build's notes, each once. `label` gives a path's name from `root`, the folder of mkdocs.yml."""

    def __init__(self, root: Path, label: Callable[[str], str]) -> None:
        self.root = root
        self.label = label
        self.notes: dict[Note, None] = {}

    def add(self, *notes: Note) -> None:
        self.notes |= dict.fromkeys(notes)

    def line(self, note: Note) -> str:
        """A note as the host reads it."""
        return f"{self._place(note)}: {' '.join(note.message.split())}"

    def _place(self, note: Note) -> str:
        file = note.path if note.cause is Cause.NAV else self.label(note.path)
        return f"{file}, line {note.line}" if note.line else file

    def flush(self, say: Callable[[str], None]) -> None:
        """Says the notes so far, grouped by cause, and forgets them."""
        notes = sorted(self.notes, key=lambda note: (note.path, note.line))
        self.notes = {}
        for cause in Cause:
            for line in self._summary(cause, [note for note in notes if note.cause is cause]):
                say(line)
                annotate("warning", line, self.root)

    def _summary(self, cause: Cause, notes: Sequence[Note]) -> Iterator[str]:
        if len(notes) <= _IN_FULL or cause in _ALWAYS_IN_FULL:
            yield from map(self.line, notes)
        elif cause.is_guess or cause is Cause.UNCLEAR_MARK:  # every one is named, since the host asked for none
            places = "; ".join(map(self._place, notes[1:]))
            yield f"{len(notes):,} {cause.value}. {self.line(notes[0])} The others: {places}"
        else:
            [(folder, count)] = Counter(note.absent_folder for note in notes).most_common(1)
            absent = f" {count:,} of them lead into {self.label(folder)}, which is not here." if folder else ""
            yield f"{len(notes):,} {cause.value}.{absent} For them all, run roller check --notes. The first:"
            yield from map(self.line, notes[:_FIRST_FEW])
