"""The entry point that the worker calls once Pyodide is running."""

import gc
from collections.abc import Callable
from functools import partial

from roller.browser import handle, operation_tables
from roller.declared.games import games_from_json


def start(games: str) -> Callable[[str], str]:
    """Return the function that answers this site's requests. `games` are the hosts' own, as JSON."""
    next(operation_tables())  # the calculators', which nearly every page needs
    answer = partial(handle, games=games_from_json(games))
    gc.freeze()  # all this lasts as long as the worker, so no collection need look through it
    gc.enable()
    return answer
