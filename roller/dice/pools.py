"""What can be checked only once the numbers are known: the making of a pool, a product and a division."""

from collections.abc import Iterator
from contextlib import contextmanager

from roller.dice.notation.syntax import Condition, Die, Modifier, Pool, PoolTemplate, Selection, numbered
from roller.errors import RollerError

MAX_DICE = 1000
MAX_SIDES = 10_000
MAX_TOTAL = 10**15  # every total stays exact as a JSON number

DIVISOR_IS_ZERO = "This divisor may be 0. Divide by something that never is."
TOO_LARGE = f"The limit for a total is {MAX_TOTAL:,}. Use smaller numbers."


class PoolError(RollerError):
    """Dice that cannot be rolled. `cause` leaves out which they are, for a message that points at them."""

    def __init__(self, form: PoolTemplate, cause: str, position: int) -> None:
        super().__init__(f"{form.text}: {cause}", position=position + 1)
        self.cause = cause
        self.start = position


@contextmanager
def at_line(line: int | None) -> Iterator[None]:
    """Blame a line of the host's block for a mistake that shows only when the numbers are known."""
    try:
        yield
    except RollerError as error:
        error.line = error.line or line
        raise


def settle(form: PoolTemplate, *numbers: int) -> Pool:
    """The pool is spelled with its numbers, so that a player reads 3d6 where the host wrote a formula."""
    size, *rest = map(int, numbers)
    if size < 0:
        cause = f"This makes {size} dice. The number of dice must be 0 or more: to stop it at 0, write max(…, 0)."
        raise PoolError(form, cause, form.position)
    if size > MAX_DICE:
        raise PoolError(form, too_many(size), form.position)
    die = form.die or _die(form, rest)
    pool = Pool(f"{size}{die.name}", size, die)
    for modifier in form.modifiers:
        number = die.faces[-1] if modifier.comparison is None else rest.pop(0)
        spelled = "" if modifier.comparison is None else f"{modifier.comparison.lstrip('=')}{number}"
        pool = _modified(form, pool, modifier, number)._replace(text=pool.text + modifier.word + spelled)
    return pool


def too_many(dice: int) -> str:
    return f"This makes {dice:,} dice and the limit is {MAX_DICE:,}. Roll fewer."


def multiply(left: int, right: int) -> int:
    """Steps that multiply each other could otherwise grow past any memory. Explosions get some room over the limit."""
    if abs(product := left * right) > 9 * MAX_TOTAL:
        raise RollerError(TOO_LARGE)
    return product


def divide(left: int, right: int) -> int:
    if not right:
        raise RollerError(DIVISOR_IS_ZERO)
    return left // right


def _die(form: PoolTemplate, numbers: list[int]) -> Die:
    if form.listed:
        faces = [numbers.pop(0) for _ in range(form.listed)]
        return Die("d{" + ",".join(map(str, faces)) + "}", tuple(sorted(faces)))
    if not 1 <= (sides := numbers.pop(0)) <= MAX_SIDES:
        raise PoolError(
            form, f"A die needs at least 1 side and the limit is {MAX_SIDES:,}, as in d6.", form.die_position
        )
    return numbered(sides)


def _unique(form: PoolTemplate, pool: Pool, position: int) -> Pool:
    faces = pool.settled_faces()
    if pool.reroll_once:
        cause = "u rerolls until no two dice are alike, so it cannot follow ro. Write rr, or remove one of the two."
    elif not isinstance(faces, range) and len(set(faces)) < len(faces):
        cause = "u needs a die whose faces all differ. List each face once."
    elif pool.size > len(faces):
        cause = f"{pool.size} dice cannot all differ on {len(faces)} faces. Roll fewer, or remove the u."
    else:
        return pool._replace(unique=True)
    raise PoolError(form, cause, position)


def _modified(form: PoolTemplate, pool: Pool, modifier: Modifier, number: int) -> Pool:
    word, comparison, position = modifier
    trigger = Condition(comparison or "=", number)
    if word in ("ro", "rr", "!", "!!"):
        if len(met := set(map(trigger.met_by, pool.settled_faces()))) == 1:
            cause = (
                f"{'Every' if True in met else 'No'} face of this {pool.die.name} would "
                f"{'explode' if '!' in word else 'be rerolled'}. Use a trigger that only some faces meet."
            )
            raise PoolError(form, cause, position)
        if "!" in word:
            return pool._replace(explode=trigger, compound=word == "!!")
        return pool._replace(reroll=trigger, reroll_once=word == "ro")
    if word == "u":
        return _unique(form, pool, position)
    if word == "cs":
        return pool._replace(counted=trigger)
    if word in ("min", "max"):
        if pool.unique:
            raise PoolError(form, f"{word} would make dice alike again. Remove either it or the u.", position)
        pool = pool._replace(floor=number) if word == "min" else pool._replace(ceiling=number)
        if pool.floor is not None and pool.ceiling is not None and pool.floor > pool.ceiling:
            raise PoolError(form, f"min{pool.floor} is above max{pool.ceiling}. Swap the two numbers.", position)
        return pool
    if number < 0:
        raise PoolError(form, f"Say how many dice, 0 or more, as in {word}1.", position)
    return pool._replace(selections=(*pool.selections, Selection(word[0] == "k", word in ("k", "kh", "dh"), number)))
