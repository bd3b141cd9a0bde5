"""Questions about large pools and hands of cards: our notation, and icepool's own operations for the same thing."""

from collections.abc import Callable
from typing import Any

from icepool import Deck, Pool, d6, d8, d10, d12, d20


def _cards(hand: int) -> Any:
    return Deck(range(1, 14), times=4).deal(hand)


POOLS: dict[str, Callable[[], Any]] = {
    "highest(cancel(12d6, 12d6))": lambda: (d6.pool(12) - d6.pool(12)).highest(1).sum(),
    "cancel(12d6, 12d6)": lambda: (d6.pool(12) - d6.pool(12)).sum(),
    "count(block(8d6, 8d6) > 0)": lambda: d6.pool(8).max_pair_drop("<=", d6.pool(8)).size(),
    "block(10d6, 9d6)": lambda: d6.pool(10).max_pair_drop("<=", d6.pool(9)).sum(),
    "pairs(8d10 > 8d10)": lambda: d10.pool(8).sort_pair(">", d10.pool(8)).size(),
    "pairs(10d6 >= 10d6)": lambda: d6.pool(10).sort_pair(">=", d6.pool(10)).size(),
    "straight(20d20)": lambda: d20.pool(20).largest_straight(),
    "sets(30d12, 3)": lambda: d12.pool(30).keep_counts(">=", 3).unique().size(),
    "draw(13, d13, 4)": lambda: _cards(13).sum(),
    "straight(draw(13, d13, 4))": lambda: _cards(13).largest_straight(),
    "matches(draw(13, d13, 4))": lambda: _cards(13).largest_count(),
    "{5d6 + 5d8 + 5d12}dh1dl1": lambda: Pool({d6: 5, d8: 5, d12: 5})[1:-1].sum(),
}
