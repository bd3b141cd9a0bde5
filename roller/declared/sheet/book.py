"""What a sheet takes from the rest of the rulebook: entries to make rows from, and tables to roll."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from roller.declared.located import Text
from roller.declared.sentence import InlineDice, Span, inline_dice, read_sentence, text_of_spans
from roller.declared.table import Destination, follow_dice
from roller.mechanics.tabletop import Tabletop
from roller.play.character import BookEntry


class SheetBook(NamedTuple):
    """The two questions that a sheet asks. Either raises a mistake for what is not there.

    `entries` takes a list's `from` and the names of its fields, and `table` a link's target. With no book, as on the
    workbench, a list has no entries and a link is only its words.
    """

    entries: Callable[[str, Sequence[str]], list[BookEntry]] = lambda *_: []
    table: Callable[[str], Destination] = lambda _: Destination()


def as_text(written: object) -> object:
    """To YAML, a [[link]] with no quotes around it is a list in a list."""
    match written:
        case [[str(target)]]:
            return Text(f"[[{target}]]", getattr(target, "line", 0))
    return written


class RolledText:
    """Words in which each link to a table, and each `dice: …`, gives way to its result."""

    def __init__(self, written: str, book: SheetBook) -> None:
        self.parts: list[tuple[Span, InlineDice | None, Destination]] = []
        for span in read_sentence(written):
            dice = inline_dice(span.text) if span.kind == "code" else None
            dice = InlineDice("", span.text) if span.kind in ("wiki", "link") else dice
            lead = book.table(Text(dice.table, getattr(written, "line", 0))) if dice and dice.table else Destination()
            self.parts.append((span, dice, lead))
        self.is_rolled = any(dice for _, dice, _ in self.parts)

    def roll(self, table: Tabletop) -> str:
        words = []
        for span, dice, lead in self.parts:
            if dice and not dice.table:
                words.append(str(table.amount(dice.notation, "")))
            else:
                words.append(text_of_spans(follow_dice(dice, lead, table) if dice and lead.table else [span]))
        return "".join(words).strip()
