"""What each page needs in its <head> to start the calculators."""

import json
import re

from roller.site.bundle import Bundle
from roller.site.offline import APP_MANIFEST
from roller.site.settings import Settings
from roller.views.log import LOG_LIMIT
from roller.views.markup import Html, h, join

# Runs before any module has loaded, so that the earliest click is not lost. main.js takes over from it.
_KEEP_EARLY_CLICKS = (
    'window.rollerEarlyClicks=[];addEventListener("click",e=>window.rollerEarlyClicks?.push(e.target))'
)


def head_html(page: str, root: str, bundle: Bundle, settings: Settings, *, serving: bool) -> Html:
    """`root` leads from this page to the top of the site."""
    offline = settings.offline and not serving
    site = {"runtime": bundle.runtime, "static": bundle.static, "rulings": settings.rulings}
    static = root + bundle.static
    tags = [
        h("meta", name="roller-site", content=json.dumps(site | {"offline": offline, "logLimit": LOG_LIMIT})),
        h("script", Html(_KEEP_EARLY_CLICKS)),
    ]
    if re.search(r"<roller-\w+ [^>]*data-state=", page):
        tags.append(h("script", type="module", async_=True, src=f"{static}early.js"))
    modules = (path for path in bundle.files if path.endswith(".js") and not path.endswith(("/worker.js", "/early.js")))
    tags += [h("link", rel="modulepreload", href=root + path) for path in sorted(modules)]
    if offline:
        tags.append(h("link", rel="manifest", href=root + APP_MANIFEST))
        tags.append(h("link", rel="apple-touch-icon", href=f"{static}icon-192.png"))
    return join(tags)
