"""The tiles of a move, as they stand for one character."""

from collections.abc import Sequence
from typing import NamedTuple

from roller.declared.sheet.formulas import Viewpoint
from roller.declared.sheet.move import Move
from roller.declared.sheet.scope import TARGET, Reference
from roller.dice.notation.syntax import Name
from roller.errors import RollerError
from roller.mechanics.inputs import Flag, Numeric, Values
from roller.mechanics.numbers import signed
from roller.play.board import Aimed, Board, Call, Turn
from roller.play.character import Row
from roller.play.wording import row_name


class Controls(NamedTuple):
    """What the panel's controls give a move: the inputs `chosen` in them, and the names of those that a tap uses up."""

    chosen: Values
    spent: Sequence[str]


def lay_out_tiles(board: Board, view: Viewpoint, move: Move, controls: Controls, title: str, *, alone: bool) -> None:
    """A move that is `alone` in its panel need not repeat its name on each tile."""
    if move.rows:
        subjects = [
            (view.at(row), f"/{row.key}", row["name"].strip() or "Unnamed")
            for row in board.character.rows(move.rows.name)
        ]
    else:
        subjects = [(view, f"/{move.each.name}", move.each.spec.label) if move.each else (view, "", "")]
    for seen, suffix, name in subjects:
        what = f"{move.label}: {name}" if name else move.label
        _lay_out_tile(
            board, seen, move, controls, f"{title}/{move.label}{suffix}", name if name and alone else what, what
        )


def _lay_out_tile(
    board: Board, view: Viewpoint, move: Move, controls: Controls, key: str, label: str, what: str
) -> None:
    def against(target: Row) -> Aimed:
        seen = view.at(view.row or view.character, target)
        return _played(board, seen, move, controls, f"{what} → {row_name(target)}")[0]

    if move.at:
        board.aimed(
            key, label, str(move.at.name), against, shows=[] if move.rows is move.at else _stands_for(move, view)
        )
        return
    (_, play, call, detail, barred), own = _played(board, view, move, controls, what)
    score = f" {own}" if own and own != detail.removeprefix("+") else ""  # as in "STR 16" over "+3"
    board.tile(key, label + score, detail, what, odds=call, move=play, shows=_stands_for(move, view), barred=barred)


def _played(board: Board, view: Viewpoint, move: Move, controls: Controls, what: str) -> tuple[Aimed, str]:
    """With the value of the field that it calls `each`."""
    call, filled, own = None, {}, ""
    try:
        barred = move.obstacle(view)
        filled = {name: filling.value(view) for name, filling in move.fillings.items()}
        own = view.shown(Reference(move.each)) if move.each else ""
        if move.rule:
            given = {**controls.chosen, **{name: value for name, (value, _) in filled.items()}}
            call = Call(move.rule, move.rule.read(given, board.rulings))
    except RollerError as error:  # such as a division by a field that is now 0; the other tiles still work
        barred = str(error)

    def play(turn: Turn) -> None:
        for _, remark in filled.values():
            if remark:
                turn.table.say(remark)
        move.play(turn, view, call)
        turn.resets += controls.spent

    return Aimed(what, play, call, _detail(move, call) or own, barred), own


def _detail(move: Move, call: Call | None) -> str:
    """The big number: the first input that comes from the character."""
    for name, filling in move.fillings.items():
        spec = filling.target.spec
        is_theirs = any(each.through == TARGET for each in filling.references)
        if call and filling.fixed is None and not isinstance(spec, Flag) and not is_theirs:
            return (signed if isinstance(spec, Numeric) and spec.low < 0 else spec.show)(call.values[name])
    return ""


def _stands_for(move: Move, view: Viewpoint) -> list[str]:
    """The row or the stat that is then edited at the tile.

    A track is not, since its boxes have to stay in reach, and nor is the scene, which everyone has to see.
    """
    if move.rows and view.row:
        has_track = any(column.kind == "track" for column in move.rows.columns.values())
        return [] if has_track or move.rows.in_scene else [view.row.key]
    if move.each:
        return [] if move.each.kind == "track" or move.each.in_scene else [str(move.each.name)]
    for formula in (each.formula for each in move.fillings.values() if each.formula):
        if isinstance(node := formula.formula.expression.whole, Name):  # edge - shaken is not edge
            field, through = formula.references[node.name]
            is_named_so = move.label.casefold() in (field.name.casefold(), field.spec.label.casefold())
            if field.kind == "input" and is_named_so and not (through or field.in_scene):
                return [str(field.name)]
    return []
