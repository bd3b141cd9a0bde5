"""Opens a character's board for a page: the sheet's own moves, and the box for any dice that every sheet has."""

from collections.abc import Callable, Sequence

from roller.errors import RollerError
from roller.mechanics.inputs import Rulings, Values, Words
from roller.mechanics.mechanic import NotationMechanic
from roller.play.board import Board, Call, Panel, Sheet, Tile, Turn
from roller.play.character import Character
from roller.play.fight.proposals import OtherCharacter

ANY_DICE = "+dice"
_DICE = Words("Any dice", longest=200, default="")


def open_board(
    sheet: Sheet,
    character: Character,
    typed: Values,
    rulings: Rulings,
    load_party: Callable[[], Sequence[OtherCharacter]] = tuple,
) -> Board:
    """Lay out a character's board. It opens even if a rule refuses a value, so that the value can be fixed."""
    try:
        board = Board(sheet, character, typed, rulings, load_party)
    except RollerError as error:
        board = Board(sheet._replace(lay_out=lambda *_: None), character, typed, rulings)
        board.panels.append(Panel("Moves", remarks=[f"These cannot be worked out for this character. {error}"]))
    text = str(typed.get(ANY_DICE, ""))

    def roll(turn: Turn) -> None:
        try:
            mechanic = NotationMechanic(_DICE.parse(text))
        except RollerError as error:
            raise RollerError(str(error), field=ANY_DICE) from None
        turn.run(Call(mechanic, {}))

    board.moves[ANY_DICE] = Tile(ANY_DICE, "Roll", "", text.strip(), roll)
    return board
