"""Makes small mistakes in a YAML text, and follows an error's advice as a host would, from its words alone."""

import random
import re

TYPOS = [
    lambda line: " " + line,
    lambda line: "  " + line,
    lambda line: line.removeprefix(" "),
    lambda line: line.removeprefix("  "),
    lambda line: line.lstrip(),
    lambda line: line.replace("  ", "\t", 1),
    lambda line: line.replace(": ", ":", 1),
    lambda line: line.replace(":", "", 1),
    lambda line: line.replace("- ", "", 1),
    lambda line: line.replace("- ", "-", 1),
    lambda line: re.sub(r"^( +)(?=\w)", r"\1- ", line),
    lambda line: re.sub(r'["\]}]$', "", line),
    lambda line: line.replace(", ", " ", 1),
]


def with_typos(text, count, seed):
    """Return up to `count` copies of a text, each with one mistake on one line."""
    lines = text.split("\n")
    copies = {
        "\n".join([*lines[:index], typo(line), *lines[index + 1 :]])
        for index, line in enumerate(lines)
        if line.strip()[:1] not in ("", "#")
        for typo in TYPOS
    }
    copies = sorted(copies - {text})
    return random.Random(seed).sample(copies, min(count, len(copies)))


def follow_advice(text, line_number, message):
    """Return the text after the edit that a message spells out, or None if it spells out none."""
    lines, index = text.split("\n"), line_number - 1
    line = lines[index]
    indent = len(line) - len(line.lstrip())
    spaces = re.search(r"(?:ndent it to|Start it with|Start this one with|start the next with) (\d+) space", message)
    new_indent = int(spaces[1]) if spaces else indent
    written = re.search(r"\. Write (.*[^.])$", message)
    if ending := re.search(r"End this line after (\S+)", message):
        lines[index] = f"{' ' * indent}{ending[1]}\n{' ' * new_indent}{written[1]}"
    elif written:
        lines[index] = " " * new_indent + written[1]
    elif spaces:
        more = re.search(r"Move the (\d+) lines? below", message)
        content = [at for at in range(index, len(lines)) if lines[at].strip()[:1] not in ("", "#")]
        for at in content[: 1 + int(more[1]) if more else 1]:
            words = lines[at].lstrip()
            lines[at] = " " * (len(lines[at]) - len(words) + new_indent - indent) + words
    else:
        return None
    return "\n".join(lines)
