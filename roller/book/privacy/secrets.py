"""Cuts secret boxes and sections out of a page."""

import re
from collections.abc import Iterator

from roller.book.privacy.comments import Published
from roller.book.tree import PageNode, read_blocks

_KINDS = {"secret", "secrets", "gm", "dm", "private", "gm-only", "dm-only"}
_MAY_HAVE_A_SECRET = re.compile(r"secret|private|\b[gd]m\b", re.IGNORECASE)
_SECRET_CLASS = re.compile(r"\{[^{}]*\.secret\b[^{}]*\}", re.IGNORECASE)
_STRAY_BOX = re.compile(rf"^[ \t>]*(?:\[!|(?:!!!|\?\?\?\+?) ?)(?:{'|'.join(_KINDS)})\b", re.IGNORECASE | re.MULTILINE)
_SOUNDS_SECRET = re.compile(
    r"((gm|dm|keeper|referee|warden)(['’]?s)?[ -](notes?|only|secrets?|eyes only|info\w*)|secrets?|spoilers?"
    r"|for the [gd]m( only)?)\W*",
    re.IGNORECASE,
)


def sounds_secret(heading: str) -> bool:
    return bool(_SOUNDS_SECRET.fullmatch(heading.strip()))


def without_secrets(page: Published) -> Published:
    """Without secret boxes, and the blocks and sections that have the class `secret`."""
    if not _MAY_HAVE_A_SECRET.search(page.text):
        return page
    lines = page.text.split("\n")
    spans = list(_secret_spans(read_blocks(page.text, range(len(lines) + 1), {})))
    gone = {at for start, end in spans for at in range(start + 1, end)}
    cut = [*page.cut, *("\n".join(lines[start:end]) for start, end in spans)]
    for start, _ in spans:  # a blank line stays, so that the text on either side does not run together
        margin = re.sub(r">?[^>]*$" if "[!" in lines[start] else r"[^>\s].*", "", lines[start].partition("[!")[0])
        if lines[start].lstrip("> \t").startswith("|"):
            gone.add(start)
        lines[start] = margin if not margin.strip("> \t") else ""
    kept = [at for at in range(len(lines)) if at not in gone]
    numbers = [*(page.numbers[at] for at in kept), page.numbers[-1]]
    return page._replace(text="\n".join(lines[at] for at in kept), numbers=numbers, cut=cut)


def _secret_spans(parent: PageNode) -> Iterator[tuple[int, int]]:
    done = 0
    for at, node in enumerate(parent.children):
        if node.line < done:
            continue
        if not _is_secret(node):
            # Too far indented, or with no >, it is no box. It was still meant as one.
            if node.kind in ("paragraph", "code_block") and (stray := _STRAY_BOX.search(node.text)):
                yield node.line + node.text.count("\n", 0, stray.start()), node.end
            yield from _secret_spans(node)
            continue
        following, done = parent.children[at + 1 : None if node.kind == "heading" else at + 2], node.end
        if node.kind == "heading":
            done = next((each.line for each in following if each.level <= node.level), parent.end)
        elif following and following[0].kind == "paragraph" and following[0].line == node.end and _lacks_a_body(node):
            done = following[0].end  # its writer forgot to indent it
        yield node.line, max(done, node.meta.get("id_line", 0) + 1)


def _lacks_a_body(box: PageNode) -> bool:
    return box.kind == "box" and all(child.kind == "title" for child in box.children)


def _is_secret(node: PageNode) -> bool:
    if node.kind == "box" and _KINDS.intersection(node.meta["kinds"]):
        return True
    is_marked = node.holds_a_sentence and _SECRET_CLASS.search(re.sub(r"(`+).+?\1", "", node.text))
    return bool(is_marked) or "secret" in node.attrs.get("class", "").lower().split()
