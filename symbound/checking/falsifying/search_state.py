"""The case that a trial tests, and what all trials of a search share: the claim, the deadline and a cache."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import sympy as sp

from symbound.checking.falsifying.calculator import Calculator, NoVerdict, Unanswered, Undefined
from symbound.checking.falsifying.claim import Claim
from symbound.checking.falsifying.known_families import Family
from symbound.checking.falsifying.listed_quantities import Rows, restricted
from symbound.errors import InputError, SymboundError
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.to_sympy import Reader, Value, Vector
from symbound.model.declaration import coordinate_name
from symbound.numerics.deadline import Deadline
from symbound.numerics.facts import Facts

_Known = TypeVar("_Known")
# On rational numbers, Calculator decides a condition with only these as Reader does, and far sooner.
_ARITHMETIC = frozenset({"number", "name", "add", "negate", "multiply", "invert", "abs", "interval", "set"})


class OutOfTime(BaseException):
    """The deadline has passed. It is no Exception, which Hypothesis would take for a failed test."""


@dataclass(frozen=True)
class Case:
    """Values for all that a claim leaves open: the sample size, constants, points, labels and classes.

    Points, labels, functions and members have an entry in each column. The columns are the sample, or else
    the support of a distribution with these `masses`. Then `sample` lists the columns that were drawn.
    Classes that are `families` are not listed, and one column stands for all points.
    """

    size: int
    dimension: int = 1
    constants: Mapping[str, sp.Expr] = field(default_factory=dict)
    points: Rows = ()
    labels: Vector = ()
    classes: Mapping[str, Rows] = field(default_factory=dict)
    functions: Mapping[str, Vector] = field(default_factory=dict)
    masses: Vector = ()
    sample: tuple[int, ...] = ()
    families: Mapping[str, Family] = field(default_factory=dict)
    is_exact: bool = False  # whether their complexities are written out, however many digits that takes

    @property
    def width(self) -> int:
        """The number of columns."""
        return 1 if self.families else len(self.masses) or self.size

    def restricted(self, columns: Sequence[int]) -> "Case":
        """Return the case whose sample consists of these columns."""
        points, labels = (tuple(row[k] for k in columns if row) for row in (self.points, self.labels))
        classes = {
            name: tuple(dict.fromkeys(restricted(rows, columns))) for name, rows in self.classes.items()
        }
        functions = dict(zip(self.functions, restricted(list(self.functions.values()), columns)))
        return Case(len(columns), self.dimension, self.constants, points, labels, classes, functions)

    @property
    def key(self) -> Hashable:
        """A value that is equal for two cases that differ only in the order of their hypotheses."""
        classes = frozenset((name, frozenset(rows)) for name, rows in self.classes.items())
        columns = (
            self.points,
            self.labels,
            tuple(self.functions.values()),
            self.masses,
            *self.families.values(),
        )
        return self.size, self.dimension, frozenset(self.constants.items()), columns, classes


@dataclass
class SearchState:
    """The claim, the deadline and the cache of one search."""

    claim: Claim
    deadline: Deadline
    _known: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, compute: Callable[[], _Known]) -> _Known:
        """Return the cached value for the key, and compute it the first time."""
        if key not in self._known:
            self._known[key] = compute()
        known: _Known = self._known[key]
        return known

    def check_time(self) -> None:
        """Raise OutOfTime if the deadline has passed."""
        if self.deadline.has_passed:
            raise OutOfTime

    @contextmanager
    def asking(self) -> Iterator[float | None]:
        """Wrap a call of one of symbound's questions, and give the seconds that the call may take.

        A refusal becomes Undefined or Unanswered. An answer that the deadline cut short is never used.
        """
        self.check_time()
        try:
            yield None if math.isinf(self.deadline.end) else self.deadline.left + 1e-3
        except SymboundError as error:
            raise (Undefined if isinstance(error, InputError) else Unanswered)(error.pieces) from None
        finally:
            self.check_time()

    def at_point(self, node: Node, values: Mapping[str, Value]) -> sp.Expr | bool:
        """Evaluate a formula or a condition at one point, where x may be a vector."""
        # Hashing a tree is slow. The entry keeps the node alive, so that its id is never reused.
        _, names, is_arithmetic = self.once(
            id(node), lambda: (node, list(node.names()), _is_arithmetic(node))
        )
        used = tuple(map(values.get, names))

        def compute() -> sp.Expr | bool:
            if is_arithmetic and all(isinstance(value, sp.Rational) for value in used):
                with suppress(NoVerdict):  # Reader then words the reason
                    return Calculator(dict(zip(names, used))).truth(node)
            return _read(node, values)

        return self.once((id(node), *used), compute)


def _is_arithmetic(node: Node) -> bool:
    """Whether the node is one comparison or membership, with nothing but plain arithmetic in it."""
    parts = [part for child in node.children for part in child.walk()]
    return node.kind in ("compare", "member") and all(
        part.operation in _ARITHMETIC and (part.kind != "call" or len(part.children) == 1) for part in parts
    )


def _read(node: Node, values: Mapping[str, Value]) -> sp.Expr | bool:
    reader = Reader(values)
    try:
        found = reader.condition(node) if node.kind in CONDITIONS else reader.scalar(node)
    except SymboundError as error:
        raise Undefined(error.pieces) from None
    except TypeError as error:
        raise Undefined(str(error)) from None
    if any(not Facts().holds(each.condition) for each in reader.requirements):
        raise Undefined("This has no value.", node.place.pointer)
    found = found.replace(lambda part: isinstance(part, sp.Max | sp.Min), lambda part: part.func(*part.args))
    return bool(Facts().holds(found)) if node.kind in CONDITIONS else found


def point_scope(point: Vector) -> dict[str, Value]:
    """Return the values of x, x1, x2, ... at a point."""
    return {"x": point, **{coordinate_name("x", j): value for j, value in enumerate(point, 1)}}
