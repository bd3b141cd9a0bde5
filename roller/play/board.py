"""What a sheet is: a game's fields, and the panels of moves that it lays out for a character."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

from roller.errors import RollerError
from roller.mechanics.dice_source import Result
from roller.mechanics.game import Game
from roller.mechanics.inputs import Choice, Flag, Input, Rulings, Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.percent import format_chance
from roller.mechanics.tabletop import Option, Tabletop
from roller.play.character import CHARACTERS, Character, Group, Row
from roller.play.fight.proposals import OtherCharacter
from roller.play.renames import EarlierNames
from roller.play.wording import row_name

AT = "@"  # in a move's key, what comes before the keys of its targets, which have commas between them
GM_SETTING = "gm:"  # starts the name of each control of the GM's moves, so that no player's move shares it

Target = Row | Character


class Sheet(NamedTuple):
    """A game's fields and moves. `was` has the earlier names of fields, whose stored values carry over.

    `turns` names the field that orders a fight. `rolls` fill the fields of a new character or, under "list/field", of
    a new row. `starting_rows` gives the rows of a new character, by path.

    `gm_moves` lays out the moves of the GM's screen, given the scene. `card` names the fields on a character's card
    there. The `private` fields, each a name or a "list/field", are left out of live tables and of links.
    """

    game: Game
    groups: Sequence[Group]
    sample: Values
    lay_out: Callable[["Board", Character], None]
    was: EarlierNames = MappingProxyType({})
    turns: str = ""
    rolls: Mapping[str, Callable[[Tabletop, Any], None]] = MappingProxyType({})
    gm_moves: Callable[["Board", Character], None] = lambda *_: None
    card: Sequence[str] = ()
    private: Collection[str] = ()
    starting_rows: Callable[[], Values] = dict

    @property
    def has_scene(self) -> bool:
        return any(group.scene for group in self.groups)

    @property
    def can_roll_a_character(self) -> bool:
        return any("/" not in path for path in self.rolls)

    def character(self, identity: str, fields: Values) -> Character:
        """Load a character from its stored values."""
        return Character(identity, self.game.slug, self.groups, fields, self.was)

    def other_character(self, identity: str, fields: Values) -> OtherCharacter:
        """Load someone else's character, for a move to aim at."""
        return OtherCharacter(identity, self.game.slug, self.groups, fields, self.was)

    @property
    def for_the_gm(self) -> "Sheet":
        """The same sheet, with the GM's moves in place of a character's."""
        return self._replace(lay_out=self.gm_moves)


class Call(NamedTuple):
    """A mechanic with the values of all its inputs."""

    mechanic: Mechanic
    values: Values

    @property
    def prospects(self) -> str:
        return self.mechanic.describe_odds(self.values)

    @property
    def chance(self) -> tuple[float, str]:
        """The chance of a win, from 0 to 1 and in words. It raises past the work budget."""
        return _chance(self.mechanic, tuple(self.values.items()))


class Turn:
    """The state of one move while it is played. The first mechanic that it runs gives the verdict."""

    def __init__(self, table: Tabletop) -> None:
        self.table = table
        self.verdict: tuple[Call, Result] | None = None
        self.offers: list[str] = []  # the keys of moves that may follow
        self.resets: list[str] = []  # the settings that this move used up
        self.is_private = False  # whether its steps show the value of a private field
        self.news = ""  # what matters more than the verdict, such as a death
        self.effects: list[str] = []  # the steps that changed the sheet, which stay in view when the rest are folded
        self.verdicts: list[tuple[str, Call, Result]] = []  # by target's name, if each of several had its own roll
        self.last_roll: tuple[Result, Mapping[str, int]] | None = None  # with its steps, for further targets

    def run(self, call: Call) -> Result:
        """Roll a mechanic. The first that is run gives the verdict."""
        result = self.consult(call)
        self.verdict = self.verdict or (call, result)
        return result

    def consult(self, call: Call) -> Result:
        """Run a mechanic that only leads up to the verdict."""
        return call.mechanic.play(call.values, self.table)

    def ask(self, question: str, *options: Option) -> int:
        """Ask the player a question, and return the index of their answer."""
        return self.table.ask(question, options)


MoveFunction = Callable[[Turn], object]


class Tile(NamedTuple):
    """A move's button. `odds` is the roll whose chance it shows, and `what` its name in the log.

    One that `leads` takes a whole row, as a heading for those after it. It `shows` the fields and rows that are edited
    at it, and `barred` says why it cannot be played now. One that is aimed `at` a list is only a question, and its
    `aim` gives the move itself for each `target`. It may take `several`, and then plays `further` at all but the
    first. A move of the GM's is shown on its `row`.
    """

    key: str
    label: str
    detail: str
    what: str
    move: MoveFunction
    odds: Call | None = None
    leads: bool = False
    shows: Sequence[str] = ()
    barred: str = ""
    at: str = ""
    aim: "Callable[[Any], Tile] | None" = None
    target: Target | None = None
    several: bool = False
    further: MoveFunction | None = None
    row: str = ""


class Aimed(NamedTuple):
    """A move against one target. Its fields mean what a tile's do."""

    what: str
    move: MoveFunction
    odds: Call | None = None
    detail: str = ""
    barred: str = ""
    further: MoveFunction | None = None


@dataclass
class Panel:
    """Moves under one title. `rule` is the mechanic whose section explains them, and `edits` their data's group."""

    title: str
    rule: str = ""
    edits: str = ""
    settings: dict[str, tuple[Input, object]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    tiles: list[Tile] = field(default_factory=list)


class Board:
    """The moves that a character can make now. `typed` holds the page's settings, such as the difficulty.

    `alerts` are the character's conditions. While `barred` gives a reason, no move that is laid out can be played.
    `load_party` gives the other characters, and is called only if a move is aimed at them.
    """

    def __init__(
        self,
        sheet: Sheet,
        character: Character,
        typed: Values,
        rulings: Rulings,
        load_party: Callable[[], Sequence[OtherCharacter]] = tuple,
    ) -> None:
        self._load_party = load_party
        self.sheet = sheet
        self.game = sheet.game
        self.character = character
        self.typed = typed
        self.rulings = rulings
        self.in_force = sheet.game.rulings_in_force(rulings)
        self._changed = tuple(rulings.get(sheet.game.slug, {}).items())
        self.alerts: list[str] = []
        self.barred = ""
        self.panels: list[Panel] = []
        self.moves: dict[str, Tile] = {}
        self.private_moves: set[str] = set()  # the keys of those that use a private field, which no card shows
        self.private_alerts: set[str] = set()
        self.errors: dict[str, str] = {}
        sheet.lay_out(self, character)

    def panel(self, title: str, *, rule: str = "", edits: str = "") -> None:
        """Start a new panel. The settings, remarks and tiles that follow go into it."""
        self.panels.append(Panel(title, rule, edits))

    def remark(self, text: str) -> None:
        """Add a line of text to the current panel."""
        self.panels[-1].remarks.append(text)

    def setting(self, name: str, spec: Input) -> Any:
        """Add a control to the panel and give its value. A mistake is reported, and the default stands in."""
        value = spec.default_for(self.in_force)
        typed = self.typed.get(name, value)
        if spec.once and typed == "":  # a move has used it up
            typed = value
        try:
            value = spec.parse(typed)
        except RollerError as error:
            if isinstance(spec, Choice | Flag):  # the option has left the sheet, or a move has used it up
                typed = value
            else:
                self.errors[name] = str(error)
        self.panels[-1].settings[name] = spec, typed
        return value

    def borrow(self, mechanic: str, name: str, **changes: Any) -> Any:
        """Add a setting that is one of a mechanic's own inputs, and return its value."""
        return self.setting(name, field_like(self.game, mechanic, name, **changes))

    def call(self, mechanic: str, /, **inputs: object) -> Call:
        """Return a call of one of the game's mechanics, under the group's rulings."""
        return _call(self.game.mechanics[mechanic], self._changed, **inputs)

    def tile(
        self,
        key: str,
        label: str,
        detail: str,
        what: str,
        *,
        odds: Call | None = None,
        move: MoveFunction | None = None,
        leads: bool = False,
        shows: Sequence[str] | None = None,
        barred: str = "",
        row: str = "",
    ) -> None:
        """Add a move's tile to the current panel.

        Without a `move`, a tap simply makes the roll whose odds it shows. Without `shows`, it shows its key.
        """
        move = move or (lambda turn: odds and turn.run(odds))
        shown = (key,) if shows is None else tuple(shows)
        self.moves[key] = Tile(key, label, detail, what, move, odds, leads, shown, self.barred or barred, row=row)
        self.panels[-1].tiles.append(self.moves[key])

    def aimed(
        self,
        key: str,
        label: str,
        at: str,
        aim: Callable[[Any], "Aimed"],
        *,
        shows: Sequence[str] = (),
        several: bool = False,
        row: str = "",
    ) -> None:
        """Add a move against a row of the list `at`, or against a character if that is CHARACTERS.

        `aim` is called for a target only when that is needed, since there may be hundreds.
        """
        barred = self.barred

        def tile_at(target: Target) -> Tile:
            what, move, odds, detail, why_not, further = aim(target)
            if not why_not and isinstance(target, Row) and target.is_out:
                why_not = f"{row_name(target)} is out of the fight."
            aimed = Tile(key + AT + target.key, label, detail, what, move, odds, barred=barred or why_not)
            return aimed._replace(target=target, further=further)

        question = Tile(key, label, "", label, lambda _: None, shows=shows, barred=barred, at=at, aim=tile_at)
        self.moves[key] = question._replace(several=several, row=row)
        self.panels[-1].tiles.append(self.moves[key])

    @cached_property
    def party(self) -> list[Character]:
        """The characters that a move can be aimed at. If there is none, a blank one lets the GM roll all the same."""
        own = [self.character] if self.character.id else []
        others = [each for each in self._load_party() if each.id != self.character.id]
        return [*own, *others] or [self.sheet.other_character("", {"name": "A character"})]

    def candidates(self, tile: Tile) -> Sequence[Target]:
        """Return all that an aimed move might be aimed at, whether or not it can be played at them now."""
        return self.party if tile.at == CHARACTERS else self.character.rows(tile.at)

    def targets(self, tile: Tile) -> Iterator[Tile]:
        """Yield an aimed move against each target that it can be played at now."""
        if tile.aim:
            for target in self.candidates(tile):
                aimed = tile.aim(target)
                if not aimed.barred:
                    yield aimed

    def find(self, key: str) -> Tile | None:
        """Return a move by its key, which may name its targets."""
        move, _, named = key.rpartition(AT)
        tile = self.moves.get(move)
        if key in self.moves or not (tile and tile.aim):
            return self.moves.get(key)
        wanted = set(named.split(","))
        aimed = [tile.aim(each) for each in self.candidates(tile) if each.key in wanted]
        if len(aimed) != len(wanted) or (len(aimed) > 1 and not tile.several):
            return None
        return aimed[0] if len(aimed) == 1 else _at_several(key, aimed)

    def follow_up(self, key: str, label: str, what: str, move: MoveFunction) -> None:
        """Add a move that has no tile, and appears when another move offers it."""
        self.moves[key] = Tile(key, label, "", what, move, barred=self.barred)

    @property
    def settings(self) -> dict[str, tuple[Input, object]]:
        """The settings of every panel, each with what is typed in it."""
        return {name: each for panel in self.panels for name, each in panel.settings.items()}


def _at_several(key: str, aimed: Sequence[Tile]) -> Tile:
    """Join a move's tiles for several targets into one, which plays them in order."""
    names = [row_name(each.target) for each in aimed if each.target]

    def play(turn: Turn) -> None:
        verdicts: list[tuple[str, Call, Result]] = []
        for name, each in zip(names, aimed, strict=True):
            turn.verdict = None
            move = each.move if each is aimed[0] else each.further or each.move
            move(turn)
            if verdict := turn.verdict:
                verdicts.append((name, *verdict))
        turn.verdict = verdicts[0][1:] if len(verdicts) == 1 else None
        turn.verdicts = verdicts if len(verdicts) > 1 else []

    barred = next((each.barred for each in aimed if each.barred), "")
    others = f" and {names[1]}" if len(names) == 2 else f" and {len(names) - 1} more"
    return aimed[0]._replace(key=key, what=aimed[0].what + others, move=play, barred=barred)


@lru_cache(maxsize=1024)
def _chance(mechanic: Mechanic, values: tuple[tuple[str, Any], ...]) -> tuple[float, str]:
    odds = mechanic.odds(dict(values))
    return odds.weight_of(mechanic.wins) / odds.ways, format_chance(odds, mechanic.wins)


@lru_cache(maxsize=1024, typed=True)
def _call(mechanic: Mechanic, rulings: tuple[tuple[str, Any], ...], /, **inputs: object) -> Call:
    """Return a cached call.

    A board is laid out afresh for each tap, and nearly all of its calls are the same as last time.
    """
    return Call(mechanic, mechanic.read(inputs, {mechanic.game: dict(rulings)}))


def field_like(game: Game, mechanic: str, name: str, **changes: Any) -> Input:
    """Return a mechanic's input as a field of a sheet, so that the sheet accepts just what the rule does."""
    return replace(game.mechanics[mechanic].inputs[name], **changes)
