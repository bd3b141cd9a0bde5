"""A game's colour and emblem, from the front matter of its first page, as the CSS variables that dress it."""

import re
import zlib
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import quote

from coloraide import Color

from roller.book.diagnostics import Cause
from roller.book.games import GameFolder
from roller.errors import quoted
from roller.site.page import PageContext

# The least favourable background that the theme puts the colour on, by day and by night.
PAPER, NIGHT = "#f1ece2", "#2a2431"
_CONTRAST = 5.5  # WCAG AA asks for 4.5, and the rest allows for backgrounds tinted with the colour itself
_LARGEST_CHANNEL = 1000
_DEFAULT_EMBLEM = "book-open-page-variant"
_ICONS = files("material") / "templates/.icons"
_ICON_SETS = ("material/", "", "fontawesome/solid/")


class Look(NamedTuple):
    """A game's colours and emblem. `problems` has advice, by its key, for each setting that a default stands in for."""

    light: str
    dark: str
    emblem: str
    problems: dict[str, str]

    @property
    def style(self) -> str:
        emblem = quote(self.emblem, safe=" =/,:")
        return f"--r-by-day:{self.light};--r-by-night:{self.dark};--r-emblem:url('data:image/svg+xml,{emblem}')"


def look_of(game: GameFolder) -> Look:
    return _look(game.slug, game.colour.strip(), game.emblem.strip())


def page_style(page: PageContext) -> str:
    """The CSS variables of a page's game, or "" outside any game.

    Problems are reported once, on the page that has them.
    """
    if not page.game:
        return ""
    look = look_of(page.game)
    if page.path == page.game.home:
        for key, advice in look.problems.items():
            spellings = ("colour", "color") if key == "colour" else (key,)
            page.warn(Cause.FRONT_MATTER, max(map(page.source.front.line_of, spellings)), advice)
    return look.style


@lru_cache(maxsize=200)
def _look(slug: str, colour: str, emblem: str) -> Look:
    """Work out a game's look. Without a colour of its own, its hue comes from its slug."""
    problems = {}
    base, svg = _colour(colour), _icon_svg(emblem)
    if colour and not base:
        problems["colour"] = (
            f'{quoted(colour)} is not a colour. Write a name such as teal, or a code such as "#8a2d3b".'
        )
    if emblem and not svg:
        problems["emblem"] = (
            f"There is no icon named {quoted(emblem)}. Use one of Material Design Icons, such as sword."
        )
    base = base or Color("oklch", [0.5, 0.11, zlib.crc32(slug.encode()) % 360])
    return Look(
        _readable_shade(base, PAPER, -0.01),
        _readable_shade(base, NIGHT, 0.01),
        svg or _icon_svg(_DEFAULT_EMBLEM),
        problems,
    )


def _colour(written: str) -> Color | None:
    """Parse a CSS colour, also accepting "Dark Green" and a code with no #."""
    for spelling in (written, written.replace(" ", ""), f"#{written}"):
        match = Color.match(spelling, fullmatch=True)
        if match and all(abs(channel) < _LARGEST_CHANNEL for channel in match.color.coords(nans=False)):
            return match.color.set("alpha", 1).convert("srgb").clip()
    return None


def _readable_shade(base: Color, background: str, step: float) -> str:
    """The nearest shade that stands out from the background."""
    shade = base.convert("oklch")
    shade["lightness"] = min(max(shade["lightness"], 0.3), 0.9)
    while Color(code := shade.convert("srgb").to_string(hex=True)).contrast(background) < _CONTRAST:
        shade["lightness"] += step
    return code


def _icon_svg(written: str) -> str:
    """The SVG of an icon named as `sword`, `Sword Cross`, `mdi-sword`, `:material-sword:` or `octicons/bug-24`."""
    name = re.sub(r"^(mdi|material)[-:]", "", "-".join(written.strip(":").casefold().split()))
    if not re.fullmatch(r"[a-z0-9-]{1,80}(/[a-z0-9-]{1,80}){0,2}", name):
        return ""
    icons = (_ICONS / f"{folder}{name}.svg" for folder in _ICON_SETS)
    return next((icon.read_text("utf-8").strip() for icon in icons if icon.is_file()), "")
