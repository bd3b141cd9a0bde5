"""Everything that calculators need in a built site. Paths hold hashes of their content, so no cache goes stale."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from roller.site.runtime.archives import archive, library_sources, listed_modules, roller_sources, workbench_sources
from roller.site.runtime.engine import engine_files
from roller.site.runtime.pyodide_files import VERSION, pyodide_files
from roller.site.runtime.stand_ins import STAND_INS

WEB = Path(__file__).parent.parent / "web"

_GAMES = "games.json"
_SERVED_FROM_THE_TOP = ("workers/service-worker.js", "workers/retire.js")
_NOTICE = f"""\
This folder holds Pyodide {VERSION}, which is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide/tree/{VERSION}
Its pyodide.asm.mjs is edited: one call of updateGOT is taken out.

The library archives hold parts of Pyodide's own packages and of the Python standard library, which is under the
Python Software Foundation License: https://docs.python.org/3/license.html
Four modules in python_stdlib.zip are small stand-ins of ours: asyncio, traceback, pyodide and pyodide._package_loader.
The workbench archive holds PyYAML, markdown-it-py, mdit-py-plugins and mdurl, with their MIT licences inside.
"""


class Bundle(NamedTuple):
    """`files` go into the site at their paths. `runtime` tells the page's JavaScript where Python is."""

    files: dict[str, bytes]
    static: str
    runtime: dict[str, Any]


def build_bundle(pyodide_dir: Path | None = None, games: bytes = b"{}") -> Bundle:
    """`games` are the hosts' own, as JSON."""
    python, runtime = _python(pyodide_dir)
    files = dict(python)
    runtime = runtime | {"games": {"path": _add(files, "games", {_GAMES: games}) + _GAMES, "size": len(games)}}
    shipped = (*WEB.rglob("*.js"), *WEB.glob("icons/*"), *WEB.glob("live-table/*.css"), *WEB.glob("live-table/*/*.txt"))
    paths = (path.relative_to(WEB).as_posix() for path in shipped)
    static = {path: (WEB / path).read_bytes() for path in paths if path not in _SERVED_FROM_THE_TOP}
    static["roller.css"] = b"".join(path.read_bytes() for path in sorted(WEB.glob("css/*.css")))
    return Bundle(files, _add(files, "roller", static), runtime)


@lru_cache(maxsize=1)  # `mkdocs serve` never reloads `roller`, so the browser's copy of it stays the same too
def _python(pyodide_dir: Path | None) -> tuple[dict[str, bytes], dict[str, Any]]:
    stock = pyodide_files(pyodide_dir)
    files = {"assets/pyodide/NOTICE.txt": _NOTICE.encode()}

    def add_one(folder: str, name: str, content: bytes) -> dict[str, Any]:
        return {"path": _add(files, folder, {name: content}) + name, "size": len(content)}

    def library(name: str) -> dict[str, bytes]:
        return library_sources(stock["python_stdlib.zip"], listed_modules(name))

    engine = _add(files, "pyodide", engine_files(stock))
    return files, {
        "engine": engine,
        "lock": {"info": json.loads(stock["pyodide-lock.json"])["info"], "packages": {}},
        "wasm": {"path": f"{engine}pyodide.asm.wasm", "size": len(stock["pyodide.asm.wasm"])},
        "library": add_one("pyodide", "python_stdlib.zip", archive(library("library") | STAND_INS)),
        "roller": add_one("roller", "roller.zip", archive(roller_sources())),
        "workbench": add_one("pyodide", "workbench.zip", archive(workbench_sources() | library("workbench-library"))),
    }


def _add(files: dict[str, bytes], folder: str, contents: dict[str, bytes]) -> str:
    """Gives the place, named for their hash, where `contents` have been put."""
    digest = hashlib.sha256()
    for name, content in sorted(contents.items()):
        digest.update(name.encode())
        digest.update(content)
    place = f"assets/{folder}/{digest.hexdigest()[:12]}/"
    files.update({place + name: content for name, content in contents.items()})
    return place
