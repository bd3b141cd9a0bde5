"""A clock: a wheel whose wedges are tapped like a track's boxes."""

from functools import cache
from math import cos, sin, tau

from roller.views.markup import Html, h

_POINTS_IN_A_CIRCLE = 48


def wheel(path: str, label: str, value: int, size: int) -> Html:
    """Draw a clock of `size` wedges, of which `value` are filled."""
    wedges = (
        h(
            "button.r-wedge",
            type="button",
            style=_wedge(number, size),
            data_action="set",
            data_path=path,
            data_to=number - 1 if number == value else number,
            aria_label=f"{label} {number}",
            aria_pressed="true" if number <= value else "false",
        )
        for number in range(1, size + 1)
    )
    spokes = (h("i", style=f"rotate:{number / size:.4f}turn") for number in range(size))
    return h("span.r-wheel", wedges, spokes)


@cache
def _wedge(number: int, size: int) -> str:
    """Return the CSS that shapes one wedge.

    Its box is no larger than it is, so that the focus ring and a screen reader's tap fall on the right wedge.
    """
    steps = _POINTS_IN_A_CIRCLE // size
    angles = (tau * (number - 1 + step / steps) / size for step in range(steps + 1))
    xs, ys = zip((0.5, 0.5), *((0.5 + sin(angle) / 2, 0.5 - cos(angle) / 2) for angle in angles), strict=True)
    left, top = min(xs), min(ys)
    width, height = max(xs) - left, max(ys) - top
    outline = ",".join(f"{(x - left) / width:.0%} {(y - top) / height:.0%}" for x, y in zip(xs, ys, strict=True))
    return f"left:{left:.1%};top:{top:.1%};width:{width:.1%};height:{height:.1%};clip-path:polygon({outline})"
