"""Solves a sparse set of linear equations in whole numbers, for states of a contest that lead back to each other."""

from collections.abc import Sequence
from math import gcd

from roller.dice.budget import check_affordable, product_cost, spend

Equations = tuple[tuple[tuple[int, int], ...], ...]
"""For each equation, its unknowns with their factors. Equation k never loses unknown k, so no rows are swapped."""


class Elimination:
    """Gaussian elimination, done once and reused for any right-hand side.

    Its answers are the true ones times `determinant`, which keeps them whole.
    """

    def __init__(self, equations: Equations) -> None:
        self.rows = rows = [dict(each) for each in equations]
        self.steps: list[tuple[int, int, int, int, int]] = []  # row = (row × a − pivot's row × b) ÷ common
        rows_using: list[list[int]] = [[] for _ in rows]
        for index, row in enumerate(rows):
            for unknown in row:
                rows_using[unknown].append(index)
        self.pivots: list[int] = []
        numerator = denominator = 1  # the determinant so far, as a fraction
        for k, row in enumerate(rows):
            pivot = row.pop(k)
            self.pivots.append(pivot)
            later = [index for index in rows_using[k] if index > k]
            bits = pivot.bit_length()
            entries = sum(len(row) + len(rows[index]) for index in later)
            cost = 3 + 3 * len(later) + entries * (0.3 + bits / 600 + 4 * product_cost(bits, bits))
            check_affordable(cost * (len(rows) - k) / 3)
            spend(cost + 3 * product_cost(numerator.bit_length(), numerator.bit_length()))
            for index in later:
                b = rows[index].pop(k)
                shared = gcd(pivot, b)
                a = pivot // shared
                b //= shared
                new = {unknown: factor * a for unknown, factor in rows[index].items()}
                for unknown, factor in row.items():
                    if unknown not in new:
                        rows_using[unknown].append(index)
                    new[unknown] = new.get(unknown, 0) - b * factor
                common = gcd(*new.values())
                rows[index] = {unknown: factor // common for unknown, factor in new.items()} if common > 1 else new
                self.steps.append((index, k, a, b, common))
                numerator *= common
                denominator *= a
            numerator *= pivot
            shared = gcd(numerator, denominator)
            numerator //= shared
            denominator //= shared
        self.determinant = numerator
        self.size = 2 * len(self.steps) + sum(map(len, rows)) + 2 * len(rows)
        self.bits = sum(map(int.bit_length, self.pivots)) // len(rows)

    def solve(self, sides: Sequence[int]) -> list[int]:
        """The unknowns for these right-hand sides, times `determinant`. Every division on the way is exact."""
        solution = [side * self.determinant for side in sides]
        bits = max(solution).bit_length()
        spend(self.size * (0.2 + 2 * product_cost(bits, self.bits)))
        for index, k, a, b, common in self.steps:
            solution[index] = (solution[index] * a - solution[k] * b) // common
        for k in reversed(range(len(solution))):
            total = solution[k]
            for unknown, factor in self.rows[k].items():
                total -= factor * solution[unknown]
            solution[k] = total // self.pivots[k]
        return solution
