"""`roller new`: writes a rulebook, and overwrites nothing."""

import json
from collections.abc import Iterator
from pathlib import Path

from roller.errors import RollerError
from roller.starter.blank import STARTER_GAME, starter_game, without_our_games
from roller.starter.files import RECEIPT, Receipt, rulebook_files, write_files


def write_rulebook(folder: Path, *, blank: bool = False) -> str:
    """Writes every file, or none if any is in the way. Returns what to tell the user."""
    files = without_our_games(rulebook_files()) if blank else rulebook_files()
    # A copy of a host's rulebook keeps that one's receipt, so that their edits are still known to be theirs.
    earlier = Receipt(**json.loads(files[RECEIPT])) if RECEIPT in files else Receipt.of(files, blank=blank)
    files[RECEIPT] = earlier._replace(blank=blank or earlier.blank).as_file()
    if blank:
        files |= starter_game(files)
    if taken := sorted({str(obstacle) for name in files for obstacle in _obstacles(folder / name)}):
        others = f" and {len(taken) - 1} more" if len(taken) > 1 else ""
        fix = f"To update it, run: roller update {folder}" if (folder / "roller").is_dir() else "Choose a new folder."
        raise RollerError(f"Nothing was written, because this would overwrite {taken[0]}{others}. {fix}")
    write_files(folder, files)
    lines = [f"Wrote a rulebook to {folder}. Go there and run: mkdocs serve"]
    lines += [f"The game to edit is in {STARTER_GAME}"] if blank else []
    return "\n".join([*lines, "Its README.md says how to put it online."])


def _obstacles(path: Path) -> Iterator[Path]:
    if path.exists() or path.is_symlink():
        yield path
    yield from (parent for parent in path.parents if parent.is_file())
