"""The odds of a contest whose value is its length, for a caller who may not want the chance of every length."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from roller.mechanics.odds import Odds


class LengthOdds(Odds):
    """Odds whose outcomes, labels and mean are known at once, and whose `values` are worked out when first used.

    Solving a contest's equations gives the first three exactly. The chance of each length takes far longer, since the
    contest must be followed round by round. `untimed` are its odds without a value, and `in_full` gives them with one.
    """

    def __init__(self, untimed: Odds, in_full: Callable[[], Odds]) -> None:
        assert untimed.contest_stats
        self.notes = untimed.notes
        self.outcomes = untimed.outcomes
        self.also = untimed.also
        self.mean_ratio = untimed.contest_stats.mean_length()
        self._in_full = in_full

    @property
    def has_value(self) -> bool:
        return True

    @cached_property
    def _full(self) -> Odds:
        return self._in_full()

    def __getattr__(self, name: str) -> Any:
        if name not in ("table", "ways", "also_weights", "contest_stats"):
            raise AttributeError(name)
        return getattr(self._full, name)
