"""The columns of a plan for exact odds. `planner` makes them, and `plan_runner` fills them in."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from roller.dice.notation.syntax import COMPARISONS

_TESTS = (*COMPARISONS.values(), operator.not_, bool)


class Column:
    """One column of the table of possible rolls: a value that differs from row to row.

    An argument that is not a column is the same in every row, and `needs` are those that are columns. `turn` is the
    place in the plan of the last throw that it depends on.
    """

    is_boolean = False  # whether it is known to hold only True and False

    def __init__(self, arguments: Sequence[Any] = (), line: int | None = None) -> None:
        self.arguments = arguments
        self.needs = {each for each in arguments if isinstance(each, Column)}
        self.line = line
        self.turn: int = max((each.turn for each in self.needs), default=0)


class ComputedColumn(Column):
    """A column that is a function of its arguments, with no new dice.

    A function that `is_slow` is called only once for each distinct set of arguments.
    """

    is_slow = False

    def __init__(self, function: Callable[..., Any], arguments: Sequence[Any], line: int | None) -> None:
        super().__init__(arguments, line)
        self.function = function
        joins_conditions = function in (operator.and_, operator.or_) and all(each.is_boolean for each in self.needs)
        self.is_boolean = function in _TESTS or (joins_conditions and len(self.needs) == len(arguments))


class DrawnColumn(ComputedColumn):
    """A column of new dice that are read only once. Its function returns their `Distribution`."""


class ReadColumn(Column):
    """One reading of pools that may be read several times. Its one argument is the `Reading`.

    `throws` are the serial numbers of the throws that it may read. All readings that are linked by their throws share
    the column `seen`, which holds what they have found so far.
    """

    def __init__(self, reading: Any, throws: frozenset[int]) -> None:
        super().__init__([reading])
        self.throws = throws
        self.seen = Column()
