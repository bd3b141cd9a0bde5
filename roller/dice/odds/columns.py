"""The parts of a plan for exact odds. `planning` makes them, and `states` fills them in."""

from collections.abc import Callable, Sequence
from typing import Any


class Column:
    """A value that differs from row to row. Any other argument is the same in all of them.

    `turn` is the place in the plan of the last throw that it waits for.
    """

    def __init__(self, arguments: Sequence[Any] = (), line: int | None = None) -> None:
        self.arguments = arguments
        self.needs = {each for each in arguments if isinstance(each, Column)}
        self.line = line
        self.turn: int = max((each.turn for each in self.needs), default=0)


class ComputedColumn(Column):
    def __init__(self, function: Callable[..., Any], arguments: Sequence[Any], line: int | None) -> None:
        super().__init__(arguments, line)
        self.function = function


class DrawnColumn(ComputedColumn):
    """Its function gives a `Distribution`, of dice that nothing else depends on."""


class ReadColumn(Column):
    """A reading of a throw. Its arguments are the pool, or None where it is not thrown, and the reading's numbers.

    `seen` is the column that all readings of that throw share, for what they have found.
    """

    def __init__(self, seen: Column, kind: str, comparison: str, arguments: Sequence[Any]) -> None:
        super().__init__(arguments)
        self.seen, self.kind, self.comparison = seen, kind, comparison
