"""All of a sheet's fields under their headings, with the formulas that tie them together."""

import re
from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter

from roller.declared.formula import Formula
from roller.declared.located import map_of, mistake, text_of
from roller.declared.sheet.field import SETTINGS, Field, read_field
from roller.declared.sheet.numbers import Holder, Numbers, Scope, read_formula, without_dice
from roller.errors import RollerError, quoted
from roller.mechanics.inputs import Choice, Flag, Input, Words, read_number
from roller.play.character import Character, Group, Row
from roller.play.fields import Track, Worked

MAX_FIELDS = 150


class Fields:
    """`named` holds every field but those of rows. `conditions` are those that show beside the name while they hold."""

    def __init__(self, written: object) -> None:
        self.named: dict[str, Field] = {}
        self.all: list[Field] = []
        headed = map_of(written, "fields", "Stats: {edge: {min: 0, max: 4}}")
        self.headings = {heading: self._read_heading(heading, entries) for heading, entries in headed.items()}
        for field in self.all:
            if field.parent and (twin := _namesake(field.name, self.named)):
                raise _used_twice(field.name, twin)
            if field.kind == "choices":
                self._link_choices(field)
        for field in self.all:
            self._read_formulas(field)
        self._refuse_circles()
        self.was = dict(self._earlier_names())
        self.groups = list(_groups(self.headings))
        self.conditions = [field for fields in self.headings.values() for field in _conditions(fields)]
        blank = Character("", "", self.groups, {f"{name}/1/name": "" for name in self.lists})
        for field in self.all:
            if field.start:
                holder = Row(blank, f"{field.parent.name}/1") if field.parent else blank
                field.spec.default = self.start_of(field, holder)

    @property
    def lists(self) -> dict[str, Field]:
        return {name: field for name, field in self.named.items() if field.is_list}

    def scope(self, rows: Field | None) -> Scope:
        """What a formula sees: the sheet's fields, and those of one row of this list."""
        return self.named | (rows.columns if rows else {})

    def start_of(self, track: Field, holder: Holder) -> int:
        assert track.start and isinstance(track.spec, Track)
        try:
            return max(0, min(Numbers(self.scope(track.parent), holder).value(track.start), track.spec.high))
        except RollerError as error:
            raise mistake(track.settings["default"], f"The default of {track.name} does not work. {error}") from None

    def _read_heading(self, heading: str, entries: object) -> list[Field]:
        if _is_field(entries):
            raise mistake(heading, f"{quoted(heading)} has no heading. Indent it under a line such as Stats:")
        if not (written := map_of(entries, heading, "edge: {min: 0, max: 4}")):
            raise mistake(heading, f"{quoted(heading)} has no fields. Indent some under it, or remove it.")
        return list(self._read(written, self.named, None))

    def _read(self, written: dict[str, object], siblings: dict[str, Field], parent: Field | None) -> Iterator[Field]:
        for name, description in written.items():
            field = read_field(name, description)
            if name.lower() == "name":
                if field.kind == "text":
                    continue
                raise mistake(name, "Every character and row has a name already. Call this field something else.")
            if twin := _namesake(name, siblings):
                raise _used_twice(name, twin)
            if parent and field.is_list:
                raise mistake(name, f"A row cannot hold a list. Move {name} out of {parent.name}, or make it text.")
            if len(self.all) == MAX_FIELDS:
                raise mistake(name, f"The limit is {MAX_FIELDS} fields. Use rows for things of one kind.")
            field.parent, siblings[str(name)] = parent, field
            self.all.append(field)
            if field.kind == "rows":
                list(self._read(map_of(field.settings["rows"], "rows", "{harm: {max: 3}}"), field.columns, field))
            yield field

    def _link_choices(self, field: Field) -> None:
        """A choice between fields, such as the stat that a skill uses, is worth whichever is chosen."""
        assert isinstance(field.spec, Choice)
        named = {word: _namesake(word, self.scope(field.parent)) for word in field.spec.options}
        others = {word: each for word, each in named.items() if each and each.is_number and each.kind != "choices"}
        if len(others) == len(named):
            field.stands_for = {word: each.name for word, each in others.items()}
            field.spec.options = {word: each.spec.label for word, each in others.items()}

    def _read_formulas(self, field: Field) -> None:
        scope = self.scope(field.parent)

        def read(key: str) -> Formula:
            written = field.settings[key]
            return without_dice(read_formula(written, field.name, scope), written, field.name)

        def of_holder(formula: Formula) -> Callable[[Holder], int]:
            return lambda holder: Numbers(scope, holder).value(formula)

        if isinstance(field.spec, Worked):
            field.formula = read("is")
            field.spec.formula = of_holder(field.formula)
        elif isinstance(field.spec, Track):
            if read_number(field.settings["track"]) is None:
                field.formula = read("track")
                field.spec.limit = of_holder(field.formula)
            if read_number(field.settings.get("default", 0)) is None:
                field.start = read("default")

    def _refuse_circles(self) -> None:
        def used_by(field: Field) -> list[Field]:
            names = field.formula.names if field.formula else field.stands_for.values()
            return [self.scope(field.parent)[name] for name in sorted(names)]

        needs = {field: used_by(field) for field in self.all}
        try:
            TopologicalSorter(needs).prepare()
        except CycleError as error:
            names = [field.name for field in reversed(error.args[1])]
            circle = "itself" if len(names) == 2 else ", which is worked out from ".join(names[1:])
            raise mistake(
                names[0], f"{names[0]} is worked out from {circle}. Change a formula so that it does not lead back."
            ) from None

    def _earlier_names(self) -> Iterator[tuple[str, str]]:
        heirs: dict[tuple[Field | None, str], Field] = {}
        for field in (field for field in self.all if "was" in field.settings):
            earlier = text_of(field.settings["was"], "was")
            twin = (field.parent.columns if field.parent else self.named).get(earlier)
            if twin and twin.kind != "is":
                raise mistake(earlier, f"{earlier} is still a field, so {field.name} cannot take its value. Rename it.")
            if (heir := heirs.setdefault((field.parent, earlier), field)) is not field:
                raise mistake(earlier, f"Both {heir.name} and {field.name} have was: {earlier}. Remove it from one.")
            yield f"{field.parent.name}/{field.name}" if field.parent else str(field.name), str(earlier)


def _groups(headings: dict[str, list[Field]]) -> Iterator[Group]:
    """Each list is a group of its own, after the other fields of its heading."""
    for number, (heading, fields) in enumerate(headings.items()):
        if singles := {str(field.name): field.spec for field in fields if not (field.is_list or field.is_badge)}:
            yield Group(f"heading-{number}", str(heading), singles)
        for field in (field for field in fields if field.is_list):
            columns: dict[str, Input] = {"name": Words("Name")}
            columns |= {name: column.spec for name, column in field.columns.items()}
            title = heading if len(fields) == 1 and "label" not in field.settings else field.spec.label
            plural = re.fullmatch(r"(.*[^aeiosu])s", field.spec.label.lower())  # only the plurals that are sure
            yield Group(str(field.name), str(title), columns, item=plural[1] if plural else "item")


def _conditions(fields: list[Field]) -> list[Field]:
    """Of the fields under one heading. A yes or no that stands with a track says how the character is."""
    has_track = any(field.kind == "track" for field in fields)
    return [field for field in fields if field.is_badge or (has_track and isinstance(field.spec, Flag))]


def _is_field(entries: object) -> bool:
    """Whether what stands where a heading's fields should is the description of one field."""
    if isinstance(entries, dict):
        return bool(entries) and all(key.lower() in SETTINGS for key in entries)
    return isinstance(entries, str) and entries != ""


def _namesake(name: str, fields: Scope) -> Field | None:
    return next((field for known, field in fields.items() if known.lower() == name.lower()), None)


def _used_twice(name: str, twin: Field) -> RollerError:
    later = max(name, twin.name, key=lambda written: getattr(written, "line", 0))
    return mistake(later, f"There are two fields named {quoted(later)}. Rename one, and keep its wording in label.")
