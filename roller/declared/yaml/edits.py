"""Small edits that might fix a YAML text, each with the message that tells a host to make it.

These are only guesses, with the likeliest first. `mistakes.explain` finds out which one works.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from roller.errors import quoted
from roller.mechanics.numbers import counted

_REACH = 15  # how many lines from YAML's complaint a wrongly indented line may be
_MOST_LINES = 200  # that are considered for a correction, or moved together
_LONGEST_LINE = 1000  # a longer one is not corrected, which keeps the patterns below quick
_LONGEST_SHOWN = 160

_PAIR = re.compile(r"(?P<head>\s*(?:- )?[^:#\"'{]+: +)(?P<value>[^\s#].*?)\s*")
_NO_COLON = re.compile(
    r"(?P<key>\s*(?:- )?\w[\w.+-]*)"
    r"(?:\s*| *[;=] *(?P<word>[^\s:]+)\s*|;? +(?P<text>[\[{\"!].*|(?!(?:or|and|to) )[-+]?[\w(][^:]*))"
)
_VALUE_IN_BRACES = re.compile(r"(?<=: )[^\s\"'{\[][^{}\[\]]*?(?=, *[^,:{}]+: | *\})")
_QUESTION_IN_LIST = re.compile(r"(?<=[\[,])( *)([^,:\[\]{}\"']*\?[^,:\[\]{}]*)(?=[,\]])")


class Edit(NamedTuple):
    """A change to a text: the new content of some lines, by index, and the message that describes it."""

    new_lines: dict[int, str]
    message: str

    @property
    def line(self) -> int:
        """The first line that it changes, counted from 1."""
        return min(self.new_lines) + 1

    def apply(self, lines: Sequence[str]) -> str:
        return "\n".join(self.new_lines.get(index, line) for index, line in enumerate(lines))


def likely_edits(lines: Sequence[str], near: int) -> Iterator[Edit]:
    """Yield edits for a mistake at or around the line with index `near`. Those that change one line come first."""
    content = [index for index, line in enumerate(lines) if has_content(line)]
    nearest = sorted(content, key=lambda index: abs(index - near))[:_MOST_LINES]
    correctable = [index for index in nearest if len(lines[index]) <= _LONGEST_LINE]
    movable = [index for index in nearest if abs(index - near) <= _REACH and _is_entry(lines[index])]
    movable.sort(key=lambda index: (indent_of(lines[index]) % 2 == 0, _has_usual_indent(lines, index)))

    for index in correctable:
        yield from _corrections_of(lines, index)
        if abs(index - near) <= _REACH:
            yield from _added_dashes(lines, index)
    for index in movable:
        for indent in _likely_indents(lines, index):
            yield _moved(lines, [index], indent)
    yield from _repeated_corrections(lines, sorted(correctable), near)
    for index in movable:
        indents = _likely_indents(lines, index)
        for group in _groups_from(lines, index):
            for indent in indents:
                yield _moved(lines, group, indent)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def has_content(line: str) -> bool:
    """Return whether a line is neither blank nor a comment."""
    return line.strip()[:1] not in ("", "#")


# Corrections. Each returns the line as it should perhaps be, or unchanged if it does not apply.


def _retype_space(line: str) -> str:
    return re.sub(r":[^\S \t\r]", ": ", line)


def _add_space_after_colon(line: str) -> str:
    return re.sub(r"^([^:#\"']+):(?=[^\s/])", r"\1: ", line)


def _add_space_after_dash(line: str) -> str:
    return re.sub(r"^(\s*)-(?=[^\W\d])", r"\1- ", line)


def _add_colon(line: str) -> str:
    found = _NO_COLON.fullmatch(line)
    if not found:
        return line
    value = found["word"] or found["text"] or ""
    return f"{found['key']}: {value}".rstrip()


def _close_quotes(line: str) -> str:
    pair = _PAIR.fullmatch(line)
    if pair and re.fullmatch(r"\"[^\"]*|'[^']*", pair["value"]):
        return pair["head"] + pair["value"] + pair["value"][0]
    return line


def _close_bracket(line: str) -> str:
    code = _without_comment(line)
    for opening, closing in ("{}", "[]"):
        if code.count(opening) == code.count(closing) + 1:
            return code + closing
    return line


def _add_colon_in_braces(line: str) -> str:
    if "{" not in line:
        return line
    return re.sub(r"([{,] *(?:\w+(?= [-+]?\d+ *[,}])|\d[\d+-]*|label|hint|default|gm)) (?=[^:,{}]+[,}])", r"\1: ", line)


def _add_comma_in_braces(line: str) -> str:
    before, brace, inside = line.partition("{")
    inside = re.sub(r"(: [-+]?\d+) (?=[^:,{}]+: )", r"\1, ", inside)  # after a number, the next name may be long
    return before + brace + re.sub(r"(: [^:,{}]*[^:,{} ]) (?=[\w+-]+: )", r"\1, ", inside)


def _quote_in_brackets(line: str) -> str:
    def quote_if_needed(found: re.Match[str]) -> str:
        text = found[0]
        outside_parentheses = re.sub(r"\(.*\)", "", text)
        return _in_quotes(text) if re.search(r"[?,]|: | #", outside_parentheses) else text

    before, brace, inside = line.partition("{")
    line = before + brace + _VALUE_IN_BRACES.sub(quote_if_needed, inside)
    return _QUESTION_IN_LIST.sub(lambda found: found[1] + _in_quotes(found[2]), line)


def _quote_value(line: str) -> str:
    pair = _PAIR.fullmatch(_without_comment(line))
    if not pair:
        return line
    value = pair["value"]
    is_complete = re.fullmatch(r"\{.*|\[[^\]]*\]?|\[\[.*\]\]|\[\{.*|\"[^\"\\]*\"|'[^']*'|[|>][-+]?|!ENV .*", value)
    if is_complete or not re.search(r":( |$)|^[^\w(+-]|^- ", value):
        return line
    return pair["head"] + _in_quotes(re.sub(r'^"(.*)"$', r"\1", value))


def _quote_hash(line: str) -> str:
    pair = _PAIR.fullmatch(line)
    if pair and re.fullmatch(r"[^\"'{\[#][^#]* #[^\s#].*", pair["value"]):
        return pair["head"] + _in_quotes(_without_comment(pair["value"]))
    return line


def _quote_key(line: str) -> str:
    return re.sub(r"^(\s*)([^\w\s\"'(+-][^:]*)(?=:( |$))", lambda found: found[1] + _in_quotes(found[2]), line)


def _remove_dash(line: str) -> str:
    return re.sub(r"^(\s*)- (?=[^:]+:( |$))", r"\1", line)


def _item_to_pair(line: str) -> str:
    return re.sub(r"^(\s*)- ([^:=]+?)(?: *[:=] *| (?=(?:yes|no)\b))(?=\S)", r"\1\2: ", line)


_CORRECTIONS: tuple[tuple[Callable[[str], str], str], ...] = (
    (_retype_space, "What follows the colon is not an ordinary space. Type it again."),
    (_add_space_after_colon, "A space is missing after the colon."),
    (_add_space_after_dash, "A space is missing after the dash."),
    (_close_quotes, "These quotes are never closed."),
    (_close_bracket, "A bracket is never closed."),
    (_add_colon_in_braces, "A colon is missing."),
    (_add_comma_in_braces, "A comma is missing."),
    (_quote_in_brackets, "Inside brackets, text with a comma, a colon, a ? or a # needs quotes."),
    (_quote_value, "Text that has a colon or quotes in it, or that starts with a symbol, needs quotes."),
    (_quote_hash, "A # cuts this text short. A comment needs a space after its #, and text with a # needs quotes."),
    (_quote_key, "A name that starts with a symbol needs quotes."),
    (_add_colon, "The colon is missing."),
    (_remove_dash, "This line takes no dash."),
    (_item_to_pair, "This line takes no dash, and needs a colon and a space after its name."),
)


def _corrections_of(lines: Sequence[str], index: int) -> Iterator[Edit]:
    line = lines[index]
    tried = {line}
    for correct, cause in _CORRECTIONS:
        corrected = correct(line)
        if corrected not in tried:
            tried.add(corrected)
            yield Edit({index: corrected}, f"{cause} Write {_shown(corrected)}")
    yield from _line_breaks(lines, index)


def _repeated_corrections(lines: Sequence[str], indexes: Sequence[int], near: int) -> Iterator[Edit]:
    """Yield each correction for several lines at once, since a mistake is often a habit.

    It is tried on the lines beside the one at `near`, and then on all the lines that it fits.
    """
    parent = _parent_of(lines, near)
    for correct, cause in _CORRECTIONS:
        everywhere = {index: correct(lines[index]) for index in indexes if correct(lines[index]) != lines[index]}
        siblings = {index: line for index, line in everywhere.items() if _parent_of(lines, index) == parent}
        for new_lines in (siblings, everywhere):
            if len(new_lines) > 1:
                first, *rest = new_lines
                habit = f"The same goes for {counted(len(rest), 'more line')} below."
                yield Edit(new_lines, f"{cause} {habit} Write {_shown(new_lines[first])}")


def _line_breaks(lines: Sequence[str], index: int) -> Iterator[Edit]:
    """Yield the edit that gives the second name in `games: facets: no` a line of its own."""
    line = _without_comment(lines[index])
    found = re.fullmatch(r"(\s*[\w.-]+:) *([\w.+-]+)(: *| *= *| (?=(?:yes|no)$))([^\s/].*)", line)
    if not found:
        return
    section, name, separator, value = found.groups()
    below = _next_content(lines, index)
    is_nested = below is not None and indent_of(below) > indent_of(line)
    indent = indent_of(below) if below and is_nested else indent_of(line) + 2
    cause = "A new line is missing." if separator.startswith(": ") else "A space and a new line are missing."
    entry = f"{name}: {value}"
    advice = f"End this line after {section.strip()} and start the next with {_spaces(indent)}."
    yield Edit({index: f"{section}\n{' ' * indent}{entry}"}, f"{cause} {advice} Write {_shown(entry)}")


def _added_dashes(lines: Sequence[str], index: int) -> Iterator[Edit]:
    """Yield the edits that make a line an item of a list, if it looks like one."""
    line, words = lines[index], _without_comment(lines[index]).strip()
    if words.startswith("-"):
        return
    if _opens_section(line):
        looks_like_item = indent_of(_next_content(lines, index) or "") > indent_of(line)
    else:
        same_start = f"- {words.partition(':')[0]}:"
        has_twin = any(other.lstrip().startswith(same_start) for other in lines)
        looks_like_item = has_twin or words.endswith(".md") or not re.search(r"[:\s]", words)
    if not looks_like_item:
        return
    dash_indents = {indent_of(other) for other in lines if other.lstrip().startswith("- ")}
    for indent in (indent_of(line), indent_of(line) - 2):
        if indent in dash_indents:
            place = "" if indent == indent_of(line) else f" Start this one with {_spaces(indent)}."
            message = f"Each line of a list starts with a dash.{place} Write - {_shown(words)}"
            yield Edit({index: f"{' ' * indent}- {line.strip()}"}, message)


# Indentation.


def _likely_indents(lines: Sequence[str], index: int) -> list[int]:
    """Return the indents that would line a line up with its neighbours, likeliest first."""
    line = lines[index]
    above = [other for other in reversed(lines[:index]) if has_content(other)]
    indents = {0}
    first_child = None  # the likeliest of all, since a section is seldom left empty
    if above and _opens_section(above[0]):
        first_child = _key_column(above[0]) + 2
        indents.add(first_child)
        below = _next_content(lines, index)
        if below and indent_of(below) > indent_of(above[0]):
            indents |= {indent_of(below), indent_of(below) - 2}
    shallowest = None
    for other in above[:-1]:  # the first line belongs at the margin, so it sets no indent
        if shallowest is None or indent_of(other) < shallowest:
            shallowest = indent_of(other)
            indents |= {shallowest, _key_column(other)}
    own = indent_of(line)
    if line[:own] == " " * own:
        indents.discard(own)
    # Halfway between two indents, a heading more likely belongs to the outer one and any other line to the inner.
    direction = 1 if _opens_section(line) else -1
    indents = {each for each in indents if each >= 0}
    return sorted(indents, key=lambda each: (each != first_child, abs(each - own), direction * each))


def _has_usual_indent(lines: Sequence[str], index: int) -> bool:
    """Return whether a line is two spaces in from its parent. One that is not is the likelier mistake."""
    parent = _parent_of(lines, index)
    return indent_of(lines[index]) == (0 if parent is None else _key_column(lines[parent]) + 2)


def _groups_from(lines: Sequence[str], first: int) -> Iterator[list[int]]:
    """Yield ever longer runs of lines from `first`, each of which ends with all that is nested in its last entry."""
    indent, group = indent_of(lines[first]), [first]
    for index in range(first + 1, min(first + _MOST_LINES, len(lines))):
        if not has_content(lines[index]):
            continue
        if indent_of(lines[index]) < indent:
            break
        if indent_of(lines[index]) == indent and len(group) > 1:
            yield list(group)
        group.append(index)
    if len(group) > 1:
        yield group


def _moved(lines: Sequence[str], group: Sequence[int], indent: int) -> Edit:
    """Return the edit that gives a group's first line this indent, and moves the rest by as much."""
    line = lines[group[0]]
    start = line[: indent_of(line)]
    shift = indent - len(start)
    new_lines = {index: " " * (indent_of(lines[index]) + shift) + lines[index].lstrip() for index in group}

    parent = _parent_of([*lines[: group[0]], new_lines[group[0]]], group[0])
    place = "at the left margin" if parent is None else f"under {_name(lines[parent])}"
    if "\t" in start:
        found, advice = "a tab", "Start it with"
    elif start.strip(" "):
        found, advice = "a no-break space", "Start it with"
    else:
        found, advice = _spaces(len(start)), "Indent it to" if shift > 0 else "Unindent it to"
    message = f"{_name(line)} belongs {place}, but its line starts with {found}. {advice} {_spaces(indent)}."
    if len(group) > 1:
        message += f" Move the {counted(len(group) - 1, 'line')} below it by as much."
    return Edit(new_lines, message)


def _parent_of(lines: Sequence[str], index: int) -> int | None:
    """Return the index of the nearest line above that is indented less."""
    indent = indent_of(lines[index])
    for above in reversed(range(index)):
        if indent_of(lines[above]) < indent and has_content(lines[above]):
            return above
    return None


def _next_content(lines: Sequence[str], index: int) -> str | None:
    return next((line for line in lines[index + 1 :] if has_content(line)), None)


def _is_entry(line: str) -> bool:
    """Return whether a line has a key or a dash. Indenting any other would only join it to the text above."""
    return line.lstrip().startswith("- ") or ": " in line or _opens_section(line)


def _opens_section(line: str) -> bool:
    return _without_comment(line).endswith(":")


def _key_column(line: str) -> int:
    """Return where a line's key starts, which is after the dash in an item of a list."""
    has_dash = line.lstrip().startswith("- ")
    return indent_of(line) + 2 if has_dash and ":" in line else indent_of(line)


def _without_comment(line: str) -> str:
    return line.partition(" # ")[0].rstrip()


def _in_quotes(text: str) -> str:
    text = text.strip()
    if '"' in text or "\\" in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def _shown(line: str) -> str:
    """Return a line as a message quotes it. A long one loses its middle, since a correction is near an end."""
    words = _without_comment(line).strip()
    return words if len(words) <= _LONGEST_SHOWN else f"{words[:80]}…{words[-40:]}"


def _name(line: str) -> str:
    return quoted(line.strip().removeprefix("- ").partition(":")[0])


def _spaces(count: int) -> str:
    return counted(count, "space")
