"""Dice that are written in a sentence: plain ones, and those in a code span such as `dice: 2d6`."""

import re
from typing import NamedTuple

WIKI_LINK = r"(?P<embed>!?)\[\[(?P<page>[^\[\]|\n]+?)(?:\\?\|(?P<alias>[^\[\]\n]*))?\]\]"
# Dice in a plain sentence. W and T are German's and Swedish's d, and with no count they are often something else.
_A_DIE = (
    r"(?:(?:[1-9]\d?)?[dD](?:[2-9]|[1-9]\d|100|1000|666|%)|[1-9]\d?[wWtT][1-9]\d{0,2}|[WT](?:3|4|6|8|10|12|20|66|100))"
)
# Most pages of calculators need none of these, so `re` compiles each when it is first used.
PLAIN_DICE = (
    rf"(?<![\w.#@$\\=%])(?<!\d[-–,])(?<![a-z][-/]){_A_DIE}(?:k[hl]?\d)?"
    rf"(?:(?: ?\+ ?[-−+]| ?[+×*] ?| ?[-−] (?=\w*\d)|[-−–]| ?x ?)(?:{_A_DIE}|\d{{1,3}}(?:,000|0)?(?![,.]?\d|[/%])))*"
    r"(?![\w%@]|\.\w|[-/]\w+\.\w)"
)
_DICE = r"(?is)dice(?:-mod|[-+])?\s*:(.+)"
_TABLE = rf"(?P<times>[^\[]*)(?:{WIKI_LINK}|\[[^\[\]]*\]\((?P<file>[^|]+)\))(?P<options>.*)"
_DISPLAY_OPTION = r"avg|none|nodice|signed|(no)?(form|render|parens?)|text\(.*\)"


class InlineDice(NamedTuple):
    """What `dice: …` asks for: `notation`, or a `table`, rolled `notation` times and perhaps for one `column`."""

    notation: str
    table: str = ""
    column: str = ""
    average: bool = False
    text: str = ""  # to show in place of the dice

    @property
    def words(self) -> str:
        if not self.table:
            return self.text or self.notation
        page, _, place = self.table.replace("^", "#").rpartition("#")
        return place.replace("-", " ").strip() or page.strip("# ")


def inline_dice(code: str) -> InlineDice | None:
    """Parse a `dice: …` code span. None for ordinary code.

    Of the options that Obsidian puts after a bar, most only style its own button, and are ignored.
    """
    if not (match := re.fullmatch(_DICE, code.strip())):
        return None
    written = match[1].replace("\\|", "|").strip()
    if table := re.fullmatch(_TABLE, written):
        options = [each.strip() for each in table["options"].split("|")]
        columns = [each for each in options if not re.fullmatch(_DISPLAY_OPTION, each)]
        target = table["page"] or table["file"]
        return InlineDice(table["times"].strip().removesuffix("d"), target.strip("<> "), "".join(columns))
    notation, *options = map(str.strip, written.split("|"))
    text = next((option[5:-1] for option in options if re.fullmatch(r"text\(.*\)", option)), "")
    return InlineDice(notation, average="avg" in options, text=text)


def translate_dice(text: str) -> str:
    """Replace the W and T of German and Swedish dice with d."""
    return re.sub(r"\b(\d*)[wWtT](?=\d)", r"\1d", text)


def as_notation(dice: str) -> str:
    """Turn a match of PLAIN_DICE into dice notation."""
    return (
        re.sub("[x×]", "*", translate_dice(dice))
        .replace(",", "")
        .replace("–", "-")
        .replace("+ +", "+ ")
        .replace("++", "+")
    )


def wiki_words(target: str, alias: str | None) -> str:
    """What a wiki link shows."""
    return (alias or "").strip() or " › ".join(filter(None, map(str.strip, re.split(r"[#^]", target))))
