"""Finds definitions where they stand, so that no list of sets, theorems or methods has to be kept."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules


@cache
def definitions(package: str) -> tuple[object, ...]:
    """Everything that the modules of a package define or import, in order, each once."""
    names = (
        f"{package}.{each.name}" for each in iter_modules(import_module(package).__path__) if not each.ispkg
    )
    found = {id(value): value for name in names for value in vars(import_module(name)).values()}
    return tuple(found.values())
