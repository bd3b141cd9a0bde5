"""What other dice tools write, and how to say it here."""

import re

from roller.dice.notation.scanner import Scanner

_TRIGGER = r"\s*([<>=]*\s*\d+)"

# What follows a pool elsewhere, what it means there, and our spelling.
_MODIFIERS = (
    (r"mi\s*(\d+)", "set a lowest face", r"min\1"),
    (r"ma\s*(\d+)", "set a highest face", r"max\1"),
    (r"(?:pl|-l)\s*(\d*)", "drop the lowest", r"dl\1"),
    (r"(?:ph|-h)\s*(\d*)", "drop the highest", r"dh\1"),
    (r"(?:b|h)\s*(\d*)", "keep the best", r"kh\1"),
    (r"(?:w|l)\s*(\d*)", "keep the worst", r"kl\1"),
    (rf"ir{_TRIGGER}", "keep rerolling", r"rr\1"),
    (rf"i?e(?:{_TRIGGER})?", "explode", r"!\1"),
    (r"x(?:\s*([<>=]+\s*\d+)|(?!\s*[\d(]))", "explode", r"!\1"),
    (r"t\s*(\d+)", "count the dice that reach a target", r"cs>=\1"),
)
_ADVICE = (
    (r"(?:advantage|adv)\b", "For advantage, roll two and keep the higher, as in 2d20kh1."),
    (r"(?:disadvantage|dis)\b", "For disadvantage, roll two and keep the lower, as in 2d20kl1."),
    (r"(?:xo|ra)(?![^\W\d])", "Dice cannot be set to explode only once. ! and !! go on for as long as they explode."),
    (r"(?<=!)p\b", "Penetrating dice are not supported. ! adds each extra die in full."),
    (r"(?<=\d)s[ad]?\b", "Dice are shown as they fell, and sorting changes no total. Remove this part."),
    (
        r"(?<=[\d\s])[cd]?f[<>=]*\d",
        "cs counts any faces, as in cs1. To take failures from successes, use a rule in steps: "
        "count(pool >= 6) - count(pool = 1).",
    ),
    (r"(?<=[\d\s])x(?=\s*[\d(])", "Write * to multiply, or ! to explode."),
    (r"p[<>=]", "Dice are dropped by rank, as in dl1. To leave out some faces, give them a worth of 0 with score."),
    (r"@", "Nothing here knows a character's numbers. Put the number itself in its place."),
    (r"(?:floor|trunc)\s*\(", "Division already rounds down, so leave out this word."),
    (r"(?:ceil|round)\s*\(", "Division rounds down. To halve and round up, write (d6 + 1) / 2."),
    (r"abs\s*\(", "For the size of a difference, name it as a step and write max(gap, -gap)."),
    (r"sum\s*\(", "Dice are summed unless you read them another way, so leave out this word."),
    (r"[\[\]]", "Square brackets are not read. Remove them and any label, or use round ones to group."),
    (r"#", "A # is not read. Remove a comment, and roll again for each repeat."),
    (r"&", "Write and between two conditions."),
    (r"\|", "Write or between two conditions."),
    (r"(?<=<)>", "Write != for is not."),
    (r"(?<==)[<>]", "Write >= or <=, with the = last."),
    (r"%", "There is no remainder. For that of a by b, write a - a / b * b. Percentile dice are d%."),
    (r"\.", "Dice notation has whole numbers only. To halve, write /2."),
)


def respelled(scanner: Scanner) -> str | None:
    """Advice on another tool's modifier, if one comes next."""
    text, at = scanner.text, scanner.position
    if not isinstance(scanner.next, str) or not re.match(r"[a-z]|-[lh]\d*\b", text[at:], re.IGNORECASE):
        return None
    if scanner.next == "-" and scanner.tokens[scanner.index + 1].value not in ("l", "h"):
        return None
    for pattern, meaning, ours in _MODIFIERS:
        if match := re.compile(rf"{pattern}(?!(?<=[a-z])(?![kd][hl]?\d)[^\W\d])", re.IGNORECASE).match(text, at):
            spelling = text[scanner.start : at].rstrip() + match.expand(ours) + text[match.end() :]
            return f"To {meaning}, write {spelling.strip()}."
    return None


def advice(scanner: Scanner, at: int | None = None) -> str | None:
    """Advice on whatever else comes next, or stands `at` an earlier place, if it is a known habit."""
    for pattern, message in _ADVICE:
        if re.compile(pattern, re.IGNORECASE).match(scanner.text, scanner.position if at is None else at):
            return message
    return None


def late_modifier(scanner: Scanner) -> str | None:
    """Advice on a modifier that follows a comparison or a bracket, where other tools take it."""
    before, rest = scanner.text[scanner.start : scanner.position], scanner.text[scanner.position :]
    if not (modifier := re.match(r"(?:!!?|k[hl]?|d[hl]|cs|r[or]|u)\s*[<>=]*\s*\d*(?![a-z])", rest, re.IGNORECASE)):
        return None
    written, rest = modifier[0].strip(), rest[modifier.end() :]
    if counts := re.fullmatch(r"(.*d\w+)\s*([<>=]+)\s*(\d+)\s*", before, re.IGNORECASE):
        spelling = f"{counts[1]}{written}cs{counts[2]}{counts[3]} {rest}".strip()
        return f"Modifiers come before the count, which is written with cs. Write {spelling}."
    if not (group := re.search(r"\(([^()]*)\)\s*$", before)):
        return None
    if written[0] == "!":
        dice = re.sub(r"d\d+", r"\g<0>!", group[1], count=1)
        return (
            f"Dice explode, and a total in brackets does not. To explode the dice, write {dice}. To compare the total, "
            "leave out the !. To roll it all again and add, write a rule that is a contest."
        )
    if written[0].lower() in "ru":
        return f"A total in brackets takes no modifier. Put {written} straight after the dice."
    return f"A total in brackets takes no modifier. For a pool of these dice, use braces: {{{group[1]}}}{written}."


def sides_note(sides: int) -> str | None:
    """Some games read d46 or d55 as tens and units, and others as one large die."""
    tens, units = divmod(sides, 10)
    if (tens == units and tens in (5, 7, 9)) or (tens != units and {tens, units} <= {4, 6, 8}):
        return f"d{sides} is one die with {sides} sides. For tens and units, write d{tens} * 10 + d{units}."
    return None
