"""The exact odds of how a contest of many rounds ends."""

from collections.abc import Callable
from math import gcd, prod

from roller.dice.budget import product_cost, spend
from roller.mechanics.dice_source import T


def endings(
    start: T, play_round: Callable[[T], tuple[dict[T, int], int]], is_over: Callable[[T], bool]
) -> tuple[dict[T, int], int]:
    """The weight of each final state, and the ways that they are out of.

    A round that changes nothing is played again, so it is divided out. What remains has no cycles, and weight flows
    through it once, from the start onward.
    """
    moves: dict[T, tuple[dict[T, int], int]] = {}  # filled with the last states first
    divisors: dict[T, dict[int, int]] = {}  # the most rounds of each denominator on any way on from a state

    def visit(state: T) -> None:
        needed = divisors[state] = {}
        if is_over(state):
            return
        weights, ways = play_round(state)
        ways -= weights.pop(state, 0)
        spend(10 + 3 * product_cost(ways.bit_length(), ways.bit_length()))
        factor = gcd(ways, *weights.values())
        ways //= factor
        for following in weights:
            weights[following] //= factor
            if following not in divisors:
                visit(following)
            for divisor, rounds in divisors[following].items():
                if rounds > needed.get(divisor, 0):
                    needed[divisor] = rounds
        needed[ways] = needed.get(ways, 0) + 1
        moves[state] = weights, ways

    visit(start)
    # Starting from this many ways, every division below comes out whole.
    all_ways: int = prod(divisor**rounds for divisor, rounds in divisors[start].items())
    spend(len(moves) * 2.5 * product_cost(all_ways.bit_length(), max(divisors[start], default=1).bit_length()))
    reached = {start: all_ways}
    for state, (weights, ways) in reversed(moves.items()):
        share = reached.pop(state) // ways
        for following, weight in weights.items():
            reached[following] = reached.get(following, 0) + share * weight
    return reached, all_ways
