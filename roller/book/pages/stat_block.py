"""A `statblock` fence, as Obsidian's Fantasy Statblocks reads it, as ordinary blocks whose links and dice work."""

import re
from collections.abc import Iterator, Mapping
from itertools import repeat
from typing import Any

from roller.book.pages.front_matter import Properties
from roller.book.pages.numbered_text import NumberedText
from roller.book.pages.properties import as_markdown, label_of, read_value
from roller.book.pages.tree import PageNode
from roller.book.syntax.boxes import Box

ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
_KIND = ("size", "type", "subtype", "alignment")
_LABELS = {
    "ac": "Armour class",
    "hp": "Hit points",
    "cr": "Challenge",
    "saves": "Saving throws",
    "skillsaves": "Skills",
    "spells": "Spellcasting",
    "sourcebook": "Source",
    # The entries under these name themselves.
    **dict.fromkeys(("traits", "perception", "skills", "armorclass", "health", "attacks", "spellcasting"), ""),
    **dict.fromkeys(("abilities_top", "abilities_mid", "abilities_bot"), ""),
}
_BASE_KEYS = ("monster", "creature", "extends")
_BESIDE = {"ac": "ac_class", "hp": "hit_dice"}
_NOT_A_STAT_LINE = re.compile(
    r"layout|columns?(width|height)?|forcecolumns|dice|render|bestiary|monster|creature|extends|statblock|source|note"
    r"|modifier|image|name|stats|ac_class|size|type|subtype|alignment|export|token|levelordinal|abilitymods"
    r"|(trait|rare)_\d+"
)
# Front matter is private, so of a creature that is written there only the plugin's own names are shown.
_STANDARD_KEYS = re.compile(
    r"name|size|(sub)?type|alignment|ac|ac_class|hp|hit_dice|speed|stats|(skill)?saves|senses|languages|cr|level|spells"
    r"|(damage|condition)_\w+|(\w+_)?(re)?actions|\w+_description|traits|attacks|spellcasting|abilities_(top|mid|bot)"
    r"|(lair|regional)_effects|perception|skills|armorclass|health|(nastier_)?(traits|specials)"
)


def written_values(fence: PageNode, front: Properties) -> dict[str, Any]:
    """Read a `statblock` fence. One that names its page's own creature has that from the front matter."""
    written = Properties(NumberedText.starting_at(fence.line + 1, fence.text))
    values = {name: written.get(name) for name in written.names}
    if base_name_of(values) and base_name_of(values) == front.text("name").casefold():
        own = {name: value for name, value in values.items() if name not in _BASE_KEYS}
        return extended(values_in_front_matter(front), own)
    return values


def values_in_front_matter(front: Properties) -> dict[str, Any]:
    return {name: front.get(name) for name in front.names if _STANDARD_KEYS.fullmatch(name)}


def base_name_of(values: Mapping[str, Any]) -> str:
    """The name, in lower case, of the creature that a stat block names or extends, or ""."""
    return next((as_markdown(values[key]).strip("[]").casefold() for key in _BASE_KEYS if values.get(key)), "")


def extended(base: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """A creature's own values over its base's. `actions+` adds to a list, and `actions-` takes from it by name."""
    values = dict(base)
    for key, value in own.items():
        name = key.rstrip("+_")  # a name's dash is read as an underscore
        if key == name:
            values[name] = value
            continue
        changes = value if isinstance(value, list) else [value]
        names = [_name_of(entry) for entry in changes]
        inherited = values.get(name)
        kept = [entry for entry in inherited if _name_of(entry) not in names] if isinstance(inherited, list) else []
        values[name] = kept + changes if key.endswith("+") else kept
    return values


def _name_of(entry: object) -> object:
    return entry.get("name") if isinstance(entry, dict) else entry


def stat_block(fence: PageNode, values: Mapping[str, Any]) -> PageNode | None:
    """Draw a creature as a box in place of its fence. None if the values only name one that the book lacks."""
    values = {name: value for name, value in values.items() if as_markdown(value)}
    if all(_NOT_A_STAT_LINE.fullmatch(name) for name in values) and not {"stats", "abilitymods"} & {*values}:
        return None
    values.setdefault("name", next((values[key] for key in _BASE_KEYS if key in values), ""))
    children = list(_Layout(values, fence.line).parts())
    box = Box(["r-stat-block"], is_bare=True)
    return PageNode("box", "div", children=children, line=fence.line, end=fence.end, box=box, creature=values)


class _Layout:
    """Lays out a creature's values as paragraphs, in the usual order of a stat block."""

    def __init__(self, values: dict[str, Any], line: int) -> None:
        self.values, self.line = values, line

    def parts(self) -> Iterator[PageNode]:
        """The portrait, name and kind, then the vital numbers, abilities, other lines and sections."""
        values = self.values
        if image := as_markdown(values.get("image")):
            yield self._paragraph(f"!{image}" if image.startswith("[") else f"![](<{image}>)", "r-portrait")
        yield self._paragraph(as_markdown(values["name"]), "r-creature")
        size, kind, subtype, alignment = (as_markdown(values.get(name)) for name in _KIND)
        kind = " ".join(filter(None, [size, kind, subtype and f"({subtype})"]))
        traits = (as_markdown(values[name]) for name in values if re.fullmatch(r"(trait|rare)_\d+", name))
        yield self._paragraph(", ".join(filter(None, [kind, alignment, *traits])), "r-kind")
        shown = {name: value for name, value in values.items() if not _NOT_A_STAT_LINE.fullmatch(name)}
        sections = {
            name: value
            for name, value in shown.items()
            if name == "spells" or (_has_entries(value) and "saves" not in name)
        }
        lines = [name for name in shown if name not in sections and not (name == "hit_dice" and "hp" in shown)]
        vitals = [name for name in ("ac", "hp", "speed") if name in lines]
        yield from map(self._line, vitals)
        if isinstance(modifiers := values.get("abilitymods"), list):
            yield self._abilities({name: _signed(each) for name, each in zip(ABILITIES, modifiers, strict=False)})
        elif isinstance(stats := values.get("stats"), list | dict):
            yield self._abilities(stats)
        yield from (self._line(name) for name in lines if name not in vitals)
        for name, entries in sections.items():
            yield self._paragraph(_LABELS.get(name, label_of(name)), "r-section")
            yield from map(self._entry, entries if isinstance(entries, list) else [entries])

    def _line(self, name: str) -> PageNode:
        value, beside = self.values[name], as_markdown(self.values.get(_BESIDE.get(name, "")))
        if name in ("saves", "skillsaves"):
            value = list(_bonuses(value))
        words = as_markdown(value) + (f" ({beside})" if beside else "")
        return self._paragraph(f"**{_LABELS.get(name) or label_of(name)}** {words}", "r-stat")

    def _abilities(self, stats: list[Any] | dict[str, Any]) -> PageNode:
        """The row of ability scores. Modifiers are added only for the six scores of the d20 games."""
        is_usual = isinstance(stats, list) and len(stats) == len(ABILITIES)
        pairs = (
            stats.items()
            if isinstance(stats, dict)
            else zip(ABILITIES if is_usual else repeat(""), stats, strict=False)
        )
        cells = []
        for name, score in pairs:
            words = as_markdown(score)
            modifier = f" ({(int(words) - 10) // 2:+d})" if is_usual and re.fullmatch("[0-9]{1,3}", words) else ""
            label = f"**{name}** " if name else ""
            cells.append(self._paragraph(label + words + modifier.replace("-", "−"), ""))
        return PageNode("box", "div", children=cells, line=self.line, box=Box(["r-abilities"], is_bare=True))

    def _entry(self, entry: object) -> PageNode:
        """A paragraph for one trait, action or spell, led by its name if it has one."""
        if not isinstance(entry, dict):
            return self._paragraph(as_markdown(entry), "")
        if "name" in entry or "desc" in entry:
            name = as_markdown(entry.get("name")).rstrip(".")
            words = as_markdown(entry.get("desc"))
        else:
            name = ", ".join(entry)
            words = as_markdown(list(entry.values()))
        return self._paragraph(f"***{name}.*** {words}" if name else words, "")

    def _paragraph(self, markdown: str, style: str) -> PageNode:
        children = read_value(markdown, self.line)
        return PageNode("paragraph", "p", children=children, line=self.line, attrs={"class": style} if style else {})


def _bonuses(value: object) -> Iterator[str]:
    """Each bonus as text such as "Stealth +4", from a map of skills or a list of maps or entries."""
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict):
            yield as_markdown(item)
            continue
        bonuses = {as_markdown(item["name"]): item.get("desc")} if "name" in item else item
        for name, bonus in bonuses.items():
            yield f"{name[:1].upper()}{name[1:]} {_signed(bonus)}"


def _signed(bonus: object) -> str:
    return re.sub(r"^(?=\d+$)", "+", as_markdown(bonus))


def _has_entries(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) and {"name", "desc"} & {*each} for each in value)
