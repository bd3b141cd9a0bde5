"""Builds a `Pool` once its numbers are known, and makes the checks that need those numbers."""

from roller.dice.notation.syntax import CARD, Condition, Die, Modifier, Pool, PoolTemplate, Selection, numbered_die
from roller.errors import RollerError

MAX_DICE = 1000
MAX_SIDES = 10_000
MAX_TOTAL = 10**15  # every total stays exact as a JSON number

DIVISOR_IS_ZERO = "This divisor may be 0. Divide by something that never is."
TOO_LARGE = f"The limit for a total is {MAX_TOTAL:,}. Use smaller numbers."


class PoolError(RollerError):
    """Raised for dice that cannot be rolled. `cause` is the message without the dice's text."""

    def __init__(self, template: PoolTemplate, cause: str, position: int) -> None:
        super().__init__(f"{template.text}: {cause}", position=position + 1)
        self.cause = cause
        self.start = position


def build_pool(template: PoolTemplate, *numbers: int) -> Pool:
    """Make a pool from its template and the values of the template's numbers.

    The pool's text has those values in it, so that a player reads 3d6 where the host wrote a formula.
    """
    size, *rest = map(int, numbers)
    if size < 0:
        cause = f"This makes {size} dice. The number of dice must be 0 or more: to stop it at 0, write max(…, 0)."
        raise PoolError(template, cause, template.position)
    if size > MAX_DICE:
        raise PoolError(template, too_many_dice_message(size), template.position)
    die = template.die or _die(template, rest)
    if template.modifiers and template.modifiers[0].word == "draw":
        return _hand(template, size, die, copies=rest[0])
    pool = Pool(f"{size}{die.name}", size, die)
    for modifier in template.modifiers:
        if modifier.comparison is None:
            number = die.faces[-1]
            text = modifier.word
        else:
            number = rest.pop(0)
            text = f"{modifier.word}{modifier.comparison.lstrip('=')}{number}"
        pool = _apply_modifier(template, pool, modifier, number)._replace(text=pool.text + text)
    return pool


def too_many_dice_message(dice: int) -> str:
    """The message for more dice than `MAX_DICE`."""
    return f"This makes {dice:,} dice and the limit is {MAX_DICE:,}. Roll fewer."


def multiply(left: int, right: int) -> int:
    """Multiply, but refuse a product far past `MAX_TOTAL`, since steps that multiply could outgrow any memory."""
    product = left * right
    if abs(product) > 9 * MAX_TOTAL:  # the factor leaves room for explosions
        raise RollerError(TOO_LARGE)
    return product


def divide(left: int, right: int) -> int:
    """Divide and round down, or refuse a divisor of zero."""
    if not right:
        raise RollerError(DIVISOR_IS_ZERO)
    return left // right


def _die(template: PoolTemplate, numbers: list[int]) -> Die:
    """The die of a template that gives its sides or faces as numbers, which are removed from `numbers`."""
    if template.listed:
        faces = [numbers.pop(0) for _ in range(template.listed)]
        return Die("d{" + ",".join(map(str, faces)) + "}", tuple(sorted(faces)))
    if not 1 <= (sides := numbers.pop(0)) <= MAX_SIDES:
        raise PoolError(
            template, f"A die needs at least 1 side and the limit is {MAX_SIDES:,}, as in d6.", template.die_position
        )
    return numbered_die(sides)


def _hand(template: PoolTemplate, size: int, die: Die, copies: int) -> Pool:
    """A hand of cards, from a deck that has so many `copies` of each face of a die."""
    cards = copies * len(die.faces)
    if not 1 <= copies <= MAX_DICE:
        cause = f"A deck has from 1 to {MAX_DICE:,} cards for each face, and this has {copies:,}."
    elif size > cards:
        cause = f"This draws {size} cards from a deck of {cards}. Draw fewer, or give the deck more of each card."
    else:
        text = f"draw({size}, {die.name}, {copies})" if copies > 1 else f"draw({size}, {die.name})"
        return Pool(text, size, Die(CARD, die.faces, copies=copies))
    raise PoolError(template, cause, template.position)


def _make_unique(template: PoolTemplate, pool: Pool, position: int) -> Pool:
    faces = pool.faces_after_rerolls()
    if pool.reroll_once:
        cause = "u rerolls until no two dice are alike, so it cannot follow ro. Write rr, or remove one of the two."
    elif not isinstance(faces, range) and len(set(faces)) < len(faces):
        cause = "u needs a die whose faces all differ. List each face once."
    elif pool.size > len(faces):
        cause = f"{pool.size} dice cannot all differ on {len(faces)} faces. Roll fewer, or remove the u."
    else:
        return pool._replace(unique=True)
    raise PoolError(template, cause, position)


def _apply_modifier(template: PoolTemplate, pool: Pool, modifier: Modifier, number: int) -> Pool:
    """The pool with one more modifier applied."""
    word, comparison, position = modifier
    trigger = Condition(comparison or "=", number)
    if word in ("ro", "rr", "!", "!!"):
        met = set(map(trigger.met_by, pool.faces_after_rerolls()))
        if len(met) == 1:
            cause = (
                f"{'Every' if True in met else 'No'} face of this {pool.die.name} would "
                f"{'explode' if '!' in word else 'be rerolled'}. Use a trigger that only some faces meet."
            )
            raise PoolError(template, cause, position)
        if "!" in word:
            return pool._replace(explode=trigger, compound=word == "!!")
        return pool._replace(reroll=trigger, reroll_once=word == "ro")
    if word == "u":
        return _make_unique(template, pool, position)
    if word == "cs":
        return pool._replace(counted=trigger)
    if word in ("min", "max"):
        if pool.unique:
            raise PoolError(template, f"{word} would make dice alike again. Remove either it or the u.", position)
        pool = pool._replace(floor=number) if word == "min" else pool._replace(ceiling=number)
        if pool.floor is not None and pool.ceiling is not None and pool.floor > pool.ceiling:
            raise PoolError(template, f"min{pool.floor} is above max{pool.ceiling}. Swap the two numbers.", position)
        return pool
    if number < 0:
        raise PoolError(template, f"Say how many dice, 0 or more, as in {word}1.", position)
    selection = Selection(keep=word[0] == "k", highest=word in ("k", "kh", "dh"), number=number)
    return pool._replace(selections=(*pool.selections, selection))
