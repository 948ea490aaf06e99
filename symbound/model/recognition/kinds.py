"""The kinds of parameter set. Each module of `model/sets` may define some, and nothing else lists them."""

from functools import cache
from importlib import import_module
from inspect import getmembers, isabstract, isclass
from pkgutil import iter_modules

from symbound.model import sets
from symbound.model.sets.base import ParameterSet


@cache
def kinds_of_set() -> tuple[type[ParameterSet], ...]:
    modules = [import_module(f"{sets.__name__}.{found.name}") for found in iter_modules(sets.__path__)]
    classes = dict.fromkeys(kind for module in modules for _, kind in getmembers(module, isclass))
    return tuple(kind for kind in classes if issubclass(kind, ParameterSet) and not isabstract(kind))
