"""Checks `exclude_docs`. A pattern that just misses its file would publish what the host meant to keep back."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from pathspec import GitIgnoreSpec

from roller.book.layout import folders_above
from roller.errors import quoted
from roller.site.config.config_file import ConfigFile

_NEARLY = 0.85


def check_exclusions(
    file: ConfigFile, patterns: Iterable[str], all_paths: Collection[str], published: Collection[str]
) -> None:
    """Raises a mistake for a pattern that matches no file, but nearly names one that is `published`."""
    for pattern in map(str.strip, patterns):
        if pattern.startswith("!") or any(GitIgnoreSpec.from_lines([pattern]).match_files(all_paths)):
            continue
        if meant := _nearly_named(pattern, published):
            cause = f"{quoted(pattern)} matches no file, so {meant} would be published."
            escaped = re.sub(r"[\[\]*?]", r"\\\g<0>", meant)
            raise file.mistake(file.line_with(pattern), f"{cause} Write {escaped} on this line, or remove the line.")


def _nearly_named(pattern: str, paths: Collection[str]) -> str:
    """The file or folder that a pattern was probably meant for, or ""."""
    written = re.sub(r"^[-*] +|\s+#.*|[\"'“”]|,$", "", pattern).replace("\\", "/").replace("%20", " ").lower()
    written = re.sub(r"^(\./|/)?(docs/)?", "", written)
    if "*" in written:
        spec = GitIgnoreSpec.from_lines([written])
        return next((path for path in paths if spec.match_file(path.lower())), "")
    places = {f"{folder}/" for path in paths for folder in folders_above(path)}.union(paths)
    for item in re.split(r"[,;] *", written):
        depth = item.strip("/").count("/") + 1
        names = {_loosely("/".join(place.strip("/").split("/")[-depth:])): place for place in sorted(places)}
        # Session 1 is no misspelling of Session 2.
        candidates = [name for name in names if re.findall(r"\d+", name) == re.findall(r"\d+", item)]
        if close := get_close_matches(_loosely(item), candidates, n=1, cutoff=_NEARLY):
            return names[close[0]]
        in_another_folder = (path for path in paths if _loosely(path).endswith("/" + _loosely(item).split("/")[-1]))
        if (
            depth > 1
            and item.endswith(".md")
            and not item.endswith("index.md")
            and (path := next(in_another_folder, ""))
        ):
            return path
    return ""


def _loosely(name: str) -> str:
    return re.sub(r"\.(md|markdown)$|[\s_-]", "", name.strip("/").lower())
