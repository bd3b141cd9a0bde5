"""A house rule: a mechanic made from data. Nothing that a host writes is run as Python."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import inf, prod
from typing import Any

from roller.declared.inputs import read_inputs
from roller.declared.located import map_of, mistake, settings_of, text_of
from roller.declared.ranges import band_of, gaps, read_bands
from roller.dice.bounds import ENDLESS, bounds
from roller.dice.budget import Budget, OverBudgetError
from roller.dice.distributions import distribution
from roller.dice.parser import parse
from roller.dice.syntax import Expression
from roller.errors import RollerError
from roller.mechanics.dice_source import Dice, Result
from roller.mechanics.inputs import Numeric
from roller.mechanics.mechanic import PASS_OR_FAIL, Mechanic
from roller.mechanics.numbers import show

SETTINGS = ("title", "inputs", "roll", "outcomes")
_MOST_TRIALS = 300


class HouseRule(Mechanic):
    """`written` holds the SETTINGS. A page carries it as JSON, and the browser builds the same rule from that."""

    def __init__(self, written: object) -> None:
        self.written = settings_of(written, "A house rule", SETTINGS, "roll: 2d6")
        if "roll" not in self.written:
            raise mistake(written, "This block has no roll. Add one, as in roll: 2d6 + 1, or name a mechanic.")
        self.notation = text_of(self.written["roll"], "roll")
        self.house_inputs = read_inputs(self.written.get("inputs", ""))
        rows = map_of(self.written.get("outcomes", ""), "outcomes", "7-9: Weak hit")
        self.bands = read_bands([(span, text_of(label, f"The outcome for {span}")) for span, label in rows.items()])
        expression = self._parse([each.spec.default for each in self.house_inputs.values()])
        if expression.comparison and self.bands:
            raise mistake(self.notation, "This roll has both a comparison and outcomes. Remove one of the two.")
        super().__init__(
            id="",
            title=str(text_of(self.written.get("title", self.notation), "title")),
            rule=self._rule,
            inputs={str(name): each.spec for name, each in self.house_inputs.items()},
            outcomes=PASS_OR_FAIL if expression.comparison else {str(b.label): str(b.label) for b in self.bands},
            wins=["success"] if expression.comparison else [],
            value="Total",
        )

    def _rule(self, dice: Dice, *values: Any) -> Result:
        if values:
            dice.say(self._describe(values))
        outcome, total = dice.expression(self.notation, names=self._names(values))
        if not self.bands or total is None:
            return Result(outcome, total)
        if not (band := band_of(self.bands, total)):
            raise RollerError(f"No outcome covers a total of {show(total)}. Add it to one of this rule's ranges.")
        if band.low < band.high:
            dice.say(f"{show(total)} falls in {band.written}")
        return Result(str(band.label), total)

    def check_reach(self) -> None:
        """Refuse a rule that some inputs would break, or whose ranges miss a total that can come up.

        A gap that no roll can land in is fine: a d66 table has no row for 17.
        """
        uncovered = gaps(self.bands) if self.bands else []
        with Budget():
            for values in self._trials():
                total = self._parse(values).total
                low, high = bounds(total, ENDLESS)
                if not (suspects := [gap for gap in uncovered if gap[0] <= high and low <= gap[1]]):
                    continue
                try:
                    weights, _ = distribution(total)
                    suspects = [gap for gap in suspects if any(gap[0] <= value <= gap[1] for value in weights)]
                except OverBudgetError:
                    pass  # too costly to rule out, so the gap has to be closed
                if suspects:
                    raise self._gap(*suspects[0], values)

    def _gap(self, low: float, high: float, values: Sequence[Any]) -> RollerError:
        neighbour = next(band for band in self.bands if band.high == low - 1 or band.low == high + 1)
        if low == -inf or high == inf:
            totals = f"below {high + 1}" if low == -inf else f"above {low - 1}"
            fix = f"Add a range, or leave the end open: {f'{neighbour.high}-' if low == -inf else f'{neighbour.low}+'}"
        else:
            totals, fix = f"of {low}" if low == high else f"from {low} to {high}", "Widen a range or add one"
        when = f" (with {self._describe(values)})" if values else ""
        return mistake(neighbour.written, f"The outcomes have a gap: none covers a total {totals}{when}. {fix}.")

    def _trials(self) -> Iterator[Sequence[Any]]:
        """Every combination of inputs when there are few; otherwise the defaults and the extremes."""
        options: list[Sequence[Any]] = [
            range(spec.low, spec.high + 1) if isinstance(spec, Numeric) else sorted(numbers, key=numbers.__getitem__)
            for spec, numbers in (
                (each.spec, each.numbers or {False: 0, True: 1}) for each in self.house_inputs.values()
            )
        ]
        if prod(map(len, options)) > _MOST_TRIALS:
            options = [(values[0], values[-1]) for values in options]
        yield [spec.default for spec in self.inputs.values()]
        yield from product(*options)

    def _parse(self, values: Sequence[Any]) -> Expression:
        try:
            return parse(self.notation, self._names(values))
        except RollerError as error:
            when = f" with {self._describe(values)}" if values else ""
            raise mistake(self.notation, f"The roll does not work{when}. {error}") from None

    def _names(self, values: Sequence[Any]) -> dict[str, int]:
        return {name: each.number(value) for (name, each), value in zip(self.house_inputs.items(), values, strict=True)}

    def _describe(self, values: Sequence[Any]) -> str:
        return ", ".join(
            f"{each.spec.label} {each.spec.show(value)}" + (f" ({show(each.number(value))})" if each.numbers else "")
            for each, value in zip(self.house_inputs.values(), values, strict=True)
        )
