"""Pyodide's own files as the site serves them: as they come, but for one call that is taken out of its script."""

from collections.abc import Mapping

from roller.errors import RollerError

_UNCHANGED = ("pyodide.mjs", "pyodide.asm.wasm")
_SCRIPT = "pyodide.asm.mjs"
# This gives each of thousands of exports an address, for compiled packages to link to, and no option skips it. None is
# ever loaded, and the few addresses that Python itself needs are looked up next.
_CALL = b"updateGOT(origExports);"


def engine_files(stock: Mapping[str, bytes]) -> dict[str, bytes]:
    if stock[_SCRIPT].count(_CALL) != 1:
        raise RollerError(f"This Pyodide's script does not call {_CALL.decode()} once. Fix site/runtime/engine.py.")
    return {name: stock[name] for name in _UNCHANGED} | {_SCRIPT: stock[_SCRIPT].replace(_CALL, b"")}
