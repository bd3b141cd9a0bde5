"""One tile of a move, as it stands for one character or one of their rows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from roller.declared.sheet.move import Move
from roller.declared.sheet.numbers import Holder, Numbers
from roller.dice.syntax import Name
from roller.errors import RollerError
from roller.mechanics.inputs import Flag, Numeric, Rulings, Values
from roller.mechanics.numbers import signed
from roller.play.board import Call, Turn
from roller.play.character import Row


class MoveTile(NamedTuple):
    """`score` ends its label where its `detail` is not the number on the sheet, as in "STR 16" over "+3"."""

    play: Callable[[Turn], None]
    call: Call | None
    detail: str
    score: str
    shows: Sequence[str]
    barred: str


def tile_for(move: Move, holder: Holder, chosen: Values, spent: Sequence[str], rulings: Rulings) -> MoveTile:
    """`chosen` are the inputs from the panel's controls, and `spent` the controls that one tap uses up."""
    call, filled, own = None, {}, ""
    try:
        numbers = Numbers(move.scope, holder)
        barred = move.obstacle(numbers)
        filled = {name: filling.value(numbers) for name, filling in move.fillings.items()}
        own = numbers.shown(move.each) if move.each else ""
        if move.rule:
            call = Call(
                move.rule, move.rule.read({**chosen, **{name: each[0] for name, each in filled.items()}}, rulings)
            )
    except RollerError as error:  # such as a division by a field that is now 0; the other tiles still work
        barred = str(error)

    def play(turn: Turn) -> None:
        for _, remark in filled.values():
            if remark:
                turn.table.say(remark)
        move.play(turn, holder, call)
        turn.resets += spent

    detail = _detail(move, call) or own
    score = f" {own}" if own and own != detail.removeprefix("+") else ""
    return MoveTile(play, call, detail, score, _stands_for(move, holder), barred)


def _detail(move: Move, call: Call | None) -> str:
    """The big number: the first input that comes from the character."""
    for name, filling in move.fillings.items():
        spec = filling.target.spec
        if call and filling.fixed is None and not isinstance(spec, Flag):
            return (signed if isinstance(spec, Numeric) and spec.low < 0 else spec.show)(call.values[name])
    return ""


def _stands_for(move: Move, holder: Holder) -> list[str]:
    """The row or the stat that is then edited at the tile. A track is not, since its boxes have to stay in reach."""
    if move.rows and isinstance(holder, Row):
        return [] if any(column.kind == "track" for column in move.rows.columns.values()) else [holder.key]
    if move.each:
        return [] if move.each.kind == "track" else [str(move.each.name)]
    given = (each.formula.expression.whole for each in move.fillings.values() if each.formula)
    for field in (move.scope[node.name] for node in given if isinstance(node, Name)):  # edge - shaken is not edge
        if field.kind == "input" and move.label.casefold() in (field.name.casefold(), field.spec.label.casefold()):
            return [str(field.name)]
    return []
