"""A `statblock` fence, as Obsidian's Fantasy Statblocks reads it, as ordinary blocks whose links and dice work."""

import re
from collections.abc import Iterator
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
_BESIDE = {"ac": "ac_class", "hp": "hit_dice"}
_FOR_THE_PLUGIN = re.compile(
    r"layout|columns?(width|height)?|forcecolumns|dice|render|bestiary|monster|creature|extends|statblock|source|note"
    r"|modifier|image|name|stats|ac_class|size|type|subtype|alignment|export|token|levelordinal|abilitymods"
    r"|(trait|rare)_\d+"
)
# Front matter is private, so of a creature that is written there only the plugin's own names are shown.
_USUAL = re.compile(
    r"name|size|(sub)?type|alignment|ac|ac_class|hp|hit_dice|speed|stats|(skill)?saves|senses|languages|cr|level|spells"
    r"|(damage|condition)_\w+|(\w+_)?(re)?actions|\w+_description|traits|attacks|spellcasting|abilities_(top|mid|bot)"
    r"|(lair|regional)_effects|perception|skills|armorclass|health|(nastier_)?(traits|specials)"
)


def stat_block(fence: PageNode, front: Properties) -> PageNode | None:
    """None for one that only names a creature of the plugin's own bestiary."""
    written = Properties(NumberedText.starting_at(fence.line + 1, fence.text))
    values = {name: written.get(name) for name in written.names}
    if (named := written.text("monster", "creature")) and named == front.text("name"):
        values = {name: front.get(name) for name in front.names if _USUAL.fullmatch(name)} | values
    values = {name: value for name, value in values.items() if as_markdown(value)}
    if all(_FOR_THE_PLUGIN.fullmatch(name) for name in values) and not {"stats", "abilitymods"} & {*values}:
        return None
    values.setdefault("name", named)
    children = list(_Layout(values, fence.line).parts())
    box = Box(["r-stat-block"], is_bare=True)
    return PageNode("box", "div", children=children, line=fence.line, end=fence.end, box=box, creature=values)


class _Layout:
    def __init__(self, values: dict[str, Any], line: int) -> None:
        self.values, self.line = values, line

    def parts(self) -> Iterator[PageNode]:
        values = self.values
        if image := as_markdown(values.get("image")):
            yield self._words(f"!{image}" if image.startswith("[") else f"![](<{image}>)", "r-portrait")
        yield self._words(as_markdown(values["name"]), "r-creature")
        size, kind, subtype, alignment = (as_markdown(values.get(name)) for name in _KIND)
        kind = " ".join(filter(None, [size, kind, subtype and f"({subtype})"]))
        traits = (as_markdown(values[name]) for name in values if re.fullmatch(r"(trait|rare)_\d+", name))
        yield self._words(", ".join(filter(None, [kind, alignment, *traits])), "r-kind")
        shown = {name: value for name, value in values.items() if not _FOR_THE_PLUGIN.fullmatch(name)}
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
            yield self._words(_LABELS.get(name, label_of(name)), "r-section")
            yield from map(self._entry, entries if isinstance(entries, list) else [entries])

    def _line(self, name: str) -> PageNode:
        value, beside = self.values[name], as_markdown(self.values.get(_BESIDE.get(name, "")))
        if name in ("saves", "skillsaves"):
            value = list(_bonuses(value))
        words = as_markdown(value) + (f" ({beside})" if beside else "")
        return self._words(f"**{_LABELS.get(name) or label_of(name)}** {words}", "r-stat")

    def _abilities(self, stats: list[Any] | dict[str, Any]) -> PageNode:
        """Only the six scores of the d20 games have modifiers that go without saying."""
        is_usual = isinstance(stats, list) and len(stats) == len(ABILITIES)
        pairs = (
            stats.items() if isinstance(stats, dict) else zip(ABILITIES if is_usual else [""] * 99, stats, strict=False)
        )
        cells = []
        for name, score in pairs:
            words = as_markdown(score)
            modifier = f" ({(int(words) - 10) // 2:+d})" if is_usual and re.fullmatch("[0-9]{1,3}", words) else ""
            cells.append(self._words(f"**{name}** " * bool(name) + words + modifier.replace("-", "−"), ""))
        return PageNode("box", "div", children=cells, line=self.line, box=Box(["r-abilities"], is_bare=True))

    def _entry(self, entry: object) -> PageNode:
        if not isinstance(entry, dict):
            return self._words(as_markdown(entry), "")
        name = as_markdown(entry.get("name")).rstrip(".") if "name" in entry or "desc" in entry else ", ".join(entry)
        words = as_markdown(entry.get("desc") if "name" in entry or "desc" in entry else [*entry.values()])
        return self._words(f"***{name}.*** " * bool(name) + words, "")

    def _words(self, markdown: str, style: str) -> PageNode:
        children = read_value(markdown, self.line)
        return PageNode("paragraph", "p", children=children, line=self.line, attrs={"class": style} if style else {})


def _bonuses(value: object) -> Iterator[str]:
    """From a map of skills, or a list of such maps or of entries."""
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict):
            yield as_markdown(item)
            continue
        for name, bonus in [(as_markdown(item["name"]), item.get("desc"))] if "name" in item else item.items():
            yield f"{name[:1].upper()}{name[1:]} {_signed(bonus)}"


def _signed(bonus: object) -> str:
    return re.sub(r"^(?=\d+$)", "+", as_markdown(bonus))


def _has_entries(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) and {"name", "desc"} & {*each} for each in value)
