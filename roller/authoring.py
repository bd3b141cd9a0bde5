"""Everything that the author of a game in Python needs, for its rules and its sheet."""

from roller.errors import RollerError
from roller.mechanics.dice_source import Dice, Hand, Result
from roller.mechanics.game import Game, Profile
from roller.mechanics.inputs import Choice, Flag, Input, Notation, Numeric, Words
from roller.mechanics.mechanic import PASS_OR_FAIL
from roller.mechanics.numbers import Number, counted, plus, show, signed
from roller.mechanics.tabletop import Option
from roller.play.board import Board, Call, Sheet, Turn, field_like
from roller.play.character import Character, Group, Row
from roller.play.fields import Capped, Mention, Passage, Track, Worked

__all__ = [
    "PASS_OR_FAIL",
    "Board",
    "Call",
    "Capped",
    "Character",
    "Choice",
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
