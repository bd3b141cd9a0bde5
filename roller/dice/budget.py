"""One work budget for each request for odds.

Work is charged before it is done, in estimated microseconds of desktop CPython. An estimate, unlike a clock, refuses
a huge request before it takes any memory and gives the same verdict on every machine.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any, TypeVar

from roller.errors import RollerError

T = TypeVar("T")

WORK_LIMIT = 2_000_000


class OverBudgetError(RollerError):
    """Raised when odds would take more work than the budget allows."""

    def __init__(self, advice: str = "Use fewer dice, fewer sides or fewer explosions. Rolling still works.") -> None:
        super().__init__(f"These odds would take too long to work out. {advice}")


class Budget:
    """A `with` block whose work shares one limit and one cache. A nested block joins the outer one.

    `seconds` adds a deadline by the clock, for devices much slower than the estimates assume.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self.left: float = WORK_LIMIT
        self.deadline = None if seconds is None else monotonic() + seconds
        self.memo: dict[Hashable, Any] = {}

    def __enter__(self) -> None:
        self._token = _current.set(_current.get(self))

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)


_current: ContextVar[Budget] = ContextVar("budget")


def spend(microseconds: float) -> None:
    """Charge work that is about to be done, or raise `OverBudgetError`."""
    budget = _current.get()
    if microseconds > budget.left or (budget.deadline is not None and monotonic() > budget.deadline):
        raise OverBudgetError
    budget.left -= microseconds


def check_affordable(microseconds: float) -> None:
    """Raise `OverBudgetError` now if the budget cannot cover this much work. Nothing is charged."""
    if microseconds > remaining():
        raise OverBudgetError


def paced(items: Sequence[T], share: float) -> Iterator[T]:
    """Yield the items of a loop, and refuse early if it cannot finish.

    Those to come must cost, on average, at least this share of what the last one did.
    """
    for done, item in enumerate(items, 1):
        before = remaining()
        yield item
        check_affordable((before - remaining()) * (len(items) - done) * share)


def remaining() -> float:
    """How much of the budget has not been spent."""
    return _current.get().left


@contextmanager
def limit_spending(microseconds: float) -> Iterator[None]:
    """Limit what the block may spend, so that there is budget left to try another method if it fails."""
    budget = _current.get()
    held_back = max(budget.left - microseconds, 0)
    budget.left -= held_back
    try:
        yield
    finally:
        budget.left += held_back


def spend_on_table(entries: int, bits: int) -> None:
    """Charge for a table of weights that will be kept. The rate holds a whole budget to about 100 MB."""
    spend(entries * (3 + bits // 400))


def product_cost(bits: int, other_bits: int) -> float:
    """The estimated cost of multiplying two integers of these sizes.

    CPython multiplies 30-bit digits: by long multiplication up to 70 of them, and then by Karatsuba's method.
    """
    short, long = sorted((bits // 30 + 1, other_bits // 30 + 1))
    return 0.002 * long * (short if short < 70 else 105 * math.pow(short / 70, 0.585))


def cached_call(function: Callable[..., T], *arguments: Hashable) -> T:
    """Call a function once per budget, and reuse its result. The cache ends with the request."""
    memo = _current.get().memo
    key = (function, arguments)
    result: T | None = memo.get(key)
    if result is None:
        result = memo[key] = function(*arguments)
    return result
