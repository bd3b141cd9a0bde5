"""Solves a sparse set of linear equations in whole numbers, for states of a contest that lead back to each other."""

from collections.abc import Sequence
from math import gcd

from roller.dice.budget import foresee, product_cost, spend

Equations = tuple[tuple[tuple[int, int], ...], ...]
"""For each equation, its unknowns with their factors. Equation k never loses unknown k, so no rows are swapped."""


class Elimination:
    """Gauss's method, done once for any right-hand sides. Its answers are the true ones times `determinant`."""

    def __init__(self, equations: Equations) -> None:
        self.rows = rows = [dict(each) for each in equations]
        self.steps: list[tuple[int, int, int, int, int]] = []  # row = (row × a − pivot's row × b) ÷ common
        users: list[list[int]] = [[] for _ in rows]
        for index, row in enumerate(rows):
            for unknown in row:
                users[unknown].append(index)
        self.pivots: list[int] = []
        above = below = 1
        for k, row in enumerate(rows):
            self.pivots.append(pivot := row.pop(k))
            later, bits = [index for index in users[k] if index > k], pivot.bit_length()
            entries = sum(len(row) + len(rows[index]) for index in later)
            cost = 3 + 3 * len(later) + entries * (0.3 + bits / 600 + 4 * product_cost(bits, bits))
            foresee(cost * (len(rows) - k) / 3)
            spend(cost + 3 * product_cost(above.bit_length(), above.bit_length()))
            for index in later:
                b = rows[index].pop(k)
                a, b = pivot // (shared := gcd(pivot, b)), b // shared
                new = {unknown: factor * a for unknown, factor in rows[index].items()}
                for unknown, factor in row.items():
                    if unknown not in new:
                        users[unknown].append(index)
                    new[unknown] = new.get(unknown, 0) - b * factor
                common = gcd(*new.values())
                rows[index] = {unknown: factor // common for unknown, factor in new.items()} if common > 1 else new
                self.steps.append((index, k, a, b, common))
                above, below = above * common, below * a
            shared = gcd(above := above * pivot, below)
            above, below = above // shared, below // shared
        self.determinant = above
        self.size = 2 * len(self.steps) + sum(map(len, rows)) + 2 * len(rows)
        self.bits = sum(map(int.bit_length, self.pivots)) // len(rows)

    def solve(self, sides: Sequence[int]) -> list[int]:
        """Since the answers are whole, every division on the way is exact."""
        found = [side * self.determinant for side in sides]
        bits = max(found).bit_length()
        spend(self.size * (0.2 + 2 * product_cost(bits, self.bits)))
        for index, k, a, b, common in self.steps:
            found[index] = (found[index] * a - found[k] * b) // common
        for k in reversed(range(len(found))):
            total = found[k]
            for unknown, factor in self.rows[k].items():
                total -= factor * found[unknown]
            found[k] = total // self.pivots[k]
        return found
