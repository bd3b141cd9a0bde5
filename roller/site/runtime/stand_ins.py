"""Small modules that take the place of ones which Pyodide imports as it starts but the calculators never use.

The worker makes plain calls, installs no packages and reads no source code. Without these, an event loop, a package
installer and a source formatter would bring in half of the library. They fit the pinned Pyodide, and the browser tests
run against them.
"""

_EVALUATE = """
def eval_code(source, globals=None, **_):
    statements, _, last = source.replace("; ", "\\n").rpartition("\\n")
    globals = {} if globals is None else globals
    exec(statements, globals)
    return eval(last, globals)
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

# All that `inspect` takes from the disassembler to read a signature.
_CODE_FLAGS = """
_NAMES = "OPTIMIZED NEWLOCALS VARARGS VARKEYWORDS NESTED GENERATOR NOFREE COROUTINE ITERABLE_COROUTINE ASYNC_GENERATOR"
COMPILER_FLAG_NAMES = {1 << bit: name for bit, name in enumerate(_NAMES.split())}
Positions = tuple
"""

# Start-up makes no garbage worth looking for, and the worker turns collection back on. A zip's importer would load
# each module twice, once only to learn its file's name, and open the zip anew each time. Ours are not compressed.
_TUNING = """
import functools, gc, zipimport

gc.disable()
zipimport._get_module_code = functools.lru_cache(1)(zipimport._get_module_code)

@functools.cache
def _whole(archive):
    with open(archive, "rb") as file:
        return file.read()

def _get_data(archive, entry):
    zipped, size, header = _whole(archive), entry[2], entry[4]
    start = header + 30 + int.from_bytes(zipped[header + 26 : header + 28], "little")  # past the file's name
    return zipped[start : start + size]

zipimport._get_data = _get_data
"""

_SOURCES = {
    "_pyodide/_base.py": _EVALUATE,  # runs plain statements that end in an expression
    "_pyodide/docstring.py": "def get_cmeth_docstring(function): return ''",
    "pyodide/__init__.py": "",
    "pyodide/code.py": "from _pyodide._base import eval_code",
    "pyodide/_package_loader.py": _PACKAGE_LOADER,
    "ast.py": "from _ast import *\nclass NodeTransformer: pass\nNodeVisitor = NodeTransformer",
    "asyncio.py": "",
    "dis.py": _CODE_FLAGS,
    "token.py": "",
    "tokenize.py": "",
    "traceback.py": _TRACEBACK,
    "sitecustomize.py": _TUNING,
}
STAND_INS = {path: source.encode() for path, source in _SOURCES.items()}
