"""Marks the dice that a function of pools cancelled, paired or counted, for a roll's explanation."""

from collections import Counter
from collections.abc import Sequence

from roller.dice.notation.syntax import Name, Node
from roller.dice.pool_functions import KeptDice, PoolFunction, without_selections
from roller.dice.rolling.pool_roll import Member, RolledDie, RolledPool

_REMOVALS = {"only": "dropped", "cancel": "cancelled", "cancel_all": "cancelled", "block": "blocked"}
_CONDITIONS = {">=": "{} or more", "<=": "{} or less", ">": "over {}", "<": "under {}", "=": "{}s", "!=": "all but {}s"}


def explain_call(function: PoolFunction, nodes: Sequence[Node], operands: Sequence[RolledPool]) -> RolledPool:
    """A function's result, on marked copies of its first pool's dice. The pool's own line stays as it is."""
    pools = [each.kept for each in operands]
    copies = [
        Member(face, [RolledDie(member.die, face, is_copy=True)], member.die)
        for face, member in zip(pools[0].dice, operands[0].members, strict=True)
    ]
    pool = without_selections(pools[0].pool)._replace(text=_label(function, nodes, pools))
    rolled = RolledPool(pool, [member.throws[0] for member in reversed(copies)], copies)
    if function.name in _REMOVALS:
        return _without_removed_dice(rolled, function, pools)
    if function.name == "nth":
        rolled.mark(function)
        return rolled
    rolled.value = function.number(*pools)
    if function.name == "pairs":
        _mark_pairs(rolled, function, pools[1].dice)
    else:
        _mark_counted(rolled, function)
    return rolled


def _label(function: PoolFunction, nodes: Sequence[Node], pools: Sequence[KeptDice]) -> str:
    """What a function's line is called, such as "Attack against Defence"."""
    names = [
        node.name.replace("_", " ").strip().capitalize() if isinstance(node, Name) else kept.pool.text
        for node, kept in zip(nodes, pools, strict=True)
    ]
    if function.name == "only":
        return f"{names[0]} ({_CONDITIONS[function.comparison].format(function.numbers[0]).replace('-', '−')})"
    if function.name == "sets":
        return f"Sets of {function.numbers[0]} in {names[0]}"
    if function.name == "straight":
        return f"Longest run in {names[0]}"
    if function.name == "nth":
        return f"Number {function.numbers[0]} from the top in {names[0]}"
    return " against ".join(names)


def _without_removed_dice(rolled: RolledPool, function: PoolFunction, pools: Sequence[KeptDice]) -> RolledPool:
    """The result of a function that gives a pool. `rolled` has the dice of its first pool, which it marks."""
    to_keep = Counter(function.dice(*pools))
    members = []
    for member in rolled.members:
        if to_keep[member.value]:
            to_keep[member.value] -= 1
            members.append(member)
        else:
            member.throws[0].removal = _REMOVALS[function.name]
    return RolledPool(rolled.kept.pool, rolled.thrown, members)


def _mark_pairs(rolled: RolledPool, function: PoolFunction, partners: Sequence[int]) -> None:
    waiting = list(partners)
    for die in rolled.thrown:
        if waiting:
            partner = waiting.pop()
            die.note = f"against {partner}".replace("-", "−")
            die.worth = function._replace(numbers=(partner,)).worth(die.face)
        else:
            die.removal = "unpaired"


def _mark_counted(rolled: RolledPool, function: PoolFunction) -> None:
    """Mark the dice of every set, or one die for each face of the longest run."""
    amounts = function.amounts(rolled.kept.dice)
    faces = [face for face, amount in amounts.items() if amount]
    if function.name == "straight" and faces:
        lowest = max(amounts, key=amounts.__getitem__)
        faces = [*range(lowest, lowest + rolled.value)]
    for die in rolled.thrown:
        if die.face in faces:
            die.note = "counted"
            if function.name == "straight":
                faces.remove(die.face)
