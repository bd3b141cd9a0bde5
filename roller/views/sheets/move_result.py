"""What a tap on a sheet did, as HTML."""

from collections.abc import Sequence

from roller.play.board import AT, Board, Target, Tile, Turn
from roller.play.character import Character
from roller.play.fight.proposals import proposal_text, waiting_for
from roller.play.fight.turn_order import fallen
from roller.play.records import LogEntry, Proposal
from roller.play.sections import card_fields
from roller.play.wording import row_name, value_text
from roller.views.markup import Content, Html, button, fold, h, join
from roller.views.roll import dice_html, notes_html, steps_html, verdict_html
from roller.views.sheets.rows import vital_field
from roller.views.sheets.tiles import chance_word, tile_chance

_MOST_DICE_IN_BRIEF = 14
_UNSHARED = "This uses a private field, so nobody else sees it until you tap Send in the log."


def turn_html(turn: Turn, entry: LogEntry, offers: str, *, is_proposed: bool = False) -> Html:
    """Draw a move's verdict and dice, short enough to stay in view. The steps unfold from the dice."""
    steps = turn.table.steps
    verdict: Content = None
    if turn.verdict:
        call, result = turn.verdict
        verdict = verdict_html(call.mechanic, result.outcome, result.value, result.also)
    if turn.verdicts:
        verdict = [
            h(
                "div.r-verdict-of",
                h("bdi", name),
                verdict_html(call.mechanic, result.outcome, result.value, result.also),
            )
            for name, call, result in turn.verdicts
        ]
    hands = [step.dice for step in steps if step.dice]
    explanation: Content = steps_html(steps)
    if hands:
        brief = map(dice_html, hands) if sum(map(len, hands)) <= _MOST_DICE_IN_BRIEF else None
        against = f"{entry['against']} · " if entry["against"] else ""  # the sheet's setting may since have changed
        summary = h("span.r-hands", brief, aria_hidden="true"), h("span", against, "Steps")
        effects = h("p.r-note", " · ".join(turn.effects), dir="auto") if turn.effects else None
        explanation = effects, fold(summary, explanation, style="r-how")
    return join(
        _heading(entry, h("p.r-caption", h("bdi", entry["who"]), h("span", " · ", h("bdi", entry["what"]))), copy=True),
        h("p.r-news", turn.news) if turn.news else None,
        verdict,
        explanation,
        h("p.r-note", "A character's sheet changes once its player taps Accept.") if is_proposed else None,
        h("p.r-note.r-unshared", _UNSHARED) if turn.is_private else None,
        notes_html(turn.table.notes),
        h("div.r-options.r-offers", offers),
    )


def change_html(entry: LogEntry) -> Html:
    """Draw a change that threw no dice, with its Undo."""
    remarks = h("p.r-note", " · ".join(entry["lines"]), dir="auto") if entry["lines"] else None
    return join(_heading(entry, h("p.r-question", entry["what"], dir="auto"), copy=False), remarks)


def fallen_html(scene: Character) -> Content:
    """Offer to remove the rows that are out of the fight, if there are any."""
    count = len(fallen(scene))
    return h("div.r-options", button(f"Remove the fallen ({count})", action="remove-fallen")) if count else None


def proposals_html(character: Character, proposals: Sequence[Proposal]) -> Html:
    """Draw the oldest change that waits for this character, to accept or dismiss."""
    waiting = waiting_for(character, proposals)
    if not waiting:
        return Html("")
    first = waiting[0]
    more = f" · {len(waiting) - 1} more to come" if len(waiting) > 1 else None
    source = h("small", h("bdi", first["who"]), " · ", h("bdi", first["what"]), more)
    words = h("p", source, " ", h("b", proposal_text(character, first), dir="auto"))
    return h("div.r-proposal", words, answer_buttons(first), data_key=first["id"])


def answer_buttons(proposal: Proposal) -> Html:
    which = {"data_proposal": proposal["id"], "data_id": proposal["to"]}
    return join(
        button("Dismiss", action="dismiss", style="r-quiet", **which), button("Accept", action="accept", **which)
    )


def targets_html(board: Board, tile: Tile) -> Html:
    """Ask whom a move is aimed at. Each answer names its target's key, so it cannot go to another row."""
    choices = []
    for each in board.targets(tile):
        assert each.target
        chance = tile_chance(each)
        facts = _vital(board, each.target), f"{chance} {chance_word(each)}" if "%" in chance else chance
        words = h("bdi", row_name(each.target)), " ", h("small", " · ".join(filter(None, facts)))
        if tile.several:
            choices.append(
                button(words, action="pick", data_target=each.target.key, aria_pressed="false", data_quick=True)
            )
        else:
            choices.append(button(words, action="move", data_move=each.key))
    question = h("p.r-question", h("bdi", tile.label), ": pick any targets" if tile.several else ": pick a target")
    finish = h(
        "div.r-options.r-picked",
        button("Pick all", action="pick-all", style="r-quiet"),
        button("Roll", action="move-at-picked", style="r-primary", data_move=tile.key + AT, disabled=True),
    )
    return join(h("div.r-turn-head", question), h("div.r-targets", choices), finish if tile.several else None)


def _vital(board: Board, target: Target) -> str:
    """Return the number that says how a target is faring, with its label."""
    if isinstance(target, Character):
        name = next((each for each in card_fields(board.sheet, target) if each in target.singles), "")
        return f"{target.spec(name).label} {value_text(target, name)}" if name else ""
    group = target.character.lists[target.key.partition("/")[0]]
    name = vital_field(group)
    return f"{group.fields[name].label} {value_text(target.character, target.path(name))}" if name else ""


def offers_html(board: Board, keys: Sequence[str]) -> Html:
    """Draw the moves that may follow, as they would be played now."""
    tiles = (board.moves[key] for key in keys if key in board.moves)
    return join(button(tile.label, action="move", data_move=tile.key) for tile in tiles if not tile.barred)


def _heading(entry: LogEntry, title: Html, *, copy: bool) -> Html:
    actions = {"undo": "Undo"} if entry["undo"] else {}
    if copy:
        actions["copy"] = "Copy"
    buttons = (button(label, action=name, style="r-quiet", data_entry=entry["id"]) for name, label in actions.items())
    return h("div.r-turn-head", title, buttons)
