"""Read a class in small dimensions that stand in for a symbolic one.

A declaration that names no coordinate treats all of them alike. So what two consecutive dimensions have in
common is taken to hold in every dimension.
"""

from collections.abc import Callable, Iterable
from typing import TypeVar

from symbound import mentions
from symbound.errors import EmptySetError, UnsupportedError
from symbound.model.declaration import Declaration, in_vector_position
from symbound.model.setting import Setting

T = TypeVar("T")
STAND_IN = 3  # the dimension in which a class is read first


def some_dimension(setting: Setting) -> int:
    """The setting's dimension if it is a number, and else one that stands in for it."""
    return setting.dimension if isinstance(setting.dimension, int) else STAND_IN


def in_two_dimensions(
    read: Callable[[Setting, int], T],
    setting: Setting,
    declarations: Iterable[Declaration] = (),
    first: int = STAND_IN,
) -> tuple[T, T]:
    """Call read(setting, dimension) for the dimension `first`, and for the next in a twin of the setting.

    An empty parameter set becomes an UnsupportedError if, by the `declarations`, it may be empty in those
    dimensions only.
    """
    try:
        return read(setting, first), read(setting.twin(), first + 1)
    except EmptySetError as error:
        # Only a constraint on a whole vector, such as sum(w) = 3, can depend on the dimension.
        if not any(any(in_vector_position(c)) for each in declarations for c in each.constraints):
            raise
        raise UnsupportedError(
            "In some dimensions no parameters meet the constraints, so there is no formula for every "
            "dimension. Fix it with ",
            mentions.DIMENSION,
            ", or check the constraints.",
        ) from error
