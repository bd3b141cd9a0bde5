"""mkdocs.yml as it is written: where each setting is, and the mistakes that YAML would pass over in silence."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from roller.declared.yaml.edits import Edit, has_content, indent_of
from roller.declared.yaml.mistakes import explain
from roller.declared.yaml.nodes import Map, Text
from roller.declared.yaml.reader import read_yaml
from roller.errors import RollerError, quoted, unknown_name_error

ROLLER = ("plugins", "roller")
SETTINGS = ("games", "rulings", "offline", "relays", "pyodide_dir")
MKDOCS_SETTINGS = re.findall(
    r"\w+",
    """config_file_path site_name nav pages exclude_docs draft_docs not_in_nav site_url site_description
    site_author theme docs_dir site_dir copyright google_analytics dev_addr use_directory_urls repo_url
    repo_name edit_uri_template edit_uri extra_css extra_javascript extra_templates markdown_extensions
    mdx_configs strict remote_branch remote_name extra plugins hooks watch validation""",
)

_SEARCH_BUDGET = 2_000_000  # characters that may be read again in the search for a fix
_TEXTS = ("site_name", "site_description", "copyright")
_PATTERN_LISTS = ("exclude_docs", "draft_docs", "not_in_nav")  # MkDocs takes these as text, with a pattern on each line
_NOT_TEXT = re.compile(r"[-+.]?\d[\d_.:-]*|yes|no|true|false|on|off|null|~", re.IGNORECASE)  # as MkDocs reads it
_TOP_LEVEL = (*_TEXTS, "site_url", "plugins", "nav", "theme", "markdown_extensions", "validation")
_RULING = re.compile(r"[\w-]+\.[a-z]\w*")
_GAME_WITH_CHOICE = re.compile(r"[:=]| (?:yes|no)$", re.IGNORECASE)
_NO_SPACE_IN_NAV = re.compile(r"[^:/]+:(?!//)\S[^:]*\.md")
_MISPLACED = (
    "This line is at the wrong depth. games:, rulings: and offline: go under - roller:, four spaces further in than "
    "its dash, and each game or ruling two spaces further in than those."
)
_NOT_A_PAIR = "Each game or ruling needs a line of its own, with no dash and a space after its colon, as in facets: no."

Keys = tuple[str, ...]


class Pair(NamedTuple):
    """A key and its value, with the keys `above` it and the map that holds it."""

    above: Keys
    key: Text
    value: Any
    parent: Map


class _Problem(NamedTuple):
    """A mistake in a file that is valid YAML. If it `is_layout`, a small edit may fix it."""

    keys: Keys
    line: int
    cause: str
    is_layout: bool = True


class ConfigFile:
    """A site's mkdocs.yml, which gives each mistake in it a line. Creating one refuses a file that is not YAML."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.text = path.read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise self.mistake(1, "This file is not UTF-8. Save it again with the encoding UTF-8.") from None
        except OSError as error:
            raise RollerError(f"Cannot read {path}: {error.strerror}. Run this in the rulebook's folder.") from None
        try:
            self.pairs = list(_pairs(read_yaml(self.text, precise_errors=True)))
        except RollerError as error:
            raise self._explained(error) from None

    def mistake(self, line: int, message: str) -> RollerError:
        """Return an error that names this file and a line of it."""
        return RollerError(f"{self.path.name}, line {line}: {message}")

    def line_of(self, *keys: str) -> int:
        """Return the line of the setting at these keys, or else of the nearest one above it."""
        places = {(*above, key): key.line for above, key, _, _ in self.pairs}
        return next((places[keys[:end]] for end in range(len(keys), 0, -1) if keys[:end] in places), 1)

    def line_with(self, text: str) -> int:
        """Return the first line that has this text and is not a comment."""
        lines = enumerate(self.text.split("\n"), 1)
        return next((at for at, line in lines if text in line and not line.lstrip().startswith("#")), 1)

    def explain_complaint(self, key: str, complaint: str, known: Sequence[str]) -> RollerError:
        """Turn MkDocs' complaint about a setting into an error at that setting's line."""
        if key not in known:
            return self.mistake(self.line_of(key), str(unknown_name_error("setting", key, known)))
        for problem in _problems(self.pairs, self.text):
            if problem.keys[0] == key:
                return self._error_for(problem)
        written = [name for above, name, _, _ in self.pairs if not above]
        if key not in written:
            if strays := [name for name in written if name not in known]:
                return self.explain_complaint(strays[0], complaint, known)
            return self.mistake(1, f"{key} is missing. Add a line that starts with {key}: and gives its value.")
        if complaint.startswith("Required"):
            return self.mistake(self.line_of(key), f"{key} is empty. Write its value after the colon.")
        line = self.line_of(key)
        if culprit := re.search(r"""["'](\S+?)["']""", complaint):
            below = enumerate(self.text.split("\n")[line - 1 :], line)
            line = next((number for number, text in below if re.search(rf"\b{re.escape(culprit[1])}\b", text)), line)
        return self.mistake(line, f"{key}: {complaint.splitlines()[0].rstrip('.')}. Check what is written here.")

    def check(self, *, whole: bool) -> None:
        """Raise the first mistake that YAML passed over.

        Unless `whole`, it checks only what bears on this plugin: the rest of a site's settings are its owner's affair.
        """
        for problem in _problems(self.pairs, self.text):
            keys = problem.keys
            is_ours = keys[:2] in (ROLLER, ROLLER[:1]) or (keys[-1] in SETTINGS and len(keys) <= 2)
            if whole or is_ours:
                raise self._error_for(problem)

    def check_icons(self, is_file: Callable[[str], bool]) -> None:
        """Refuse an icon or a picture that does not exist.

        The theme would meet a missing icon with a traceback, and a missing picture with a hole in every page.
        """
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

    def _error_for(self, problem: _Problem) -> RollerError:
        if problem.is_layout:
            return self._explained(RollerError(problem.cause, line=problem.line))
        return self.mistake(problem.line, problem.cause)

    def _explained(self, error: RollerError) -> RollerError:
        own_edits = _config_edits(self.text.split("\n"))
        error = explain(self.text, error, _is_valid, budget=_SEARCH_BUDGET, try_first=own_edits)
        return self.mistake(error.line or 1, str(error))


def _problems(pairs: Sequence[Pair], text: str) -> Iterator[_Problem]:
    """Yield the mistakes in a file that YAML has accepted."""
    seen: dict[tuple[object, str], int] = {}
    lines = text.split("\n")
    for pair in pairs:
        above, key, _, parent = pair
        keys = (*above, key)
        owner = "plugins" if keys == ROLLER else id(parent)  # each plugin is a map of its own
        place = (owner, key.lower() if above[:2] == ROLLER else key)
        if place in seen and key != "<<":
            cause = f'"{key}" is here twice, on lines {seen[place]} and {key.line}. Keep just one of them.'
            yield _Problem(keys, key.line, cause, is_layout=False)
        seen[place] = key.line
        if found := _layout_problem(pair, lines):
            yield _Problem(keys, *found)


def _layout_problem(pair: Pair, lines: Sequence[str]) -> tuple[int, str] | None:
    """Return the line and the cause, if YAML has read a pair otherwise than it was meant."""
    above, key, value, parent = pair
    keys = (*above, key)
    if _is_misplaced(above, key):
        return key.line, _MISPLACED
    has_one_key_per_item = above in (ROLLER[:1], ("markdown_extensions",)) or above[:1] == ("nav",)
    if has_one_key_per_item and key is not parent.pairs[0][0] and _in_list(parent, lines):
        return key.line, f"{quoted(key)} has run into the item above it. It lacks a dash, or is at the wrong depth."
    if keys == (*ROLLER, "games") and not isinstance(value, Map):
        games = value if isinstance(value, list) else [value]
        for game in games:
            if not isinstance(game, Text) or _GAME_WITH_CHOICE.search(game):
                return game.line, _NOT_A_PAIR
    takes_no_colon = above[:2] == ROLLER and key not in ("pyodide_dir", "relays")
    if takes_no_colon and isinstance(value, Text) and ":" in value and (value.is_plain or key == "rulings"):
        return value.line, _NOT_A_PAIR
    if keys[0] == "nav":
        for page in _texts_in(value):
            if _NO_SPACE_IN_NAV.fullmatch(page):
                return page.line, "A space is missing after the colon."
            if ".md " in page:
                return page.line + 1, "This line has run into the one above it. It lacks a dash, or is too far in."
    if not above and key in _TEXTS and _is_not_text(value, lines):
        return key.line, f"The text of {key} needs quotes, or part of it is misread."
    if not above and key in _PATTERN_LISTS and isinstance(value, list) and "!ENV" not in lines[key.line - 1]:
        return key.line, f"{key} takes no list. It needs a bar (|) after its colon, and a pattern on each line below."
    return None


def _config_edits(lines: Sequence[str]) -> Iterator[Edit]:
    """Yield the edits that only mkdocs.yml can need, because of the types that MkDocs gives its settings."""
    for index, line in enumerate(lines):
        key, _, rest = line.partition(":")
        written = rest.partition(" # ")[0].strip()
        if key in _PATTERN_LISTS and not written:
            yield _list_to_text(lines, index, key)
        is_misread = _NOT_TEXT.fullmatch(written) or re.fullmatch(r"[\[{].*|\w.* #\d.*", written)
        if key in _TEXTS and is_misread and '"' not in written:
            fixed = f'{key}: "{written}"'
            yield Edit({index: fixed}, f"Put this text in quotes, or part of it is misread. Write {fixed}")


def _list_to_text(lines: Sequence[str], index: int, key: str) -> Edit:
    """Return the edit that turns the list under a key into lines of text."""
    new_lines = {index: f"{key}: |"}
    advice = "drop the dashes"
    is_indented = True
    for below in range(index + 1, len(lines)):
        line = lines[below]
        if line.lstrip().startswith("- "):
            item = line.strip().removeprefix("- ")
            new_lines[below] = "  " + item.strip("\"'")
            is_indented = is_indented and indent_of(line) > 0
            if item.startswith(('"', "'")):
                advice = "drop the dashes and the quotes"
        elif has_content(line):
            break
    message = f"{key} takes lines of text, not a list. Write a bar after the colon, as in {key}: |, and {advice}."
    return Edit(new_lines, message if is_indented else f"{message} Start each of those lines with 2 spaces.")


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


def _is_not_text(value: object, lines: Sequence[str]) -> bool:
    """Return whether MkDocs would read a value as something else than the text that was typed."""
    if not isinstance(value, Text):
        return "!ENV" not in lines[getattr(value, "line", 1) - 1]
    cut_short = re.search(rf"{re.escape(value)} +#\d", lines[value.line - 1])
    return bool(value and value.is_plain and (_NOT_TEXT.fullmatch(value) or cut_short))


def _pairs(node: object, above: Keys = ()) -> Iterator[Pair]:
    """Yield every key with its value, at any depth. A list adds no key."""
    if isinstance(node, Map):
        for key, value in node.pairs:
            yield Pair(above, key, value, node)
            yield from _pairs(value, (*above, key))
    elif isinstance(node, list):
        for item in node:
            yield from _pairs(item, above)


def _is_valid(text: str) -> bool:
    """Return whether an edited file is free of mistakes. It is strict, since it judges our guesses at a fix."""
    try:
        pairs = list(_pairs(read_yaml(text)))
    except RollerError:
        return False
    for above, key, value, _ in pairs:
        if above == ROLLER and key not in SETTINGS:
            return False
        if not above and key not in (*MKDOCS_SETTINGS, "INHERIT"):
            return False
        if above in (ROLLER[:1], ("markdown_extensions",)) and isinstance(value, list):  # options are a map
            return False
        texts = [value] if isinstance(value, Text) else _texts_in(value)
        if key not in _TEXTS and any(each.is_folded for each in texts):  # a line has run into the one above it
            return False
    return not any(_problems(pairs, text))
