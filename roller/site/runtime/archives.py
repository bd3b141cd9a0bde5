"""The Python that the browser imports, as zip archives: trimmed, and precompiled where this Python can do that."""

import gzip
import hashlib
import io
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from importlib.metadata import distribution
from importlib.util import MAGIC_NUMBER, find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from roller.errors import RollerError
from roller.site.runtime.pyodide_files import PYTHON, cache_folder, write_atomically

Sources = dict[str, bytes]

_PACKAGE = Path(__file__).parents[2]
# Modules and packages that the browser never imports.
_BUILD_ONLY = (
    "site",
    "cli",
    "starter",
    "starter_game",
    "book/targets",
    "book/linking/dead_links",
    "book/privacy/report",
    "book/entries/queries",
    "book/entries/listing",
    "book/entries/list_block",
    "views/text",
    "views/lists",
    "views/game_cards",
    "views/workbench/form",
)
# Those that a page of calculators never imports, by the archive that the worker fetches when it needs them.
_FETCHED_LATER = {
    "sheets": ("play", "declared/sheet", "views/sheets", "browser/play_page", "browser/play_changes"),
    "workbench": (
        "book",
        "browser/workbench",
        "declared/draft",
        "declared/yaml/reader",
        "declared/yaml/mistakes",
        "declared/yaml/edits",
        "views/workbench",
        "views/tables/controls",
        "views/calculators/before_after_card",
    ),
}
# The exceptions to those: every roll needs them.
_ALWAYS_FETCHED = ("play/__init__", "play/catalogue", "play/limits", "play/records")
# The build's own copies, so that the workbench reads a page just as the build does.
_WORKBENCH_PACKAGES = {
    "PyYAML": r"yaml/\w+",
    "markdown-it-py": r"markdown_it/(?!cli).*",
    "mdit-py-plugins": r"mdit_py_plugins/(__init__|utils|(deflist|footnote|gfm_autolink)/.*)",
    "mdurl": r"mdurl/.*",
}
# SOURCE_DATE_EPOCH keeps timestamps out of the bytecode, and PYTHONNODEBUGRANGES column numbers.
# The command's -OO drops docstrings, a third of its size.
_COMPILING = {"SOURCE_DATE_EPOCH": "315532800", "PYTHONHASHSEED": "0", "PYTHONNODEBUGRANGES": "1"}


def can_compile() -> bool:
    return sys.version_info[:2] == PYTHON and find_spec("pyodide_build") is not None


def listed_modules(name: str) -> set[str]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    return {module for line in lines for module in line.partition("#")[0].split()}


def module_of(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def library_sources(stock: bytes, modules: Iterable[str]) -> Sources:
    with ZipFile(io.BytesIO(stock)) as library:
        by_module = {module_of(path): path for path in library.namelist()}
        return {by_module[module]: library.read(by_module[module]) for module in modules}


def roller_sources(archive_name: str = "roller") -> Sources:
    """Return our modules that belong in one archive: "roller", which every page gets, "sheets" or "workbench"."""
    paths = (path for path in _PACKAGE.rglob("*.py") if _archive_of(path) == archive_name)
    return {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}


def _archive_of(path: Path) -> str | None:
    module = path.relative_to(_PACKAGE).with_suffix("").as_posix()

    def is_among(names: Iterable[str]) -> bool:
        return any(module == name or module.startswith(f"{name}/") for name in names)

    if is_among(_BUILD_ONLY):
        return None
    if is_among(_ALWAYS_FETCHED):
        return "roller"
    return next((archive_name for archive_name, names in _FETCHED_LATER.items() if is_among(names)), "roller")


def workbench_sources() -> Sources:
    sources = roller_sources("workbench")
    for name, modules in _WORKBENCH_PACKAGES.items():
        for file in distribution(name).files or []:
            if re.fullmatch(rf"{modules}\.py", file.as_posix()):
                sources[file.as_posix()] = file.read_binary()
            elif file.name.startswith("LICENSE") and ".dist-info" in file.parts[0]:
                sources[f"licences/{name}/{file.name}"] = file.read_binary()
    return sources


def archive(sources: Sources) -> bytes:
    """Make a zip, gzipped as a whole. The same sources give the same bytes, so readers never download them twice."""
    compiled = can_compile()
    key = hashlib.sha256(Path(__file__).read_bytes())
    if compiled:
        key.update(MAGIC_NUMBER)
    for path, content in sorted(sources.items()):
        key.update(path.encode() + b"\0" + content)
    cached = cache_folder() / "archives" / f"{key.hexdigest()[:32]}.zip.gz"
    if not cached.is_file():
        write_atomically(cached, gzip.compress(_zip(_compile(sources) if compiled else sources), mtime=0))
    return cached.read_bytes()


def _zip(files: Sources) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as zipped:
        for path, content in sorted(files.items()):
            zipped.writestr(ZipInfo(path), content)
    return buffer.getvalue()


def _compile(sources: Sources) -> Sources:
    with TemporaryDirectory() as folder:
        path = Path(folder, "sources.zip")
        path.write_bytes(_zip(sources))
        command = [sys.executable, "-OO", "-m", "pyodide_cli", "py-compile", "--silent", str(path)]
        done = subprocess.run(command, env=os.environ | _COMPILING, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RollerError(f"Compiling for the browser failed. Fix the cause and build again: {done.stderr[-600:]}")
        with ZipFile(path) as zipped:
            return {name: zipped.read(name) for name in zipped.namelist()}
