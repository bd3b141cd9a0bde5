"""A formula that gives one of a choice's words, such as `if(poisoned, "Disadvantage", "Normal")`."""

import re

from roller.declared.rule.dice_names import QUOTED_WORD
from roller.declared.yaml.nodes import Text, mistake
from roller.errors import RollerError, quoted
from roller.mechanics.inputs import Choice

_WORD_AS_RESULT = re.compile(rf",\s*(?:{QUOTED_WORD})\s*[,)]")
_IF = re.compile(r"if\s*\((.*)\)", re.IGNORECASE | re.DOTALL)


def number_words(formula: str, choice: Choice) -> str:
    """Rewrite a formula of words so that it gives each word's place among the choices.

    Return nothing if the formula gives no word.
    """
    if not _WORD_AS_RESULT.search(formula):
        return ""
    try:
        numbered = _numbered(formula.strip(), choice)
    except RollerError as error:
        raise mistake(formula, f"The formula for {choice.label} does not work. {error}") from None
    return Text(numbered, formula.line) if isinstance(formula, Text) else numbered


def _numbered(part: str, choice: Choice) -> str:
    if re.fullmatch(QUOTED_WORD, part):
        return str([*choice.options].index(choice.parse(part[1:-1])))
    call = _IF.fullmatch(part)
    arguments = _arguments(call[1]) if call else []
    if len(arguments) != 3:
        raise RollerError(f'{quoted(part)} is not one of its words. Write it as in if(condition, "This", "That").')
    condition, then, otherwise = arguments
    return f"if({condition}, {_numbered(then, choice)}, {_numbered(otherwise, choice)})"


def _arguments(text: str) -> list[str]:
    """Split a call's arguments at the commas that are outside brackets and quotes."""
    arguments = [""]
    depth = 0
    for token in re.findall(rf"{QUOTED_WORD}|.", text, re.DOTALL):
        if token in ("(", "{"):
            depth += 1
        elif token in (")", "}"):
            depth -= 1
        if token == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += token
    return [argument.strip() for argument in arguments]
