"""An expression that a host wrote, parsed once against the names that it may use."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches

from roller.declared.yaml.nodes import mistake, text_of
from roller.dice.bounds import Bounds, total_bounds
from roller.dice.notation.parser import parse
from roller.dice.notation.scanner import MissingBracketsError, UnknownWordError, looks_like_foreign_die
from roller.dice.notation.syntax import FUNCTIONS, Expression, Name, is_random, names_in, word_mask_name
from roller.dice.notation.words import WordsByName, word_mask
from roller.dice.program import Program, ProgramStep
from roller.errors import RollerError, join_alternatives, quoted
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import Tabletop

_YES_NO_NUMBERS = {"yes": 1, "true": 1, "no": 0, "false": 0}
_NO_FACES = FaceSource(())


class Formula:
    """A parsed expression. `names` stand for numbers, and `words` has those that can be compared with a word.

    `what` names it in a mistake. `later` are the steps that come too late for it, and `under` is where names go.
    Once it is read, its own `names` are the numbers that it uses, and `compared` are those whose word it needs.
    """

    def __init__(
        self,
        text: object,
        names: Collection[str],
        pools: Collection[str] = (),
        what: str = "This",
        *,
        later: Collection[str] = (),
        under: str = "",
        words: WordsByName | None = None,
    ) -> None:
        self._words = words = words or {}
        text = text_of(text, what)
        for name in filter(looks_like_foreign_die, later):
            if re.search(rf"\b{name}\b", text, re.IGNORECASE):
                raise mistake(text, f"{what} does not work. {_unknown_name(name, names, later, under)}")
        try:
            self.expression = parse(text, names, pools, words)
        except UnknownWordError as error:
            cause = _unknown_word(error, text, names, words, later, under)
            raise mistake(text, f"{what} does not work. {cause}") from None
        except MissingBracketsError as error:
            cause = str(error)
            if error.word in map(str.lower, later):
                cause = _unknown_name(error.word, names, later, under)
            elif under:
                cause += f" If {error.word} is a number of your own, add it under {under}."
            raise mistake(text, f"{what} does not work. {cause}") from None
        except RollerError as error:
            raise mistake(text, f"{what} does not work. {error}") from None
        used = names_in(self.expression.as_node)
        self.compared = {name for name in words if word_mask_name(name) in used}
        self.names = used - {*map(word_mask_name, self.compared)}
        self.has_dice = is_random(self.expression.as_node)

    @property
    def as_number(self) -> Expression:
        """The expression as a plain number. A comparison is worth 1 or 0, and is no success or failure."""
        return self.expression._replace(total=self.expression.as_node, comparison=None, target=0, notes=())

    def bounds(self, ranges: Mapping[str, Bounds]) -> Bounds:
        """Return the least and the most that it can come to, given those of its names."""
        return total_bounds(self.expression.as_node, names=ranges)

    def value(
        self,
        values: Mapping[str, int],
        table: Tabletop | None = None,
        label: str = "",
        words: Mapping[str, object] | None = None,
    ) -> int:
        """Work out the formula. With a `table`, any dice in it are thrown there and add a line under `label`.

        `words` says which word each compared name is, unless `values` has that under its `word_mask_name`,
        as a roll does.
        """
        numbers = {name: values[name] for name in self.names}
        for name in self.compared:
            key = word_mask_name(name)
            numbers[key] = word_mask([words[name]], self._words[name]) if words and name in words else values[key]
        table = table if table and self.has_dice else Tabletop(_NO_FACES)
        program = Program((ProgramStep("", self.as_number, label or "Roll"),), (Expression("", Name("")),))
        named = table.step_values
        [value] = table.run_program(program, tuple(numbers.items()))
        table.step_values = named
        return value


def _unknown_word(
    error: UnknownWordError, text: str, names: Collection[str], words: WordsByName, later: Collection[str], under: str
) -> str:
    """Explain a word that the parser does not know: a function, a choice with no quotes, a yes or no, or a name."""
    word = error.word
    start = (error.position or 1) - 1
    if text[start + len(word) :].lstrip().startswith("("):
        return _unknown_function(word)
    choices = [each for some in words.values() for each in some if text[start:].lower().startswith(each.lower())]
    if choices and text[:start].rstrip().endswith("="):
        return f'A word needs quotes. Write "{max(choices, key=len)}".'
    if word.lower() in _YES_NO_NUMBERS:
        return f"An expression has only numbers. In place of {quoted(word)}, write {_YES_NO_NUMBERS[word.lower()]}."
    return _unknown_name(word, [*dict.fromkeys([*names, *words])], later, under)


def _suggestion(word: str, names: Collection[str]) -> str:
    """Return a sentence that suggests the nearest of these names, or nothing if none is near."""
    known = {name.lower(): name for name in names}
    close = get_close_matches(word.lower(), known, n=1) or [name for name in known if name.startswith(word.lower())]
    return f' Did you mean "{known[close[0]]}"?' if close else ""


def _unknown_function(word: str) -> str:
    fix = _suggestion(word, FUNCTIONS) or f" Use {join_alternatives(FUNCTIONS)}."
    return f"There is no function {quoted(word)}.{fix}"


def _unknown_name(word: str, names: Collection[str], later: Collection[str], under: str) -> str:
    steps = [name.lower() for name in later]
    if steps and word.lower() == steps[0]:
        return f"It uses its own name, {quoted(word)}. A step can use only the inputs and the steps above it."
    if word.lower() in steps:
        return f"It uses the step {quoted(word)} before it is defined. Move that step above this one."
    guess = _suggestion(word, [*names, *later])
    if under:
        fix = f" {'If not, add' if guess else 'Add'} it under {under}, as in {word[:40]}: {{min: 0, max: 5}}."
    else:
        fix = "" if guess else f" Use {join_alternatives([*names, 'a number'])}."
    return f"Nothing is named {quoted(word)}.{guess}{fix}"
