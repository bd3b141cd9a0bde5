"""The games side by side: cards to choose from, and a comparison whose figures are all computed."""

from collections.abc import Callable, Sequence

from roller.errors import RollerError
from roller.mechanics.dice_source import Result
from roller.mechanics.game import Game
from roller.mechanics.inputs import Numeric, Rulings, Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import show, signed
from roller.mechanics.odds import Odds
from roller.mechanics.percent import chance
from roller.views.chart import bar_chart
from roller.views.markup import Html, h, join, row, table
from roller.views.text import decimal

_SHIFTS = (-2, -1, 0, 1, 2)


def cards_html(games: Sequence[Game], link: Callable[[Game], str]) -> Html:
    cards = (
        h(
            "a.r-game",
            h("strong", game.title),
            h("span", game.pitch),
            h("small", game.profile.resolution),
            href=link(game),
        )
        for game in games
    )
    return h("div.r-games", cards)


def comparison_html(games: Sequence[Game], link: Callable[[Game], str], rulings: Rulings) -> Html:
    """A game with no check is left out."""
    cards, rows = [], []
    for game in games:
        if not (check := game.check):
            continue
        values = check.read(game.profile.inputs, rulings)
        title = h("p.r-title", h("a", game.title, href=link(game)))
        try:
            shifted = _shifted(check, values, game.profile.point or _own_number(check))
            shape = _shape(game, values) or shifted[0]
        except RollerError as error:  # a group's ruling can put the odds past the budget
            cards.append(h("div.r-card", title, h("p.r-note", str(error))))
            continue
        facts = _shape_facts(shape, "the dice" if game.profile.dice else "the result") if shape.weights else None
        success = _success_facts(game.profile.typical, check, shifted) if check.wins else None
        cards.append(h("div.r-card", title, h("p", game.profile.resolution), facts, success))
        if check.wins:
            rows.append(row(game.title, *(chance(shifted[n], check.wins) if n in shifted else "–" for n in _SHIFTS)))
    heading = ["Game", *(signed(shift) if shift else "Typical" for shift in _SHIFTS)]
    return join(h("div.r-games", cards), table(heading, rows, "The chance of success with fewer or more points"))


def _own_number(check: Mechanic) -> str:
    """The first number that the player brings, which is taken to be the one that a character raises."""
    numbers = (name for name, spec in check.inputs.items() if isinstance(spec, Numeric))
    return next((name for name in numbers if not (check.inputs[name].challenge or check.inputs[name].ruling)), "")


def _shifted(check: Mechanic, values: Values, point: str) -> dict[int, Odds]:
    """The odds with fewer and more points, as far as the input's range goes."""
    if not isinstance(spec := check.inputs.get(point), Numeric):
        return {0: check.odds(values)}
    shifts = (shift for shift in _SHIFTS if spec.low <= values[point] + shift <= spec.high)
    return {shift: check.odds({**values, point: values[point] + shift}) for shift in shifts}


def _shape(game: Game, values: Values) -> Odds | None:
    bare = game.profile.dice
    return Mechanic("", "", lambda dice: Result(None, bare(dice, values)), {}).odds({}) if bare else None


def _shape_facts(shape: Odds, subject: str) -> Html:
    ends = f"{show(min(shape.weights))} to {show(max(shape.weights))}" if not shape.unresolved else "open-ended"
    summary = f"{subject.capitalize()}: {ends}, average {decimal(shape.average)}, spread {decimal(shape.spread)}"
    return join(bar_chart(shape, subject), h("p.r-summary", summary))


def _success_facts(typical: str, check: Mechanic, shifted: dict[int, Odds]) -> Html:
    usual = h("p", f"With {typical or 'its starting values'}: ", h("b", chance(shifted[0], check.wins)), " to succeed.")
    if 1 not in shifted:
        return usual
    now, better = (shifted[shift].weight_of(check.wins) / shifted[shift].ways for shift in (0, 1))
    return join(usual, h("p", "One more point is worth ", h("b", f"{100 * (better - now):.1f}"), " percentage points."))
