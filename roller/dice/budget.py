"""One work budget for each request for odds.

Work is charged before it is done, in estimated microseconds of desktop CPython. An estimate, unlike a clock, refuses
a huge request before it takes any memory and gives the same verdict on every machine.
"""

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any, TypeVar

from roller.errors import RollerError

T = TypeVar("T")

LIMIT = 2_000_000


class OverBudgetError(RollerError):
    def __init__(self, advice: str = "Use fewer dice, fewer sides or fewer explosions. Rolling still works.") -> None:
        super().__init__(f"These odds are past the work budget of about two seconds. {advice}")


class Budget:
    """A `with` block whose work shares one limit and one memo. A block inside another one joins it.

    `seconds` adds a deadline by the clock, for devices much slower than the estimates assume.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self.left: float = LIMIT
        self.deadline = None if seconds is None else monotonic() + seconds
        self.memo: dict[Hashable, Any] = {}

    def __enter__(self) -> None:
        self._token = _current.set(_current.get(self))

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)


_current: ContextVar[Budget] = ContextVar("budget")


def spend(microseconds: float) -> None:
    budget = _current.get()
    if microseconds > budget.left or (budget.deadline is not None and monotonic() > budget.deadline):
        raise OverBudgetError
    budget.left -= microseconds


def foresee(microseconds: float) -> None:
    """Give up now on work that the budget is not going to cover."""
    if microseconds > left():
        raise OverBudgetError


def left() -> float:
    return _current.get().left


@contextmanager
def at_most(microseconds: float) -> Iterator[None]:
    """Keep the rest of the budget back, for another way to try if this one costs too much."""
    budget = _current.get()
    budget.left -= (held := max(budget.left - microseconds, 0))
    try:
        yield
    finally:
        budget.left += held


def reserve(entries: int, bits: int) -> None:
    """Charge for a table of weights that will be kept. The rate holds a whole budget to about 100 MB."""
    spend(entries * (3 + bits // 400))


def product_cost(bits: int, other_bits: int) -> float:
    """CPython multiplies 30-bit digits: by the school method up to 70 of them, then by Karatsuba's."""
    short, long = sorted((bits // 30 + 1, other_bits // 30 + 1))
    return 0.002 * long * (short if short < 70 else 105 * math.pow(short / 70, 0.585))


def remembered(function: Callable[..., T], *arguments: Hashable) -> T:
    """Work something out once per budget. Nothing outlives the request, so memory cannot grow between them."""
    memo = _current.get().memo
    key = (function, arguments)
    result: T | None = memo.get(key)
    if result is None:
        result = memo[key] = function(*arguments)
    return result
