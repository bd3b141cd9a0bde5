"""Answers for export and import."""

from typing import Any, TypedDict

from roller.browser.requests import Operations, Site
from roller.mechanics.numbers import counted
from roller.play.backup import export, records_to_add
from roller.play.records import Record
from roller.views.markup import h


class BackupRequest(TypedDict):
    """Everything in storage, by key."""

    readable: dict[str, Any]
    unreadable: dict[str, str]


class BackupReply(TypedDict):
    file: Record


class RestoreRequest(BackupRequest):
    file: Any


class RestoreReply(TypedDict):
    records: dict[str, Any]
    html: str


def backup(request: BackupRequest, site: Site) -> BackupReply:
    return {"file": export(site.games, request["readable"], request["unreadable"])}


def restore(request: RestoreRequest, site: Site) -> RestoreReply:
    records = records_to_add(site.games, request["file"], request["readable"], request["unreadable"])
    characters, entries = (sum(key.startswith(kind) for key in records) for kind in ("character:", "log:"))
    summary = f"Imported {counted(characters, 'character')} and {counted(entries, 'log entry', 'log entries')}."
    return {"records": records, "html": h("p.r-question", summary, " Nothing was replaced.")}


OPERATIONS: Operations = {"backup": backup, "restore": restore}
