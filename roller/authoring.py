"""Everything that the author of a game in Python needs, for its rules and its sheet."""

from typing import TYPE_CHECKING

from roller.errors import RollerError
from roller.mechanics.dice_source import Dice, Hand, Result
from roller.mechanics.game import Game, Profile
from roller.mechanics.inputs import Choice, Flag, Input, Notation, Numeric, Words
from roller.mechanics.mechanic import PASS_OR_FAIL
from roller.mechanics.numbers import Number, counted, plus, show, signed
from roller.mechanics.tabletop import Option

if TYPE_CHECKING:
    from roller.play.board import GM_SETTING, Aimed, Board, Call, Sheet, Turn, field_like
    from roller.play.character import CHARACTERS, Character, Group, Row
    from roller.play.fields import Capped, Clock, Mention, Passage, Track, Worked

__all__ = [
    "CHARACTERS",
    "GM_SETTING",
    "PASS_OR_FAIL",
    "Aimed",
    "Board",
    "Call",
    "Capped",
    "Character",
    "Choice",
    "Clock",
    "Dice",
    "Flag",
    "Game",
    "Group",
    "Hand",
    "Input",
    "Mention",
    "Notation",
    "Number",
    "Numeric",
    "Option",
    "Passage",
    "Profile",
    "Result",
    "RollerError",
    "Row",
    "Sheet",
    "Track",
    "Turn",
    "Words",
    "Worked",
    "counted",
    "field_like",
    "plus",
    "show",
    "signed",
]


def __getattr__(name: str) -> object:
    """Import the names for sheets on first use, so that a page with only calculators starts sooner."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from roller.play import board, character, fields

    return next(vars(module)[name] for module in (board, character, fields) if name in vars(module))
