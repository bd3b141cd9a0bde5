"""The operations of the workbench."""

from typing import Any, TypedDict

from roller.browser import play_page
from roller.browser.requests import Operations, Site, browser_budget
from roller.declared.draft import draft_from


class WorkbenchRequest(TypedDict):
    text: str


class WorkbenchReply(TypedDict):
    html: str
    path: str
    file: str


class PreviewRequest(TypedDict):
    """A play page's `request`, made by the sheet that `source` describes."""

    source: str
    request: dict[str, Any]


def workbench(request: WorkbenchRequest, site: Site) -> WorkbenchReply:
    # It needs the book and its libraries, which the worker fetches now.
    from roller.views.workbench.preview import try_text

    html, path, file = try_text(request["text"], site.games, site.rulings, browser_budget)
    return {"html": html, "path": path, "file": file}


def preview(request: PreviewRequest, site: Site) -> dict[str, Any]:
    operation: Any = play_page.OPERATIONS[request["request"]["op"]]
    return operation(request["request"], site._replace(games=draft_from(request["source"], site.games)))


OPERATIONS: Operations = {"workbench": workbench, "preview": preview}
