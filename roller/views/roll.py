"""A roll as HTML: the verdict, the dice drawn as dice, and each step."""

from collections.abc import Collection, Iterator, Sequence

from roller.dice.notation.syntax import CARD
from roller.dice.rolling.pool_roll import RolledDie
from roller.mechanics.explanation import ExplanationLine, describe_die
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import Number, show
from roller.mechanics.sentence import plain_text
from roller.mechanics.tabletop import NeedsAnswerError, Roll
from roller.views.form import NOT_PROSE
from roller.views.markup import Content, Html, button, fold, h, join
from roller.views.sentence import sentence_html

_LONGEST_HEADLINE = 28  # characters; a longer label is set as running text
_STEPS_UNFOLDED = 12
_ROUNDS_UNFOLDED = 3
_MOST_LISTED = 500
_MOST_DRAWN = 600  # dice in one explanation; past this a step is written out as text
_SHORT_MARKS = {"counted": "✓"}  # the word is wider than its die, and a whole run of dice has it


def tone(mechanic: Mechanic, outcome: str | None) -> str:
    """Return how an outcome is coloured: "good", "bad" or "plain"."""
    if not mechanic.wins or outcome in mechanic.neutral:
        return "plain"
    return "good" if outcome in mechanic.wins else "bad"


def is_sentence(label: str) -> bool:
    """Return whether a label is too long for a headline."""
    return len(plain_text(label)) > _LONGEST_HEADLINE


def dice_or_cards(die_names: Collection[str]) -> str:
    """Return what a roll that throws these kinds of die is played with: "dice", "cards" or "dice and cards"."""
    if CARD not in die_names:
        return "dice"
    return "cards" if set(die_names) == {CARD} else "dice and cards"


def typed_caption(roll: Roll) -> str:
    """Return the caption for a roll whose faces were typed, such as "Your dice"."""
    return f"Your {dice_or_cards({die.die for step in roll.steps for die in step.dice if not die.is_copy})}"


def roll_html(mechanic: Mechanic, roll: Roll, caption: str = "") -> Html:
    """Draw a whole roll: its verdict, its steps and its notes."""
    return join(
        h("p.r-caption", caption) if caption else None,
        verdict_html(mechanic, roll.outcome, roll.value, roll.also),
        steps_html(roll.steps),
        notes_html(roll.notes),
    )


def verdict_html(mechanic: Mechanic, outcome: str | None, value: Number | None, also: Sequence[str] = ()) -> Html:
    """Draw a roll's outcome and value, with its other labels."""
    headline, detail = mechanic.describe_result(outcome, value)
    words = [
        h("span.r-sentence" if is_sentence(headline) else "strong", sentence_html(headline)),
        " ",
        h("span", detail),
    ]
    if outcome is None:  # "Successes: 1" is right for any number, and "1 Successes" is not
        words = [h("span", f"{detail}:"), " ", h("strong", headline)]
    tags = ((" ", h("span.r-also", sentence_html(each), data_long=is_sentence(each))) for each in also)
    return h("p.r-verdict", words, tags, data_tone=tone(mechanic, outcome))


def notes_html(notes: Sequence[str]) -> Content:
    return [h("p.r-note", note) for note in notes]


def steps_html(steps: Sequence[ExplanationLine]) -> Html:
    """Draw a roll's steps. Many are folded away, and a finished round is one line that unfolds."""
    drawn = sum(len(step.dice) for step in steps) <= _MOST_DRAWN
    groups = [*_grouped(steps)]
    items = [_item(*each, drawn=drawn) for each in groups[-_MOST_LISTED:]]
    rounds = any(step.lines_in_round for step in steps)
    last = _ROUNDS_UNFOLDED if rounds else _STEPS_UNFOLDED // 2
    if len(items) <= 2 * last:
        return h("ol.r-steps", items)
    hidden = sum(1 for step, _ in groups[:-last] if step.lines_in_round or not rounds)
    noun = "round" if rounds else "step"
    if hidden != 1:
        noun += "s"
    summary = f"{hidden:,} earlier {noun}" if hidden else "The start"
    cut = h("li", f"Only the last {_MOST_LISTED} lines are shown.") if len(groups) > len(items) else None
    return join(fold(summary, h("ol.r-steps", cut, items[:-last])), h("ol.r-steps", items[-last:]))


def _grouped(steps: Sequence[ExplanationLine]) -> Iterator[tuple[ExplanationLine, Sequence[ExplanationLine]]]:
    """Yield each step with the steps that it sums up."""
    at = 0
    while at < len(steps):
        end = at + 1 + steps[at].lines_in_round
        yield steps[at], steps[at + 1 : end]
        at = end


def _item(step: ExplanationLine, covered: Sequence[ExplanationLine], drawn: bool) -> Html:
    if not covered:
        return _step(step) if drawn and step.dice else _line(step)
    name, _, told = step.partition(": ")
    lines = h("ol.r-steps", (_item(*each, drawn=drawn) for each in _grouped(covered)))
    return h("li.r-played", fold((h("span", name), " ", told.replace(" → ", "\xa0→\xa0")), lines))


def question_html(steps: Sequence[ExplanationLine], question: NeedsAnswerError) -> Html:
    """Draw the steps so far, and a question with a button for each answer."""
    options = (
        button(
            h("strong", label),
            " ",
            h("small", plain_text(detail)),
            action="answer",
            style="r-option",
            data_answer=index,
        )
        for index, (label, detail) in enumerate(question.options)
    )
    return join(steps_html(steps), h("p.r-question", question.question), h("div.r-options", options))


def request_html(steps: Sequence[ExplanationLine], request: str) -> Html:
    """Draw the steps so far, and a box for the next real dice or cards."""
    entry = h("label.r-question", f"{request} and enter what you get:", h("input.r-next", type="text", **NOT_PROSE))
    return join(steps_html(steps), h("div.r-go", entry, button("Go on", action="next-die")))


def dice_html(dice: Sequence[RolledDie]) -> Html:
    return h("span.r-dice", map(_die, dice))


def _line(step: ExplanationLine) -> Html:
    """Draw a step with no dice. It is set like the others if it is a name and its value."""
    name, colon, value = step.partition(": ")
    if not colon or len(name.split()) > 2:
        return h("li", str(step))
    return h("li.r-step-dice", h("span", name, h("span.r-unseen", colon)), value)


def _step(step: ExplanationLine) -> Html:
    ending = h("b", step.ending) if step.ending else None
    return h("li.r-step-dice", h("span", step.label), dice_html(step.dice), ending)


def _die(die: RolledDie) -> Html:
    face = h("span.r-die", show(die.face), data_die=die.die, data_face=die.face)
    captions = [_SHORT_MARKS.get(mark, mark) for mark in die.marks]
    if die.worth is not None:
        if die.limited:
            captions.append(f"counts as {show(die.worth)}")
        else:
            captions.append(f"+{show(die.worth)}" if die.worth > 0 else show(die.worth))
    return h(
        "span.r-throw",
        face,
        (h("small", caption) for caption in captions),
        role="img",
        aria_label=f"{die.die}: {describe_die(die)}",
        data_marks=" ".join(die.marks) or None,
        data_idle=die.worth == 0,
    )
