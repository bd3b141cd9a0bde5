"""The frame of the roll log and of the export and import buttons. JavaScript fills them from storage."""

from roller.views.calculator import result_slot, state_slot
from roller.views.markup import Html, button, h

LOG_LIMIT = 200


def log_html() -> Html:
    actions = (
        button(label, action=action, style="r-quiet")
        for action, label in {"again": "Roll again", "copy": "Copy as text", "undo": "Undo"}.items()
    )
    entry = h(
        "li.r-entry",
        h("p", h("bdi", data_slot="who"), " ", h("bdi", data_slot="what"), " ", h("time")),
        h("p", h("span.r-dice"), " ", h("strong", data_slot="verdict")),
        h("ul.r-steps"),
        h("div.r-options", actions),
    )
    return h(
        "roller-log",
        state_slot(),
        result_slot(),
        h("p.r-note", "No rolls yet.", data_slot="empty"),
        h("ol.r-entries"),
        button("Show older", action="older", hidden=True),
        h("p.r-note", f"The log keeps your last {LOG_LIMIT} entries, on this device only."),
        h("template", entry),
        data_state="static",
        data_search_exclude="true",
    )


def backup_html() -> Html:
    return h(
        "roller-backup",
        h(
            "div.r-options",
            button("Export everything", action="export"),
            button("Import a file", action="import"),
            h("input", type="file", accept=".json,application/json", hidden=True),
        ),
        state_slot(),
        result_slot(),
        h(
            "p.r-note",
            "Characters and rolls are kept in this browser. A phone may clear the data of a site that is not "
            "installed, so add this one to your home screen and export now and then.",
        ),
        data_state="static",
        data_search_exclude="true",
    )
