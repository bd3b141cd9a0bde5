"""The bar at the top of each page of the GM's edition."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from roller.site.editions.encryption import handout_key
from roller.site.editions.key_file import encode_key
from roller.site.publication import Publication
from roller.views.markup import Html, button, h


class GmBar(NamedTuple):
    """Draws the bar. `edit_address` is "" if the repository is not known."""

    site: Publication
    docs: Path
    key: bytes
    handouts: Collection[str]
    edit_address: str

    def html(self, path: str) -> Html:
        """The bar of the page at `path`. web/editions/gm-bar.js gives its buttons their work."""
        is_secret = self.site.is_secret_page(path)
        is_editable = self.edit_address and path and (self.docs / path).is_file()
        buttons = [
            h("a.r-quiet", "Edit this page", href=self.edit_address + quote(path)) if is_editable else None,
            button("See what players see", action="see-as-player", style="r-quiet"),
            button("Lock this device", action="lock", style="r-quiet"),
        ]
        return h(
            "roller-gm-bar",
            h("div.r-gm-tools", h("strong", "GM's edition"), buttons),
            self._page_notice(path) if is_secret else None,
            data_secret_page=is_secret or None,
            data_handout=encode_key(handout_key(self.key, path)) if path in self.handouts else None,
        )

    def _page_notice(self, path: str) -> Html:
        if path not in self.handouts:
            return h("div.r-gm-notice", h("span", h("strong", "Secret page."), " Players cannot read it."))
        return h(
            "div.r-gm-notice",
            h(
                "span",
                h("strong", "Handout."),
                " Players can read it once you give it, less any secret parts.",
            ),
            button("Copy the handout's link", action="copy-handout"),
            button("Give it to the table", action="give-handout", hidden=True),
        )
