"""All of a sheet's fields under their headings, with the formulas that tie them together."""

import re
from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter

from roller.declared.rule.inputs import HouseInput
from roller.declared.sheet.book import SheetBook
from roller.declared.sheet.evaluator import FieldEvaluator, Holder
from roller.declared.sheet.field import Field, SheetFormula
from roller.declared.sheet.field_reader import name_field, read_field
from roller.declared.sheet.formulas import read_formula
from roller.declared.sheet.scope import CHARACTERS_WORD, Scope, find_field, refuse_old_name
from roller.declared.yaml.layout import describes_one_field
from roller.declared.yaml.nodes import list_of, map_of, mistake, text_of
from roller.dice.notation.syntax import is_condition
from roller.errors import RollerError, quoted
from roller.mechanics.inputs import Flag, Words, parse_number
from roller.play.character import Character, Group, Row
from roller.play.fields import FieldChoice, Track, Worked

MAX_FIELDS = 150


class Fields:
    """All the fields of a sheet, the character's and the scene's. `named` holds all but those of rows.

    `conditions` are those that show beside the name while they hold.
    """

    def __init__(self, own: object, scene: object, book: SheetBook) -> None:
        self.named: dict[str, Field] = {"name": name_field()}
        self.all: list[Field] = []
        self.headings: list[list[Field]] = []
        for key, written in (("fields", own), ("scene", scene)):
            for heading, entries in map_of(written, key, "Stats: {edge: {min: 0, max: 4}}").items():
                self._read_heading(heading, entries, in_scene=key == "scene")
        self.old_names = dict(self._earlier_names())
        for field in self.all:
            if field.kind == "choices":
                self._link_choices(field)
        for field in self.all:
            self._read_formulas(field)
        self._refuse_cycles()
        self._spread_privacy()
        self.groups = list(_groups(self.headings, book, self._out_of))
        self.conditions = [field for fields in self.headings for field in _conditions(fields)]
        blank = Character("", "", self.groups, {})
        with_rows = Character("", "", self.groups, {f"{name}/1/name": "" for name in self.lists})
        for field in self.all:
            if isinstance(field.spec, Track) and field.spec.start:
                holder = Row(with_rows, f"{field.parent.name}/1") if field.parent else blank
                field.spec.default = track_start(field, holder)

    @property
    def lists(self) -> dict[str, Field]:
        return {name: field for name, field in self.named.items() if field.is_list}

    @property
    def as_targets(self) -> Field:
        """The characters as a list that a move can be aimed at, whose columns are a character's own fields."""
        own = {name: field for name, field in self.named.items() if not field.in_scene}
        return Field(CHARACTERS_WORD, "rows", HouseInput(Words("Characters")), {}, columns=own)

    def scope(self, rows: Field | None = None) -> Scope:
        """Return the fields that a formula can name, at the top of the sheet or in a row of `rows`."""
        return Scope(self.named, rows)

    def _read_heading(self, heading: str, entries: object, *, in_scene: bool) -> None:
        if describes_one_field(entries):
            raise mistake(heading, f"{quoted(heading)} has no heading. Indent it under a line such as Stats:")
        written = map_of(entries, heading, "edge: {min: 0, max: 4}")
        if not written:
            raise mistake(heading, f"{quoted(heading)} has no fields. Indent some under it, or remove it.")
        self.headings.append(self._read(written, None, str(heading), in_scene))

    def _read(self, written: dict[str, object], parent: Field | None, heading: str, in_scene: bool) -> list[Field]:
        fields = []
        siblings = parent.columns if parent else self.named
        for name, description in written.items():
            field = read_field(name, description)
            if name.lower() == "name":
                if field.kind != "text" or (in_scene and not parent):
                    raise mistake(name, "Every character and row has a name already. Call this field something else.")
                if field.is_private and not parent:
                    raise mistake(name, "The whole table sees a character's name, so it cannot be private.")
                _refuse_private_in_scene(name, field, in_scene)
                siblings["name"].is_private |= field.is_private
                siblings["name"].settings = {key: value for key, value in field.settings.items() if key == "roll"}
                self.all.append(siblings["name"])
                continue
            if same_name := find_field(name, siblings):
                later = max(name, same_name.name, key=lambda written: getattr(written, "line", 0))
                fix = "Rename one, and keep its wording in label."
                raise mistake(later, f"There are two fields named {quoted(later)}. {fix}")
            if parent and field.is_list:
                raise mistake(name, f"A row cannot hold a list. Move {name} out of {parent.name}, or make it text.")
            if len(self.all) >= MAX_FIELDS:
                raise mistake(name, f"The limit is {MAX_FIELDS} fields. Use rows for things of one kind.")
            _refuse_private_in_scene(name, field, in_scene)
            field.is_private |= parent.is_private if parent else not in_scene and name.lower() == "notes"
            field.parent = parent
            field.heading = heading
            field.in_scene = in_scene
            siblings[str(name)] = field
            self.all.append(field)
            if field.is_list:
                field.columns["name"] = name_field()
                field.columns["name"].parent = field
                field.columns["name"].is_private = field.is_private
                columns = map_of(field.settings.get("rows", ""), "rows", "{harm: {max: 3}}")
                self._read(columns, field, heading, in_scene)
            fields.append(field)
        return fields

    def _link_choices(self, field: Field) -> None:
        """Link a choice between fields, such as the stat that a skill uses, to the fields that it names."""
        assert isinstance(field.spec, FieldChoice)
        visible = self.scope(field.parent).visible
        numbers = {name: each for name, each in visible.items() if each.is_number and each.kind != "choices"}
        named = {word: found for word in field.spec.options if (found := find_field(word, numbers))}
        earlier = {old.lower() for each in numbers.values() for old in each.was}
        unmatched = field.spec.options.keys() - named.keys()
        if not unmatched:
            field.choice_fields = named
            field.spec.options = {word: each.spec.label for word, each in named.items()}
            field.spec.renamed = {old.lower(): word for word, each in named.items() for old in each.was}
        elif earlier.issuperset(map(str.lower, unmatched)):
            refuse_old_name(min(unmatched), numbers.values(), field.settings["choices"])

    def _read_formulas(self, field: Field) -> None:
        def read(key: str) -> SheetFormula:
            return read_formula(field.settings[key], field.name, self.scope(field.parent)).without_dice()

        def of_holder(formula: SheetFormula) -> Callable[[Holder], int]:
            return lambda holder: FieldEvaluator(holder).value(formula)

        if isinstance(field.spec, Worked):
            field.formula = read("is")
            field.spec.formula = of_holder(field.formula)
            field.spec.is_condition = is_condition(field.formula.parsed.expression.as_node)
        elif isinstance(field.spec, Track):
            key = "clock" if "clock" in field.settings else "track"
            if parse_number(field.settings[key]) is None:
                field.formula = read(key)
                field.spec.limit = of_holder(field.formula)
            if parse_number(field.settings.get("default", 0)) is None:
                field.spec.start = of_holder(read("default"))

    def _out_of(self, rows: Field) -> Callable[[Row], int] | None:
        """Return the test of whether a list's row is out of the fight, if it has one."""
        if "out" not in rows.settings:
            return None
        formula = read_formula(rows.settings["out"], "out", self.scope(rows)).as_condition()
        return lambda row: FieldEvaluator(row).value(formula)

    def _spread_privacy(self) -> None:
        """Make private whatever is worked out from a private field, since no other device could get it right."""
        own = [field for field in self.all if not field.in_scene]
        while found := [
            field for field in own if not field.is_private and any(each.is_private for each in _sources(field))
        ]:
            for field in found:
                field.is_private = True

    def _refuse_cycles(self) -> None:
        """Refuse formulas that depend on each other."""

        def used_by(field: Field) -> list[Field]:
            used = field.formula.references.values() if field.formula else ()
            return [*(each.field for each in used), *field.choice_fields.values()]

        try:
            TopologicalSorter({field: used_by(field) for field in self.all}).prepare()
        except CycleError as error:
            names = [field.name for field in reversed(error.args[1])]
            circle = "itself" if len(names) == 2 else ", which is worked out from ".join(names[1:])
            raise mistake(
                names[0], f"{names[0]} is worked out from {circle}. Change a formula so that it does not lead back."
            ) from None

    def _earlier_names(self) -> Iterator[tuple[str, list[str]]]:
        """Yield each field's path with its earlier names. A name with capitals may be stored without them."""
        owners: dict[tuple[Field | None, str], Field] = {}
        for field in self.all:
            for earlier in field.was:
                same_name = find_field(earlier, field.parent.columns if field.parent else self.named)
                if same_name and same_name is not field and same_name.kind != "is":
                    raise mistake(
                        earlier, f"{earlier} is still a field, so {field.name} cannot take its value. Rename it."
                    )
                owner = owners.setdefault((field.parent, earlier.lower()), field)
                if owner is not field:
                    raise mistake(
                        earlier, f"Both {owner.name} and {field.name} have was: {earlier}. Remove it from one."
                    )
            if field.was or field.name != field.name.lower():
                yield field.path, [*map(str, field.was), str(field.name)]


def _refuse_private_in_scene(name: str, field: Field, in_scene: bool) -> None:
    if in_scene and field.is_private:
        raise mistake(name, f"{name} is in the scene, which the whole table sees, so it cannot be private.")


def _sources(field: Field) -> list[Field]:
    """Return the fields that a field's value, or a track's length, is worked out from."""
    used = field.formula.fields if field.formula else []
    return [*(each.field for each in used), *field.choice_fields.values()]


def track_start(track: Field, holder: Holder) -> int:
    """Work out the first value of a track whose default is a formula."""
    assert isinstance(track.spec, Track) and track.spec.start
    try:
        return max(0, min(int(track.spec.start(holder)), track.spec.high))
    except RollerError as error:
        raise mistake(track.settings["default"], f"The default of {track.name} does not work. {error}") from None


def _groups(
    headings: list[list[Field]], book: SheetBook, out_of: Callable[[Field], Callable[[Row], int] | None]
) -> Iterator[Group]:
    """Yield the sheet's groups. Each list is a group of its own, after the other fields of its heading."""
    for number, fields in enumerate(headings):
        if singles := {str(field.name): field.spec for field in fields if not (field.is_list or field.is_badge)}:
            yield Group(f"heading-{number}", fields[0].heading, singles, scene=fields[0].in_scene)
        for field in (field for field in fields if field.is_list):
            columns = {name: column.spec for name, column in field.columns.items()}
            title = field.heading if len(fields) == 1 and "label" not in field.settings else field.spec.label
            entries = None
            if "from" in field.settings:
                filled = [name for name, column in field.columns.items() if column.kind != "is" and name != "name"]
                sources = (text_of(each, "from") for each in list_of(field.settings["from"]))
                entries = [entry for source in sources for entry in book.entries(source, filled)]
            item = _singular(field.spec.label)
            yield Group(str(field.name), str(title), columns, item, field.in_scene, entries, out_of(field))


def _singular(label: str) -> str:
    """Return the word for one row of a list, or "item" if the label is no regular plural."""
    plural = re.fullmatch(r"(.*[^aeiosu]|foe)s", label.lower())
    if plural:
        return plural[1]
    return "enemy" if label.lower() == "enemies" else "item"


def _conditions(fields: list[Field]) -> list[Field]:
    """Return the fields under one heading that show beside the name: badges, and any yes or no beside a track."""
    has_track = any(field.kind == "track" and not field.in_scene for field in fields)
    return [field for field in fields if field.is_badge or (has_track and isinstance(field.spec, Flag))]
