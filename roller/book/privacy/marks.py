"""The marks that make a whole page or folder private."""

import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from roller.book.front_matter import Properties, truth_of

_FOLDERS = ("_drafts", "private")
_TEMPLATE_SETTINGS = {"templates.json": "folder", "plugins/templater-obsidian/data.json": "templates_folder"}
_MARK = re.compile(
    r"""(?:^|[{,])[ \t-]*["']?((?:dg[-_])?publish|published|share|draft|private)["']?[ \t]*[:=]+[-\s\["'“‘]*(\w+)""",
    re.IGNORECASE | re.MULTILINE,
)
PRIVATE_TAG = r"(?:private|gm-only)(?![\w-])"
_TAGS = re.compile(rf"""^[ \t{{]*["']?tags?["']?[ \t]*[:=].*?(?<![\w/-]){PRIVATE_TAG}""", re.I | re.M | re.S)


class PrivacyMarks(NamedTuple):
    """What a page's front matter asks for. One that `opts_in` comes from a tool that publishes only marked pages."""

    is_private: bool
    is_public: bool
    opts_in: bool


def marks_of(front: Properties) -> PrivacyMarks:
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
    return PrivacyMarks(hides or is_tagged, opts_in or bool(said & {("publish", True), ("published", True)}), opts_in)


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
