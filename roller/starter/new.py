"""`roller new`: writes a rulebook, and overwrites nothing."""

from collections.abc import Iterator
from pathlib import Path

from roller.errors import RollerError
from roller.starter.blank import STARTER_GAME, starter_game, without_built_in_games
from roller.starter.files import RECEIPT, Receipt, rulebook_files, write_files
from roller.starter.packed import pack_into_wheel


def write_rulebook(folder: Path, *, blank: bool = False) -> str:
    """Write a new rulebook, and return what to tell the user.

    Nothing is written if any file is in the way. An interrupted run can be repeated.
    """
    stock = rulebook_files()
    files = pack_into_wheel(without_built_in_games(stock) if blank else stock, stock)
    receipt = {RECEIPT: Receipt.of(files, blank=blank).as_file()}
    if blank:
        files |= starter_game(stock)
    taken = sorted({str(obstacle) for name, content in files.items() for obstacle in _obstacles(folder, name, content)})
    if (folder / RECEIPT).exists():
        raise RollerError(f"{folder} is a rulebook already. To update it, run: roller update {folder}")
    if taken:
        others = f" and {len(taken) - 1} more" if len(taken) > 1 else ""
        raise RollerError(f"Nothing was written, because this would overwrite {taken[0]}{others}. Choose a new folder.")
    write_files(folder, files | receipt)
    lines = [f"Wrote a rulebook to {folder}. Go there and run: mkdocs serve"]
    if blank:
        lines.append(f"The game to edit is in {STARTER_GAME}")
    return "\n".join([*lines, "Its README.md says how to put it online."])


def _obstacles(folder: Path, name: str, content: bytes) -> Iterator[Path]:
    """The existing files and links that writing this file would overwrite or pass through."""
    path = folder / name
    if path.is_symlink() or (path.exists() and not (path.is_file() and path.read_bytes() == content)):
        yield path
    yield from (parent for parent in path.parents if parent.is_file())
    yield from (folder / parent for parent in Path(name).parents[:-1] if (folder / parent).is_symlink())
