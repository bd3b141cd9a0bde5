"""Pyodide's own files as the site serves them: as they come, but for two edits that make its script start sooner."""

from collections.abc import Mapping

_UNCHANGED = ("pyodide.mjs", "pyodide.asm.wasm")
_SCRIPT = "pyodide.asm.mjs"
_EDITS = {
    # Nearly all of the script is one function. Without brackets round it, a browser skims it and then reads it again.
    b"async function _createPyodideModule(": b"const _createPyodideModule=(async function(",
    b"return moduleRtn}export default": b"return moduleRtn});export default",
    # This gives each of thousands of exports an address, for compiled packages to link to. None is ever loaded, and
    # the few addresses that Python itself needs are looked up next.
    b"updateGOT(origExports);LDSO.init()": b"LDSO.init()",
}


def engine_files(stock: Mapping[str, bytes]) -> dict[str, bytes]:
    script = stock[_SCRIPT]
    for old, new in _EDITS.items():
        assert script.count(old) == 1, f"This Pyodide's script no longer has {old!r}"
        script = script.replace(old, new)
    return {name: stock[name] for name in _UNCHANGED} | {_SCRIPT: script}
