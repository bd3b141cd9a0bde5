"""A small campaign with secrets of every kind. Each has the word hushed, and a handout has the word folded."""

from roller.site.editions.key_file import ensure_key
from tests.sites import tiny

PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle cx="20" cy="20" r="19"/><!--{}--></svg>'
)
INN = """\
# The Drowned Bell

Warm beds, and <span class="secret">a hushed</span> eel pie. %% unsaid %% See [[Baron hushed|the baron]].

> [!secret] The landlord
> He is hushed, and owes `dice: 2d6` crowns.

- Stables
- A hushed tunnel {.secret}

| d2 | Guest |
| --- | --- |
| 1 | A tinker |
| 2 | A pilgrim |

## GM notes

| d2 | Cellar |
| --- | --- |
| 1-2 | A hushed crate |
"""
FILES = {
    "marsh/index.md": "# The Marsh\n\nReeds and fog.",
    "marsh/inn.md": INN,
    "marsh/DM Notes/Baron hushed.md": "# Baron hushed\n\n![[hushed.svg]]\n\n```roller\ntitle: hushed\nroll: d6\n```",
    "marsh/DM Notes/hushed.svg": PICTURE.format("hushed"),
    "marsh/letter.md": "---\nhandout: yes\n---\n# A folded letter\n\nCome at dusk to [[inn]]. ![[folded.svg]] "
    "[[Baron hushed|He]] knows.\n\n> [!gm]\n> It is hushed. ![[hushed.svg]]\n\n![[map]]",
    "marsh/folded.svg": PICTURE.format("folded"),
    "marsh/map.md": "---\nhandout: yes\n---\n# A hushed map\n\nNorth.",
    "marsh/_drafts/unsaid.md": "# unsaid",
}
SETTINGS = """site_name: Marsh
theme: {name: material, font: false, features: [navigation.instant]}
plugins: [search, {roller: {games: {}, offline: yes, relays: []}}]
"""


def campaign(folder, files=FILES, settings=SETTINGS):
    """Writes the campaign and its key file, and gives the key."""
    return ensure_key(tiny(folder, files, settings), None)
