"""The games side by side: cards to choose from, and a comparison whose figures are all computed."""

from collections.abc import Sequence
from typing import NamedTuple

from roller.errors import RollerError, join_names
from roller.mechanics.dice_source import Result
from roller.mechanics.game import Game
from roller.mechanics.inputs import Numeric, Rulings, Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import show, signed
from roller.mechanics.odds import Odds
from roller.mechanics.percent import format_chance
from roller.views.chart import bar_chart
from roller.views.markup import Html, h, join, row, table
from roller.views.wording import decimal

_SHIFTS = (-2, -1, 0, 1, 2)


class GameCard(NamedTuple):
    """A game's title, pitch and address, as its card shows them. `style` holds the CSS for its colour and emblem."""

    game: Game
    title: str
    pitch: str
    url: str
    style: str


def cards_html(games: Sequence[GameCard], invitation: str | None) -> Html:
    """Draw a card for each game. `invitation` is the address of the page on adding a game."""
    cards = [_card("a.r-game.r-look", each.title, each.pitch, each.url, each.style) for each in games]
    if invitation:
        pitch = "Give it live rolls, exact odds and a character sheet. It takes a folder of text, and no code."
        cards.append(_card("a.r-game.r-add-game", "Add your own game", pitch, invitation, None))
    return h("div.r-games", cards)


def _card(selector: str, title: str, pitch: str, url: str, style: str | None) -> Html:
    return h(selector, h("p.r-game-title", title), h("p", pitch) if pitch else None, href=url, style=style)


def comparison_html(games: Sequence[GameCard], rulings: Rulings) -> Html:
    """Draw each game's check with its odds, and a table of them all. A game with no check is left out."""
    cards, rows = [], []
    for game, name, pitch, url, style in games:
        check = game.check
        if not check:
            continue
        values = check.read(game.profile.inputs, rulings)
        title = h("p.r-game-title", h("a", name, href=url))
        try:
            shifted = _shifted(check, values, game.profile.point or _own_number(check))
            shape = _shape(game, values) or shifted[0]
        except RollerError as error:  # a group's ruling can put the odds past the budget
            cards.append(h("div.r-card.r-look", title, h("p.r-note", str(error)), style=style))
            continue
        facts = _shape_facts(shape, "the dice" if game.profile.dice else "the result") if shape.weights else None
        typical = game.profile.typical or _in_words(check, values)
        success = _success_facts(typical, check, shifted) if check.wins else None
        about = h("p", game.profile.resolution or pitch)
        cards.append(h("div.r-card.r-look", title, about, facts, success, style=style))
        if check.wins:
            rows.append(row(name, *(format_chance(shifted[n], check.wins) if n in shifted else "–" for n in _SHIFTS)))
    if not cards:
        return h("p", "There is nothing to compare yet. A game appears here once it has a rule named check.")
    heading = ["Game", *(signed(shift) if shift else "Typical" for shift in _SHIFTS)]
    chances = table(heading, rows, "The chance of success with fewer or more points") if rows else None
    return join(h("div.r-games", cards), chances)


def _in_words(check: Mechanic, values: Values) -> str:
    numbers = ((name, spec) for name, spec in check.inputs.items() if isinstance(spec, Numeric))
    return join_names([f"{spec.label} {spec.show(values[name])}" for name, spec in numbers])


def _own_number(check: Mechanic) -> str:
    """Return the player's first numeric input, which is taken to be the one that a character raises."""
    numbers = (name for name, spec in check.inputs.items() if isinstance(spec, Numeric))
    return next((name for name in numbers if not (check.inputs[name].challenge or check.inputs[name].ruling)), "")


def _shifted(check: Mechanic, values: Values, point: str) -> dict[int, Odds]:
    """Return the odds with fewer and more points, as far as the input's range goes."""
    spec = check.inputs.get(point)
    if not isinstance(spec, Numeric):
        return {0: check.odds(values)}
    shifts = (shift for shift in _SHIFTS if spec.low <= values[point] + shift <= spec.high)
    return {shift: check.odds({**values, point: values[point] + shift}) for shift in shifts}


def _shape(game: Game, values: Values) -> Odds | None:
    """Return the odds of a game's bare dice, if its profile names them."""
    bare = game.profile.dice
    return Mechanic("", "", lambda dice: Result(None, bare(dice, values)), {}).odds({}) if bare else None


def _shape_facts(shape: Odds, subject: str) -> Html:
    ends = f"{show(min(shape.weights))} to {show(max(shape.weights))}" if not shape.unresolved else "open-ended"
    summary = (
        f"{subject.capitalize()}: {ends}, average {decimal(shape.average)}, spread {decimal(shape.standard_deviation)}"
    )
    return join(bar_chart(shape, subject), h("p.r-summary", summary))


def _success_facts(typical: str, check: Mechanic, shifted: dict[int, Odds]) -> Html:
    usual = h(
        "p", f"With {typical or 'the usual roll'}: ", h("b", format_chance(shifted[0], check.wins)), " to succeed."
    )
    if 1 not in shifted:
        return usual
    now, better = (shifted[shift].weight_of(check.wins) / shifted[shift].ways for shift in (0, 1))
    return join(usual, h("p", "One more point is worth ", h("b", f"{100 * (better - now):.1f}"), " percentage points."))
