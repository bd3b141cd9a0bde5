"""The worker's Python side: a JSON request in, a JSON reply out. JavaScript bounds a request's size and depth."""

import json
import sys
from collections.abc import Iterator
from typing import Any

from roller.browser.requests import FieldsError, Operations, Site
from roller.errors import RollerError, unknown_name_error
from roller.games import built_in_games
from roller.play.catalogue import Catalogue


def operation_tables() -> Iterator[Operations]:
    """Every operation, in one table for each kind of page. A table is imported only if those before it lack a name."""
    from roller.browser import calculators

    yield calculators.OPERATIONS
    from roller.browser import tables

    yield tables.OPERATIONS
    from roller.browser import dice_page

    yield dice_page.OPERATIONS
    from roller.browser import play_page

    yield play_page.OPERATIONS
    from roller.browser import workbench

    yield workbench.OPERATIONS


def handle(message: str, games: Catalogue | None = None) -> str:
    """Answer one request. `games` are the site's; without them, the built-in ones."""
    request = json.loads(message)
    return json.dumps(_reply(request, Site(games or built_in_games(), request.get("rulings", {}))))


def _reply(request: dict[str, Any], site: Site) -> object:
    try:
        for table in operation_tables():
            if operation := table.get(request["op"]):
                return operation(request, site)
        raise unknown_name_error("operation", request["op"], (name for table in operation_tables() for name in table))
    except FieldsError as error:
        return {"errors": error.messages}
    except RollerError as error:
        return {"errors": {error.field or "": str(error)}}
    except Exception as error:  # a fault of ours: the console gets the detail, and the reader a way forward
        print(f"roller: {request.get('op')} failed: {error!r}", file=sys.stderr)
        return {
            "errors": {"": "The calculator could not answer that. Check the inputs, or reload the page."},
            "fault": True,
        }
