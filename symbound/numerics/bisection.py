"""Bisection over the integers, of any size. The standard library's stops at 2^63."""

from collections.abc import Callable


def bisect_integers(failing: int, holding: int, holds: Callable[[int], bool]) -> int:
    """Bisect to an integer at which `holds` is true, next to one at which it is false.

    Either end may be the larger, and neither is tested.
    """
    while abs(holding - failing) > 1:
        middle = (failing + holding) // 2
        if holds(middle):
            holding = middle
        else:
            failing = middle
    return holding
