"""Packs the files that a host does not edit into one wheel, and tells a build which of them to use."""

import base64
import hashlib
import io
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from roller.starter.files import RECEIPT, RULEBOOK_PATHS, STOCK, Files, Receipt

GUIDE = "docs/guide/"

_IN_THE_WHEEL_ONLY = ("roller/", "overrides/", GUIDE, "pyproject.toml")
_REQUIREMENTS = "requirements.txt"
_OVERRIDES = b"The theme comes from the package. A file that you put here takes the place of the theme's own.\n"


class Supplied(NamedTuple):
    """The package's `theme` folder, and the guide's `pages` by their paths under `docs`."""

    theme: Path
    docs: Path
    pages: list[str]


def pack_into_wheel(files: Files, stock: Files) -> Files:
    """Replace the source, theme and guide among `files` with one wheel, which is made from all of `stock`."""
    kept = {name: content for name, content in files.items() if not name.startswith(_IN_THE_WHEEL_ONLY)}
    wheel_name, wheel = _build_wheel(stock)
    requirements = re.sub(rb"(?m)^\.(?=\r?$)", f"./roller/{wheel_name}".encode(), files[_REQUIREMENTS])
    return kept | {
        f"roller/{wheel_name}": wheel,
        "overrides/README.md": _OVERRIDES,
        _REQUIREMENTS: requirements,
    }


def supplied_to(folder: Path) -> Supplied | None:
    """The theme and guide that the package supplies to a folder made by `roller new`.

    None for any other folder, and for one that has its own source, such as a fork.
    """
    if not (folder / RECEIPT).is_file() or (folder / "roller/__init__.py").is_file():
        return None
    deleted = Receipt.read(folder / RECEIPT).deleted
    pages = (page.relative_to(STOCK).as_posix() for page in sorted((STOCK / GUIDE).glob("*.md")))
    return Supplied(
        STOCK / "overrides", STOCK / "docs", [page.removeprefix("docs/") for page in pages if page not in deleted]
    )


def _build_wheel(stock: Files) -> tuple[str, bytes]:
    """Make a wheel of the installed files, and return its file name and content.

    This needs no build tool and no network. The same files give the same bytes.
    """
    installed = distribution("roller")
    dist_info = f"roller-{installed.version}.dist-info"
    files = {name: content for name, content in stock.items() if name.startswith("roller/")}
    files |= {f"roller/rulebook/{name}": content for name, content in stock.items() if name.startswith(RULEBOOK_PATHS)}
    files |= {
        f"{dist_info}/{name}": (installed.read_text(name) or "").encode() for name in ("METADATA", "entry_points.txt")
    }
    files[f"{dist_info}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: roller\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = (f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in sorted(files.items()))
    files[f"{dist_info}/RECORD"] = "".join([*record, f"{dist_info}/RECORD,,\n"]).encode()
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as zipped:
        for name, content in sorted(files.items()):
            zipped.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return f"roller-{installed.version}-py3-none-any.whl", buffer.getvalue()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
