"""Code spans that the build fills in: `chance: …`, `figure: …` and `ruling: …`."""

import re

from roller.book.pages.sentences import compile_markdown
from roller.errors import RollerError, unknown_name_error
from roller.mechanics.inputs import Input
from roller.mechanics.numbers import show
from roller.mechanics.percent import format_chance, format_percent
from roller.mechanics.sentence import plain_text
from roller.site.page import PageContext
from roller.views.markup import Html, h, join

_CHANCE = re.compile(r"chance: ([^=]+)\sof\s+(.+?)(\s+\w+=.*)?", re.DOTALL)
_INPUT_NAME = re.compile(r",?\s+(\w+)=")
_NAMED = re.compile(r"(figure|ruling): ([\w-]+)\.([\w-]+)(?:\s+\|(.+))?", re.DOTALL)


def figure_html(code: str, page: PageContext) -> Html | None:
    """The value that a `chance:`, `figure:` or `ruling:` span stands for. None for ordinary code."""
    if match := _CHANCE.fullmatch(code):
        return join(_chance(match[1], match[2], match[3] or "", page))
    if not (match := _NAMED.fullmatch(code)):
        return None
    kind, game, name = match[1], page.settings.games.game(match[2]), match[3]
    known = game.figures if kind == "figure" else game.rulings
    if name not in known:
        raise unknown_name_error(kind, name, known)
    if kind == "figure":
        return join(show(game.figures[name]))
    spec, value = game.rulings[name], game.rulings_in_force(page.settings.rulings)[name]
    if match[4]:
        return join(_wording(spec, value, match[4]))
    changed = f" (set by this group; our default is {spec.show(spec.default)})" if value != spec.default else None
    return h("span.r-ruling", h("strong", spec.show(value)), changed, data_ruling=f"{game.slug}.{name}")


def _chance(outcome: str, target: str, inputs: str, page: PageContext) -> str:
    """The chance of an outcome, given by its name or label, or of a label that may come beside one."""
    mechanic = page.resolver().target(target)
    _, *given = _INPUT_NAME.split(inputs)
    odds = mechanic.odds(mechanic.read(dict(zip(given[::2], given[1::2], strict=True)), page.settings.rulings))
    if outcome in mechanic.outcomes:
        return format_chance(odds, [outcome])
    weights = {label: odds.also_weights.get(label, 0) for label in mechanic.also}
    weights |= {word: odds.weight_of([name]) for name, label in mechanic.outcomes.items() for word in (label, name)}
    for word, weight in weights.items():
        if _normalized(plain_text(word)) == _normalized(plain_text(compile_markdown(outcome))):
            return format_percent(weight, odds)
    raise unknown_name_error("outcome", outcome, [*mechanic.outcomes, *mechanic.also])


def _normalized(value: object) -> str:
    return "".join(str(value).casefold().split())


def _wording(spec: Input, value: object, cases: str) -> str:
    """The words for the value in force, from `1: one die fewer | otherwise: # dice fewer`. `#` stands for the value."""
    for case in cases.split("|"):
        when, _, words = (part.strip() for part in case.partition(":"))
        if when == "otherwise" or _normalized(spec.parse(when)) == _normalized(value):
            return words.replace("#", spec.show(value))
    raise RollerError(f"This has no words for {spec.show(value)}. End it with: | otherwise: your words")
