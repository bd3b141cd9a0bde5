"""Everything that calculators need in a built site. Paths hold hashes of their content, so no cache goes stale."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from roller.declared.games import games_from_json
from roller.games import built_in_games
from roller.mechanics.inputs import Rulings
from roller.play.private_fields import ALWAYS_PRIVATE, private_fields
from roller.site.runtime.archives import archive, library_sources, listed_modules, roller_sources, workbench_sources
from roller.site.runtime.engine import engine_files
from roller.site.runtime.pyodide_files import VERSION, pyodide_files
from roller.site.runtime.stand_ins import STAND_INS

WEB = Path(__file__).parent.parent / "web"

_GAMES = "games.json"
_SERVICE_WORKERS = ("workers/service-worker.js", "workers/editions.js", "workers/unregister.js")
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
    """The files that a site needs for its calculators, and what its pages are told about them.

    `static` is the folder of the scripts, and `runtime` says where Python's files are. `private_fields` has the
    private field names of each game that has more than the usual ones. `public_sheets` and `secret_sheets` are the
    games with a host's sheet that players can play, and whose host's sheet they lack. A built-in game with a secret
    sheet is in both. `public_rules` is a hash of the players' games and rulings, the same in every edition, by which a
    live table tells that its devices have the same rules.
    """

    files: dict[str, bytes]
    static: str
    runtime: dict[str, Any]
    private_fields: dict[str, list[str]]
    public_rules: str
    public_sheets: list[str]
    secret_sheets: list[str]


def build_bundle(pyodide_dir: Path | None, games: bytes, public_games: bytes, public_rulings: Rulings) -> Bundle:
    """Gather Pyodide, `roller`, the scripts and the styles.

    `games` are the hosts' own in this edition, as JSON. The public games and rulings are those of the players' edition.
    """
    python, runtime = _python_runtime(pyodide_dir)
    files = dict(python)
    runtime = runtime | {"games": {"path": _add_hashed(files, "games", {_GAMES: games}) + _GAMES, "size": len(games)}}
    shipped = (*WEB.rglob("*.js"), *WEB.glob("icons/*"), *WEB.glob("*/*.css"), *WEB.glob("live-table/*/*.txt"))
    paths = (path.relative_to(WEB).as_posix() for path in shipped)
    static = {path: (WEB / path).read_bytes() for path in paths if path not in _SERVICE_WORKERS}
    static["roller.css"] = b"".join(path.read_bytes() for path in sorted(WEB.glob("css/*/*.css")))
    public_rules = hashlib.sha256(public_games + json.dumps(dict(public_rulings)).encode()).hexdigest()[:12]
    secret_sheets = sorted(_with_sheets(games) - _with_sheets(public_games))
    public_sheets = _with_sheets(public_games).union(filter(built_in_games().has_sheet, secret_sheets))
    folder = _add_hashed(files, "roller", static)
    return Bundle(files, folder, runtime, _private_fields(games), public_rules, sorted(public_sheets), secret_sheets)


def _with_sheets(games: bytes) -> set[str]:
    """The games for which a host has written a sheet."""
    return {slug for slug, game in json.loads(games).items() if game["sheet"]}


def _private_fields(games: bytes) -> dict[str, list[str]]:
    """List the private fields by game. Every page carries them, since a live table sends a sheet from any page."""
    catalogue = games_from_json(games.decode())
    by_game = {slug: private_fields(catalogue.sheet(slug)) for slug in catalogue.slugs if catalogue.has_sheet(slug)}
    return {slug: names for slug, names in by_game.items() if set(names) != set(ALWAYS_PRIVATE)}


@lru_cache(maxsize=1)  # `mkdocs serve` never reloads `roller`, so the browser's copy of it stays the same too
def _python_runtime(pyodide_dir: Path | None) -> tuple[dict[str, bytes], dict[str, Any]]:
    stock = pyodide_files(pyodide_dir)
    files = {"assets/pyodide/NOTICE.txt": _NOTICE.encode()}

    def add_one(folder: str, name: str, content: bytes) -> dict[str, Any]:
        return {"path": _add_hashed(files, folder, {name: content}) + name, "size": len(content)}

    def library(name: str) -> dict[str, bytes]:
        return library_sources(stock["python_stdlib.zip"], listed_modules(name))

    engine = _add_hashed(files, "pyodide", engine_files(stock))
    # They share a folder, so that the path of the first says which version of `roller` a site has.
    ours = {f"{name}.zip": archive(roller_sources(name)) for name in ("roller", "sheets")}
    folder = _add_hashed(files, "roller", ours)
    return files, {
        "engine": engine,
        "lock": {"info": json.loads(stock["pyodide-lock.json"])["info"], "packages": {}},
        "wasm": {"path": f"{engine}pyodide.asm.wasm", "size": len(stock["pyodide.asm.wasm"])},
        "library": add_one("pyodide", "python_stdlib.zip", archive(library("library") | STAND_INS)),
        "roller": {"path": f"{folder}roller.zip", "size": len(ours["roller.zip"])},
        "sheets": {"path": f"{folder}sheets.zip", "size": len(ours["sheets.zip"])},
        "workbench": add_one("pyodide", "workbench.zip", archive(workbench_sources() | library("workbench-library"))),
    }


def _add_hashed(files: dict[str, bytes], folder: str, contents: dict[str, bytes]) -> str:
    """Add `contents` to `files` in a folder named by their hash, and return that folder."""
    digest = hashlib.sha256()
    for name, content in sorted(contents.items()):
        digest.update(name.encode())
        digest.update(content)
    place = f"assets/{folder}/{digest.hexdigest()[:12]}/"
    files.update({place + name: content for name, content in contents.items()})
    return place
