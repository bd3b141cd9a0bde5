"""Recognises the notation of other dice tools, and says how to write the same thing here."""

import re

from roller.dice.notation.scanner import NOTATION_WORD, Scanner
from roller.dice.notation.syntax import CONNECTIVES
from roller.errors import RollerError

_TRIGGER = r"\s*([<>=]*\s*\d+)"
_OUR_MODIFIER = re.compile(r"(?:!!?|k[hl]?|d[hl]|cs|r[or]|u)\s*[<>=]*\s*\d*(?![a-z])", re.IGNORECASE)

# Another tool's modifier, what it means there, and how it is written here.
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


def foreign_modifier_error(scanner: Scanner) -> RollerError | None:
    """The error for another tool's modifier, such as the pl1 of 4d6pl1, if one comes next."""
    text, at = scanner.text, scanner.position
    if scanner.next == "-":
        is_letter_next = scanner.tokens[scanner.index + 1].value in ("l", "h")
        if not (is_letter_next and re.match(r"-[lh]\d*\b", text[at:], re.IGNORECASE)):
            return None
    elif not (isinstance(scanner.next, str) and scanner.next.isalpha()) or scanner.next in CONNECTIVES:
        return None
    if _x_means_times(scanner):
        return None
    for pattern, meaning, template in _MODIFIERS:
        # The letters must not be the start of a longer word, unless a keep or drop follows them.
        match = re.compile(rf"{pattern}(?!(?<=[a-z])(?![kd][hl]?\d)[^\W\d])", re.IGNORECASE).match(text, at)
        if match:
            ours = match.expand(template)
            rewrite = scanner.rewritten(scanner.previous_end, match.end(), ours)
            fallback = f"{match[0].strip()} is another tool's way to {meaning}. Here that modifier is {ours}."
            return scanner.offer(f"To {meaning}, write {rewrite}.", rewrite, fallback=fallback)
    return None


def times_sign_error(scanner: Scanner) -> RollerError | None:
    """The error for an x that is used as a times sign before a name or dice, if one comes next."""
    if not _x_means_times(scanner):
        return None
    rewrite = scanner.rewritten(scanner.position, scanner.position + 1, "*")
    return scanner.offer(f"To multiply, write {rewrite}.", rewrite, fallback="Write * to multiply.")


def _x_means_times(scanner: Scanner) -> bool:
    """Whether an x comes next and an operand follows it. Before a number, x could also be another tool's explosion."""
    if scanner.next != "x":
        return False
    rest = scanner.text[scanner.position + 1 :].lower()
    if re.match(r"\s*(?:\{|d[\d%({])", rest) or (scanner.after_space and re.match(r"\s+[-−–]\S", rest)):
        return True
    match = re.match(r"(\s*)([^\W\d]\w*)", rest)
    if not match:
        return False
    space, word = match.groups()
    if word in scanner.names:
        return True
    is_modifier = NOTATION_WORD.fullmatch(word) and word not in ("df", "min", "max")
    return bool(space) and word not in CONNECTIVES and not is_modifier


def repeat_error(scanner: Scanner) -> RollerError | None:
    """The error for a count of repeats in front of dice, as in 6#4d6, 6x4d6 and 6 4d6, if the parser stopped there."""
    if scanner.index != 1 or not isinstance(scanner.previous, int):
        return None
    rest = scanner.text[scanner.position :]
    if not re.match(r"[x#]?\s*\d*(?:d[\d%f{(]|[wt]\d)", rest, re.IGNORECASE):
        return None
    return scanner.error(
        "An expression is rolled once. Leave out the count in front, and roll again for each repeat. "
        f"For {scanner.previous} times the total of one roll, use *."
    )


def advice(scanner: Scanner, at: int | None = None) -> str | None:
    """Fixed advice for a known habit from another tool, found at the next token or `at` an earlier position."""
    for pattern, message in _ADVICE:
        if re.compile(pattern, re.IGNORECASE).match(scanner.text, scanner.position if at is None else at):
            return message
    return None


def late_modifier_error(scanner: Scanner) -> RollerError | None:
    """The error for a modifier that follows a comparison or a bracket, where other tools accept it."""
    text, at = scanner.text, scanner.position
    modifier = _OUR_MODIFIER.match(text, at)
    if not modifier:
        return None
    written = modifier[0].strip()
    end = at + len(written)

    if count := re.compile(r"(.*d\w+)\s*([<>=]+)\s*(\d+)\s*", re.IGNORECASE).fullmatch(text, scanner.start, at):
        dice, comparison, number = count.groups()
        rewrite = scanner.rewritten(scanner.start, end, f"{dice}{written}cs{comparison}{number}")
        cause = "Modifiers come before the count, which is written with cs."
        return scanner.offer(f"{cause} Write {rewrite}.", rewrite, fallback=cause)

    bracket = re.compile(r"\(([^()]*)\)\s*$").search(text, scanner.start, at)
    if not bracket:
        return None
    inside = bracket[1]
    if written[0] == "!":
        exploding = re.sub(r"d\d+", r"\g<0>!", inside, count=1)
        if text[scanner.start : bracket.start()].strip() or text[end:].strip():
            exploding = f"({exploding})"
        rewrite = scanner.rewritten(bracket.start(), end, exploding)
        cause = "Dice explode, and a total in brackets does not."
        others = "To compare the total, leave out the !. To roll it all again and add, write a rule that is a contest."
        fallback = f"{cause} A ! goes straight after the dice. {others}"
        if "!" not in exploding:
            return scanner.error(fallback)
        return scanner.offer(f"{cause} To explode the dice, write {rewrite}. {others}", rewrite, fallback=fallback)

    cause = "Brackets give one total, and a total takes no modifier."
    fallback = f"{cause} Put {written} straight after the dice that it is meant for."
    only_adds_dice = not re.search(r"[-−–*/]|(?:^|\+)\s*\d+\s*(?:\+|$)", inside)
    if written[0].lower() in "ru" or not only_adds_dice:
        return scanner.error(fallback)
    rewrite = scanner.rewritten(bracket.start(), at, "{" + inside + "}")
    return scanner.offer(f"{cause} For a pool of these dice, write {rewrite}.", rewrite, fallback=fallback)


def sides_note(sides: int) -> str | None:
    """A note for a die such as d46 or d55, which some games read as tens and units and we read as one die."""
    tens, units = divmod(sides, 10)
    if (tens == units and tens in (5, 7, 9)) or (tens != units and {tens, units} <= {4, 6, 8}):
        return f"d{sides} is one die with {sides} sides. For tens and units, write d{tens} * 10 + d{units}."
    return None
