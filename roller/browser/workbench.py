"""Answers for the workbench."""

from typing import TypedDict

from roller.browser.requests import Operations, Site, phone_budget


class WorkbenchRequest(TypedDict):
    text: str


class WorkbenchReply(TypedDict):
    html: str
    name: str
    file: str


def workbench(request: WorkbenchRequest, site: Site) -> WorkbenchReply:
    from roller.views.workbench import try_block  # it needs PyYAML, which the worker fetches for this operation alone

    with phone_budget():
        html, name, file = try_block(request["text"], site.games, site.rulings)
    return {"html": html, "name": name, "file": file}


OPERATIONS: Operations = {"workbench": workbench}
