"""A Markdown table whose first heading is dice becomes rollable. Its first column holds the ranges."""

import html
import re
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.extensions.toc import render_inner_html, strip_tags
from markdown.treeprocessors import Treeprocessor

from roller.declared.located import Text
from roller.declared.names import slug
from roller.declared.ranges import read_bands, read_range
from roller.declared.rule import HouseRule
from roller.dice.budget import OverBudgetError
from roller.dice.parser import parse
from roller.errors import RollerError
from roller.mechanics.percent import percent
from roller.site.page import PageContext
from roller.views.calculator import result_slot, roll_bar, widget

_MEANT_AS_DICE = re.compile(r"\d*d[\d%]\S*", re.IGNORECASE)


class RollableTables(Treeprocessor):
    def __init__(self, md: Markdown, page: PageContext) -> None:
        super().__init__(md)
        self.page = page

    def run(self, root: Element) -> None:
        self.searched = 0  # two tables may have the same heading, so each search starts after the last
        for parent, table in [(each, child) for each in root.iter() for child in each if child.tag == "table"]:
            heading, *rows = table.iter("tr")
            with self.page.mistakes_at(lambda error: error.line or 1):
                if (rule := self._rule(heading, rows)) and not self.page.printed:
                    _add_chances(rule, heading, rows)
                    self._wrap(parent, table, rule)

    def _text(self, cell: Element) -> str:
        return html.unescape(strip_tags(render_inner_html(cell, self.md)))

    def _rule(self, heading: Element, rows: list[Element]) -> HouseRule | None:
        notation = self._text(heading[0])
        if not _is_dice(notation) or not any(read_range(self._text(cells[0])) for cells in rows):
            return None
        self.searched = line = self.page.line_of(notation, "--", after=self.searched)
        outcomes = []
        for number, cells in enumerate(rows, line + 2):
            span = Text(self._text(cells[0]), number)
            outcomes.append((span, " · ".join(filter(None, map(self._text, cells[1:]))) or span))
        read_bands(outcomes)  # a range written twice would vanish in the map below
        subject = self._text(heading[1]) if len(heading) > 1 else ""
        title = f"{subject} ({notation})" if subject else notation
        rule = HouseRule({"title": title, "roll": Text(notation, line), "outcomes": dict(outcomes)})
        rule.check_reach()
        return rule

    def _wrap(self, parent: Element, table: Element, rule: HouseRule) -> None:
        identity = self.page.unique(f"table-{slug(rule.title)}")
        holder = Element("div", {"class": "r-rollable"})
        roller = widget(identity, rule, roll_bar(identity), result_slot())
        SubElement(holder, "div").text = self.md.htmlStash.store(roller)
        parent[list(parent).index(table)] = holder
        holder.append(table)


def _is_dice(heading: str) -> bool:
    """A heading that only looks like dice counts too, so that its mistake is reported rather than ignored."""
    try:
        expression = parse(heading)
    except RollerError:
        return bool(_MEANT_AS_DICE.fullmatch(heading))
    return expression.dice > 0 and not expression.comparison


def _add_chances(rule: HouseRule, heading: Element, rows: list[Element]) -> None:
    try:
        odds = rule.odds({})
    except OverBudgetError:
        return
    SubElement(heading, "th").text = "Chance"
    for band, cells in zip(rule.bands, rows, strict=True):
        weight = sum(weight for total, weight in odds.weights.items() if band.low <= total <= band.high)
        SubElement(cells, "td").text = percent(weight, odds)
