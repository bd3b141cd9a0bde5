"""Numbers as rules use them: whole, or ending in a half."""

Number = int | float


def from_halves(halves: int) -> Number:
    """The number that is this many halves: an int if it is whole, or else a float, which is exact."""
    return halves / 2 if halves % 2 else halves // 2


def round_half_up(number: float, places: int) -> float:
    """Round as percentages are rounded: 3.125 to 3.13, and −3.125 to −3.13. Python's `round` gives 3.12."""
    scale = 10**places
    scaled = round(abs(number) * scale, 6)  # as a float, 1.005 is a hair under its half
    rounded = int(scaled + 0.5) / scale
    return -rounded if number < 0 else rounded


def show(number: Number) -> str:
    """Format a number as a rulebook prints it: −3, ½, 2½."""
    whole, half = divmod(abs(number), 1)
    digits = f"{int(whole) or ''}½" if half else str(int(whole))
    return f"−{digits}" if number < 0 else digits


def format_range(low: Number, high: Number) -> str:
    """Format a range: "2 to 12", or "7" if both ends are equal."""
    return show(low) if low == high else f"{show(low)} to {show(high)}"


def plus(number: Number) -> str:
    """Format a number as a term of a sum: "+ 3" or "− 3"."""
    return f"{'−' if number < 0 else '+'} {show(abs(number))}"


def signed(number: Number) -> str:
    """Format a number with its sign: "+3" or "−3"."""
    return plus(number).replace(" ", "")


def counted(number: Number, one: str, many: str = "") -> str:
    """Format a number with a noun in the singular or plural: "1 face", "2 faces"."""
    return f"{show(number)} {one if 0 < number <= 1 else many or one + 's'}"
