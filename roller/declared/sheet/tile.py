"""Lays out the tiles of a move for one character."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from roller.declared.sheet.evaluator import FieldEvaluator
from roller.declared.sheet.field import TARGET, Reference
from roller.declared.sheet.move import Move
from roller.declared.sheet.move_inputs import BoundValue, bound_value, references_of
from roller.dice.notation.syntax import Name
from roller.errors import RollerError
from roller.mechanics.inputs import Flag, Numeric, Values
from roller.mechanics.numbers import signed
from roller.play.board import Aimed, Board, Call, Target, Turn
from roller.play.wording import row_name


class Controls(NamedTuple):
    """What the panel's controls give a move: the inputs `chosen` in them, and the names of those that a tap uses up."""

    chosen: Values
    spent: Sequence[str]


class _Subject(NamedTuple):
    """What one tile of a move is for: a row, a field under a heading, or the character as a whole."""

    evaluator: FieldEvaluator
    key_suffix: str = ""
    name: str = ""


def lay_out_tiles(
    board: Board, evaluator: FieldEvaluator, move: Move, controls: Controls, title: str, *, alone: bool
) -> None:
    """Add a move's tiles to the board. A move that is `alone` in its panel does not repeat its name on each."""
    if move.rows:
        rows = board.character.rows(move.rows.name)
        subjects = [_Subject(evaluator.at(row), f"/{row.key}", row_name(row)) for row in rows]
    elif move.each:
        subjects = [_Subject(evaluator, f"/{move.each.name}", move.each.spec.label)]
    else:
        subjects = [_Subject(evaluator)]
    for subject in subjects:
        if not move.has_tile_for(subject.evaluator):
            continue
        key = f"{title}/{move.label}{subject.key_suffix}"
        what = f"{move.label}: {subject.name}" if subject.name else move.label
        label = subject.name if subject.name and alone else what
        if move.parts.for_gm and move.rows:  # it is shown on its row, beside the name
            label = move.label
        if move.rows and move.rows.columns["name"].is_private:  # a live table shares the log
            what = move.label
        if move.has_private_input:
            board.private_moves.add(key)
        _lay_out_tile(board, subject.evaluator, move, controls, key, label, what)


def _lay_out_tile(
    board: Board, evaluator: FieldEvaluator, move: Move, controls: Controls, key: str, label: str, what: str
) -> None:
    def against(target: Target) -> Aimed:
        aimed = evaluator.at(evaluator.row or evaluator.character, target)
        logged = what if move.has_private_targets else f"{what} → {row_name(target)}"
        return _prepare_move(board, aimed, move, controls, logged)[0]

    row = evaluator.row.key if move.parts.for_gm and evaluator.row else ""
    if move.at:
        shows = [] if move.rows is move.at else _paths_shown(move, evaluator)
        board.aimed(key, label, move.aimed_at, against, shows=shows, several=move.several, row=row)
        return
    ready, own_value = _prepare_move(board, evaluator, move, controls, what)
    if own_value and own_value != ready.detail.removeprefix("+"):
        label += f" {own_value}"  # as in "STR 16" over "+3"
    shows = _paths_shown(move, evaluator)
    board.tile(
        key, label, ready.detail, what, odds=ready.odds, move=ready.move, shows=shows, barred=ready.barred, row=row
    )


def _prepare_move(
    board: Board, evaluator: FieldEvaluator, move: Move, controls: Controls, what: str
) -> tuple[Aimed, str]:
    """Return a move that is ready to play, and the value of the field that it calls `each`."""
    call = None
    bound: dict[str, BoundValue] = {}
    own_value = ""
    try:
        barred = move.why_unavailable(evaluator)
        bound = {name: bound_value(binding, evaluator) for name, binding in move.bindings.items()}
        if move.each:
            own_value = evaluator.shown(Reference(move.each))
        if move.rule:
            given = {**controls.chosen, **{name: each.value for name, each in bound.items()}}
            call = Call(move.rule, move.rule.read(given, board.rulings))
    except RollerError as error:  # such as a division by a field that is now 0; the other tiles still work
        barred = str(error)

    def play(turn: Turn, is_first: bool = True) -> None:
        for each in bound.values():
            if each.remark and (is_first or move.rolls_for_each_target):
                turn.table.say(each.remark)
        move.play(turn, evaluator, call, is_first=is_first)
        turn.resets += controls.spent

    further = partial(play, is_first=False) if move.several else None
    return Aimed(what, play, call, _detail(move, call) or own_value, barred, further), own_value


def _detail(move: Move, call: Call | None) -> str:
    """Return a tile's big number: the first input that comes from the character."""
    for name, binding in move.bindings.items():
        spec = binding.target.spec
        is_targets = any(each.through == TARGET for each in references_of(binding))
        if call and binding.fixed is None and not isinstance(spec, Flag) and not is_targets:
            value = call.values[name]
            return signed(value) if isinstance(spec, Numeric) and spec.low < 0 else spec.show(value)
    return ""


def _paths_shown(move: Move, evaluator: FieldEvaluator) -> list[str]:
    """Return the row or the stat that a tile shows, and that is therefore edited at the tile.

    A track is not, since its boxes have to stay in reach, and nor is the scene, which everyone has to see.
    """
    if move.rows and evaluator.row:
        has_track = any(column.kind == "track" for column in move.rows.columns.values())
        return [] if has_track or move.rows.in_scene else [evaluator.row.key]
    if move.each:
        return [] if move.each.kind == "track" or move.each.in_scene else [str(move.each.name)]
    for formula in (each.formula for each in move.bindings.values() if each.formula):
        node = formula.parsed.expression.as_node
        if isinstance(node, Name):  # edge - shaken is not edge
            field, through = formula.references[node.name]
            is_named_so = move.label.casefold() in (field.name.casefold(), field.spec.label.casefold())
            if field.kind == "input" and is_named_so and not (through or field.in_scene):
                return [str(field.name)]
    return []
