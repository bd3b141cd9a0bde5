"""The workbench's menu. Each starting point is a section of a guide page, which shows it live or whole."""

import re
from importlib.resources import files

from roller.site.page import PageContext

GUIDE = "guide/starting-points.md"
FIGHTS = "guide/fights.md"

_WHOLE_FILE = re.compile(r"^## ([^\n]+)\n.*?^````markdown\n(.*?)^````$", re.MULTILINE | re.DOTALL)


def starting_points(page: PageContext) -> dict[str, str]:
    """Each starting point as a whole Markdown file, by title.

    A sheet cannot be live in the guide, so its section gets the starter game.
    """
    found = {}
    guide = page.book.vault.page(GUIDE).text.body.text if page.has_page(GUIDE) else ""
    for section in re.split(r"^## ", guide, flags=re.MULTILINE)[1:]:
        title = section.partition("\n")[0].strip()
        text = "# " + re.sub(r"^.*\(workbench\.md.*", "", section, flags=re.MULTILINE).strip() + "\n"
        found[title] = _starter_game() if "(add-a-game.md" in text else text
    if page.has_page(FIGHTS):
        found |= whole_files(page.book.vault.page(FIGHTS).text.body.text)
    return found


def whole_files(guide: str) -> dict[str, str]:
    """The file that each section of a guide page shows in a fence, by the section's title."""
    return dict(_WHOLE_FILE.findall(guide))


def _starter_game() -> str:
    rules, play = (
        files("roller").joinpath("starter_game", name).read_text("utf-8") for name in ("rules.md", "play.md")
    )
    return f"{play}\n{rules}"
