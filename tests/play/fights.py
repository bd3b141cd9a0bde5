"""The two games of docs/guide/fights.md, as pages of a small site."""

from benchmarks.hosting import PROJECT
from roller.site.parts.starting_points import whole_files

_LIGHT, _D20 = whole_files((PROJECT / "docs/guide/fights.md").read_text("utf-8")).values()
FIGHT_PAGES = {"salt/index.md": _LIGHT, "ember/index.md": _D20}
