"""Explains a mistake in a YAML text: a block, or mkdocs.yml.

YAML's own complaint names neither the cause nor the fix, and is often lines away from both. So small edits are tried,
and the first that makes the text valid is offered. If none does, the message gives only the cause.
"""

from collections.abc import Callable, Iterable
from itertools import chain, islice

import yaml

from roller.declared.yaml.edits import Edit, indent_of, likely_edits
from roller.errors import RollerError, quoted

_FEWEST_TRIES = 3
_MOST_TRIES = 1000


class YamlError(RollerError):
    """A mistake in how a text is punctuated or indented. Its message gives the cause, and `explain` finds the fix."""


def explain(
    text: str, error: RollerError, is_valid: Callable[[str], bool], *, budget: int, try_first: Iterable[Edit] = ()
) -> RollerError:
    """Return an error that offers an edit after which the text `is_valid`, or else `error` itself.

    Each try reads the whole text again, so `budget` limits the characters that are read in all. That keeps a refusal
    quick, and leaves a long text only its likeliest edits.
    """
    lines = text.split("\n")
    near = min(error.line or 1, len(lines)) - 1
    tries = min(max(budget // (len(text) or 1), _FEWEST_TRIES), _MOST_TRIES)
    for edit in islice(chain(try_first, likely_edits(lines, near)), tries):
        if is_valid(edit.apply(lines)):
            return RollerError(edit.message, line=edit.line)
    return error


def syntax_error(error: yaml.MarkedYAMLError | yaml.reader.ReaderError, text: str) -> RollerError:
    """Put PyYAML's complaint into plain words, at the line where its cause most likely is."""
    if isinstance(error, yaml.reader.ReaderError):
        line = text.count("\n", 0, error.position) + 1
        return RollerError("This line has an invisible control character. Type it again.", line=line)
    lines = text.split("\n")
    context, problem = error.context or "", error.problem or ""
    index = min(error.problem_mark.line, len(lines) - 1) if error.problem_mark else 0
    column = error.problem_mark.column if error.problem_mark else 0
    start = min(error.context_mark.line, index) if error.context_mark else index

    if "flow" in context:
        index = start
        cause = (
            "The brackets here cannot be read. Each { or [ must be closed, its items need commas between them, and "
            'text with a colon, a ? or a bracket needs "quotes".'
        )
    elif "escape" in problem:
        cause = "Text with a backslash needs 'single quotes'."
    elif "quoted" in context:
        index, cause = start, "These quotes are never closed."
    elif "simple key" in context:
        index = start
        cause = f"{quoted(lines[start].strip())} has no colon with a space after it. Each line must be name: value."
    elif "mapping values" in problem and ": " not in lines[index][:column]:
        cause = "This line is indented too far, or the line above it lacks a colon with a space after it."
    elif column <= indent_of(lines[index]) and ("block end" in problem or "document start" in problem):
        cause = (
            "This line does not line up with those above it. Lines that belong together need the same indentation, "
            "and a dash on all of them or on none."
        )
    else:
        cause = (
            "This line cannot be read. Each line must be name: value, indented with spaces, and text that has a colon "
            'in it or starts with a symbol needs "quotes".'
        )
    return YamlError(cause, line=index + 1)
