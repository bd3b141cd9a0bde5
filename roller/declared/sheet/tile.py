"""The tiles of a move, as they stand for one character."""

from collections.abc import Sequence
from typing import NamedTuple

from roller.declared.sheet.evaluator import FieldEvaluator
from roller.declared.sheet.field import TARGET, Reference
from roller.declared.sheet.move import Move
from roller.declared.sheet.move_inputs import bound_value, references_of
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


def lay_out_tiles(
    board: Board, evaluator: FieldEvaluator, move: Move, controls: Controls, title: str, *, alone: bool
) -> None:
    """A move that is `alone` in its panel need not repeat its name on each tile."""
    if move.rows:
        subjects = [
            (evaluator.at(row), f"/{row.key}", row["name"].strip() or "Unnamed")
            for row in board.character.rows(move.rows.name)
        ]
    else:
        subjects = [(evaluator, f"/{move.each.name}", move.each.spec.label) if move.each else (evaluator, "", "")]
    for seen, suffix, name in subjects:
        what = f"{move.label}: {name}" if name else move.label
        _lay_out_tile(
            board, seen, move, controls, f"{title}/{move.label}{suffix}", name if name and alone else what, what
        )


def _lay_out_tile(
    board: Board, evaluator: FieldEvaluator, move: Move, controls: Controls, key: str, label: str, what: str
) -> None:
    def against(target: Row) -> Aimed:
        seen = evaluator.at(evaluator.row or evaluator.character, target)
        return _played(board, seen, move, controls, f"{what} → {row_name(target)}")[0]

    if move.at:
        board.aimed(
            key, label, str(move.at.name), against, shows=[] if move.rows is move.at else _stands_for(move, evaluator)
        )
        return
    (_, play, call, detail, barred), own = _played(board, evaluator, move, controls, what)
    score = f" {own}" if own and own != detail.removeprefix("+") else ""  # as in "STR 16" over "+3"
    board.tile(
        key, label + score, detail, what, odds=call, move=play, shows=_stands_for(move, evaluator), barred=barred
    )


def _played(board: Board, evaluator: FieldEvaluator, move: Move, controls: Controls, what: str) -> tuple[Aimed, str]:
    """With the value of the field that it calls `each`."""
    call, filled, own = None, {}, ""
    try:
        barred = move.obstacle(evaluator)
        filled = {name: bound_value(binding, evaluator) for name, binding in move.bindings.items()}
        own = evaluator.shown(Reference(move.each)) if move.each else ""
        if move.rule:
            given = {**controls.chosen, **{name: value for name, (value, _) in filled.items()}}
            call = Call(move.rule, move.rule.read(given, board.rulings))
    except RollerError as error:  # such as a division by a field that is now 0; the other tiles still work
        barred = str(error)

    def play(turn: Turn) -> None:
        for _, remark in filled.values():
            if remark:
                turn.table.say(remark)
        move.play(turn, evaluator, call)
        turn.resets += controls.spent

    return Aimed(what, play, call, _detail(move, call) or own, barred), own


def _detail(move: Move, call: Call | None) -> str:
    """The big number: the first input that comes from the character."""
    for name, binding in move.bindings.items():
        spec = binding.target.spec
        is_theirs = any(each.through == TARGET for each in references_of(binding))
        if call and binding.fixed is None and not isinstance(spec, Flag) and not is_theirs:
            return (signed if isinstance(spec, Numeric) and spec.low < 0 else spec.show)(call.values[name])
    return ""


def _stands_for(move: Move, evaluator: FieldEvaluator) -> list[str]:
    """The row or the stat that is then edited at the tile.

    A track is not, since its boxes have to stay in reach, and nor is the scene, which everyone has to see.
    """
    if move.rows and evaluator.row:
        has_track = any(column.kind == "track" for column in move.rows.columns.values())
        return [] if has_track or move.rows.in_scene else [evaluator.row.key]
    if move.each:
        return [] if move.each.kind == "track" or move.each.in_scene else [str(move.each.name)]
    for formula in (each.formula for each in move.bindings.values() if each.formula):
        if isinstance(node := formula.parsed.expression.whole, Name):  # edge - shaken is not edge
            field, through = formula.references[node.name]
            is_named_so = move.label.casefold() in (field.name.casefold(), field.spec.label.casefold())
            if field.kind == "input" and is_named_so and not (through or field.in_scene):
                return [str(field.name)]
    return []
