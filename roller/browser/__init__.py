"""The worker's one entry point: a JSON request in, a JSON reply out. JavaScript bounds a request's size and depth."""

import json
import sys
from importlib import import_module

from roller.browser.requests import FieldsError, Reply, Request
from roller.errors import RollerError

# Each operation is a function of that name. A page pays only for the modules that it uses.
_MODULES = {
    **dict.fromkeys(("roll", "odds", "sweep", "cost"), "calculators"),
    **dict.fromkeys(("explore", "csv"), "dice_page"),
    **dict.fromkeys(("sheet", "change", "offer", "backup", "restore"), "play_page"),
    "workbench": "workbench",
}


def handle(message: str) -> str:
    return json.dumps(_reply(json.loads(message)))


def _reply(request: Request) -> Reply:
    try:
        return getattr(import_module(f"{__name__}.{_MODULES[request['op']]}"), request["op"])(request)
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
