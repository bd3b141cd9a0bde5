"""What Python and the command line can be asked to roll: a named rule, dice notation, or a rule in a Markdown file."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from roller.declared.document import PAGE_ENDINGS, find_mechanic
from roller.errors import RollerError
from roller.games import built_in
from roller.mechanics.mechanic import Mechanic
from roller.play.catalogue import Catalogue

if TYPE_CHECKING:
    from roller.declared.tables import Notes

_FILE = re.compile(rf"(.+?(?:{'|'.join(map(re.escape, PAGE_ENDINGS))}))(?:#(.*))?", re.IGNORECASE)


def local_games() -> Catalogue:
    """The built-in games, and those of the rulebook that the working directory is in, if any."""
    from roller.declared.project import read_games  # a rule in a file does not pay for this import

    here = Path.cwd()
    book = next((folder for folder in (here, *here.parents) if (folder / "mkdocs.yml").is_file()), None)
    return read_games(book / "docs") if book else built_in()


def is_named(target: str) -> bool:
    """Whether this names a rule or a file, rather than being dice."""
    return bool(_FILE.fullmatch(target.strip())) or built_in().is_name(target)


def find_target(target: object, checked: bool = False) -> Mechanic:
    target = os.fspath(target) if isinstance(target, os.PathLike) else target
    if isinstance(target, str) and (file := _FILE.fullmatch(target.strip())):
        return _in_file(Path(file[1]), file[2] or "", checked)
    return local_games().target(target)


def _in_file(path: Path, name: str, checked: bool) -> Mechanic:
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise RollerError(
            f"Cannot read {path}: {error.strerror}. Check the path, which starts here: {Path.cwd()}"
        ) from None
    except UnicodeDecodeError:
        raise RollerError(f"{path} is not UTF-8. Save it again with the encoding UTF-8.") from None
    whole = path.resolve()
    root = next((folder for folder in whole.parents if folder.name == "docs"), whole.parent)
    try:
        return find_mechanic(text, name, whole.relative_to(root).as_posix(), lambda: _notes_in(root), checked)
    except RollerError as error:
        place = f"{path}, line {error.line}" if error.line else path
        raise RollerError(f"{place}: {error}", line=error.line) from None


def _notes_in(root: Path) -> "Notes":
    from roller.declared.tables import Notes

    paths = (path.relative_to(root).as_posix() for path in root.rglob("*.md"))
    return Notes(paths, lambda path: (root / path).read_text("utf-8-sig", "replace").splitlines())
