"""Contests, each as a block and as icepool's `map(..., repeat="inf")`, with dice made once where they can be."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import icepool
from icepool import d4, d6, d8, d20

Answers = dict[str, Fraction]

_FIGHT = """start: {{you: {you}, foe: {foe}}}
steps:
  dealt: {dealt}
  taken: {taken}{healed}
next:
  foe: max(0, foe - dealt)
  you: {hurt}
until: you = 0 or foe = 0
value: you
outcomes:
  foe = 0: Won
  otherwise: Lost
"""
_DUEL = {
    "you": 20,
    "foe": 20,
    "dealt": "if(d20 + 5 >= 13, d8 + 2, 0)",
    "taken": "if(dealt < foe and d20 + 4 >= 15, d6 + 1, 0)",
    "healed": "",
    "hurt": "max(0, you - taken)",
}
_HEALING = {
    "you": 12,
    "foe": 12,
    "healed": "\n  healed: if(d6 >= 5, d4, 0)",
    "hurt": "if(you > taken, min(12, you - taken + healed), 0)",
}
_BATTLE = {"you": 12, "foe": 12, "dealt": "count(you d6 >= 5)", "taken": "count(foe d6 >= 5)"}
_TROLL = """start: {you: 18, foe: 16}
steps:
  dealt: if(d20 + 5 >= 13, d8 + 2, 0)
  taken: if(dealt < foe and d20 + 4 >= 15, d6 + 1, 0)
next:
  foe: if(dealt < foe, min(16, foe - dealt + 2), 0)
  you: max(0, you - taken)
"""
_RISK = """start: {you: 20, foe: 20}
steps:
  attack: (min(3, you))d6
  defence: (min(2, foe))d6
next:
  foe: foe - pairs(attack > defence)
  you: you - pairs(attack <= defence)
"""
_ENDS = _FIGHT[_FIGHT.index("until") :]
_CHASE = """start: {lead: 10}
steps:
  gain: d6 - d6
next:
  lead: lead + max(-2, min(2, gain))
until: lead <= 0 or lead >= 20
"""
_CHASE_ROUNDS = 955  # the fewest that leave under one chance in a billion
_CHASE_ENDS = "outcomes:\n  lead > 0: Won\n  otherwise: Lost\n"


def _fight(start: tuple[int, int], play_round: Callable[[int, int], Any]) -> Answers:
    def step(you: int, foe: int) -> Any:
        return play_round(you, foe) if you and foe else (you, foe)

    ending = icepool.Die([start]).map(step, repeat="inf", star=True)
    return {"Won": ending.marginals[1].probability(0), "mean": ending.marginals[0].mean()}


def _duel(hp: int, healed: Any = 0) -> Answers:
    dealt, taken = (d20 + 5 >= 13).if_else(d8 + 2, 0), (d20 + 4 >= 15).if_else(d6 + 1, 0)

    def after(you: int, foe: int, dealt: int, taken: int, healed: int) -> tuple[int, int]:
        if dealt >= foe:
            taken = 0
        return min(hp, you - taken + healed) if you > taken else 0, max(0, foe - dealt)

    return _fight((hp, hp), lambda you, foe: icepool.map(after, you, foe, dealt, taken, healed))


def _battle() -> Answers:
    hits = cache(lambda dice: dice @ (d6 >= 5))

    def after(you: int, foe: int, dealt: int, taken: int) -> tuple[int, int]:
        return max(0, you - taken), max(0, foe - dealt)

    return _fight((12, 12), lambda you, foe: icepool.map(after, you, foe, hits(you), hits(foe)))


def _troll() -> Answers:
    dealt, taken = (d20 + 5 >= 13).if_else(d8 + 2, 0), (d20 + 4 >= 15).if_else(d6 + 1, 0)

    def after(you: int, foe: int, dealt: int, taken: int) -> tuple[int, int]:
        return (max(0, you - taken), min(16, foe - dealt + 2)) if dealt < foe else (you, 0)

    return _fight((18, 16), lambda you, foe: icepool.map(after, you, foe, dealt, taken))


def _risk() -> Answers:
    @cache
    def wins(attack: int, defence: int) -> Any:
        pairs = min(attack, defence)
        return d6.pool(attack).highest(pairs).sort_pair(">", d6.pool(defence).highest(pairs)).size()

    def play_round(you: int, foe: int) -> Any:
        return wins(min(3, you), min(2, foe)).map(lambda won: (you - min(2, you, foe) + won, foe - won))

    return _fight((20, 20), play_round)


def _chase(asked: str) -> Answers:
    gain, start = (d6 - d6).clip(-2, 2), icepool.Die([10])

    def step(lead: int) -> Any:
        return lead + gain if 0 < lead < 20 else lead

    if asked == "every length":
        leads, lengths = start.map_and_time(step, repeat=_CHASE_ROUNDS).marginals
        return {"Won": leads.probability(">=", 20), "mean": lengths.mean()}
    ending = start.map(step, repeat="inf")
    mean = ending.mean() if asked == "lead" else start.mean_time_to_absorb(step)
    return {"Won": ending.probability(">", 0), "mean": mean}


# When a chase's value is its length, both can give the chance of every length, or the mean alone.
CONTESTS: dict[str, tuple[str, Callable[[], Answers]]] = {
    "duel, 20 a side": (_FIGHT.format(**_DUEL), lambda: _duel(20)),
    "with healing, 12 a side": (_FIGHT.format(**_DUEL | _HEALING), lambda: _duel(12, (d6 >= 5).if_else(d4, 0))),
    "a troll that heals": (_TROLL + _ENDS, _troll),
    "Risk, 20 a side": (_RISK + _ENDS, _risk),
    "battle, 12 dice a side": (_FIGHT.format(**_DUEL | _BATTLE), _battle),
    "chase, to a lead of 20": (f"{_CHASE}value: lead\n{_CHASE_ENDS}", lambda: _chase("lead")),
    "the chase's every length": (_CHASE + _CHASE_ENDS, lambda: _chase("every length")),
    "the chase's mean length": (_CHASE + _CHASE_ENDS, lambda: _chase("mean length")),
}
