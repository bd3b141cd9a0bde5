"""What a path under docs/ says about its file: whether it is a page, and which game's folder it is in."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from roller.games import built_in_games

HOUSE_RULES = "house-rules"
GUIDE = "guide"
NOT_GAMES = (GUIDE, "assets", "templates")
STOCK_PAGES = ("index.md", "dice.md", "compare.md", "log.md")
SCREEN_PAGE = "gm-screen.md"
PRINT_PAGE = "print.md"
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


def folders_above(path: str) -> list[str]:
    """The folders that a path is in, from the outermost."""
    return [path[: slash.start()] for slash in re.finditer("/", path)]


def fold_case(name: str) -> str:
    """A name in the one spelling that is used to compare names, whatever their case and however accents are stored."""
    return normalize("NFC", name).casefold()


def front_page_of(folder: str, pages: Sequence[str]) -> str:
    """The path of a folder's front page, or "".

    Besides `index` and `readme`, it may be named after the folder, inside it or beside it, as in Obsidian and Jekyll.
    """
    by_stem = {page.rpartition(".")[0].lower(): page for page in pages if page.startswith(folder)}
    return next((by_stem[stem] for stem in (*front_page_names(folder), folder.lower()) if stem in by_stem), "")


def front_page_names(folder: str) -> list[str]:
    """The paths that a front page inside a folder may have, in lower case and without their ending."""
    return [f"{folder}/{name}".lower() for name in ("index", "readme", folder.rpartition("/")[2])]


def natural_order(name: str) -> list[object]:
    """A sort key that puts chapter 2 before chapter 10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d{1,18})", name.casefold()))]
