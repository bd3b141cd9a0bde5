"""What a host has marked private. It is cut from a page's text before the page is read, so nothing can leak it."""

import json
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from roller.book.front_matter import Properties, truth_of
from roller.book.tree import Node, read_blocks

_FOLDERS = ("_drafts", "private")
_TEMPLATE_SETTINGS = {"templates.json": "folder", "plugins/templater-obsidian/data.json": "templates_folder"}
_KINDS = {"secret", "secrets", "gm", "dm", "private", "gm-only", "dm-only"}
_MARK = re.compile(
    r"""(?:^|[{,])[ \t-]*["']?((?:dg[-_])?publish|published|share|draft|private)["']?[ \t]*[:=]+[-\s\["'“‘]*(\w+)""",
    re.IGNORECASE | re.MULTILINE,
)
_TAG = r"(?:private|gm-only)(?![\w-])"
_TAGS = re.compile(rf"""^[ \t{{]*["']?tags?["']?[ \t]*[:=].*?(?<![\w/-]){_TAG}""", re.I | re.M | re.S)
_INLINE_TAG = rf"(?<!\S)#{_TAG}(?![^{{}}\n]*\}})"
_COMMENT_OR_CODE = re.compile(rf"\\[\\`<]|`+|%%|<!--|{_INLINE_TAG}", re.IGNORECASE)
_MAY_HAVE_A_SECRET = re.compile(r"secret|private|\b[gd]m\b", re.IGNORECASE)
_SECRET_CLASS = re.compile(r"\{[^{}]*\.secret\b[^{}]*\}", re.IGNORECASE)
_STRAY_BOX = re.compile(rf"^[ \t>]*(?:\[!|(?:!!!|\?\?\?\+?) ?)(?:{'|'.join(_KINDS)})\b", re.IGNORECASE | re.MULTILINE)
_SOUNDS_SECRET = re.compile(
    r"((gm|dm|keeper|referee|warden)(['’]?s)?[ -](notes?|only|secrets?|eyes only|info\w*)|secrets?|spoilers?"
    r"|for the [gd]m( only)?)\W*",
    re.IGNORECASE,
)
_GONE, _JOINED = "\x01", "\x02"  # stand for a comment, and for each line break that was in it
_MOST_READINGS = 30


class Marks(NamedTuple):
    """What a page's front matter asks for. One that `opts_in` comes from a tool that publishes only marked pages."""

    is_private: bool
    is_public: bool
    opts_in: bool


class Published(NamedTuple):
    """A page's `text` with each line's number in the file, and one more. `cut` has the text of each part that is gone.

    `open_comment` is the line of one that is never closed, or 0.
    """

    text: str
    numbers: list[int]
    cut: list[str]
    has_private_tag: bool = False
    open_comment: int = 0


def marks_of(front: Properties) -> Marks:
    """A mark under another setting is that setting's own, unless the front matter is too broken to tell."""
    said: set[tuple[str, bool | None]] = set()
    is_tagged = False
    for line, entry in front.written:
        marks, tags = list(_MARK.finditer(entry)), _TAGS.search(entry)
        is_sound = bool(marks or tags) and isinstance(front.get(entry.partition(":")[0]), dict | list)
        counted = (mark for mark in marks if not (mark.start() and (is_sound or _is_prose(entry, mark))))
        said |= {(mark[1].lower().replace("_", "-"), truth_of(mark[2])) for mark in counted}
        is_tagged |= bool(tags and not (tags.start() and is_sound and line not in front.unreadable))
    hides = any(value is (name in ("draft", "private")) for name, value in said)
    opts_in = bool(said & {("dg-publish", True), ("share", True)})
    return Marks(hides or is_tagged, opts_in or bool(said & {("publish", True), ("published", True)}), opts_in)


def _is_prose(entry: str, mark: re.Match[str]) -> bool:
    return mark[0].startswith(",") and not entry.startswith("{")


def private_folders(paths: Iterable[str], read: Callable[[str], str]) -> set[str]:
    """In lower case, each with a slash at its end: those of a private name, and the vaults' template folders."""
    folders = set()
    for path in paths:
        *above, _ = path.lower().split("/")
        folders |= {"/".join([*above[: at + 1], ""]) for at, name in enumerate(above) if name in _FOLDERS}
        vault, _, setting = f"/{path}".partition("/.obsidian/")
        if setting in _TEMPLATE_SETTINGS and (folder := vault_setting(read(path), _TEMPLATE_SETTINGS[setting])):
            folders.add(f"{vault}/{str(folder).strip('/ ')}/".lstrip("/").lower())
    return folders


def vault_setting(file: str, name: str) -> object:
    """From one of Obsidian's JSON files. Each is looked for by itself, in case the rest is damaged."""
    found = re.search(rf'"{name}"\s*:\s*("(?:[^"\\\n]|\\["\\/]|\\u[0-9a-fA-F]{{4}})*"|true|false)', file)
    return found and json.loads(found[1], strict=False)


def sounds_secret(heading: str) -> bool:
    return bool(_SOUNDS_SECRET.fullmatch(heading.strip()))


def as_written(text: str, first_line: int) -> Published:
    return Published(text, list(range(first_line, first_line + text.count("\n") + 2)), [])


def without_comments(text: str, first_line: int) -> Published:
    """A comment may open anywhere outside code, and end in another block or never."""
    if not re.search(rf"%%|<!--|{_INLINE_TAG}", text, re.IGNORECASE):
        return as_written(text, first_line)
    kept, cut, at, tagged, is_open, readings = [], [], 0, False, False, 0
    code = _CodeFinder(text)
    while found := _COMMENT_OR_CODE.search(text, at):
        start, mark = found.start(), found[0]
        end = (code.end_of(found) if readings < _MOST_READINGS else 0) or found.end()
        if end > found.end() or mark not in ("%%", "<!--"):
            tagged |= end == found.end() and mark.startswith("#")
            kept.append(text[at:end])
            at = end
            continue
        closer = "%%" if mark == "%%" else "-->"
        is_open = (close := text.find(closer, start + 2)) < 0
        comment = text[start : len(text) if is_open else close + len(closer)]
        stands_alone = not text[max(0, start - 2) : start].strip() and text.startswith("\n\n", start + len(comment))
        if re.fullmatch(r"<!--\s*plain\s*-->", comment, re.IGNORECASE):
            stand_in = comment
        else:  # between two lists, an empty comment still keeps them apart
            stand_in = (
                "<!---->" * (stands_alone and text[start - 1 : start] == "\n") + _GONE + _JOINED * comment.count("\n")
            )
            cut += [comment] * bool(comment.strip("<!->% \n"))
        tagged |= bool(re.search(_INLINE_TAG, comment.strip("%"), re.IGNORECASE))
        kept += [text[at:start], stand_in]
        at = start + len(comment)
        if ("```" in comment or "~~~" in comment or code.is_fenced(at - 1)) and readings < _MOST_READINGS:
            # A fence may have opened in the comment, so what is code from here on has to be decided again.
            done, readings = "".join(kept), readings + 1
            text, kept, at = done + text[at:], [done], len(done)
            code = _CodeFinder(text)
    lines, numbers, number, last_comment = [], [], first_line, 0
    for line in "".join([*kept, text[at:]]).split("\n"):
        rest = re.sub(f"^[ \t]*[{_GONE}{_JOINED}]+ ?(?=\\S)", _indent_of, line).translate({1: None, 2: None})
        if _GONE not in line or rest.strip("> \t"):  # a blank line in its place would end a secret callout
            lines.append(rest)
            numbers.append(number + line[: len(line) - len(line.lstrip(f"{_GONE}{_JOINED} "))].count(_JOINED))
        last_comment = number + line[: line.rfind(_GONE)].count(_JOINED) if _GONE in line else last_comment
        number += 1 + line.count(_JOINED)
    return Published("\n".join(lines), [*(numbers or [number]), number], cut, tagged, last_comment * is_open)


def _indent_of(start: re.Match[str]) -> str:
    return start[0].partition(_GONE)[0]


class _CodeFinder:
    """Knows where a text is code, in which %% and <!-- mean nothing. A stat block is shown as prose, so it is none."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.blocks: dict[int, Node] = {}
        for node in read_blocks(text, range(len(self.starts)), {}).walk():
            if node.holds_a_sentence or (node.kind == "fence" and node.meta["info"].lower() != "statblock"):
                self.blocks |= dict.fromkeys(range(node.line, node.end), node)

    def _block_at(self, at: int) -> Node | None:
        return self.blocks.get(bisect(self.starts, at) - 1)

    def is_fenced(self, at: int) -> bool:
        return (block := self._block_at(at)) is not None and block.kind == "fence"

    def end_of(self, found: re.Match[str]) -> int:
        """Where the code ends that this mark is in, or opens. 0 if it does neither."""
        if not (block := self._block_at(found.start())):
            return 0
        end = self.starts[min(block.end, len(self.starts) - 1)]
        if block.kind == "fence":
            return end
        closing = (
            re.compile(rf"(?<!`){found[0]}(?!`)").search(self.text, found.end(), end) if found[0][0] == "`" else None
        )
        crosses_cells = closing and block.kind == "cell" and " | " in self.text[found.end() : closing.start()]
        return closing.end() if closing and not crosses_cells else 0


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


def _secret_spans(parent: Node) -> Iterator[tuple[int, int]]:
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


def _lacks_a_body(box: Node) -> bool:
    return box.kind == "box" and all(child.kind == "title" for child in box.children)


def _is_secret(node: Node) -> bool:
    if node.kind == "box" and _KINDS.intersection(node.meta["kinds"]):
        return True
    is_marked = node.holds_a_sentence and _SECRET_CLASS.search(re.sub(r"(`+).+?\1", "", node.text))
    return bool(is_marked) or "secret" in node.attrs.get("class", "").lower().split()
