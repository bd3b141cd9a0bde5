"""Numbers as rules use them: whole, or ending in a half."""

Number = int | float


def from_halves(halves: int) -> Number:
    """Halves are exact as floats, and whole numbers stay integers."""
    return halves / 2 if halves % 2 else halves // 2


def show(number: Number) -> str:
    """As a rulebook prints it: −3, ½, 2½."""
    whole, half = divmod(abs(number), 1)
    digits = f"{int(whole) or ''}½" if half else str(int(whole))
    return f"−{digits}" if number < 0 else digits


def span(low: Number, high: Number) -> str:
    return show(low) if low == high else f"{show(low)} to {show(high)}"


def plus(number: Number) -> str:
    """A term of a sum: "+ 3" or "− 3"."""
    return f"{'−' if number < 0 else '+'} {show(abs(number))}"


def signed(number: Number) -> str:
    return plus(number).replace(" ", "")


def counted(number: Number, one: str, many: str = "") -> str:
    return f"{show(number)} {one if 0 < number <= 1 else many or one + 's'}"
