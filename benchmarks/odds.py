"""`roller.odds(...).mean` beside icepool's equivalent. Run: python -m benchmarks.odds

Every timing is the first call in a new process, after its imports, so neither side has anything cached.
"""

import platform
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from statistics import geometric_mean, median
from time import perf_counter
from typing import Any

import icepool

import roller
from roller.games import built_in
from roller.games.flesh_and_restraint.rules import SUCCESSES

REPEATS = 7


def _half_successes() -> Any:
    return icepool.d6.map(lambda face: int(2 * SUCCESSES[face - 1]))


def _icepool_attack() -> Fraction:
    pool = 50 @ _half_successes()
    return (pool - pool).mean() / 2


def _icepool_fight() -> Fraction:
    """Written as an expert would: each pairing of pools is worked out once, and icepool solves the chain."""
    die = _half_successes()
    leads = {(ours, theirs): (ours @ die - theirs @ die).sign() for ours in (2, 3) for theirs in (2, 3)}

    def play_round(flesh: int, enemy: int) -> Any:
        if flesh < 0 or enemy == 0:
            return flesh, enemy
        lead = leads[3 - (flesh <= 5), 3 - (enemy <= 5)]
        return lead.map({1: (flesh, enemy - 1), 0: (flesh, enemy), -1: (flesh - 1, enemy)})

    ending = icepool.Die([(10, 10)]).map(play_round, repeat="inf", star=True)
    return ending.map(lambda flesh, _: max(flesh, 0), star=True).mean()


# roller's target and inputs, and icepool's way to the same mean.
CASES: dict[str, tuple[str, dict[str, int], Callable[[], Fraction]]] = {
    "100d6": ("100d6", {}, lambda: (100 @ icepool.d6).mean()),
    "20d10kh5": ("20d10kh5", {}, lambda: icepool.d10.highest(20, 5).mean()),
    "100d20kh10": ("100d20kh10", {}, lambda: icepool.d20.highest(100, 10).mean()),
    # Depth 12 is the least that leaves under 1e-9 of ten dice unresolved.
    "10d6!": ("10d6!", {}, lambda: (10 @ icepool.d6.explode(depth=12)).mean()),
    "attack, 50 v 50": ("flesh-and-restraint.attack", {"violence": 50, "enemy_violence": 50}, _icepool_attack),
    "fight, 10 FLESH each": ("flesh-and-restraint.fight", {"flesh": 10, "enemy_flesh": 10}, _icepool_fight),
}


def _time_roller(target: str, inputs: dict[str, int]) -> tuple[float, Fraction | None]:
    built_in().games()
    start = perf_counter()
    mean = roller.odds(target, **inputs).mean
    return perf_counter() - start, mean


def _time_icepool(case: str) -> tuple[float, Fraction]:
    start = perf_counter()
    mean = CASES[case][2]()
    return perf_counter() - start, mean


def main() -> None:
    print(f"Python {platform.python_version()}, icepool {icepool.__version__}, median of {REPEATS}\n")
    print(f"{'case':22}{'roller ms':>11}{'icepool ms':>12}{'ratio':>8}")
    ratios, peers = [], {}
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as fresh:

        def timed(function: Callable[..., Any], *arguments: object) -> tuple[float, Fraction]:
            runs = [fresh.submit(function, *arguments).result() for _ in range(REPEATS)]
            return 1000 * median(seconds for seconds, _ in runs), runs[0][1]

        for case, (target, inputs, _) in CASES.items():
            (ours, mean), (peers[case], expected) = timed(_time_roller, target, inputs), timed(_time_icepool, case)
            if abs(mean - expected) > (1e-7 if "!" in target else 0):
                sys.exit(f"{case}: roller's mean is {float(mean)} but icepool's is {float(expected)}")
            ratios.append(peers[case] / ours)
            print(f"{case:22}{ours:11.2f}{peers[case]:12.2f}{ratios[-1]:8.1f}")
        thousand, _ = timed(_time_roller, "1000d6", {})
    print(f"\nAnswers agree. Geometric mean {geometric_mean(ratios):.1f} (aim 20), least {min(ratios):.1f} (aim 3).")
    print(f"1000d6 takes {thousand:.2f} ms: {thousand / peers['100d6']:.2f} of icepool's 100d6 (aim 1).")


if __name__ == "__main__":
    main()
