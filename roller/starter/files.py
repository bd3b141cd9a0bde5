"""The files that make up a rulebook, and the receipt by which an update tells ours from a host's."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from roller.errors import RollerError

Files = dict[str, bytes]  # by path, with forward slashes

PACKAGE = Path(__file__).parent.parent
_PACKED = PACKAGE / "rulebook"  # where a wheel carries the paths below; pyproject.toml lists the same ones
RULEBOOK_PATHS = (
    ".github/workflows/pages.yml",
    ".gitignore",
    "LICENSE",
    "constraints.txt",
    "docs",
    "mkdocs.yml",
    "overrides",
    "pyproject.toml",
)
RECEIPT = "roller/receipt.json"

_README = """\
# Our rulebook

The rules that our group plays by, with a live calculator for each.

To read it on this computer, with Python 3.11 or later:

    python -m pip install -c constraints.txt .
    mkdocs serve

- [Put it on GitHub Pages](docs/guide/hosting.md)
- [Add a game](docs/guide/add-a-game.md) as a folder in `docs/`
- [Add a house rule](docs/guide/house-rules.md) in `docs/house-rules/`
- [Change the settings](docs/guide/settings.md) in `mkdocs.yml`

`roller/` holds the calculators. You need not touch it.
"""


class Receipt(NamedTuple):
    """What we wrote to a folder: each file's fingerprint, and whether the built-in games were left out."""

    fingerprints: Mapping[str, str]
    blank: bool = False

    @classmethod
    def of(cls, files: Files, *, blank: bool) -> "Receipt":
        return cls({name: fingerprint(content) for name, content in sorted(files.items())}, blank)

    @classmethod
    def read(cls, path: Path) -> "Receipt":
        try:
            return cls(**json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            raise RollerError(f"{path} is damaged. Restore it from your repository's history, or delete it.") from None

    def as_file(self) -> bytes:
        return json.dumps(self._asdict(), indent=1).encode() + b"\n"


def fingerprint(content: bytes) -> str:
    """Git on Windows changes line endings, which is no edit of the host's."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def rulebook_files() -> Files:
    source = _PACKED if _PACKED.is_dir() else PACKAGE.parent
    paths = {path.relative_to(source): path for name in RULEBOOK_PATHS for path in _files_in(source / name)}
    paths |= {path.relative_to(PACKAGE.parent): path for path in _files_in(PACKAGE) if _PACKED not in path.parents}
    return {name.as_posix(): path.read_bytes() for name, path in paths.items()} | {"README.md": _README.encode()}


def write_files(folder: Path, files: Files) -> None:
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise RollerError(f"Cannot write {error.filename}: {error.strerror}. Mend that, and try again.") from None


def _files_in(path: Path) -> Iterator[Path]:
    return (each for each in (path, *path.rglob("*")) if each.is_file() and "__pycache__" not in each.parts)
