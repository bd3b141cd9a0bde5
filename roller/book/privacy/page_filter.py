"""Filters one page's text for an audience, and finds the marks in it that make the whole page private."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from roller.book.diagnostics import Cause
from roller.book.layout import is_front_page, stem_of
from roller.book.pages.fences import is_shown_as_code
from roller.book.pages.front_matter import Properties
from roller.book.pages.numbered_text import Edit, NumberedText
from roller.book.pages.page import PageText
from roller.book.pages.titles import letters
from roller.book.privacy.audience import Withheld
from roller.book.privacy.block_marks import box_mark_in, class_mark_in, html_classes_in, mark_among
from roller.book.privacy.code import CodeMap
from roller.book.privacy.comments import LIST_SEPARATOR, cut_comments, cut_comments_in_data
from roller.book.privacy.definitions import with_definitions_in_use
from roller.book.privacy.page_marks import PageMarks, inline_tags, marks_of, misplaced_front_matter, withheld_by_tags
from roller.book.privacy.secret import Secret, secret_lines
from roller.book.privacy.secret_blocks import SecretBlocks
from roller.book.privacy.secret_data import maps_as_pictures, secrets_in_fences, secrets_in_properties
from roller.book.privacy.secret_html import secrets_in_html
from roller.book.privacy.vocabulary import MAY_HAVE_A_MARK, is_secret_title, title_or_part_is_secret

_MAY_HAVE_A_MAP = re.compile(r"(?:```|~~~) *(?:leaflet|\w*map)|text-mapper", re.IGNORECASE)
_FENCE = re.compile("```|~~~")
_COMMENT = re.compile("%%|<!--")
_FRONT_MATTER_UNDER_THE_TITLE = re.compile(
    r"\s*# .*\n\s*?^(---+ *\n(?:(?:[a-z][\w-]*:|[ \t]+\S|- ).*\n)+---+ *$)", re.M
)
_MOST_ROUNDS = 10
_CACHED_PAGES = 20_000  # `mkdocs serve` filters every page again after each edit


class FilteredPage(NamedTuple):
    """A page's `text` for one audience.

    `withheld` has the reasons to keep back all of it, and `notes` each cause to tell the host of, with its line.
    """

    text: PageText
    withheld: list[Withheld]
    notes: list[tuple[Cause, int]]
    secret_count: int
    comment_count: int


@lru_cache(maxsize=_CACHED_PAGES)
def front_matter_marks(source: str) -> PageMarks:
    """The marks in a page's front matter.

    A mark in a comment still makes a page private, but does not make one public.
    """
    front = PageText.of(source).front
    marks = marks_of(Properties(front))
    uncommented = cut_comments_in_data(front)
    if not uncommented.comments:
        return marks
    outside_comments = marks_of(Properties(uncommented.text))
    in_comments = [reason for reason in marks.withheld if reason.cause is not Cause.UNCLEAR_MARK]
    return outside_comments._replace(withheld=[*outside_comments.withheld, *in_comments])


@lru_cache(maxsize=_CACHED_PAGES)
def without_comments(source: str) -> PageText:
    """A page's text with its comments cut, and with its secrets left in and not looked for."""
    written = PageText.of(source)
    return PageText(cut_comments_in_data(written.front).text, cut_comments(written.body, keep_secrets=True).text)


@lru_cache(maxsize=_CACHED_PAGES)
def filter_page(path: str, source: str, *, keep_secrets: bool, guesses: bool) -> FilteredPage:
    """Cuts the comments out of a page. Its secrets are cut too, or with `keep_secrets` marked where they stand."""
    written = PageText.of(source)
    front = cut_comments_in_data(written.front)
    body = cut_comments(written.body, keep_secrets=keep_secrets)
    properties = Properties(front.text)
    notes = [(Cause.NEVER_CLOSED, line) for line in (front.unclosed_line, body.unclosed_line) if line]
    withheld = list(_withheld_by_name(path, properties))
    if body.unopened_line:
        withheld.append(Withheld(cause=Cause.UNCLEAR_MARK, line=body.unopened_line))
    for comment in body.comments:
        withheld += withheld_by_tags((tag[1] for tag in inline_tags(comment.strip("%"))), 0)

    text = body.text
    if body.pair_count and not keep_secrets:
        with_pairs = cut_comments(written.body, keep_secrets=True).text
        text = with_definitions_in_use(CodeMap(with_pairs), text)
    if (fence := _unclosed_fence_over_secrets(text)) is not None:
        notes.append((Cause.NEVER_CLOSED, text.numbers[fence]))
        text = text.edited([Edit(text.start_of(fence), len(text.text))])
    if _MAY_HAVE_A_MAP.search(text.text):
        text = text.edited(maps_as_pictures(CodeMap(text)))
    secrets: list[Secret] = []
    lines = set(body.secret_lines)
    if _may_have_secrets(text.text):
        code = CodeMap(text)
        withheld += _withheld_by_body(path, properties, code, guesses)
        secrets = _find_secrets(code, guesses)
        notes += [(secret.cause, text.number_at(secret.start)) for secret in secrets if secret.cause]
        if keep_secrets:
            lines.update(_lines_of(text, secrets))
            text = text.edited(Edit(*secret[:2], secret.for_gm) for secret in secrets if secret.for_gm is not None)
        elif secrets:
            text = _cut_secrets(with_definitions_in_use(code, _without(text, secrets)), guesses)

    in_front = list(secrets_in_properties(properties, partial(_public_markdown, guesses=guesses), guesses=guesses))
    notes += [(secret.cause, properties.written.number_at(secret.start)) for secret in in_front if secret.cause]
    front_text = front.text if keep_secrets or not in_front else _without(properties.written, in_front)

    is_emptied = not text.text.replace(LIST_SEPARATOR, "").strip()
    # A folder's front page is of use for its front matter alone.
    if is_emptied and (secrets or body.pair_count or (body.comments and not is_front_page(path))):
        guessed = all(secret.cause is Cause.GUESSED_PART for secret in secrets)
        withheld.append(Withheld(cause=Cause.GUESSED_PAGE if secrets and guessed else None))
    filtered = PageText(front_text, text, frozenset(lines))
    secret_count = len(secrets) + len(in_front) + body.pair_count
    return FilteredPage(filtered, withheld, notes, secret_count, len(front.comments + body.comments))


def _unclosed_fence_over_secrets(text: NumberedText) -> int | None:
    """The line, counted from 0, of a fence that is never closed and so would show secrets or comments as code."""
    if not _FENCE.search(text.text) or not _may_have_comments_or_secrets(text.text):
        return None
    for fence in CodeMap(text).tree.walk():
        if fence.kind != "fence" or not is_shown_as_code(fence):
            continue
        # If another fence opens inside it, then it has taken that one's closing line.
        later_opening = re.search(rf"^{fence.fence}\w", fence.text, re.MULTILINE)
        if (later_opening or not fence.has_closing_line) and _may_have_comments_or_secrets(fence.text):
            return fence.line
    return None


def _may_have_comments_or_secrets(text: str) -> bool:
    return bool(_COMMENT.search(text)) or _may_have_secrets(text)


def _may_have_secrets(text: str) -> bool:
    """A quick test that spares parsing most pages a second time."""
    if MAY_HAVE_A_MARK.search(text) or any(misplaced_front_matter(text)):
        return True
    names = [*html_classes_in(text), *(tag[1] for tag in inline_tags(text))]
    return bool(mark_among(names) or class_mark_in(text) or box_mark_in(text))


def _find_secrets(code: CodeMap, guesses: bool) -> list[Secret]:
    """The outermost secrets of a page, in order."""
    found = [
        *SecretBlocks(code, guesses=guesses).find(),
        *secrets_in_html(code, guesses=guesses),
        *secrets_in_fences(code, partial(_public_markdown, guesses=guesses), guesses=guesses),
    ]
    if misplaced := _FRONT_MATTER_UNDER_THE_TITLE.match(code.masked.text):
        first, last = map(code.body.index_at, misplaced.span(1))
        found.append(secret_lines(code.body, first, last + 1, Cause.UNCLEAR_MARK))
    secrets: list[Secret] = []
    for secret in sorted(found, key=lambda secret: (secret.start, -secret.end)):
        if not secrets or secret.end > secrets[-1].end:
            secrets.append(secret)
    return secrets


def _without(text: NumberedText, secrets: list[Secret]) -> NumberedText:
    return text.edited(secret.removal for secret in secrets)


def _cut_secrets(text: NumberedText, guesses: bool) -> NumberedText:
    """Cuts until nothing is found, since a cut can change how the blocks around it are read."""
    for _ in range(_MOST_ROUNDS):
        secrets = _find_secrets(CodeMap(text), guesses) if _may_have_secrets(text.text) else []
        if not secrets:
            return text
        text = _without(text, secrets)
    return text.edited([Edit(0, len(text.text))])


def _public_markdown(value: str, *, guesses: bool) -> str:
    """A property's value without its secrets."""
    text = NumberedText.starting_at(1, value)
    public = _cut_secrets(text, guesses)
    return value if public is text else public.text.strip()


def _lines_of(text: NumberedText, secrets: list[Secret]) -> Iterator[int]:
    for secret in secrets:
        if secret.for_gm is None:
            yield from text.numbers[text.index_at(secret.start) : text.index_at(secret.end - 1) + 1]


def _withheld_by_name(path: str, front: Properties) -> Iterator[Withheld]:
    title = front.text("title")
    if mark := class_mark_in(title):
        yield Withheld(cause=mark.cause, line=front.line_of("title"))
    if title_or_part_is_secret(title):
        yield Withheld(cause=Cause.GUESSED_PAGE, line=front.line_of("title"))
    if title_or_part_is_secret(stem_of(path)) or is_secret_title(stem_of(path).rpartition(".")[2]):
        yield Withheld(cause=Cause.GUESSED_PAGE)


def _withheld_by_body(path: str, front: Properties, code: CodeMap, guesses: bool) -> Iterator[Withheld]:
    """The reasons in a page's tags, in front matter that stands too low, and in its title."""
    text = code.masked
    for tag in inline_tags(text.text):
        follows_a_sign = bool(text.text[max(tag.start() - 1, 0) : tag.start()].strip())  # (#gm) may be a chat's channel
        for reason in withheld_by_tags([tag[1]], text.number_at(tag.start())):
            yield reason._replace(cause=reason.cause or Cause.UNCLEAR_MARK) if follows_a_sign else reason
    for found in misplaced_front_matter(text.text):
        line = text.number_at(found.start())
        settings = NumberedText.starting_at(line, found[found.lastindex or 0])
        for reason in marks_of(Properties(settings)).withheld:
            if not reason.cause:
                yield reason._replace(cause=Cause.UNCLEAR_MARK, line=line)
    headings = [node for node in code.tree.children if node.kind == "heading"]
    if headings and headings[0].level == 1 and (mark := SecretBlocks(code, guesses=guesses).mark_of(headings[0])):
        names = filter(None, (letters(stem_of(path)).lstrip("0123456789"), letters(front.text("title"))))
        is_its_title = sum(node.level == 1 for node in headings) == 1
        if is_its_title or any(name in letters(headings[0].text) for name in names):
            cause = Cause.GUESSED_PAGE if mark.cause is Cause.GUESSED_PART else mark.cause
            yield Withheld(cause=cause, line=text.numbers[headings[0].line])
