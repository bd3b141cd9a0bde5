"""What a path under docs/ says about its file: whether it is a page, and which game's folder it is in."""

import re

from roller.games import built_in_games

HOUSE_RULES = "house-rules"
GUIDE = "guide"
NOT_GAMES = (GUIDE, "assets", "templates")
STOCK_PAGES = ("index.md", "dice.md", "compare.md", "log.md")
PAGE_ENDINGS = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
NOT_UTF8 = re.compile("[\ud800-\udfff]")  # how Python holds such bytes of a file's name

_DOTTED_BUT_SERVED = re.compile(r"\.nojekyll|\.well-known(/[^./][^/]*)+")


def is_page(path: str) -> bool:
    return path.endswith(PAGE_ENDINGS)


def is_front_page(path: str) -> bool:
    return stem_of(path).lower() in ("index", "readme")


def is_dotted(path: str) -> bool:
    """Whether a file is a program's own, under a name that starts with a dot."""
    return "/." in f"/{path}" and not _DOTTED_BUT_SERVED.fullmatch(path)


def is_stock(path: str) -> bool:
    """Whether a page is where the rulebook's own pages are."""
    return path in STOCK_PAGES or top_folder(path) in (GUIDE, HOUSE_RULES, *built_in_games().slugs)


def top_folder(path: str) -> str:
    """The folder of docs/ that a file is in, or "" for a loose file."""
    folder, slash, _ = path.partition("/")
    return folder if slash else ""


def stem_of(path: str) -> str:
    """A file's name, without its folder and its ending."""
    return path.rpartition("/")[2].rpartition(".")[0]


def file_label(docs: str, path: str) -> str:
    """What a message calls a file in the folder named `docs`."""
    return NOT_UTF8.sub("?", f"{docs}/{path}".lstrip("/"))
