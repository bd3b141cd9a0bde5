"""The games side by side: cards to choose from, and a comparison whose figures are all computed."""

from collections.abc import Callable, Sequence

from roller.errors import RollerError
from roller.mechanics.game import Game
from roller.mechanics.inputs import Rulings, Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import show, signed
from roller.mechanics.odds import Odds
from roller.mechanics.percent import chance
from roller.mechanics.source import Result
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
    cards, rows = [], []
    for game in games:
        check = game.mechanics["check"]
        values = check.read(game.profile.inputs, rulings)
        point = game.profile.point
        title = h("p.r-title", h("a", game.title, href=link(game)))
        try:
            shifted = {shift: check.odds({**values, point: values[point] + shift}) for shift in _SHIFTS}
            shape = _shape(game, values)
        except RollerError as error:  # a group's ruling can put the odds past the budget
            cards.append(h("div.r-card", title, h("p.r-note", str(error))))
            continue
        now, better = (shifted[shift].weight_of(check.wins) / shifted[shift].ways for shift in (0, 1))
        ends = f"{show(min(shape.weights))} to {show(max(shape.weights))}" if not shape.unresolved else "open-ended"
        facts = (
            h("p.r-summary", f"The dice: {ends}, average {decimal(shape.average)}, spread {decimal(shape.spread)}"),
            h("p", f"With {game.profile.typical}: ", h("b", chance(shifted[0], check.wins)), " to succeed."),
            h("p", "One more point is worth ", h("b", f"{100 * (better - now):.1f}"), " percentage points."),
        )
        cards.append(h("div.r-card", title, h("p", game.profile.resolution), bar_chart(shape, "the dice"), facts))
        rows.append(row(game.title, *(chance(odds, check.wins) for odds in shifted.values())))
    heading = ["Game", *(signed(shift) if shift else "Typical" for shift in _SHIFTS)]
    return join(h("div.r-games", cards), table(heading, rows, "The chance of success with fewer or more points"))


def _shape(game: Game, values: Values) -> Odds:
    return Mechanic("", "", lambda dice: Result(None, game.profile.dice(dice, values)), {}).odds({})
