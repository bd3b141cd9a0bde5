"""Exact arithmetic on weights: tables from a total to the number of ways it comes up.

A table is a polynomial, so adding independent totals multiplies their tables.
"""

from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise, repeat
from math import comb, gcd
from operator import add, sub
from typing import NamedTuple, TypeVar

from roller.dice.budget import product_cost, spend, spend_on_table

K = TypeVar("K")
Weights = dict[int, int]


class Distribution(NamedTuple):
    """The chance of each number, as `weights` out of `ways`.

    With exploding dice the weights sum to slightly less than `ways`. The rest is unresolved.
    """

    weights: Weights
    ways: int


def sum_weights(pairs: Iterable[tuple[K, int]]) -> dict[K, int]:
    """Sum the weights of equal keys."""
    weights: dict[K, int] = {}
    for total, weight in pairs:
        weights[total] = weights.get(total, 0) + weight
    return weights


def reduced(weights: Weights) -> Weights:
    """The same proportions in the smallest numbers."""
    factor = gcd(*weights.values())
    return weights if factor == 1 else {total: weight // factor for total, weight in weights.items()}


def negated(weights: Weights) -> Weights:
    spend(len(weights) * 0.2)
    return {-total: weight for total, weight in weights.items()}


def add_into(target: Weights, weights: Weights, *, shift: int = 0, scale: int = 1) -> None:
    """Add `weights` to `target`, with each total moved by `shift` and each weight multiplied by `scale`."""
    spend(3 + len(weights) * (0.25 + product_cost(_bits(weights), scale.bit_length())))
    for total, weight in weights.items():
        total += shift
        target[total] = target.get(total, 0) + weight * scale


def combine(left: Weights, right: Weights, operation: Callable[[int, int], int]) -> Weights:
    """Apply an operation to every pair of totals."""
    bits = _bits(left), _bits(right)
    spend(len(left) * len(right) * _pair_cost(*bits))
    result: Weights = {}
    charged = 0
    for a, weight in left.items():
        for b, other in right.items():
            total = operation(a, b)
            result[total] = result.get(total, 0) + weight * other
        if len(result) > charged + 5000:
            spend_on_table(len(result) - charged, sum(bits))
            charged = len(result)
    return result


def convolve(left: Weights, right: Weights) -> Weights:
    """The sum of two independent totals, by whichever method suits their shape."""
    if len(left) < len(right):
        left, right = right, left
    if len(right) == 1:
        [(shift, scale)] = right.items()
        spend(3 + len(left) * (0.2 + product_cost(_bits(left), scale.bit_length())))
        return {total + shift: weight * scale for total, weight in left.items()}
    left_span, right_span = max(left) - min(left) + 1, max(right) - min(right) + 1
    pairs = len(left) * len(right)
    if left_span + right_span <= pairs:
        if right_span == len(right) and len(set(right.values())) == 1:
            return _add_fair_die(left, right)
        bits = _bits(left), _bits(right)
        width = (sum(bits) + len(right).bit_length()) // 8 + 1
        cost = 5 + left_span + right_span + product_cost(left_span * width * 8, right_span * width * 8)
        if cost < pairs * _pair_cost(*bits):
            spend(cost)
            return _multiply_packed(left, right, width)
    return combine(left, right, add)


def power(die: Weights, count: int) -> Weights:
    """The weights of the sum of `count` identical dice."""
    if count <= 1:
        return die if count else {0: 1}
    low = min(die)
    stride = gcd(*(face - low for face in die)) or 1
    degree = (max(die) - low) // stride
    if degree > len(die) * count:  # most totals in the span never come up
        return _binomial(die, count)
    dense = [die.get(low + stride * index, 0) for index in range(degree + 1)]
    terms = _recurrence(dense, count)
    if len(terms) <= 8 * count:
        bits = sum(dense).bit_length() * count
        spend_on_table(degree * count, bits)
        spend(degree * count * len(terms) * _pair_cost(bits, _bits(die)))
        return _sparse(_expand(dense, count, terms), low * count, stride)
    half = power(die, count // 2)
    doubled = convolve(half, half)
    return convolve(doubled, die) if count % 2 else doubled


def _binomial(die: Weights, count: int) -> Weights:
    """A `power` for sparse dice, split by how many show the lowest face. The others have far fewer totals."""
    (low, weight), *others = sorted(die.items())
    result: Weights = {}
    rest = {0: 1}
    for number in range(count + 1):
        if number:
            rest = convolve(rest, dict(others))
        spend_on_table(len(rest) // 4, _bits(rest))
        add_into(result, rest, shift=low * (count - number), scale=comb(count, number) * weight ** (count - number))
    return result


def _recurrence(die: list[int], count: int) -> list[tuple[int, int, int]]:
    """Terms (i, c, a) such that k·p₀·qₖ = Σ (c − k·a)·qₖ₋ᵢ, where Q = Pⁿ.

    They come from comparing coefficients in P·Q′ = n·P′·Q. Writing P as D/(1 − x) gives a second set that grows with
    the number of steps in the die's weights, not with its sides: three terms for any fair die.
    """
    spend(len(die) * 0.6)
    plain = [(i, (count + 1) * i * weight, weight) for i, weight in enumerate(die) if i and weight]
    steps = [*map(sub, [*die, 0], [0, *die]), 0]
    stepped = [
        (i, count * (i * step - (i - 2) * before) + i * (step - before), step - before)
        for i, (before, step) in enumerate(pairwise(steps), 1)
        if step or before
    ]
    return min(plain, stepped, key=len)


def _expand(die: list[int], count: int, terms: list[tuple[int, int, int]]) -> list[int]:
    """The coefficients of a die's power, computed with the terms from `_recurrence`."""
    size = (len(die) - 1) * count + 1
    needed = (size + 1) // 2 if die == die[::-1] else size  # a symmetric die has a symmetric sum
    padding = len(die) + 1
    first = die[0]
    series = [0] * padding + [first**count]
    for k in range(1, needed):
        total = 0
        for back, constant, slope in terms:
            total += (constant - k * slope) * series[-back]
        series.append(total // (k * first))
    del series[:padding]
    return series + series[: size - needed][::-1]


def _add_fair_die(weights: Weights, flat: Weights) -> Weights:
    """Add a fair die: each new weight is a window over the old ones, so running sums do it in one pass."""
    spend(8 + (max(weights) - min(weights) + len(flat)) * (0.35 + _bits(weights) / 5000))
    margin = [0] * (len(flat) - 1)
    running = list(accumulate([0, *margin, *_dense(weights), *margin]))
    windows = list(map(sub, running[len(flat) :], running))
    low = min(flat)
    if (scale := flat[low]) != 1:
        spend(len(windows) * _pair_cost(_bits(weights), scale.bit_length()))
        windows = [weight * scale for weight in windows]
    return _sparse(windows, min(weights) + low)


def _multiply_packed(left: Weights, right: Weights, width: int) -> Weights:
    """Lay each table out in one integer, `width` bytes a weight, and let a single multiplication do every pair."""
    a, b = (int.from_bytes(b"".join([w.to_bytes(width) for w in _dense(side)])) for side in (left, right))
    low = min(left) + min(right)
    packed = (a * b).to_bytes((max(left) + max(right) - low + 1) * width)
    return _sparse([int.from_bytes(packed[at : at + width]) for at in range(0, len(packed), width)], low)


def _dense(weights: Weights) -> Iterable[int]:
    return map(weights.get, range(min(weights), max(weights) + 1), repeat(0))


def _sparse(dense: list[int], low: int, stride: int = 1) -> Weights:
    pairs = zip(range(low, low + stride * len(dense), stride), dense, strict=True)
    return dict(pairs) if all(dense) else {total: weight for total, weight in pairs if weight}


def _bits(weights: Weights) -> int:
    return max(weights.values()).bit_length()


def _pair_cost(bits: int, other_bits: int) -> float:
    return 0.22 + (bits + other_bits) / 12000 + product_cost(bits, other_bits)
