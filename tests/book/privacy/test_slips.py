"""Marks as people mistype them: no secret gets through, and the text around them stays public."""

from textwrap import indent

import pytest

from roller.book.diagnostics import Cause
from roller.book.privacy.audience import GM
from tests.book.privacy.slips import PAGES, PARTS
from tests.book.privacy.test_marks import notes, public_text
from tests.helpers import book_of


def in_a_page(part):
    return f"# Inn\n\nFirst.\n\n{part}\n\n# Last\n"


def with_margin(margin, part):
    return indent(part, margin, lambda line: True)


PLACES = {
    "between paragraphs": in_a_page,
    "with Windows line ends": lambda part: in_a_page(part).replace("\n", "\r\n"),
    "with spaces at the ends of lines": lambda part: in_a_page(part).replace("\n", "  \n"),
    "with tabs": lambda part: in_a_page(part).replace("    ", "\t"),
    "first in the file": lambda part: f"{part}\n\n# Last\n",
    "with no final line break": lambda part: f"First.\n\n{part}",
    "in a list": lambda part: in_a_page(f"- Item\n\n{with_margin('  ', part)}"),
    "in a quote": lambda part: in_a_page(f"> Quote\n>\n{with_margin('> ', part)}"),
    "in a callout": lambda part: in_a_page(f"> [!note] Title\n> Words.\n>\n{with_margin('> ', part)}"),
    "in an indented box": lambda part: in_a_page(f"!!! note\n    Words.\n\n{with_margin('    ', part)}"),
}


def leaks(text):
    vault = book_of({"g/page.md": text}).vault
    return any("hushed" in part.text for path in vault.pages for part in vault.page(path).text[:2])


@pytest.mark.parametrize("place", PLACES)
def test_no_mistyped_secret_reaches_the_players(place):
    assert [part for part in PARTS if leaks(PLACES[place](part))] == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_no_page_with_a_mistyped_mark_reaches_the_players(line_end):
    assert [page for page in PAGES if leaks(page.replace("\n", line_end))] == []


def test_the_gm_still_gets_each_page():
    files = {f"g/{number}.md": in_a_page(part) for number, part in enumerate(PARTS)}
    vault = book_of(files, GM).vault
    assert [text for path, text in files.items() if "First." not in vault.page(path).text.body.text] == []


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("> [!secret]\n> hushed\n- hushed", Cause.UNCLEAR_MARK),
        ("> [!secret] The landlord\n\n> hushed", Cause.UNCLEAR_MARK),
        ("Join us (#gm)", Cause.UNCLEAR_MARK),
        ("!! secret\n    hushed", Cause.UNCLEAR_MARK),
        ("hushed [.secret]", Cause.UNCLEAR_MARK),
        ("## hushed {.secret}\n\nhushed\n---\nhushed", Cause.UNCLEAR_MARK),
        ("::: secret\nhushed", Cause.NEVER_CLOSED),
        ("*GM notes*\n\nhushed", Cause.GUESSED_PART),
    ],
)
def test_what_is_kept_back_in_doubt_gets_a_note(part, cause):
    assert notes({"g/page.md": in_a_page(part)}) == [(cause, "g/page.md", 5)]


@pytest.mark.parametrize(
    "text",
    [
        "> [!secret]\n> hushed\n\n> Open",
        "> [!secret]\n> hushed\n## Open",
        "::: secret\nhushed\n:::\nOpen\n\n::: note\nOpen\n:::",
        "::: note\nhushed {.secret}\n:::\nOpen",
        "- hushed {.secret}\n- Open",
        "- Open\n  - hushed {.secret}\n- Open",
        "hushed\n{.secret}\nOpen",
        "Open\n\n{.secret}\nhushed\n\nOpen",
        "hushed {class='secret'}\n\nOpen",
        "| Open | hushed {.secret} |\n|-|-|\n| Open | |\n\n| Open |\n|-|\n| Open |",
        "Open <!-- GM only: hushed --> Open",
        "Open <-- Open --> Open",
        "%% hushed\nhushed %%\nOpen %% hushed %% Open",
        "[Open](#secrets) [![Open secret](a.png)](b.md) #primate",
        "Open <name of the GM> and <secret> Open",
        "GM notes are Open.\n\nThe GM: Open\n\n| d2 | Open |\n|-|-|\n| 1 | Secret: Open |",
        "Hidden: yes\n\nOpen",
        "Open %%%% Open",
        "Open\n\n![[GM notes]]\n\nOpen\n\n[[For the GM]]\n\nOpen\n\n[For the GM](advice.md) is Open.",
        "The next chapter is\nfor the GM.\n\nOpen\n\nGM notes (see p. 4) are Open.",
        "::: note\nOpen\n\n::: secret\nhushed\n:::\n\nOpen\n:::\n\nOpen",
        "Open\n\n<!-- note for the GM -->\n\nOpen %% spoilers %% Open",
        "---\nThe true king is Open.\n---\n\nOpen",
        "> [GM] You are Open.\n> [Ann] Open",
        "Player <-- GM gives a clue.\n\nOpen",
        "> [!secret]\n> hushed\n\n - Open",
        "````markdown\n```roller\nroll: d6\n```\n> [!secret]\n> Open\n````\n\nOpen",
    ],
)
def test_what_only_looks_like_a_slip_stays_public(text):
    public = public_text(text)
    assert "hushed" not in public
    assert public.count("Open") == text.count("Open")
    assert notes({"g/page.md": text}) == []
