"""`roller new`: writes a rulebook, and overwrites nothing."""

from collections.abc import Iterator
from pathlib import Path

from roller.errors import RollerError
from roller.starter.blank import STARTER_GAME, starter_game, without_our_games
from roller.starter.files import RECEIPT, Receipt, rulebook_files, write_files
from roller.starter.packed import packed


def write_rulebook(folder: Path, *, blank: bool = False) -> str:
    """Writes every file, or none if any is in the way. One that was interrupted can be run again."""
    whole = rulebook_files()
    files = packed(without_our_games(whole) if blank else whole, whole)
    receipt = {RECEIPT: Receipt.of(files, blank=blank).as_file()}
    files |= starter_game(whole) if blank else {}
    taken = sorted({str(obstacle) for name, content in files.items() for obstacle in _obstacles(folder, name, content)})
    if (folder / RECEIPT).exists():
        raise RollerError(f"{folder} is a rulebook already. To update it, run: roller update {folder}")
    if taken:
        others = f" and {len(taken) - 1} more" if len(taken) > 1 else ""
        raise RollerError(f"Nothing was written, because this would overwrite {taken[0]}{others}. Choose a new folder.")
    write_files(folder, files | receipt)
    lines = [f"Wrote a rulebook to {folder}. Go there and run: mkdocs serve"]
    lines += [f"The game to edit is in {STARTER_GAME}"] if blank else []
    return "\n".join([*lines, "Its README.md says how to put it online."])


def _obstacles(folder: Path, name: str, content: bytes) -> Iterator[Path]:
    path = folder / name
    if path.is_symlink() or (path.exists() and not (path.is_file() and path.read_bytes() == content)):
        yield path
    yield from (parent for parent in path.parents if parent.is_file())
    yield from (folder / parent for parent in Path(name).parents[:-1] if (folder / parent).is_symlink())
