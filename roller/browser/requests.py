"""Helpers for all operations: parsing a form, and running a roll that may wait for a die or a choice."""

from collections.abc import Callable, Mapping
from random import SystemRandom
from typing import Any, Literal, NamedTuple, TypedDict, TypeVar, cast

from roller.dice.budget import Budget
from roller.errors import RollerError
from roller.mechanics.faces import FaceSource, NeedsDiceError
from roller.mechanics.inputs import Input, Rulings, Values
from roller.mechanics.numbers import Number
from roller.mechanics.tabletop import NeedsAnswerError, Tabletop
from roller.play.catalogue import Catalogue
from roller.play.records import LogEntry
from roller.views.roll import question_html, request_html


class Site(NamedTuple):
    """What every operation knows about the site that asks."""

    games: Catalogue
    rulings: Rulings


Operations = Mapping[str, Callable[[Any, Site], object]]
"""Operations by name. Each takes one TypedDict and gives another, and the page's types are generated from those."""


class RollProgress(TypedDict, total=False):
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
    """The errors in a form, by field."""

    def __init__(self, messages: Mapping[str, str]) -> None:
        self.messages = messages


def browser_budget() -> Budget:
    """The work budget for one request. It has a time limit too, because work is estimated for a desktop."""
    return Budget(seconds=2.5)


def read_fields(specs: Mapping[str, Input], typed: Values) -> Values:
    """Parse a form's values. Raises FieldsError with a message for each invalid field."""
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


def run_resumable_roll(request: RollProgress, play: Callable[[Tabletop], R], *, asking: bool = True) -> R:
    """Run a roll, and return either its result or the question that it is waiting on.

    Python keeps nothing between requests, so a roll is resumed by running it again from its seed with one more answer.
    Without `asking`, choices follow the rule's policy.
    """
    typed = request.get("faces", "").strip()
    seed = None if typed else request.get("seed") or SystemRandom().getrandbits(52) + 1
    table = Tabletop(FaceSource(typed or None, seed), request.get("answers", []) if asking else None)
    try:
        return play(table)
    except NeedsDiceError as need:
        pending: RollReply = {"html": request_html(table.steps, need.request), "waiting": "dice"}
    except NeedsAnswerError as question:
        pending = {"html": question_html(table.steps, question), "waiting": "answer", "seed": seed}
    return cast("R", pending)
