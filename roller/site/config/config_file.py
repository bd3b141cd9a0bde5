"""mkdocs.yml as it is written: where each setting is, and the mistakes that YAML would pass over in silence."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from roller.declared.yaml.nodes import Map, Text
from roller.declared.yaml.reader import read_yaml
from roller.errors import RollerError, quoted, unknown
from roller.site.config.mending import explained_by_mending

ROLLER = ("plugins", "roller")
SETTINGS = ("games", "rulings", "offline", "relays", "pyodide_dir")

_TEXTS = ("site_name", "site_description", "copyright")
_NOT_TEXT = re.compile(r"[-+.]?\d[\d_.:-]*|yes|no|true|false|on|off|null|~", re.IGNORECASE)  # as MkDocs reads it
_TOP_LEVEL = (*_TEXTS, "site_url", "plugins", "nav", "theme", "markdown_extensions", "validation")
_RULING = re.compile(r"[\w-]+\.[a-z]\w*")
_NO_SPACE_IN_NAV = re.compile(r"[^:/]+:(?!//)\S[^:]*\.md")
_MISPLACED = (
    "This line is at the wrong depth. games:, rulings: and offline: go under - roller:, four spaces further in than "
    "its dash, and each game or ruling two spaces further in than those."
)

Keys = tuple[str, ...]
Pair = tuple[Keys, Text, Any, Map]


class ConfigFile:
    def __init__(self, path: Path) -> None:
        """Refuses a file that is not YAML."""
        self.path = path
        try:
            self.text = path.read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise self.mistake(1, "This file is not UTF-8. Save it again with the encoding UTF-8.") from None
        except OSError as error:
            raise RollerError(f"Cannot read {path}: {error.strerror}. Run this in the rulebook's folder.") from None
        try:
            self.pairs = list(_pairs(read_yaml(self.text, explain=True)))
        except RollerError as error:
            raise self._mended(error) from None

    def mistake(self, line: int, message: str) -> RollerError:
        return RollerError(f"{self.path.name}, line {line}: {message}")

    def line_of(self, *keys: str) -> int:
        """The line of the setting at these keys, or else of the nearest one above it."""
        places = {(*above, key): key.line for above, key, _, _ in self.pairs}
        return next((places[keys[:end]] for end in range(len(keys), 0, -1) if keys[:end] in places), 1)

    def line_with(self, text: str) -> int:
        lines = enumerate(self.text.split("\n"), 1)
        return next((at for at, line in lines if text in line and not line.lstrip().startswith("#")), 1)

    def refused(self, key: str, complaint: str, known: Sequence[str]) -> RollerError:
        """MkDocs' complaint about a setting, at that setting's line."""
        if key not in known:
            return self.mistake(self.line_of(key), str(unknown("setting", key, known)))
        written = [name for above, name, _, _ in self.pairs if not above]
        if key not in written:
            if strays := [name for name in written if name not in known]:
                return self.refused(strays[0], complaint, known)
            return self.mistake(1, f"{key} is missing. Add a line that starts with {key}: and gives its value.")
        if complaint.startswith("Required"):
            return self.mistake(self.line_of(key), f"{key} is empty. Write its value after the colon.")
        first, culprit = self.line_of(key), re.search(r"""["'](\S+?)["']""", complaint)
        below = enumerate(self.text.split("\n")[first - 1 :], first)
        line = next((at for at, text in below if culprit and re.search(rf"\b{re.escape(culprit[1])}\b", text)), first)
        return self.mistake(line, f"{key}: {complaint.splitlines()[0].rstrip('.')}. Check what is written here.")

    def check(self, *, whole: bool) -> None:
        """Unless `whole`, only what bears on this plugin: the rest of a site's settings are its owner's affair."""
        for keys, line, message in _slips(self.pairs, self.text):
            if whole or keys[:2] in (ROLLER, ROLLER[:1]) or (keys[-1] in SETTINGS and len(keys) <= 2):
                raise self.mistake(line, message) if message else self._mended(RollerError(_MISPLACED, line=line))

    def check_icons(self, is_file: Callable[[str], bool]) -> None:
        """The theme would meet a missing icon with a traceback, and a missing picture with a hole in every page."""
        for above, key, value, _ in self.pairs:
            if above[:1] != ("theme",) or not isinstance(value, Text) or not value or ":" in value:
                continue
            if "icon" in (*above, key) and not is_file(f".icons/{value}.svg"):
                advice = "Name one of the Material Design Icons, as in material/sword."
                raise self.mistake(key.line, f"There is no icon named {quoted(value)}. {advice}")
            if len(above) == 1 and key in ("logo", "favicon") and not is_file(value.lstrip("/")):
                raise self.mistake(
                    key.line, f"There is no picture {quoted(value)}. Put it in docs/, or correct its name."
                )

    def _mended(self, error: RollerError) -> RollerError:
        error = explained_by_mending(self.text, error.line or 1, _is_sound) or error
        return self.mistake(error.line or 1, str(error))


def _slips(pairs: Sequence[Pair], text: str) -> Iterator[tuple[Keys, int, str]]:
    """Each with its keys and line. One with no message is a matter of layout, which mending the line will explain."""
    seen: dict[tuple[object, str], int] = {}
    lines = text.split("\n")
    for above, key, value, parent in pairs:
        keys, line = (*above, key), key.line
        ours = above[:2] == ROLLER
        place = ("plugins" if keys == ROLLER else id(parent), key.lower() if ours else key)
        if place in seen and key != "<<":
            yield keys, line, f'"{key}" is here twice, on lines {seen[place]} and {line}. Keep just one of them.'
        seen[place] = line
        lists_one_each = above == ROLLER[:1] or above[:1] == ("nav",)
        if (lists_one_each and key is not parent.pairs[0][0] and _in_list(parent, lines)) or _is_misplaced(above, key):
            yield keys, line, ""
        elif ours and (run_into := _line_run_into(keys, value, lines)):
            yield keys, run_into, ""
        elif keys[0] == "nav" and (run_together := next(filter(_NO_SPACE_IN_NAV.fullmatch, _texts_in(value)), None)):
            mended = run_together.replace(":", ": ", 1)
            yield keys, run_together.line, f"A space is missing after the colon. Write - {mended}"
        elif keys[0] == "nav" and (run_on := next((each for each in _texts_in(value) if ".md " in each), None)):
            yield keys, run_on.line + 1, ""
        elif not above and key in _TEXTS and _is_not_text(value, lines):
            written = lines[line - 1].partition(":")[2].strip()
            yield keys, line, f'Put this text in quotes, or part of it is misread. Write {key}: "{written}"'


def _is_misplaced(above: Keys, key: str) -> bool:
    if key in SETTINGS:
        return above != ROLLER and (above in ((), ROLLER[:1]) or above[:2] == ROLLER)
    if key in _TOP_LEVEL:
        return above == ROLLER[:1] or above[:2] == ROLLER
    return bool(_RULING.fullmatch(key)) and above in ((), ROLLER[:1], ROLLER, (*ROLLER, "games"))


def _texts_in(value: object) -> list[Text]:
    return [each for each in value if isinstance(each, Text)] if isinstance(value, list) else []


def _in_list(mapping: Map, lines: Sequence[str]) -> bool:
    return lines[mapping.line - 1].lstrip().startswith("- ")


def _line_run_into(keys: Keys, value: object, lines: Sequence[str]) -> int:
    """YAML takes `facets:no`, alone under `games:` or too far in, for more of the text above. 0 if it has not."""
    if not (isinstance(value, Text) and value.is_plain and ":" in value) or keys[-1] in ("pyodide_dir", "relays"):
        return 0
    last_word = value.split()[-1]
    return next((at for at, line in enumerate(lines, 1) if at >= value.line and last_word in line), value.line)


def _is_not_text(value: object, lines: Sequence[str]) -> bool:
    if not isinstance(value, Text):
        return "!ENV" not in lines[getattr(value, "line", 1) - 1]
    cut_short = re.search(rf"{re.escape(value)} +#\d", lines[value.line - 1])
    return bool(value and value.is_plain and (_NOT_TEXT.fullmatch(value) or cut_short))


def _pairs(node: object, above: Keys = ()) -> Iterator[Pair]:
    """Every name and its value, with the names above it. A list adds no name."""
    if isinstance(node, Map):
        for key, value in node.pairs:
            yield above, key, value, node
            yield from _pairs(value, (*above, key))
    for item in node if isinstance(node, list) else ():
        yield from _pairs(item, above)


def _is_sound(text: str) -> bool:
    try:
        pairs = list(_pairs(read_yaml(text)))
    except RollerError:
        return False
    strays = (key for above, key, _, _ in pairs if above == ROLLER and key not in SETTINGS)
    return not any(strays) and not any(_slips(pairs, text))
