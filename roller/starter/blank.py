"""A rulebook with none of the built-in games, and one small game to edit."""

import re

from roller.games import built_in_games
from roller.starter.files import Files

STARTER_GAME = "docs/my-game/"

_STARTER_SOURCE = "roller/starter_game/"


def without_built_in_games(files: Files) -> Files:
    """Remove the built-in games' pages, and hide the games in the settings.

    Their Python stays, because the guide's examples use it.
    """
    slugs = built_in_games().slugs
    folders = tuple(f"docs/{slug}/" for slug in slugs)
    kept = {name: content for name, content in files.items() if not name.startswith(folders)}
    return kept | {"mkdocs.yml": _blank_settings(files["mkdocs.yml"].decode(), slugs).encode()}


def starter_game(files: Files) -> Files:
    """The small game's pages, at their paths in a new rulebook."""
    pages = (name for name in files if name.startswith(_STARTER_SOURCE) and name.endswith(".md"))
    return {STARTER_GAME + name.removeprefix(_STARTER_SOURCE): files[name] for name in pages}


def _blank_settings(text: str, slugs: tuple[str, ...]) -> str:
    """Edit mkdocs.yml: turn these games off, and drop their rulings, description and credit."""
    game = "|".join(slugs)
    text = re.sub(rf"(?m)^( +(?:{game}):) yes", r"\1 no", text)
    text = re.sub(r"(?m)^(site_description:) .*?(\r?)$", r'\1 "Our rules, with a live calculator for each."\2', text)
    text = re.sub(rf"(?m)^ +(?:# To change a ruling|rulings:|(?:{game})\.).*\n", "", text)
    return re.sub(r"(?m)^copyright:.*\n", "", text)
