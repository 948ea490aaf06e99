"""What the trials of one search share: the claim, the clock and earlier answers."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import sympy as sp

from symbound.checking.falsifying.arithmetic import Unanswered, Undefined
from symbound.checking.falsifying.claim import Claim
from symbound.checking.falsifying.listed import Rows
from symbound.errors import InputError, SymboundError
from symbound.language.meaning import Reader, Value, Vector
from symbound.language.syntax import CONDITIONS, Node
from symbound.model.declaration import coordinate_name
from symbound.numerics.deadline import Deadline
from symbound.numerics.facts import Facts

_Known = TypeVar("_Known")


class OutOfTime(BaseException):
    """Not an Exception, which Hypothesis would take for a failed test and replay."""


@dataclass(frozen=True)
class Case:
    size: int
    dimension: int = 1
    constants: Mapping[str, sp.Expr] = field(default_factory=dict)
    points: Rows = ()
    labels: Vector = ()
    classes: Mapping[str, Rows] = field(default_factory=dict)

    @property
    def key(self) -> Hashable:
        classes = frozenset((name, frozenset(rows)) for name, rows in self.classes.items())
        return self.size, self.dimension, frozenset(self.constants.items()), self.points, self.labels, classes


@dataclass
class Bench:
    claim: Claim
    deadline: Deadline
    _known: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, compute: Callable[[], _Known]) -> _Known:
        if key not in self._known:
            self._known[key] = compute()
        known: _Known = self._known[key]
        return known

    def check_time(self) -> None:
        if self.deadline.has_passed:
            raise OutOfTime

    @contextmanager
    def asking(self) -> Iterator[float | None]:
        """Gives the seconds that a question may take. An answer that was cut short is not used."""
        self.check_time()
        try:
            yield None if math.isinf(self.deadline.end) else self.deadline.left + 1e-3
        except SymboundError as error:
            raise (Undefined if isinstance(error, InputError) else Unanswered)(str(error)) from None
        finally:
            self.check_time()

    def at_point(self, node: Node, values: Mapping[str, Value]) -> sp.Expr | bool:
        """A formula or a condition in which x may be a vector."""
        # Hashing a tree is slow. The entry keeps the node alive, so that its id is never reused.
        _, names = self.once(id(node), lambda: (node, list(node.names())))
        return self.once((id(node), *map(values.get, names)), lambda: _read(node, values))


def _read(node: Node, values: Mapping[str, Value]) -> sp.Expr | bool:
    reader = Reader(values)
    try:
        found = reader.condition(node) if node.kind in CONDITIONS else reader.scalar(node)
    except (SymboundError, TypeError) as error:
        raise Undefined(str(error)) from None
    if any(not Facts().holds(each.condition) for each in reader.requirements):
        raise Undefined(node.place.point("This has no value."))
    found = found.replace(lambda part: isinstance(part, sp.Max | sp.Min), lambda part: part.func(*part.args))
    return bool(Facts().holds(found)) if node.kind in CONDITIONS else found


def point_scope(point: Vector) -> dict[str, Value]:
    return {"x": point, **{coordinate_name("x", j): value for j, value in enumerate(point, 1)}}
