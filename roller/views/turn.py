"""What a tap on a sheet did, as HTML."""

from collections.abc import Sequence

from roller.mechanics.inputs import Words
from roller.play.board import Board, Turn
from roller.play.character import Character
from roller.play.records import LogEntry
from roller.views.markup import Content, Html, button, fold, h, join
from roller.views.roll import dice_html, notes_html, steps_html, verdict_html
from roller.views.sheet_fields import value_text

_MOST_DICE_IN_BRIEF = 14
_LONGEST_QUOTED = 40


def turn_html(board: Board, turn: Turn, entry: LogEntry) -> Html:
    """The verdict and the dice, short enough to stay in view. The steps unfold from the dice."""
    steps = turn.table.steps
    verdict: Content = None
    if turn.verdict:
        mechanic, result = turn.verdict
        verdict = verdict_html(mechanic, result.outcome, result.value, result.also)
    hands = [step.dice for step in steps if step.dice]
    explanation: Content = steps_html(steps)
    if hands:
        brief = map(dice_html, hands) if sum(map(len, hands)) <= _MOST_DICE_IN_BRIEF else None
        against = entry["against"] and f"{entry['against']} · "  # the setting on the sheet may since have changed
        summary = h("span.r-hands", brief, aria_hidden="true"), h("span", against, "Steps")
        effects = h("p.r-note", " · ".join(turn.effects), dir="auto") if turn.effects else None
        explanation = effects, fold(summary, explanation, style="r-how")
    return join(
        _heading(entry, h("p.r-caption", h("bdi", entry["who"]), " · ", h("bdi", entry["what"])), copy=True),
        h("p.r-news", turn.news) if turn.news else None,
        verdict,
        explanation,
        notes_html(turn.table.notes),
        h("div.r-options.r-offers", offers_html(board, turn.offers)),
    )


def change_html(entry: LogEntry) -> Html:
    return _heading(entry, h("p.r-question", entry["what"], dir="auto"), copy=False)


def edit_text(character: Character, path: str, was: str) -> str:
    """Such as "Thug, FLESH: 3/3 → 2/3". `was` is how the value read before."""
    spec, now = character.spec(path), value_text(character, path)
    row, _, name = path.rpartition("/")
    label = character.lists[path.partition("/")[0]].item.capitalize() if row and name == "name" else spec.label
    if isinstance(spec, Words):
        return f"{label} edited" if len(now) > _LONGEST_QUOTED or "\n" in now else f"{label}: {now or 'cleared'}"
    owner = character.fields.get(f"{row}/name")
    return f"{f'{owner}, ' if owner else ''}{label}: {was} → {now}"


def offers_html(board: Board, keys: Sequence[str]) -> Html:
    """The moves that may follow, as they would be played now."""
    tiles = (board.moves[key] for key in keys if key in board.moves)
    return join(button(tile.label, action="move", data_move=tile.key) for tile in tiles if not tile.barred)


def _heading(entry: LogEntry, title: Html, *, copy: bool) -> Html:
    actions = {"undo": "Undo"} | ({"copy": "Copy"} if copy else {})
    buttons = (button(label, action=name, style="r-quiet", data_entry=entry["id"]) for name, label in actions.items())
    return h("div.r-turn-head", title, buttons)
