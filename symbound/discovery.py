"""Find definitions by scanning a package, so that no list of sets, theorems or methods has to be kept."""

from collections.abc import Hashable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, TypeVar, cast

Kind = TypeVar("Kind")


def definitions(package: str, kind: type[Kind]) -> tuple[Kind, ...]:
    """Return the distinct instances of `kind` that a package's modules define or import, in order."""
    return _found(package, cast(Hashable, kind))


@cache
def _found(package: str, kind: Any) -> tuple[Any, ...]:
    listed = iter_modules(import_module(package).__path__)
    modules = [import_module(f"{package}.{each.name}") for each in listed if not each.ispkg]
    found = {id(value): value for module in modules for value in vars(module).values()}
    return tuple(value for value in found.values() if isinstance(value, kind))
