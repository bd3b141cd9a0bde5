"""What all requests share: reading a form, and holding a roll open while it waits for a die or a choice."""

from collections.abc import Callable, Mapping
from random import SystemRandom
from typing import Any

from roller.dice.budget import Budget
from roller.errors import RollerError
from roller.mechanics.faces import Faces, NeedsDiceError
from roller.mechanics.inputs import Input, Values
from roller.mechanics.table import Table, UnansweredError
from roller.views.roll import question_html, request_html

Request = Mapping[str, Any]
Reply = dict[str, Any]


class FieldsError(Exception):
    """Every mistake in a form at once, by field."""

    def __init__(self, messages: Mapping[str, str]) -> None:
        self.messages = messages


def phone_budget() -> Budget:
    """The budget's estimates are for a desktop, so here the clock limits the wait as well."""
    return Budget(seconds=2.5)


def read_fields(specs: Mapping[str, Input], typed: Values) -> Values:
    values, messages = {}, {}
    for name, spec in specs.items():
        try:
            if name in typed:
                values[name] = spec.parse(typed[name])
        except RollerError as error:
            messages[name] = str(error)
    if messages:
        raise FieldsError(messages)
    return values


def at_table(request: Request, play: Callable[[Table], Reply]) -> Reply:
    """Python keeps nothing between requests. A roll goes on by being run again from its seed with one more answer."""
    typed = request.get("faces", "").strip()
    seed = None if typed else request.get("seed") or SystemRandom().getrandbits(52) + 1
    table = Table(Faces(typed or None, seed), request.get("answers", []))
    try:
        return play(table)
    except NeedsDiceError as need:
        return {"html": request_html(table.steps, need.request), "waiting": "dice"}
    except UnansweredError as question:
        return {"html": question_html(table.steps, question), "waiting": "answer", "seed": seed}
