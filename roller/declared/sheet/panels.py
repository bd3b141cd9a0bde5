"""A sheet's moves under their headings, laid out as tiles for one character."""

from contextlib import suppress
from typing import NamedTuple

from roller.declared.rule.house_rule import FindRule
from roller.declared.sheet.book import SheetBook
from roller.declared.sheet.evaluator import FieldEvaluator
from roller.declared.sheet.field import Field, Reference
from roller.declared.sheet.field_reader import PAGE_NAMES
from roller.declared.sheet.fields import Fields
from roller.declared.sheet.move import Move, SheetParts, read_moves
from roller.declared.sheet.tile import Controls, lay_out_tiles
from roller.declared.yaml.layout import TELLTALE_MOVE_KEYS
from roller.declared.yaml.nodes import map_of, mistake
from roller.errors import RollerError, quoted
from roller.mechanics.game import Game
from roller.mechanics.inputs import Input
from roller.play.board import GM_SETTING, Board
from roller.play.character import Character
from roller.play.rows import RowRolls

MAX_MOVES = 150


class _Panel(NamedTuple):
    """The moves under one heading. If it `has_one_move`, its tiles need not repeat that move's name."""

    title: str
    moves: list[Move]
    has_one_move: bool


class Panels:
    """All the moves of a sheet, under their headings: a character's, or else those `for_gm`."""

    def __init__(
        self,
        written: object,
        fields: Fields,
        game: Game,
        find_rule: FindRule,
        book: SheetBook,
        rolls: RowRolls,
        *,
        for_gm: bool = False,
    ) -> None:
        self.fields = fields
        self.game = game
        self.for_gm = for_gm
        parts = SheetParts(fields, find_rule, book, rolls, for_gm)
        self.panels: list[_Panel] = []
        for heading, entries in map_of(
            written, "gm_moves" if for_gm else "moves", "Act: {Edge: {rule: action}}"
        ).items():
            if isinstance(entries, dict) and any(key in TELLTALE_MOVE_KEYS for key in entries):
                raise mistake(heading, f"{quoted(heading)} has no heading. Indent it under a line such as Actions:")
            moves = map_of(entries, heading, "Edge: {rule: action}")
            if not moves:
                raise mistake(heading, f"{quoted(heading)} has no moves. Indent some under it, or remove it.")
            panel = _Panel(str(heading), [], len(moves) == 1)
            self.panels.append(panel)
            for label, move in moves.items():
                panel.moves.extend(read_moves(label, move, parts))
                if sum(len(each.moves) for each in self.panels) > MAX_MOVES:
                    raise mistake(label, f"The limit is {MAX_MOVES} moves. Use for to make one move serve many rows.")

    def lay_out(self, board: Board, character: Character) -> None:
        """Put a character's conditions, controls and tiles on the board."""
        evaluator = FieldEvaluator(character)
        conditions = [] if self.for_gm else [field for field in self.fields.conditions if self._holds(field, evaluator)]
        board.alerts += [field.spec.label for field in conditions]
        board.private_alerts.update(field.spec.label for field in conditions if field.is_private)
        controls: dict[str, Input] = {}
        for title, moves, has_one_move in self.panels:
            rule = next((name for move in moves for name, own in self.game.mechanics.items() if own is move.rule), "")
            board.panel(
                title,
                rule=rule,
                edits=next((str(move.rows.name) for move in moves if move.rows and not move.rows.in_scene), ""),
            )
            for move in moves:
                inputs = move.rule.inputs if move.rule else {}
                names = {
                    name: self._control_name(name, spec, controls)
                    for name, spec in inputs.items()
                    if name not in move.bindings and not spec.ruling
                }
                chosen = {name: board.setting(control, controls[control]) for name, control in names.items()}
                spent = [control for name, control in names.items() if move.uses_up(name)]
                lay_out_tiles(board, evaluator, move, Controls(chosen, spent), title, alone=has_one_move)

    def _holds(self, condition: Field, evaluator: FieldEvaluator) -> bool:
        with suppress(RollerError):  # such as a division by 0, which the tiles that use it report
            return bool(evaluator.number(Reference(condition)))
        return False

    def _control_name(self, name: str, spec: Input, controls: dict[str, Input]) -> str:
        """Return the name of an input's control. Inputs that are alike share one, and others get a new name."""
        if self.for_gm:
            name = GM_SETTING + name
        while name in self.fields.named or name in PAGE_NAMES or controls.setdefault(name, spec) != spec:
            name += "-"
        return name
