"""Tries out a block as it is typed, and makes the Markdown file that holds it."""

import re
from typing import NamedTuple

from roller.declared.calculator import read_calculator
from roller.declared.fences import roller_fences
from roller.declared.names import slug
from roller.declared.yaml_tree import read_block
from roller.errors import RollerError
from roller.mechanics.inputs import Rulings
from roller.play.catalogue import Catalogue
from roller.views.calculator import block_html, state_slot
from roller.views.form import NOT_PROSE, error_slot
from roller.views.markup import Html, button, h


class Trial(NamedTuple):
    html: Html
    name: str
    file: str


def try_block(text: str, games: Catalogue, rulings: Rulings) -> Trial:
    """A pasted file is read for its first block."""
    offset = 0
    try:
        if fence := next(roller_fences(text.splitlines()), None):
            text, offset = fence.text, fence.first + 1
        calculator = read_calculator(read_block(text), games, rulings)
        html = block_html("trial", calculator)
    except RollerError as error:
        raise RollerError(f"Line {offset + (error.line or 1)}: {error}", field="block") from None
    title = " ".join(calculator.mechanic.title.split())
    heading = re.sub(r"[\\`*_{}\[\]#<>&]", lambda symbol: f"&#{ord(symbol[0])};", title)
    fence_line = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    file = f"# {heading}\n\n{fence_line}roller\n{text.strip(chr(10)).rstrip()}\n{fence_line}\n"
    return Trial(html, f"{slug(title)}.md", file)


def workbench_html(starter: str, games: Catalogue, rulings: Rulings) -> Html:
    trial = try_block(starter, games, rulings)
    editor = h(
        "textarea", starter, id="block", name="block", rows=12, wrap="off", aria_describedby="block:error", **NOT_PROSE
    )
    return h(
        "roller-workbench",
        h("div.r-field.r-field--wide", h("label", "Your block", for_="block"), editor, error_slot("block")),
        h("div.r-options", button("Copy the file", action="copy"), button("Download the file", action="download")),
        h("p.r-note", "Save it as ", h("code", "docs/house-rules/", h("span", trial.name, data_slot="name"))),
        state_slot(),
        h("div.r-trial", trial.html),
        data_state="static",
        data_search_exclude="true",
    )
