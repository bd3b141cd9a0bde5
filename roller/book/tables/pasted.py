"""A table as people paste it: from a spreadsheet, as a numbered list, or with bars and no line of dashes."""

import re

from roller.book.tables.cells import named_dice, read_ranges

_NUMBERED = re.compile(r"\s*(\d+(?: ?[-–] ?\d+|\+)?)[.):]?\s+(\S.*)")
_MARKDOWN = re.compile(r"^\s*(```|~~~|\|?[ :]*-[-: ]*\|[-|: ]*$|\|[-: ]+$)", re.MULTILINE)
_A_SETTING = re.compile(r"\s*(title|name|inputs|steps|roll|outcomes|mechanic|sheet|fields):", re.IGNORECASE)


def as_markdown_table(text: str) -> str | None:
    """Turn a pasted list or spreadsheet into a Markdown table. None for any other text.

    With no dice in its first line, it is headed by the die that has its last number.
    """
    lines = [line.rstrip() for line in text.lstrip("\ufeff").splitlines() if line.strip()]
    if len(lines) < 2 or _MARKDOWN.search(text) or any(map(_A_SETTING.match, lines)):
        return None
    rows = list(map(_cells, lines))
    start = next((at for at, row in enumerate(rows) if len(row) > 1 and read_ranges(row[0])), None)
    if start is None or start > 2 or any(len(row) < 2 for row in rows[start:]):
        return None
    above = [row[0].lstrip("# ") for row in rows[:start] if len(row) == 1]
    head = next((row for row in rows[:start] if len(row) > 1), [])
    if not head:
        blanks = [""] * (len(rows[start]) - 2)
        head = [_die_heading(" ".join(above), rows[start:]), "Result", *blanks]
    if above:
        above[0] = f"# {above[0]}"
    table = (f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows[start:]))
    return "\n".join([*(f"{words}\n" for words in above), *table, ""])


def _die_heading(title: str, rows: list[list[str]]) -> str:
    """The dice that the title names, or else the die that has the rows' highest number."""
    if named := named_dice(title):
        return named.dice[0]
    top = max(high for row in rows for _, high in read_ranges(row[0]))
    return f"d{top}" if top < 1e6 else "Roll"


def _cells(line: str) -> list[str]:
    if "\t" in line.strip():
        return [cell.strip().replace("|", "\\|") for cell in line.strip().split("\t")]
    if "|" in re.sub(r"\[\[.*?\]\]", "", line):
        return [cell.strip() for cell in re.split(r"(?<!\\)\|(?![^\[]*\]\])", line.strip().strip("|"))]
    return list(item.groups()) if (item := _NUMBERED.fullmatch(line)) else [line.strip()]
