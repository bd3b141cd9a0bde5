"""The chance side of a `FaceWalk`: how many dice of each throw can show the next face, and in how many ways."""

from collections.abc import Sequence
from math import comb, prod
from typing import NamedTuple

from roller.dice.budget import cached_call, product_cost, spend
from roller.dice.odds.distributions import distribution, single_die_distribution
from roller.dice.odds.exploding import NEGLIGIBLE, explosion_mixture
from roller.dice.odds.pool_trees import PlainMember, Throw
from roller.dice.odds.weights import Weights, sum_weights
from roller.dice.pool_functions import KeptDice, with_gaps

Leaf = Throw | PlainMember | KeptDice

Deal = tuple[int, int, int]
"""One way to deal a face: the dice of each source that show it, the dice of each kind that are left, and its ways.

The first two are packed, with a digit for each source or kind.
"""


class _Kind(NamedTuple):
    """Dice that are alike, or the cards of one deck. `sizes` has a weight for each number of them."""

    source: int
    faces: Weights
    sizes: Weights
    is_deck: bool = False


class Dealer:
    """Deals out the dice of several `sources`, one face at a time. A source is throws that nothing tells apart.

    `starts` has the weight of each number of dice that there may be to deal, which varies only if some explode.
    `is_exact` is false if explosions leave so many rare rolls that some should be dropped.
    """

    def __init__(self, sources: Sequence[Sequence[Leaf]], downwards: bool, visit_gaps: bool) -> None:
        self.ways = 1
        self.is_exact = True
        self._sources = len(sources)
        self._kinds: list[_Kind] = []
        for source, leaves in enumerate(sources):
            for leaf in leaves:
                self._add(source, leaf)
        if sum(len(kind.sizes) > 1 for kind in self._kinds) > 1:
            self.is_exact = False
        faces = {face for kind in self._kinds for face in kind.faces}
        self.faces = sorted(with_gaps(faces) if visit_gaps else faces, reverse=downwards)
        spend(len(self.faces) * len(self._kinds))
        self._base = sum(max(kind.sizes) for kind in self._kinds) + 1
        self._places = self._shared_places()
        self.starts = {0: 1}
        for kind, place in zip(self._kinds, self._places[0], strict=True):
            spend(len(self.starts) * len(kind.sizes))
            self.starts = sum_weights(
                (left + size * place, weight * scale)
                for left, weight in self.starts.items()
                for size, scale in kind.sizes.items()
            )
        self._dice_read: Sequence[int] = [self._base] * len(sources)
        self._turn = 0
        self._face = 0
        self._later = [sum(kind.faces.values()) for kind in self._kinds]  # the weight of the faces still to come
        self._ahead = [len(kind.faces) for kind in self._kinds]  # and their number
        self._choices: dict[tuple[int, int], list[Deal]] = {}

    def stop_after(self, dice_read: Sequence[int]) -> None:
        """Deal only so many dice of each source. Rolls that differ only in later dice are then dealt as one."""
        self._dice_read = dice_read

    def next_face(self) -> int:
        """Move on to the next face, and return it."""
        self._face = face = self.faces[self._turn]
        self._turn += 1
        self._later = [later - kind.faces.get(face, 0) for later, kind in zip(self._later, self._kinds, strict=True)]
        self._ahead = [ahead - (face in kind.faces) for ahead, kind in zip(self._ahead, self._kinds, strict=True)]
        self._choices = {}
        return face

    def similar_faces_ahead(self) -> int:
        """How many more faces can be shown by every kind of dice that can show this one."""
        return min(
            (ahead for kind, ahead in zip(self._kinds, self._ahead, strict=True) if self._face in kind.faces), default=0
        )

    def choices(self, left: int) -> list[list[Deal]]:
        """For each kind that has dice left, the ways to deal this face from it."""
        found = []
        for index, size in enumerate(self._digits(left, len(self._kinds))):
            if size:
                if (index, size) not in self._choices:
                    self._choices[index, size] = self._choices_of_kind(index, size)
                found.append(self._choices[index, size])
        return found or [[(0, 0, 1)]]

    def completions(self, left: int) -> int:
        """In how many ways the dice that are left can show the faces after this one."""
        sizes = self._digits(left, len(self._kinds))
        return prod(
            comb(later, size) if kind.is_deck else later**size
            for kind, later, size in zip(self._kinds, self._later, sizes, strict=True)
        )

    def dealt_by_source(self, dealt: int) -> list[int]:
        return self._digits(dealt, self._sources)

    def left_by_source(self, left: int) -> list[int]:
        sizes = [0] * self._sources
        for kind, size in zip(self._kinds, self._digits(left, len(self._kinds)), strict=True):
            sizes[kind.source] += size
        return sizes

    def _digits(self, packed: int, count: int) -> list[int]:
        digits = []
        for _ in range(count):
            packed, digit = divmod(packed, self._base)
            digits.append(digit)
        return digits

    def _choices_of_kind(self, index: int, size: int) -> list[Deal]:
        kind, later = self._kinds[index], self._later[index]
        here = kind.faces.get(self._face, 0)
        source_place, place = self._base**kind.source, self._places[self._turn][index]
        if kind.is_deck:
            possible = range(max(size - later, 0), min(here, size) + 1)
            return [(shown * source_place, (size - shown) * place, comb(here, shown)) for shown in possible]
        if not (here and later):
            return [(size * source_place, 0, here**size)] if here else [(0, size * place, 1)]
        enough = self._dice_read[kind.source]
        if sum(each.source == kind.source for each in self._kinds) == 1:
            enough = max(enough - (max(kind.sizes) - size), 0)
        bits = size * (here + later).bit_length()
        spend(min(size, enough) * (0.5 + 3 * product_cost(bits, here.bit_length())))
        deals = []
        ways = 1
        for shown in range(enough if enough < size else size + 1):
            deals.append((shown * source_place, (size - shown) * place, ways))
            ways = ways * here * (size - shown) // (shown + 1)
        if enough < size:
            spend((1 + enough) * product_cost(bits, bits))
            fewer = sum(ways * later ** (size - shown) for shown, (_, _, ways) in enumerate(deals))
            deals.append((enough * source_place, 0, (here + later) ** size - fewer))
        return deals

    def _shared_places(self) -> list[list[int]]:
        """For each number of faces dealt, the place of each kind's digit among the dice that are left.

        Kinds of one source share a digit once their remaining faces are the same: a d8 that is below 7 is a d6.
        """
        places = [self._base**index for index in range(len(self._kinds))]
        labels: list[object] = [  # a deck never shares a digit
            (kind.source, index if kind.is_deck else None) for index, kind in enumerate(self._kinds)
        ]
        if len(set(labels)) == len(labels):
            return [places] * (len(self.faces) + 1)
        rows = [places]
        for face in reversed(self.faces):
            keys = [(label, kind.faces.get(face)) for label, kind in zip(labels, self._kinds, strict=True)]
            firsts = [*map(keys.index, keys)]
            rows.append([places[first] for first in firsts])
            labels = [*firsts]
        return rows[::-1]

    def _add(self, source: int, leaf: Leaf) -> None:
        if isinstance(leaf, KeptDice):  # known dice are a deck that is dealt to its last card
            self._kinds.append(_Kind(source, sum_weights((die, 1) for die in leaf.dice), {len(leaf.dice): 1}, True))
            return
        if isinstance(leaf, PlainMember):
            weights, ways = distribution(leaf.node)
            self._add_dice(source, weights, ways, 1)
            return
        pool = leaf.pool
        if not pool.size:
            return
        if pool.unique or pool.die.copies:
            cards = sum_weights((face, pool.die.copies or 1) for face in pool.faces_after_rerolls())
            self._kinds.append(_Kind(source, cards, {pool.size: 1}, True))
            self.ways *= comb(sum(cards.values()), pool.size)
            return
        die, sides = cached_call(single_die_distribution, pool)
        trigger = None if pool.compound else pool.explode
        if not trigger:
            faces = sum_weights((pool.limited(face), weight) for face, weight in die.items())
            self._add_dice(source, faces, sides, pool.size)
            return
        # However they explode, the dice end as `size` that stopped and some number that exploded.
        scales, ways = explosion_mixture(die, pool.size, trigger, NEGLIGIBLE)
        self.ways *= ways
        for explodes, sizes in ((False, {pool.size: 1}), (True, dict(enumerate(scales)))):
            some = ((pool.limited(face), weight) for face, weight in die.items() if trigger.met_by(face) == explodes)
            self._kinds.append(_Kind(source, sum_weights(some), sizes))

    def _add_dice(self, source: int, faces: Weights, sides: int, size: int) -> None:
        self._kinds.append(_Kind(source, faces, {size: 1}))
        self.ways *= sides**size
        if sum(faces.values()) < sides:
            self.is_exact = False
