"""A campaign with a GM's edition, on the test host, and a way to read all that a browser has stored."""

from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from tests.sites import build

SHEET = """\
# The Marsh

```roller
sheet: Wader
fields:
  Health:
    hp: {min: 0, max: 9, default: 5}
scene:
  Enemies:
    foes:
      from: beasts
      rows: {hp: {min: 0, max: 99, default: 1}}
```
"""
BEASTS = {
    "marsh/index.md": SHEET,
    "marsh/ford.md": "# The ford\n\nYou meet `dice: [[Omens]]`.",
    "marsh/DM Notes/Omens.md": "| d2 | Omen |\n| --- | --- |\n| 1-2 | A hushed dragon, whose bite is 77d100 |",
    "marsh/beasts/Eel.md": "---\nhp: 2\n---\n# Eel",
    "marsh/beasts/hushed.md": "---\nhp: 31\npublish: false\n---\n# Lurker\n\nIt is hushed.",
}
EVERYTHING_STORED = """async () => {
  const texts = [JSON.stringify({ ...localStorage }), JSON.stringify({ ...sessionStorage })];
  for (const name of await caches.keys()) {
    if (name.includes("/repo/")) continue; // the other site on this host
    const cache = await caches.open(name);
    for (const request of await cache.keys()) {
      const isProgram = /assets\\/(roller|javascripts)/.test(request.url);
      texts.push(request.url, isProgram ? "" : await (await cache.match(request)).text());
    }
  }
  return texts.join("\\n") + JSON.stringify(await indexedDB.databases());
}"""


class Campaign(NamedTuple):
    source: Path
    published: Path
    url: str
    key: str

    @property
    def link(self):
        return f"{self.url}#gm={self.key}"

    def publish(self):
        """Replaces the site in one step, as GitHub Pages does."""
        folder = Path(mkdtemp(dir=self.source))
        build(self.source, folder / "site", self.url)
        (folder / "link").symlink_to(folder / "site")
        (folder / "link").replace(self.published)
