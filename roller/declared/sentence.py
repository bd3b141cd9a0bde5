"""A sentence of Markdown, such as a label or a table's cell, read into spans. HTML in it is only text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

LONGEST = 5_000  # characters; a longer text is taken as it stands, so that reading it is never slow

WIKI_LINK = r"(?P<embed>!?)\[\[(?P<page>[^\[\]|\n]+?)(?:\\?\|(?P<alias>[^\[\]\n]*))?\]\]"
_MARKUP = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?<!`)(?P<ticks>`+)(?!`)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
    rf"|{WIKI_LINK}"
    r"|(?P<picture>!?)\[(?P<words>[^\[\]]*)\]\((?P<target>(?:[^()]|\([^()]*\))*)\)"
    r"|<(?P<address>https?://[^\s<>]+)>"
    r"|(?<![\d*])(?P<stars>\*{1,3})(?P<starred>[^\s*].*?)(?<![\s*\\])(?P=stars)(?!\*)"
    r"|(?<![\d*])\*\*(?P<nested>\S.*?)(?<![\s\\])\*\*(?!\*)"
    r"|(?<!\w)(?P<bars>_{1,3})(?P<barred>[^\s_].*?)(?<![\s_])(?P=bars)(?!\w)"
    r"|(?P<pair>~~|==)(?P<paired>[^\s=~].*?)(?<!\s)(?P=pair)"
    r"|(?P<entity>&#\d{1,6};?|&#[xX][0-9a-fA-F]{1,5};|&\w{2,8};)"
    r"|(?P<break>\n)"
)
# Dice in a plain sentence. W and T are German's and Swedish's d, and with no count they are often something else.
_A_DIE = (
    r"(?:(?:[1-9]\d?)?[dD](?:[2-9]|[1-9]\d|100|1000|666|%)|[1-9]\d?[wWtT][1-9]\d{0,2}|[WT](?:3|4|6|8|10|12|20|66|100))"
)
# Most pages of calculators need none of these, so `re` compiles each when it is first used.
PLAIN_DICE = (
    rf"(?<![\w.#@$\\=%])(?<!\d[-–,])(?<![a-z][-/]){_A_DIE}(?:k[hl]?\d)?"
    rf"(?:(?: ?[+×*] ?| ?[-−] (?=\w*\d)|[-−–]| ?x ?)(?:{_A_DIE}|\d{{1,3}}(?:,000|0)?(?![,.]?\d|[/%])))*"
    r"(?![\w%@]|\.\w|[-/]\w+\.\w)"
)
_DICE = r"(?is)dice(?:-mod|[-+])?\s*:(.+)"
_TABLE = rf"(?P<times>[^\[]*)(?:{WIKI_LINK}|\[[^\[\]]*\]\((?P<file>[^|]+)\))(?P<options>.*)"
# The whole list, in the html module, would be a large part of what the browser downloads.
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'", "vert": "|", "nbsp": "\xa0", "emsp": "\u2003"}
_ENTITIES |= {"ndash": "–", "mdash": "—", "minus": "−", "times": "×", "frac12": "½", "hellip": "…", "rarr": "→"}
_ENTITIES |= {"lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”", "deg": "°", "bull": "•", "shy": "\xad"}
_DISPLAY_OPTION = r"avg|none|nodice|signed|(no)?(form|render|parens?)|text\(.*\)"


class Span(NamedTuple):
    """A stretch of a sentence.

    `kind` is text, code, break, link, wiki, strong, em, del or mark. A link's `text` is its target.
    """

    kind: str
    text: str = ""
    children: tuple["Span", ...] = ()


class InlineDice(NamedTuple):
    """What `dice: …` asks for: `notation`, or a `table`, rolled `notation` times and perhaps for one `column`."""

    notation: str
    table: str = ""
    column: str = ""
    average: bool = False

    @property
    def words(self) -> str:
        if not self.table:
            return self.notation
        page, _, place = self.table.replace("^", "#").rpartition("#")
        return place.replace("-", " ").strip() or page.strip("# ")


def inline_dice(code: str) -> InlineDice | None:
    """None for ordinary code. Of the options that Obsidian puts after a bar, most only style its own button."""
    if not (match := re.fullmatch(_DICE, code.strip())):
        return None
    written = match[1].replace("\\|", "|").strip()
    if table := re.fullmatch(_TABLE, written):
        options = [each.strip() for each in table["options"].split("|")]
        columns = [each for each in options if not re.fullmatch(_DISPLAY_OPTION, each)]
        target = table["page"] or table["file"]
        return InlineDice(table["times"].strip().removesuffix("d"), target.strip("<> "), "".join(columns))
    notation, *options = map(str.strip, written.split("|"))
    return InlineDice(notation, average="avg" in options)


def in_english(text: str) -> str:
    """With d for the W and T of other languages' dice."""
    return re.sub(r"\b(\d*)[wWtT](?=\d)", r"\1d", text)


def as_notation(dice: str) -> str:
    """`dice` is what PLAIN_DICE has found."""
    return re.sub("[x×]", "*", in_english(dice)).replace(",", "").replace("–", "-")


def read_sentence(text: str) -> tuple[Span, ...]:
    spans, done = [], 0
    for match in _MARKUP.finditer(text if len(text) <= LONGEST else ""):
        spans += [Span("text", text[done : match.start()]), _span(match)]
        done = match.end()
    return tuple(span for span in (*spans, Span("text", text[done:])) if span != Span("text"))


def plain_text(markdown: str) -> str:
    return text_of_spans(read_sentence(markdown)).strip()


def text_of_spans(spans: Iterable[Span]) -> str:
    text = ""
    for span in spans:
        if span.kind == "break":
            text = text.rstrip() + ("; " if text.rstrip()[-1:].isalnum() else " ")
        elif span.kind == "code" and (dice := inline_dice(span.text)):
            text += dice.words
        else:
            text += span.text if span.kind in ("text", "code") else text_of_spans(span.children)
    return text


def every_span(spans: Iterable[Span]) -> Iterator[Span]:
    for span in spans:
        yield span
        yield from every_span(span.children)


def wiki_words(target: str, alias: str | None) -> str:
    """What a wiki link shows."""
    return (alias or "").strip() or " › ".join(filter(None, map(str.strip, re.split(r"[#^]", target))))


def _character(entity: str) -> str:
    name = entity.strip("&#;")
    if entity[1] != "#":
        return _ENTITIES.get(name, entity)
    point = int(name[1:], 16) if name[0] in "xX" else int(name)
    return entity if point < 32 or 0xD800 <= point <= 0xDFFF else chr(point)


def _span(match: re.Match[str]) -> Span:
    if match["code"]:
        return Span("code", match["code"].strip())
    if match["page"]:
        return Span("wiki", match["page"].strip(), (Span("text", wiki_words(match["page"], match["alias"])),))
    if match["target"] is not None:
        target = re.sub(r"""\s["'].*["']$""", "", match["target"].strip()).strip("<> ")
        return Span("link", target, read_sentence(match["words"] or ("picture" if match["picture"] else target)))
    if match["address"]:
        return Span("link", match["address"], (Span("text", match["address"]),))
    if marks := match["stars"] or match["bars"]:
        inner = read_sentence(match["starred"] or match["barred"])
        return Span("em" if len(marks) == 1 else "strong", "", (Span("em", "", inner),) if len(marks) == 3 else inner)
    if match["nested"]:
        return Span("strong", "", read_sentence(match["nested"]))
    if match["pair"]:
        return Span("del" if match["pair"] == "~~" else "mark", "", read_sentence(match["paired"]))
    if match["entity"]:
        return Span("text", _character(match["entity"]))
    return Span("break") if match["break"] else Span("text", match["escaped"])
