"""mkdocs.yml as it is written: where each setting is, and the slips that YAML would pass over in silence."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from roller.declared.yaml_slips import explained
from roller.errors import RollerError, unknown
from roller.site.slips.mending import explained_by_mending

ROLLER = ("plugins", "roller")
SETTINGS = ("games", "rulings", "offline", "pyodide_dir")

_TEXTS = ("site_name", "site_description", "copyright")
_TEXT_TAGS = ("tag:yaml.org,2002:str", "!ENV")
_TOP_LEVEL = (*_TEXTS, "site_url", "plugins", "nav", "theme", "markdown_extensions", "validation")
_RULING = re.compile(r"[\w-]+\.[a-z]\w*")
_MISPLACED = (
    "This line is at the wrong depth. games:, rulings: and offline: go under - roller:, four spaces further in than "
    "its dash, and each game or ruling two spaces further in than those."
)
_QUICK_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # its complaints are worded differently

Keys = tuple[str, ...]
Pair = tuple[Keys, yaml.ScalarNode, yaml.Node, yaml.MappingNode]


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
            self.pairs = _pairs(self.text)
        except (yaml.MarkedYAMLError, yaml.reader.ReaderError) as error:
            raise self._mended(explained(error, self.text)) from None

    def mistake(self, line: int, message: str) -> RollerError:
        return RollerError(f"{self.path.name}, line {line}: {message}")

    def line_of(self, *keys: str) -> int:
        """The line of the setting at these keys, or else of the nearest one above it."""
        places = {(*above, key.value): _line(key) for above, key, _, _ in self.pairs}
        return next((places[keys[:end]] for end in range(len(keys), 0, -1) if keys[:end] in places), 1)

    def line_with(self, text: str) -> int:
        lines = enumerate(self.text.split("\n"), 1)
        return next((at for at, line in lines if text in line and not line.lstrip().startswith("#")), 1)

    def refused(self, key: str, complaint: str, known: Sequence[str]) -> RollerError:
        """MkDocs' complaint about a setting, at that setting's line."""
        if key not in known:
            return self.mistake(self.line_of(key), str(unknown("setting", key, known)))
        written = [name.value for above, name, _, _ in self.pairs if not above]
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

    def _mended(self, error: RollerError) -> RollerError:
        error = explained_by_mending(self.text, error.line or 1, _is_sound) or error
        return self.mistake(error.line or 1, str(error))


def _slips(pairs: Sequence[Pair], text: str) -> Iterator[tuple[Keys, int, str]]:
    """Each with its keys and line. One with no message is a matter of layout, which mending the line will explain."""
    seen: dict[tuple[object, str], int] = {}
    lines = text.split("\n")
    for above, key, value, parent in pairs:
        keys, line = (*above, key.value), _line(key)
        ours = above[:2] == ROLLER
        place = ("plugins" if keys == ROLLER else id(parent), key.value.lower() if ours else key.value)
        if place in seen and key.value != "<<":
            yield keys, line, f'"{key.value}" is here twice, on lines {seen[place]} and {line}. Keep just one of them.'
        seen[place] = line
        beside_a_plugin = above == ROLLER[:1] and key is not parent.value[0][0] and _in_list(parent, lines)
        if beside_a_plugin or _is_misplaced(above, key.value):
            yield keys, line, ""
        elif ours and isinstance(value, yaml.ScalarNode) and not value.style and _runs_on(keys, value):
            yield keys, value.end_mark.line + 1, ""
        elif not above and key.value in _TEXTS and _is_not_text(value, lines):
            written = lines[line - 1].partition(":")[2].strip()
            yield keys, line, f'Put this text in quotes, or part of it is misread. Write {key.value}: "{written}"'


def _is_misplaced(above: Keys, key: str) -> bool:
    if key in SETTINGS:
        return above != ROLLER and (above in ((), ROLLER[:1]) or above[:2] == ROLLER)
    if key in _TOP_LEVEL:
        return above == ROLLER[:1] or above[:2] == ROLLER
    return bool(_RULING.fullmatch(key)) and above in ((), ROLLER[:1], ROLLER, (*ROLLER, "games"))


def _in_list(mapping: yaml.MappingNode, lines: Sequence[str]) -> bool:
    return lines[mapping.start_mark.line][: mapping.start_mark.column].strip() == "-"


def _runs_on(keys: Keys, value: yaml.ScalarNode) -> bool:
    """YAML takes `facets:no`, alone under `games:` or too far in, for more of the text above."""
    return keys[-1] != "pyodide_dir" and ":" in value.value


def _is_not_text(value: yaml.Node, lines: Sequence[str]) -> bool:
    if not isinstance(value, yaml.ScalarNode):
        return True
    cut_short = re.match(r" +#\d", lines[value.end_mark.line][value.end_mark.column :]) and not value.style
    return bool(value.value and (value.tag not in _TEXT_TAGS or cut_short))


def _pairs(text: str, loader: Any = yaml.SafeLoader) -> list[Pair]:
    """Every name and its value, with the names above it. A list adds no name."""
    pairs: list[Pair] = []
    visited = set()

    def visit(node: yaml.Node | None, above: Keys) -> None:
        if isinstance(node, yaml.CollectionNode) and id(node) not in visited:
            visited.add(id(node))
            for child in node.value:
                if not isinstance(node, yaml.MappingNode):
                    visit(child, above)
                elif isinstance(child[0], yaml.ScalarNode):
                    pairs.append((above, child[0], child[1], node))
                    visit(child[1], (*above, child[0].value))

    visit(yaml.compose(text, loader), ())
    return pairs


def _is_sound(text: str) -> bool:
    try:
        pairs = _pairs(text, _QUICK_LOADER)
    except yaml.YAMLError:
        return False
    strays = (key for above, key, _, _ in pairs if above == ROLLER and key.value not in SETTINGS)
    return not any(strays) and not any(_slips(pairs, text))


def _line(node: yaml.Node) -> int:
    return node.start_mark.line + 1
