"""The few names of a page's front matter that the theme is given, each of the type that it expects."""

import html
from collections.abc import Callable
from typing import Any

from roller.book.diagnostics import Cause
from roller.book.pages.front_matter import parse_flag
from roller.site.navigation import escape_title
from roller.site.page import PageContext

_MOST_BOOST = 1000


def theme_settings(page: PageContext, in_theme: Callable[[str], bool]) -> dict[str, Any]:
    """The front matter that the theme may see.

    All the rest is private. Obsidian and Jekyll use some of Material's names for other things.
    """
    front = page.source.front
    is_inner_game_page = page.game is not None and page.path != page.game.home
    template = front.text("template")
    settings = {
        "title": escape_title(page.source.title),
        "description": "" if is_inner_game_page else escape_title(front.text("description")),
        **{name: html.escape(front.text(name)) for name in ("subtitle", "author")},
        "status": front.text("status") if front.text("status") in ("new", "deprecated") else "",
        "hide": [word for word in front.words("hide") if word in ("navigation", "toc", "footer", "path", "tags")],
        "synonyms": front.words("synonyms"),
        "one_page": front.flag("one_page"),
        "printed": front.flag("printed"),
        "search": _search(page),
        "template": template if in_theme(template) and template.endswith(".html") else "",
        "icon": front.text("icon") if in_theme(f".icons/{front.text('icon')}.svg") else "",
    }
    return {name: value for name, value in settings.items() if value}


def _search(page: PageContext) -> dict[str, Any]:
    """A page's `search` settings: whether it is excluded, or else its boost."""
    front = page.source.front
    written = front.get("search")
    asked = written if isinstance(written, dict) else {}
    if (
        parse_flag(str(asked.get("exclude")))
        or front.flag("search") is False
        or front.flag("search_exclude")
        or front.text("redirect_to")
    ):
        return {"exclude": True}
    try:
        if "boost" in asked and not 0 < float(asked["boost"]) <= _MOST_BOOST:
            raise ValueError
    except (TypeError, ValueError):
        page.warn(
            Cause.FRONT_MATTER,
            front.line_of("search"),
            f"boost must be a number above 0, up to {_MOST_BOOST}, such as 2.",
        )
        return {}
    return {"boost": float(asked["boost"])} if "boost" in asked else {}
