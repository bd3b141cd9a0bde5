"""The files that make up a rulebook, and the receipt by which an update tells ours from a host's."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from roller.errors import RollerError

Files = dict[str, bytes]  # by path, with forward slashes

PACKAGE = Path(__file__).parent.parent
_PACKED = PACKAGE / "rulebook"  # where a wheel carries the paths below; pyproject.toml lists the same ones
STOCK = _PACKED if _PACKED.is_dir() else PACKAGE.parent
RULEBOOK_PATHS = (
    ".github/workflows/pages.yml",
    ".github/workflows/update.yml",
    ".gitignore",
    "LICENSE",
    "constraints.txt",
    "docs",
    "mkdocs.yml",
    "overrides",
    "pyproject.toml",
    "requirements.txt",
)
RECEIPT = "roller/receipt.json"
DRAFT_SUFFIX = ".draft"

_README = """\
# Our rulebook

The rules that our group plays by, with a live calculator for each.

To read it on this computer, with Python 3.11 or later:

    python -m pip install -r requirements.txt
    mkdocs serve

This folder holds the GM's secrets, so keep it on your computer or in a **private** repository.
To put only the built site online:

1. On GitHub, create an empty public repository, such as `our-rules`.
2. Here, run `roller publish --to YOUR-NAME/our-rules`, and do so again after each change.
3. There, open **Settings**, then **Pages**. Choose **Deploy from a branch**, then `gh-pages`, and save.

A private repository can also publish and update itself: see **Host it** in the site's **Guide**.

Each game is a folder in `docs/`, and the settings are in `mkdocs.yml`. The site's own **Guide** explains both.
`roller/` holds the calculators. You need not touch it.
"""


class Receipt(NamedTuple):
    """What we wrote to a folder: each file's fingerprint, and whether the built-in games were left out.

    `deleted` are the guide's pages that the host did not want. `leaving` are files that an update has yet to remove.
    """

    fingerprints: Mapping[str, str]
    blank: bool = False
    version: str = "0"
    deleted: Sequence[str] = ()
    leaving: Sequence[str] = ()

    @classmethod
    def of(cls, files: Files, *, blank: bool) -> "Receipt":
        return cls({name: fingerprint(content) for name, content in sorted(files.items())}, blank, version("roller"))

    @classmethod
    def read(cls, path: Path) -> "Receipt":
        try:
            return cls(**json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            raise RollerError(f"{path} is damaged. Restore it from your repository's history, or delete it.") from None

    def as_file(self) -> bytes:
        return json.dumps(self._asdict(), indent=1).encode() + b"\n"


def fingerprint(content: bytes) -> str:
    """A short hash of a file. It ignores line endings, which git on Windows changes without the host's doing."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def rulebook_files() -> Files:
    """Every file of the stock rulebook, with the package's source."""
    if (PACKAGE.parent / RECEIPT).is_file():
        raise RollerError(
            "This roller command comes from a rulebook's own folder, so it is no newer than that folder. "
            "Install the newer version first: python -m pip install ./the-newer-clone"
        )
    paths = {path.relative_to(STOCK): path for name in RULEBOOK_PATHS for path in _files_in(STOCK / name)}
    paths |= {path.relative_to(PACKAGE.parent): path for path in _files_in(PACKAGE) if _PACKED not in path.parents}
    return {name.as_posix(): path.read_bytes() for name, path in paths.items()} | {"README.md": _README.encode()}


def write_files(folder: Path, files: Files) -> None:
    """Write each file whole or not at all, by way of a draft beside it.

    A draft that an interruption leaves behind is replaced by the next run.
    """
    try:
        for name, content in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{path.name}{DRAFT_SUFFIX}")
            draft.unlink(missing_ok=True)
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise RollerError(f"Cannot write {error.filename}: {error.strerror}. Fix that, and try again.") from None


def _files_in(path: Path) -> Iterator[Path]:
    return (each for each in (path, *path.rglob("*")) if each.is_file() and "__pycache__" not in each.parts)
