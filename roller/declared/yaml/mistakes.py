"""Says what a host must change when YAML refuses a block. YAML's own words name neither the cause nor the fix."""

import re

import yaml

from roller.errors import RollerError, quoted

_PAIR = re.compile(r"\s*(?:- )?(?P<name>[^:]+):(?: +(?P<value>.*))?")
_QUESTION = re.compile(r"(?:: +|[{\[,] *)(?P<text>[^:,{}\[\]\"']*\?[^:,{}\[\]]*)")


def in_quotes(text: str) -> str:
    """As it should be typed."""
    text = text.strip() if len(text) < 80 else f"{text.strip()[:60]}…"
    return "'" + text.replace("'", "''") + "'" if '"' in text or "\\" in text else f'"{text}"'


def explained(error: yaml.MarkedYAMLError | yaml.reader.ReaderError, text: str) -> RollerError:
    if isinstance(error, yaml.reader.ReaderError):
        return _at(text.count("\n", 0, error.position), "This line has an invisible control character. Type it again.")
    lines = text.split("\n")
    context, problem = error.context or "", error.problem or ""
    at, column = (error.problem_mark.line, error.problem_mark.column) if error.problem_mark else (0, 0)
    at = min(at, len(lines) - 1)
    began = error.context_mark.line if error.context_mark else at
    if "flow" in context:
        if "'?'" in problem and (question := _QUESTION.search(lines[at])):
            return _at(at, f"Inside brackets, text with a ? needs quotes. Write {in_quotes(question['text'])}.")
        return _at(
            began,
            "The brackets here do not pair up. Close each { or [, put commas between its items, and put any text "
            'that has a colon or a bracket in "quotes".',
        )
    if "escape" in problem:
        return _at(at, "Text with a backslash needs 'single quotes'. Change its quotes.")
    if "quoted" in context:
        return _at(began, "These quotes are never closed. Close the quotes.")
    if "simple key" in context:
        return _no_colon(lines, began)
    if "mapping values" in problem and ": " not in lines[at][:column]:
        return _too_deep(lines, at)
    if column == depth_of(lines[at]) and re.search("block end|document start", problem):
        return _out_of_line(lines, at)
    pair = _PAIR.fullmatch(lines[at])
    if pair and pair["value"]:
        culprit = pair["name"] if re.match(r"[^\w\"'+-]", pair["name"]) else pair["value"]
        return _at(at, f"Text with a colon in it or a symbol at its start needs quotes. Write {in_quotes(culprit)}.")
    return _at(at, 'This line cannot be read. Write name: value, with any text that starts with a symbol in "quotes".')


def _no_colon(lines: list[str], at: int) -> RollerError:
    if ":" in (line := lines[at].strip()):
        return _at(at, f"A space is missing after the colon. Write {line[:60].replace(':', ': ', 1)}.")
    return _at(at, f"{quoted(line)} has no colon. Write name: value, or move this line out of the block.")


def _too_deep(lines: list[str], at: int) -> RollerError:
    """YAML took this line for more of the text above it."""
    above = _above(lines, at)
    if error := _unindented_first(lines, at):
        return error
    if not above or not _PAIR.fullmatch(lines[above[0]]):
        return _no_colon(lines, above[0] if above else at)
    return _at(at, f"This line is indented too far. Unindent it to line up with {_name(lines[above[0]])} above it.")


def _opens_a_section(line: str) -> bool:
    return line.partition(" #")[0].rstrip().endswith(":")


def _unindented_first(lines: list[str], at: int) -> RollerError | None:
    """The first line of a section stands at the margin, so that YAML stumbles only on the second."""
    outer = [index for index in _above(lines, at) if depth_of(lines[index]) < depth_of(lines[at])]
    if not outer or not _PAIR.fullmatch(first := lines[outer[0]]) or not (before := _above(lines, outer[0])):
        return None
    if not _opens_a_section(section := lines[before[0]]) or depth_of(first) > depth_of(section):
        return None
    return _at(outer[0], f"{_name(first)} belongs under {_name(section)}. Indent it like {_name(lines[at])} below it.")


def _out_of_line(lines: list[str], at: int) -> RollerError:
    if error := _unindented_first(lines, at):
        return error
    above, depth = _above(lines, at), depth_of(lines[at])
    deeper = next((index for index in above if depth_of(lines[index]) > depth), None)
    outer = next((index for index in above if depth_of(lines[index]) <= depth), None)
    if outer is None and above:
        return _at(above[-1], f"This line is indented, and {_name(lines[at])} below it is not. Unindent it.")
    if outer is None or depth_of(lines[outer]) == depth:
        return _at(at, "This line does not fit with those above it. Give every item of a list a dash, and no other.")
    fix = f"Unindent it to line up with {_name(lines[outer])}"
    if deeper is not None and deeper > outer:
        fix = f"Indent it to line up with {_name(lines[deeper])}, or unindent it to line up with {_name(lines[outer])}"
    return _at(at, f"This line's indentation matches nothing above it. {fix}.")


def _above(lines: list[str], at: int) -> list[int]:
    """The lines before this one that say something, nearest first."""
    return [index for index in reversed(range(at)) if lines[index].strip()[:1] not in ("", "#")]


def depth_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _name(line: str) -> str:
    return quoted(line.strip().removeprefix("- ").partition(":")[0])


def _at(index: int, message: str) -> RollerError:
    return RollerError(message, line=index + 1)
