"""A rulebook with all that a host does not edit packed into one wheel, and what a build takes from there."""

import base64
import hashlib
import io
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from roller.starter.files import RECEIPT, RULEBOOK_PATHS, STOCK, Files, Receipt

GUIDE = "docs/guide/"

_IN_THE_WHEEL_ONLY = ("roller/", "overrides/", GUIDE, "pyproject.toml")
_WORKFLOW = ".github/workflows/pages.yml"
_INSTALL = b"pip install -c constraints.txt ."
_OVERRIDES = b"The theme comes from the package. A file that you put here takes the place of the theme's own.\n"


class Supplied(NamedTuple):
    """The package's `theme` folder, and the guide's `pages` by their paths under `docs`."""

    theme: Path
    docs: Path
    pages: list[str]


def packed(files: Files, whole: Files) -> Files:
    """`files` are for the folder, and `whole` is the rulebook that they were chosen from."""
    kept = {name: content for name, content in files.items() if not name.startswith(_IN_THE_WHEEL_ONLY)}
    wheel_name, wheel = _wheel(whole)
    install = _INSTALL.removesuffix(b".") + b"roller/*.whl"
    return kept | {
        f"roller/{wheel_name}": wheel,
        "overrides/README.md": _OVERRIDES,
        _WORKFLOW: files[_WORKFLOW].replace(_INSTALL, install),
        "README.md": files["README.md"].replace(_INSTALL, install),
    }


def supplied_to(folder: Path) -> Supplied | None:
    """None for a folder that has its own source, such as a fork, or that `roller new` did not make."""
    if not (folder / RECEIPT).is_file() or (folder / "roller/__init__.py").is_file():
        return None
    deleted = Receipt.read(folder / RECEIPT).deleted
    pages = (page.relative_to(STOCK).as_posix() for page in sorted((STOCK / GUIDE).glob("*.md")))
    return Supplied(
        STOCK / "overrides", STOCK / "docs", [page.removeprefix("docs/") for page in pages if page not in deleted]
    )


def _wheel(whole: Files) -> tuple[str, bytes]:
    """Made of the installed files, with no build tool and no network. The same files give the same bytes."""
    installed = distribution("roller")
    about = f"roller-{installed.version}.dist-info"
    files = {name: content for name, content in whole.items() if name.startswith("roller/")}
    files |= {f"roller/rulebook/{name}": content for name, content in whole.items() if name.startswith(RULEBOOK_PATHS)}
    files |= {
        f"{about}/{name}": (installed.read_text(name) or "").encode() for name in ("METADATA", "entry_points.txt")
    }
    files[f"{about}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: roller\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = (f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in sorted(files.items()))
    files[f"{about}/RECORD"] = "".join([*record, f"{about}/RECORD,,\n"]).encode()
    with ZipFile(buffer := io.BytesIO(), "w") as zipped:
        for name, content in sorted(files.items()):
            zipped.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return f"roller-{installed.version}-py3-none-any.whl", buffer.getvalue()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
