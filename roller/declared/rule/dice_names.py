"""Writes notation in place of the names that hold dice, so that `max(weapon, weapon)` throws the weapon twice."""

import re
from collections.abc import Mapping

from roller.declared.yaml.nodes import Text
from roller.dice.notation.parser import parse
from roller.dice.notation.syntax import MixedPool, Pool

QUOTED_WORD = r""""[^"]*"|“[^”]*”|(?<!\w)'[^']*'|‘[^’]*’"""
_QUOTE_OR_NAME = re.compile(rf"{QUOTED_WORD}|(?<!\w)[^\W\d]\w*(?:\.[^\W\d]\w*)?")


def with_dice(formula: str, notations: Mapping[str, str]) -> str:
    """Return a formula with each of these names, in any letter case, replaced by its notation."""
    by_name = {name.lower(): notation for name, notation in notations.items()}

    def replacement(found: re.Match[str]) -> str:
        if found[0].lower() not in by_name:
            return found[0]
        expression = parse(by_name[found[0].lower()])
        is_pool = isinstance(expression.total, Pool | MixedPool)
        # Brackets keep a sum together, and keep a pool from taking what follows as a modifier, as d6! >= 4 would.
        return expression.text if is_pool and expression.text[-1].isdigit() else f"({expression.text})"

    replaced = _QUOTE_OR_NAME.sub(replacement, formula)
    return Text(replaced, formula.line) if isinstance(formula, Text) else replaced
