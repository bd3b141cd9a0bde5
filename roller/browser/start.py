"""The entry point that the worker calls once Pyodide is running."""

import gc
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module

from roller.browser import handle, operation_tables
from roller.declared.games import games_from_json

# The packages that begin in the first archive and go on in a later one.
SPLIT_PACKAGES = (
    "roller",
    "roller.browser",
    "roller.declared",
    "roller.declared.yaml",
    "roller.play",
    "roller.views",
    "roller.views.calculators",
    "roller.views.tables",
)


def start(games: str) -> Callable[[str], str]:
    """Return the function that answers this site's requests. `games` are the hosts' own, as JSON."""
    next(operation_tables())  # the calculators', which nearly every page needs
    answer = partial(handle, games=games_from_json(games))
    gc.freeze()  # all this lasts as long as the worker, so no collection need look through it
    gc.enable()
    return answer


def add_archive(path: str) -> None:
    """Make the modules of an archive that was fetched later importable."""
    sys.path.insert(0, path)
    for name in SPLIT_PACKAGES:
        import_module(name).__path__.append(f"{path}/{name.replace('.', '/')}")
