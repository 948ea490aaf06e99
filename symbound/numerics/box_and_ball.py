"""Approximately maximise <y, v> over the intersection of a box that contains 0 and an lp ball centred at 0.

Callers certify the result.
"""

import numpy as np

from symbound.numerics.intervals import TINY, Floats

_BISECTIONS = 64


def clipped_maximiser(v: Floats, low: Floats, high: Floats, p: float, radius: float) -> tuple[Floats, Floats]:
    """For each row of v, return the maximiser and the part of v that the ball resists, not the box."""
    caps = np.where(v >= 0, high, -low)
    largest = np.abs(v).max(axis=1, keepdims=True) + TINY
    sizes = np.abs(v) / largest
    if p == 1:  # fill the coordinates greedily, largest |v| first
        order = np.argsort(-sizes, axis=1)
        ordered = np.minimum(np.take_along_axis(caps, order, axis=1), radius)
        spent = np.cumsum(ordered, axis=1)
        lengths = np.empty_like(v)
        np.put_along_axis(lengths, order, np.clip(radius - (spent - ordered), 0, ordered), axis=1)
        worths = np.take_along_axis(sizes, order, axis=1)
        price = np.where(spent >= radius, worths, 0).max(axis=1, keepdims=True)
        return np.sign(v) * lengths, np.sign(v) * np.minimum(sizes, price) * largest
    shape = sizes ** (1 / (p - 1))
    fits, passes = np.full((len(v), 1), -100.0), np.full((len(v), 1), 900.0)  # log2 of how far to scale it
    for _ in range(_BISECTIONS):
        middle = (fits + passes) / 2
        is_inside = (np.minimum(shape * 2**middle, caps / radius) ** p).sum(axis=1, keepdims=True) <= 1
        fits, passes = np.where(is_inside, middle, fits), np.where(is_inside, passes, middle)
    shares = np.minimum(shape * 2**fits, caps / radius)
    held = np.minimum(sizes, (shares / 2**fits) ** (p - 1))
    return np.sign(v) * shares * radius, np.sign(v) * held * largest
