"""The workbench's form: a menu of starting points, the text, and what that text makes."""

from collections.abc import Mapping
from types import MappingProxyType

from roller.declared.names import slug
from roller.mechanics.inputs import Rulings
from roller.play.catalogue import Catalogue
from roller.views.calculators.calculator import state_slot
from roller.views.form import NOT_PROSE, error_slot
from roller.views.markup import Html, button, h, live_element
from roller.views.workbench.preview import try_text


def workbench_html(
    starter: str, games: Catalogue, rulings: Rulings, starting_points: Mapping[str, str] = MappingProxyType({})
) -> Html:
    """Draw the workbench, with `starter` in its editor and the preview of that beside it."""
    trial = try_text(starter, games, rulings)
    editor = h(
        "textarea", starter, id="block", name="block", rows=16, wrap="off", aria_describedby="block:error", **NOT_PROSE
    )
    text = h(
        "div.r-bench-text",
        _menu(starting_points) if starting_points else None,
        h(
            "div.r-field.r-field--wide",
            h("label", "Your block, or a whole file", for_="block"),
            editor,
            error_slot("block"),
        ),
        h(
            "div.r-options",
            button("Go to the mistake", action="mistake", hidden=True),
            button("Copy the file", action="copy"),
            button("Download the file", action="download"),
            button("Copy a link to it", action="link"),
            button("Back to my draft", action="back", style="r-quiet", hidden=True),
            button("Delete this draft", action="delete", style="r-quiet", hidden=True),
        ),
        h("p.r-note", "Save it as ", h("code", trial.path, data_slot="path")),
        state_slot(),
    )
    bench = h("div.r-bench", text, h("div.r-trial", trial.html))
    return live_element("roller-workbench", bench)


def _menu(starting_points: Mapping[str, str]) -> Html:
    options = (h("option", title, value=slug(title), data_text=text) for title, text in starting_points.items())
    menu = h("select", h("option", "Choose one…", value=""), options, id="start", name="start", autocomplete="off")
    return h("div.r-field.r-field--wide", h("label", "Starting point", for_="start"), menu)
