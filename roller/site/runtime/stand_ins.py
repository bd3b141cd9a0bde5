"""Small modules that take the place of ones which Pyodide imports as it starts, but the calculators never use.

Pyodide has no option to leave these out. `benchmarks/patches.py` measures what each saves. A test holds each to the
module that it stands for, and the browser tests run on them.
"""

_TRACEBACK = """
import sys

def format_exception(*arguments, **_):
    error = arguments[1] if len(arguments) > 1 else arguments[0]
    lines, trace = [], error.__traceback__
    while trace:
        lines.append(f"{trace.tb_frame.f_code.co_filename}, line {trace.tb_lineno}\\n")
        trace = trace.tb_next
    return [*lines, f"{type(error).__name__}: {error}\\n"]

def print_exception(*arguments, **_):
    sys.stderr.writelines(format_exception(*arguments))
"""

# Pyodide calls __str__ on these, which a plain string would lose.
_PACKAGE_LOADER = """
import site
from collections import UserString

SITE_PACKAGES = UserString(site.getsitepackages()[0])
DSO_DIR = UserString("/usr/lib")

def init_loaded_packages(): pass
"""

_SOURCES = {
    # The worker makes only plain calls. An event loop would bring in sockets, processes, threads and logging.
    "asyncio.py": "",
    "pyodide/__init__.py": "",  # the real one starts that loop
    # No package is ever installed. The installer would bring in every archive format.
    "pyodide/_package_loader.py": _PACKAGE_LOADER,
    # The real one brings in colour themes, to quote source lines that are not shipped.
    "traceback.py": _TRACEBACK,
    # Not a stand-in: Python runs this as it starts, which makes little garbage. `browser/start.py` turns it on again.
    "sitecustomize.py": "import gc; gc.disable()",
}
STAND_INS = {path: source.encode() for path, source in _SOURCES.items()}
