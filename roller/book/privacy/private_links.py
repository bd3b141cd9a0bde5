"""Cuts the links to private things out of a page's text, so that not even a file's name is left."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto

from roller.book.layout import stem_of
from roller.book.linking.addresses import split_target
from roller.book.pages.numbered_text import Edit, NumberedText
from roller.book.pages.page import Page, PageText, read_page
from roller.book.pages.titles import letters
from roller.book.pages.written_links import PRIVATE_TARGET, Place, WrittenLink

_MOST_ROUNDS = 3  # a link's words may hold a picture


class LinkPrivacy(Enum):
    """Whether a link leads to something private."""

    PUBLIC = auto()
    PRIVATE_FILE = auto()
    PRIVATE_PART = auto()


def without_private_links(
    page: Page, privacy_of: Callable[[WrittenLink], LinkPrivacy], picture_for: Callable[[WrittenLink], str]
) -> Page:
    """The page, with each link to something private turned into its words, and each such embed into nothing.

    A link to a drawing leads to the `picture_for` it instead, if there is one. The page is parsed again after each try.
    If a link is still there in the end, the page is left empty.
    """
    for attempt in range(_MOST_ROUNDS + 2):
        private = {link: privacy for link in page.links if (privacy := privacy_of(link)) is not LinkPrivacy.PUBLIC}
        if not private:
            return page
        if attempt < _MOST_ROUNDS:
            replacements = {
                link.source: _replacement(link, privacy, picture_for(link))
                for link, privacy in private.items()
                if link.source
            }
            front, body = (_replaced(text, replacements) for text in page.text[:2])
        else:  # a definition, a stat block's picture, or a link that was not found as it was parsed
            targets = [link.target for link in private]
            front, body = (text.edited(_removals(text.text, targets)) for text in page.text[:2])
        page = read_page(page.path, page.file, page.text._replace(front=front, body=body))
    return read_page(page.path, page.file, PageText.of(""))


def with_rules_of(public: Page, page: Page) -> Page:
    """The GM's `page`, with each rule and sheet that players have just as it is in their `public` page.

    The whole table sees what these roll, so their labels must not name a secret heading by linking to it.
    """
    body = page.text.body
    edits = []
    for block in public.blocks:
        if "[" not in "".join(body.lines_numbered(block.lines)) or block.kind not in ("rule", "sheet"):
            continue
        for number in block.lines:
            wanted = "".join(public.text.body.lines_numbered(range(number, number + 1)))
            index = bisect_left(body.numbers, number)
            if body.numbers[index] == number and body.lines[index] != wanted:
                edits.append(Edit(body.start_of(index), body.start_of(index) + len(body.lines[index]), wanted))
    return read_page(page.path, page.file, page.text._replace(body=body.edited(edits))) if edits else page


def _replacement(link: WrittenLink, privacy: LinkPrivacy, picture: str) -> str:
    if picture and link.place is Place.SENTENCE:
        words = link.words or stem_of(picture).partition(".")[0]
        return f"![[{picture}|{words}]]" if link.is_embed else f"[[{picture}|{words}]]"
    if link.place in (Place.SHEET_SOURCE, Place.UNRUN):
        return f"[[{PRIVATE_TARGET}]]"
    if link.is_embed:
        return ""
    target = split_target(link.target, is_wiki=link.is_wiki)
    repeats_the_heading = letters(link.words) in map(letters, target.places)
    if link.words and not repeats_the_heading:
        return link.words
    return (
        re.sub(r"\.md$", "", target.name.rpartition("/")[2])
        if link.is_wiki or privacy is LinkPrivacy.PRIVATE_PART
        else ""
    )


def _replaced(text: NumberedText, replacements: dict[str, str]) -> NumberedText:
    edits = []
    for source, replacement in replacements.items():
        for start, end in _places_of(source, text.text):
            words = replacement.replace("|", "\\|") if "\\|" in text.text[start:end] else replacement
            edits.append(Edit(start, end, words))
    return text.edited(edits)


def _places_of(source: str, text: str) -> Iterator[tuple[int, int]]:
    """Finds a link as it was written, which may be with a quote's margin, or the escapes of a table or of YAML."""
    is_reference = source.endswith("]") and not source.endswith("]]")
    if is_reference or re.search(r"""[\n|"']""", source):
        spellings = {"\n": r"\n[ \t>]*", "|": r"\\?\|", '"': r'\\?"', "'": "''?", " ": r"\s+"}
        pattern = "".join(spellings.get(character) or re.escape(character) for character in source)
        if is_reference:  # [mill] is also a part of [mill](other.md), and of its own definition
            pattern = rf"(?<!\[){pattern}(?![(\[:\]])"
        yield from (found.span() for found in re.finditer(pattern, text))
        return
    start = text.find(source)
    while start >= 0:
        yield start, start + len(source)
        start = text.find(source, start + len(source))


def _removals(text: str, targets: Sequence[str]) -> Iterator[Edit]:
    for target in filter(None, set(targets)):
        written = re.escape(target)
        definition = rf"^[ \t>]*\[[^\]\n]+\]:\s*<?{written}.*"
        yield from (Edit(*found.span()) for found in re.finditer(f"{definition}|{written}", text, re.MULTILINE))
