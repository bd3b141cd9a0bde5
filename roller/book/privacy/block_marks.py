"""How a mark on a part of a page is spelled, rightly or not: as a class, as a box's opening, or as a label."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from roller.book.diagnostics import Cause
from roller.book.privacy.vocabulary import (
    is_for_the_gm,
    is_mark,
    is_misspelt_mark,
    is_secret_title,
    title_or_part_is_secret,
)

BRACES = re.compile(r"(?<!\{)\{:?\s*([^{}\n]{1,200})(?:\}|$)", re.MULTILINE)
_CLASS = re.compile(r"""(?:^|(?<=[\s}])|(?<=#)[\w-]+)\.\s?([\w.-]+)|class=["']?([\w -]+)""")
_MISTYPED_CLASSES = (
    re.compile(r"(?<!\{)\{[.,:; ]*([^\W\d][\w ,.-]{1,40})\}"),  # {Secret}, {,secret}, {.wide,.secret}
    re.compile(r"[{\[(]\.\s*([\w-]+)(?=[}\])])"),  # [.secret], {{.secret}}
    re.compile(r" \.([\w-]+)\}"),  # with no opening brace
)
_ONLY_BRACKETS = re.compile(r"[\\*]*[{\[(]+[^{}\[\]()]{1,200}[}\])\\*]*")
# What follows `class`, however that word and its = and quotes are typed.
_HTML_CLASS = re.compile(
    r"""(?:clas+(?:name)?|data-visibility)(?:\s*=\s*|:?(?=["']))(?:\\?["'“”‘’]+([^"'“”‘’<>]*)|([^\s<>]+))""", re.I
)

_MARGIN = r"(?:[ \t\xa0>]|(?:[-*+]|\d+[.)]) )*"
# The signs that open a box, wherever they stand and however they are mistyped.
_BOX_SIGNS = (
    r"\[ ?[!！](?!\[)",  # [!secret], but not a picture in a link
    r"(?<=\s):::",
    r"\{\{(?=[\w-]+[\s,])",
    rf"^{_MARGIN}(?:[!?:;](?: ?[!?:;])+|\{{\{{(?!.*\}}\}})|[`~]+ ?ad[- ])",  # !! secret, {{ secret, ``ad-secret
    # > ![secret] and > [secret], but not "> [GM] You enter" in an example of play
    r"^[ \t]*>[ \t>]*(?:[{(]?!(?!\[\[)|\[1?(?![GD]M\] +\S)(?=[\w -]+!?\](?!\S)))(?!.*\]\()",
    r"^[ \t]*\[(?=[\w -]+\][ \t]*$)",  # [secret], as on a forum
)
_BOX_OPENING = re.compile(rf"(?:{'|'.join(_BOX_SIGNS)})(?=(.{{0,200}}))", re.MULTILINE)
_KINDS_AND_TITLE = re.compile(r"\W{0,6}([\w-]+)((?:[,|] ?[\w-]+)*)(.*)")

_LABEL = re.compile(
    r"[^\w*]{0,4}(?:[*_]{0,3}(?P<before_colon>[^*:\n]{1,40}?)[*_]{0,3} ?:"
    r"|(\*\*|__)(?P<bold>[^*\n]{1,40}?)(?:\.\2|\2\s*(?:$|[-–—.])))"
)
# Words that are set off from the rest of their line in any way at all.
_LOOSE_LABEL = re.compile(r"\W{0,8}(\w[\w '’.-]{0,40}?) ?(?:[:;*=)\[\]–—]|\([^()]*\)[*_]*:|(?<= )-|__|$)")
_OPENS_WITH_A_LINK = re.compile(r"[\s*_]*!?\[(?:\[|[^\]\n]*\][(\[])")
_EMPHASISED_LINE = re.compile(r"([*_=]{1,3})([^*_=\n]{1,80})\1")
_EMPHASIS_TAG = re.compile(r"</?(?:b|i|u|em|strong|mark)>", re.IGNORECASE)
_LABEL_IN_A_LINE = re.compile(r"(?<=[.!?] )(?:\*\*|__)([^*_:\n]{1,40})(?::(?:\*\*|__)|(?:\*\*|__):)")


class Mark(NamedTuple):
    """What makes a thing secret. If that is a guess or an unclear mark, `cause` is what the build reports."""

    cause: Cause | None = None


UNCLEAR = Mark(Cause.UNCLEAR_MARK)
GUESSED = Mark(Cause.GUESSED_PART)


def mark_among(names: Iterable[str]) -> Mark | None:
    """The mark among some classes or a callout's kinds."""
    names = list(names)
    if any(map(is_mark, names)):
        return Mark()
    return UNCLEAR if any(map(is_misspelt_mark, names)) else None


def classes_in(markdown: str) -> list[str]:
    """The classes that a text gives in braces, however they are spaced or left open."""
    names = []
    for inside in BRACES.findall(markdown):
        for dotted, quoted in _CLASS.findall(inside):
            names += [*dotted.split("."), *quoted.split()]
        if re.fullmatch(r"[a-z-]+ *", inside):  # the dot is forgotten
            names.append(inside)
    return [name for name in names if name]


def class_mark_in(markdown: str) -> Mark | None:
    """The mark that a text gives as a class. One with the wrong brackets or punctuation is unclear."""
    if mark := mark_among(classes_in(markdown)):
        return mark
    mistyped = (inside for pattern in _MISTYPED_CLASSES for inside in pattern.findall(markdown))
    return UNCLEAR if mark_among(name for inside in mistyped for name in re.split("[,.]", inside)) else None


def is_only_a_class_mark(line: str) -> bool:
    """Whether a line has a mark such as {.secret}, and no words for it to cover."""
    return bool(_ONLY_BRACKETS.fullmatch(line) and class_mark_in(line))


def html_classes_in(text: str) -> list[str]:
    """The classes that the HTML in a text gives."""
    return [name for values in _HTML_CLASS.findall(text) for name in "".join(values).split()]


def box_mark_in(text: str, *, guesses: bool = False) -> Mark | None:
    """The mark of anything in a text that was meant to open a secret box, whether or not it does."""
    for after_sign in _BOX_OPENING.findall(text):
        if not (opening := _KINDS_AND_TITLE.match(after_sign)):
            continue
        first_kind, other_kinds, title = opening.groups()
        all_kinds = re.split(r"""[\]"'“]""", opening[0])[0]  # taken together, as in [!only GM]
        if mark_among([first_kind, all_kinds, *re.split("[,|]", other_kinds), *classes_in(after_sign)]):
            return UNCLEAR
        if guesses and "public" not in classes_in(title) and any(map(title_or_part_is_secret, (all_kinds, title))):
            return GUESSED
    return None


def has_secret_label(line: str) -> bool:
    """Whether a line opens with a label that sounds secret, however that is set."""
    return has_colon_or_bold_label(line) or has_gm_label(line)


def has_colon_or_bold_label(line: str) -> bool:
    """Whether a line opens as "**GM note:** he lies" does."""
    label = _LABEL.match(line)
    return label is not None and is_secret_title(label["before_colon"] or label["bold"])


def has_gm_label(line: str) -> bool:
    """Whether a line opens with words such as "GM only". Since those name the GM, they count however they are set."""
    if _OPENS_WITH_A_LINK.match(line):
        return False
    line = _EMPHASIS_TAG.sub("**", line)
    if emphasised := _EMPHASISED_LINE.fullmatch(line):
        return any(map(is_for_the_gm, re.split("[:()]", emphasised[2])))
    label = _LOOSE_LABEL.match(line)
    return label is not None and is_for_the_gm(label[1])


def start_of_inner_label(line: str) -> int | None:
    """Where a secret label in bold starts a later sentence of a line, if one does."""
    return next((label.start() for label in _LABEL_IN_A_LINE.finditer(line) if is_secret_title(label[1])), None)


def is_only_a_label(markdown: str) -> bool:
    """Whether a paragraph such as **GM notes** stands in for a heading."""
    markdown = _EMPHASIS_TAG.sub("**", markdown)
    if label := _LABEL.match(markdown):
        return not markdown[label.end() :].strip("*_: ")
    return is_for_the_gm(markdown) and not _OPENS_WITH_A_LINK.match(markdown)


def without_code(markdown: str) -> str:
    """A sentence without its code spans. A backtick inside a word is an apostrophe."""
    markdown = re.sub(r"(?<=[^\W\d])`(?=[^\W\d])", "'", markdown)
    return re.sub(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", "", markdown)
