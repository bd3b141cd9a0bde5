"""Makes a built site an installable app that works with no signal."""

import base64
import hashlib
import json
from pathlib import Path

from roller.site.bundle import WEB

APP_MANIFEST = "manifest.webmanifest"
SERVICE_WORKER = "roller-sw.js"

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


def write_service_worker(site: Path, *, english: bool) -> None:
    """It lists every file with its hash, so it changes exactly when the site does."""
    hashes = {}
    for file in sorted(site.rglob("*")):
        path = file.relative_to(site).as_posix()
        unused = path.endswith(_NEVER_FETCHED) or "/." in f"/{path}" or (english and "/javascripts/lunr/" in path)
        if file.is_file() and not unused:
            hashes[path] = base64.b64encode(hashlib.sha256(file.read_bytes()).digest()).decode()
    source = (WEB / "workers/service-worker.js").read_text("utf-8")
    (site / SERVICE_WORKER).write_text(source.replace('JSON.parse("FILES")', json.dumps(list(hashes.items()))), "utf-8")


def retire_service_worker(site: Path) -> None:
    """A browser that once saved a site at this address would go on showing it, unless told to stop."""
    (site / SERVICE_WORKER).write_bytes((WEB / "workers/retire.js").read_bytes())
