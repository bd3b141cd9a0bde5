"""The frame of the export and import buttons. JavaScript fills it from storage."""

from roller.views.markup import Html, button, fold, h


def backup_html() -> Html:
    return h(
        "roller-backup",
        h(
            "div.r-options",
            button("Export everything", action="export"),
            button("Import a file", action="import"),
            h("input", type="file", accept=".json,application/json", hidden=True),
        ),
        h("div", role="status"),
        h("p.r-note", "Characters and rolls are kept only in this browser. ", h("span", data_slot="exported")),
        fold("Read your stored characters", h("div", data_slot="stored")),
        h(
            "p.r-note",
            "On an iPhone or iPad, Safari clears a site's data after seven days without a visit. An app on the home "
            "screen keeps its data, but starts empty. So export first, then choose Share and Add to Home Screen, and "
            "import the file in the app.",
        ),
        data_search_exclude="true",
    )
