"""Moved to `exact_ranges`."""

from symbound.model.exact_ranges import Image, Point, image, inverses

__all__ = ["Image", "Point", "image", "inverses"]
