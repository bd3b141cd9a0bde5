"""Makes a built site an installable app that works offline."""

import base64
import hashlib
import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from roller.book.linking.addresses import PICTURE
from roller.site.bundle import WEB

APP_MANIFEST = "manifest.webmanifest"
SERVICE_WORKER = "roller-sw.js"

# Pictures are saved automatically within these limits, the smallest first.
MAX_PICTURE_BYTES = 300_000
MAX_TOTAL_PICTURE_BYTES = 5_000_000

_PART_OF_A_PAGE = (".css", ".js", ".mjs", ".woff", ".woff2")
_LOADED_ON_DEMAND = re.compile(r"assets/roller/\w+/(live-table|editions)/")
_NEVER_FETCHED = (".map", ".gz", "CNAME", SERVICE_WORKER)


def write_app_manifest(site: Path, name: str, static: str) -> None:
    icons = [
        {
            "src": f"{static}icons/icon-{size}.png",
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    manifest = {"name": name, "start_url": "./", "scope": "./", "display": "standalone", "icons": icons}
    colours = {"theme_color": "#2b2230", "background_color": "#fbf8f2"}
    (site / APP_MANIFEST).write_text(json.dumps(manifest | colours), "utf-8")


def write_service_worker(site: Path, attachments: Collection[str], *, english: bool) -> None:
    """Write the service worker. It lists every file with its hash, so it changes exactly when the site does.

    A file that is saved only on demand has its size as well, which is 0 if few readers have any use for it.
    """
    listed: dict[str, list[str | int]] = {}
    sizes: dict[str, int] = {}
    for file in sorted(site.rglob("*")):
        path = file.relative_to(site).as_posix()
        unused = path.endswith(_NEVER_FETCHED) or "/." in f"/{path}" or (english and "/javascripts/lunr/" in path)
        if file.is_file() and not unused:
            with file.open("rb") as opened:
                listed[path] = [base64.b64encode(hashlib.file_digest(opened, "sha256").digest()).decode()]
            if _LOADED_ON_DEMAND.match(path):
                listed[path].append(0)
            if path in attachments:
                sizes[path] = file.stat().st_size
    for path in large_attachments(sizes):
        listed[path].append(sizes[path] or 1)
    _write_worker(site, [[path, *about] for path, about in listed.items()])


def large_attachments(sizes: Mapping[str, int]) -> list[str]:
    """Return the attachments that are saved only on demand: all but the smallest pictures and the parts of pages."""
    large = []
    room = MAX_TOTAL_PICTURE_BYTES
    for path in sorted(sizes, key=sizes.__getitem__):
        if PICTURE.search(path) and sizes[path] <= min(room, MAX_PICTURE_BYTES):
            room -= sizes[path]
        elif not path.endswith(_PART_OF_A_PAGE):
            large.append(path)
    return large


def write_decrypting_service_worker(site: Path) -> None:
    """Write a service worker that saves nothing, for a site that has encrypted editions and no offline copy."""
    _write_worker(site, [])


def _write_worker(site: Path, files: list[list[str | int]]) -> None:
    source = "".join((WEB / name).read_text("utf-8") for name in ("workers/editions.js", "workers/service-worker.js"))
    (site / SERVICE_WORKER).write_text(source.replace('JSON.parse("FILES")', json.dumps(files)), "utf-8")


def write_unregistering_service_worker(site: Path) -> None:
    """Write a service worker that removes itself, or a browser that once saved this site would go on showing it."""
    (site / SERVICE_WORKER).write_bytes((WEB / "workers/unregister.js").read_bytes())
