"""What all requests share: reading a form, and holding a roll open while it waits for a die or a choice."""

from collections.abc import Callable, Mapping
from random import SystemRandom
from typing import Any, Literal, NamedTuple, TypedDict, TypeVar, cast

from roller.dice.budget import Budget
from roller.errors import RollerError
from roller.mechanics.faces import Faces, NeedsDiceError
from roller.mechanics.inputs import Input, Rulings, Values
from roller.mechanics.numbers import Number
from roller.mechanics.tabletop import Tabletop, UnansweredError
from roller.play.catalogue import Catalogue
from roller.play.records import LogEntry
from roller.views.roll import question_html, request_html


class Site(NamedTuple):
    """What every operation knows about the site that asks."""

    games: Catalogue
    rulings: Rulings


Operations = Mapping[str, Callable[[Any, Site], object]]
"""Operations by name. Each takes one TypedDict and gives another, and the page's types are generated from those."""


class RollUnderWay(TypedDict, total=False):
    """The real dice that were typed or the seed of random ones, and the player's choices so far."""

    faces: str
    seed: int | None
    answers: list[int]


class RollReply(TypedDict, total=False):
    """A finished roll with its log `entry`, or one that is `waiting` and is to be sent again with its `seed`."""

    html: str
    outcome: str | None
    value: Number | None
    entry: LogEntry
    waiting: Literal["dice", "answer"]
    seed: int | None


R = TypeVar("R", bound=RollReply)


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


def at_table(request: RollUnderWay, play: Callable[[Tabletop], R], *, asking: bool = True) -> R:
    """Python keeps nothing between requests. A roll goes on by being run again from its seed with one more answer.

    Without `asking`, choices follow the rule's policy.
    """
    typed = request.get("faces", "").strip()
    seed = None if typed else request.get("seed") or SystemRandom().getrandbits(52) + 1
    table = Tabletop(Faces(typed or None, seed), request.get("answers", []) if asking else None)
    try:
        return play(table)
    except NeedsDiceError as need:
        held: RollReply = {"html": request_html(table.steps, need.request), "waiting": "dice"}
    except UnansweredError as question:
        held = {"html": question_html(table.steps, question), "waiting": "answer", "seed": seed}
    return cast("R", held)
