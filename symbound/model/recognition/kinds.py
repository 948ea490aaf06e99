"""The kinds of parameter set. Each module of `model/sets` may define some, and nothing else lists them."""

from functools import cache
from inspect import isabstract

from symbound.discovery import definitions
from symbound.model import sets
from symbound.model.sets.base import ParameterSet


@cache
def kinds_of_set() -> tuple[type[ParameterSet], ...]:
    kinds = definitions(sets.__name__, type)
    return tuple(kind for kind in kinds if issubclass(kind, ParameterSet) and not isabstract(kind))
