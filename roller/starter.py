"""`roller new`: a complete rulebook in a folder of its own.

The package is on no index, so the folder gets a copy of it, and its workflow installs that copy as a fork's does.
"""

from collections.abc import Iterator
from pathlib import Path

from roller.errors import RollerError

_PACKAGE = Path(__file__).parent
_PACKED = _PACKAGE / "rulebook"  # where a wheel carries the paths below; pyproject.toml lists the same ones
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

_README = """\
# Our rulebook

The rules that our group plays by, with a live calculator for each.

To read it on this computer, with Python 3.11 or later:

    python -m pip install -c constraints.txt .
    mkdocs serve

- [Put it on GitHub Pages](docs/guide/hosting.md)
- [Set rulings and hide games](docs/guide/settings.md) in `mkdocs.yml`
- [Add a house rule](docs/guide/house-rules.md) in `docs/house-rules/`

`roller/` holds the calculators. You need not touch it.
"""


def write_rulebook(folder: Path) -> str:
    """Writes every file, or none if any is in the way. Returns what to tell the user."""
    source = _PACKED if _PACKED.is_dir() else _PACKAGE.parent
    files = {path.relative_to(source): path.read_bytes() for name in RULEBOOK_PATHS for path in _files(source / name)}
    for path in _files(_PACKAGE):
        if _PACKED not in path.parents:
            files[path.relative_to(_PACKAGE.parent)] = path.read_bytes()
    files[Path("README.md")] = _README.encode()
    if taken := sorted({str(obstacle) for name in files for obstacle in _obstacles(folder / name)}):
        others = f" and {len(taken) - 1} more" if len(taken) > 1 else ""
        raise RollerError(f"Nothing was written, because this would overwrite {taken[0]}{others}. Choose a new folder.")
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise RollerError(f"Cannot write {error.filename}: {error.strerror}. Choose another folder.") from None
    return f"Wrote a rulebook to {folder}. Go there and run: mkdocs serve\nIts README.md says how to put it online."


def _files(path: Path) -> Iterator[Path]:
    return (each for each in (path, *path.rglob("*")) if each.is_file() and "__pycache__" not in each.parts)


def _obstacles(path: Path) -> Iterator[Path]:
    if path.exists() or path.is_symlink():
        yield path
    yield from (parent for parent in path.parents if parent.is_file())
