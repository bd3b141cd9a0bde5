"""Exact odds of dice, built-in mechanics, pools, rules in steps and contests, each beside icepool's equivalent.

Run: python -m benchmarks.odds [dice] [pools] [rules] [contests]

Every timing is the CPU time of the first call in a new process, after its imports, so nothing is cached.
"""

import gc
import json
import platform
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import icepool

import roller
from benchmarks.hosting import PROJECT
from benchmarks.icepool_contests import CONTESTS
from benchmarks.icepool_games import PROGRAMS
from benchmarks.icepool_pools import POOLS
from roller.declared.rule.house_rule import HouseRule
from roller.declared.yaml.reader import read_block
from roller.games import built_in_games
from roller.games.flesh_and_restraint.rules import SUCCESSES
from roller.mechanics.inputs import Choice, Numeric

REPEATS = 3
LONG_ENOUGH = 0.5  # seconds; a longer timing is steady, and is taken only once
SLOW_ENOUGH = 15  # ms of icepool's; below that, nobody waits for either

BLOCKS = {game["like"]: game["block"] for game in json.loads((PROJECT / "tests/cases/rules.json").read_text("utf-8"))}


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
    "10d10!!dl1": ("10d10!!dl1", {}, lambda: icepool.d10.explode(depth=10).highest(10, 9).mean()),
    "attack, 50 v 50": ("flesh-and-restraint.attack", {"violence": 50, "enemy_violence": 50}, _icepool_attack),
    "fight, 10 FLESH each": ("flesh-and-restraint.fight", {"flesh": 10, "enemy_flesh": 10}, _icepool_fight),
}


def _import_the_lazy_modules(*more: str) -> None:
    for module in (
        "dice.contests.solver",
        "dice.notation.parser",
        "dice.odds.single_pass",
        "dice.odds.face_walk",
        *more,
    ):
        import_module(f"roller.{module}")


def _start_clock() -> float:
    gc.collect()  # or else the garbage of the imports is collected during some timings and not others
    return process_time()


def _time_roller(target: str, inputs: dict[str, int]) -> tuple[float, Fraction | None]:
    built_in_games().games()
    _import_the_lazy_modules()
    start = _start_clock()
    mean = roller.odds(target, **inputs).mean
    return process_time() - start, mean


def _time_icepool(case: str) -> tuple[float, Fraction]:
    start = _start_clock()
    mean = CASES[case][2]()
    return process_time() - start, mean


def _time_pool(case: str) -> tuple[float, Fraction]:
    start = _start_clock()
    mean = POOLS[case]().mean()
    return process_time() - start, mean


def _largest_inputs(game: str) -> dict[str, Any]:
    inputs = HouseRule(read_block(BLOCKS[game])).inputs.items()
    numbers = {name: spec.high for name, spec in inputs if isinstance(spec, Numeric)}
    return numbers | {name: [*spec.options][-1] for name, spec in inputs if isinstance(spec, Choice)}


def _time_rule(file: Path, inputs: dict[str, Any], every_value: bool = False) -> tuple[float, dict[str, Any]]:
    """Reading the file and parsing its steps are part of the time."""
    _import_the_lazy_modules("book.targets", "declared.rule.contest", "mechanics.length_odds")
    start = _start_clock()
    odds = roller.odds(file, **inputs)
    answers: dict[str, Any] = {**odds.outcomes, **odds.also, "mean": odds.mean}
    if every_value:  # a contest's lengths are worked out only now
        answers["values"] = len(odds.values)
    return process_time() - start, answers


def _time_program(game: str, inputs: dict[str, Any], labels: list[str]) -> tuple[float, dict[str, Any]]:
    start = _start_clock()
    parts = PROGRAMS[game](**inputs).marginals
    answers = {**dict(zip(parts[0], parts[0].probabilities(), strict=True)), "mean": parts[1].mean()}
    answers |= {label: parts[at].probability(True) for at, label in enumerate(labels, 2)}
    return process_time() - start, answers


def _time_contest(case: str) -> tuple[float, dict[str, Fraction]]:
    start = _start_clock()
    answers = CONTESTS[case][1]()
    return process_time() - start, answers


def _timed(function: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as fresh:
        runs = [fresh.submit(function, *arguments).result()]
        if runs[0][0] < LONG_ENOUGH:
            runs += [fresh.submit(function, *arguments).result() for _ in range(REPEATS - 1)]
    return 1000 * median(seconds for seconds, _ in runs), runs[0][1]


def _row(case: str, ours: float, peer: float) -> float:
    print(f"{case:32}{ours:11.2f}{peer:12.2f}{peer / ours:8.1f}")
    return peer / ours


def compare_dice() -> None:
    ratios, peers = [], {}
    for case, (target, inputs, _) in CASES.items():
        ours, mean = _timed(_time_roller, target, inputs)
        peers[case], expected = _timed(_time_icepool, case)
        if abs(mean - expected) > (1e-7 if "!" in target else 0):
            sys.exit(f"{case}: roller's mean is {float(mean)} but icepool's is {float(expected)}")
        ratios.append(_row(case, ours, peers[case]))
    thousand, _ = _timed(_time_roller, "1000d6", {})
    print(f"\nAnswers agree. Geometric mean {geometric_mean(ratios):.1f}, least {min(ratios):.1f}.")
    print(f"1000d6 takes {thousand:.2f} ms: {thousand / peers['100d6']:.2f} of icepool's 100d6.")


def compare_pools() -> None:
    ratios = []
    for case in POOLS:
        ours, mean = _timed(_time_roller, case, {})
        peer, expected = _timed(_time_pool, case)
        if mean != expected:
            sys.exit(f"{case}: roller's mean is {float(mean)} but icepool's is {float(expected)}")
        ratios.append(_row(case, ours, peer))
    print(f"\nAnswers agree. Geometric mean {geometric_mean(ratios):.1f}, least {min(ratios):.1f}.")


def compare_rules() -> None:
    ratios = []
    for game, block in BLOCKS.items():
        inputs = _largest_inputs(game)
        labels = HouseRule(read_block(block)).also
        with TemporaryDirectory() as folder:
            file = Path(folder, "rules.md")
            file.write_text(f"# {game}\n\n```roller\n{block}```\n", "utf-8")
            ours, found = _timed(_time_rule, file, inputs)
        peer, expected = _timed(_time_program, game, inputs, labels)
        if any(abs(found.get(name, 0) - expected.get(name, 0)) > 1e-7 for name in {*found, *expected}):
            sys.exit(f"{game}: roller gives {found} but icepool gives {expected}")
        ratio = _row(game, ours, peer)
        if peer > SLOW_ENOUGH:
            ratios.append(ratio)
    print(f"\nAnswers agree. {len(ratios)} rules take icepool more than {SLOW_ENOUGH} ms.")
    if ratios:
        print(f"Among them, geometric mean {geometric_mean(ratios):.1f}, least {min(ratios):.1f}.")


def compare_contests() -> None:
    ratios = []
    for case, (block, _) in CONTESTS.items():
        with TemporaryDirectory() as folder:
            file = Path(folder, "rules.md")
            file.write_text(f"```roller\n{block}```\n", "utf-8")
            ours, found = _timed(_time_rule, file, {}, "every length" in case)
        peer, expected = _timed(_time_contest, case)
        if any(abs(found[name] - expected[name]) > (1e-7 if "length" in case else 0) for name in expected):
            sys.exit(f"{case}: roller gives {found} but icepool gives {expected}")
        ratios.append(_row(case, ours, peer))
    print(f"\nAnswers agree. Geometric mean {geometric_mean(ratios):.1f}, least {min(ratios):.1f}.")


def main() -> None:
    print(f"Python {platform.python_version()}, icepool {icepool.__version__}, median of {REPEATS}")
    parts = {"dice": compare_dice, "pools": compare_pools, "rules": compare_rules, "contests": compare_contests}
    for name in sys.argv[1:] or parts:
        print(f"\n{name.capitalize():32}{'roller ms':>11}{'icepool ms':>12}{'ratio':>8}")
        parts[name]()


if __name__ == "__main__":
    main()
