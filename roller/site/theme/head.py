"""What each page needs in its <head> to start the calculators."""

import json
import re

from roller.play.records import LOG_LIMIT
from roller.site.bundle import Bundle
from roller.site.config.settings import Settings
from roller.site.offline import APP_MANIFEST
from roller.views.markup import Html, h, join

# Runs before any module has loaded, so that the earliest click is not lost. main.js takes over from it.
_KEEP_EARLY_CLICKS = (
    '<script>rollerEarlyClicks=[];addEventListener("click",e=>window.rollerEarlyClicks?.push(e.target))</script>'
)
# A module would wait for the page's first layout. This starts Python at once, and runtime/python.js takes over from it.
_START_PYTHON = """<script>try {
const site = JSON.parse(document.querySelector('meta[name="roller-site"]').content), events = [];
const root = new URL(%s, location).href;
const name = JSON.stringify({root, runtime: site.runtime});
const worker = new Worker(`${root}${site.static}workers/worker.js`, {type: "module", name});
worker.onmessage = worker.onerror = (event) => void events.push(event);
window.rollerEarlyWorker = {worker, events};
} catch {}</script>"""
# A sheet is built showing the sample. A player with a character must not see it, or tap it, in place of their own.
_HIDE_SAMPLE = """<script>try {
const {values} = JSON.parse(localStorage[`roller:${new URL(%s, location).pathname}:preference:selected`]);
for (const game in values) if (values[game]) document.head.appendChild(document.createElement("style")).textContent =
  `roller-sheet[game="${CSS.escape(game)}"][data-state="static"] .r-paper > * {visibility: hidden}`;
} catch {}</script>"""


def add_head_tags(page: str, root: str, bundle: Bundle, settings: Settings, *, is_gm: bool, is_preview: bool) -> str:
    """Add the site's configuration and start-up scripts to a page. `root` is its relative path to the site's root."""
    config = {
        "runtime": bundle.runtime,
        "rulings": dict(settings.rulings),
        "offline": settings.offline,
        "relays": settings.relays,
        "logLimit": LOG_LIMIT,
        "privateFields": bundle.private_fields,
        "publicSheets": bundle.public_sheets,
        "secretSheets": bundle.secret_sheets,
        "publicRules": bundle.public_rules,
        "static": bundle.static,
        "isGmEdition": is_gm,
        "isPreview": is_preview,
    }
    first = [h("meta", name="roller-site", content=json.dumps(config))]
    if re.search(r"<roller-\w+ [^>]*data-state=", page):
        first.append(Html(_START_PYTHON % json.dumps(root)))
    if "<roller-sheet " in page:
        first.append(Html(_HIDE_SAMPLE % json.dumps(root)))
    last = []
    # Preloading every script delays the worker, which pays only on pages that can be shown without Python.
    if re.search("<roller-(sheet|screen|log)", page):
        for path in sorted(bundle.files):
            if path.endswith(".js") and not re.search("/(workers|live-table|editions)/", path):
                last.append(h("link", rel="modulepreload", href=root + path))
    if is_gm:
        last.append(h("link", rel="stylesheet", href=f"{root}{bundle.static}editions/gm.css"))
    if settings.offline:
        last.append(h("link", rel="manifest", href=root + APP_MANIFEST))
        last.append(h("link", rel="apple-touch-icon", href=f"{root}{bundle.static}icons/icon-192.png"))
    # Ahead of the stylesheets, Python starts while they load. The other scripts follow, so as not to delay text.
    page = re.sub(r'(?=<link rel="stylesheet"|</head>)', lambda _: join(first) + _KEEP_EARLY_CLICKS, page, count=1)
    return page.replace("</head>", f"{join(last)}</head>", 1)
