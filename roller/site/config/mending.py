"""Finds a slip in a YAML file by trying to mend it. YAML's own complaint is often lines away from the cause."""

import re
from collections.abc import Callable, Iterator

from roller.declared.yaml.mistakes import depth_of, in_quotes
from roller.errors import RollerError
from roller.mechanics.numbers import counted

_REACH = 15
_MOST_LINES = 200
_DEEPEST = 12


def explained_by_mending(text: str, near: int, is_sound: Callable[[str], bool]) -> RollerError | None:
    """The one change, to a line at or around `near`, that makes the file sound."""
    lines = text.split("\n")
    suspects = [at for at, line in enumerate(lines) if line.strip()[:1] not in ("", "#")]
    suspects.sort(key=lambda at: (depth_of(lines[at]) % 2 == 0, abs(at + 1 - near)))  # an odd depth is seldom meant
    nearby = [at for at in suspects if abs(at + 1 - near) <= _REACH]
    for mends, tried in ((_respellings, suspects[:_MOST_LINES]), (_moves, nearby)):
        for at in tried:
            for mended, message in mends(lines[at]):
                if mended != lines[at] and is_sound("\n".join([*lines[:at], mended, *lines[at + 1 :]])):
                    return RollerError(message, line=at + 1)
    return None


def _respellings(line: str) -> Iterator[tuple[str, str]]:
    def instead(mended: str, cause: str) -> tuple[str, str]:
        return mended, f"{cause} Write {mended.partition(' # ')[0].strip()}"

    yield instead(re.sub(r":[^\S \t]", ": ", line), "What follows the colon is not an ordinary space. Type it again.")
    yield instead(re.sub(r"^([^:#]+):(?=\S)", r"\1: ", line), "A space is missing after the colon.")
    yield instead(re.sub(r"^(\s*)-(?=\w)", r"\1- ", line), "A space is missing after the dash.")
    if re.fullmatch(r" +(?:[^-#:]+: *)?[^:#]*\.md *| +[^-#:]+: *", line):  # a page or a section of the nav
        for depth in (depth_of(line), depth_of(line) - 2):
            yield instead(f"{' ' * depth}- {line.strip()}", "Each line of a list starts with a dash.")
    if pair := re.fullmatch(r"(\s*[\w.-]+): +(\S.*?)\s*", line):
        cause = "Text that has a colon or quotes, or that starts with a symbol, must be in quotes."
        if re.fullmatch(r'"[^"]*|\'[^\']*', pair[2]):
            yield instead(f"{pair[1]}: {pair[2]}{pair[2][0]}", "These quotes are never closed.")
        elif re.search(r":( |$)|^[^\w\[{]", pair[2]):
            words = re.sub(r'^"(.*)"$', r"\1", pair[2])  # the file comes with quotes round its title
            yield instead(f"{pair[1]}: {in_quotes(words)}", cause)
    elif bare := re.fullmatch(r"(\s*(?:- )?[\w.-]+)[ ;=]*([^:]*)", line):
        yield instead(f"{bare[1]}: {bare[2]}", "The colon is missing.")


def _moves(line: str) -> Iterator[tuple[str, str]]:
    words = line.strip()
    start = line[: depth_of(line)]
    has = "a tab" if "\t" in start else "a no-break space" if start.strip(" ") else counted(len(start), "space")
    for depth in sorted(range(0, _DEEPEST, 2), key=lambda depth: abs(depth - len(start))):
        name = words.removeprefix("- ").partition(":")[0]
        message = (
            f'"{name}" is at the wrong depth: its line starts with {has}. Start it with {counted(depth, "space")}.'
        )
        yield " " * depth + words, message
