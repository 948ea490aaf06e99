"""The tree walk that all evaluators share. An `Algebra` defines the operations for one kind of number.

The formula is a sympy tree, a syntax tree as it was typed, or a syntax tree with sympy trees in it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.numerics.functions import ALL_FUNCTIONS, ARGUMENT, Defined, Function, Primitive, primitive_of

T = TypeVar("T")
Truth = TypeVar("Truth")


class Syntax(Protocol):
    """The attributes of a `language.syntax.Node` that the fold reads."""

    @property
    def kind(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def children(self) -> Sequence[Any]: ...


Tree: TypeAlias = Any  # Syntax | sp.Basic, of which sympy has no types
Arm: TypeAlias = tuple[Tree, Tree]
"""A condition, and the formula that holds if that condition is the first to be true."""

ALLOWED_SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_KINDS = {
    sp.Add: "add", sp.Mul: "multiply", sp.Pow: "power", sp.Max: "max", sp.Min: "min",
    sp.And: "and", sp.Or: "or", sp.Not: "not",
}  # fmt: skip


def _anatomy(tree: Tree) -> tuple[str, Sequence[Tree], Function | None]:
    """Return a tree's kind, its operands, and the function that it calls, if any."""
    if not isinstance(tree, sp.Basic):
        if tree.kind == "call":
            return tree.text, tree.children, ALL_FUNCTIONS.get(tree.text)
        return tree.kind, tree.children, None
    if tree.func in _KINDS:
        return _KINDS[tree.func], tree.args, None
    if isinstance(tree, sp.factorial):
        return "", tree.args, ALL_FUNCTIONS["factorial"]
    if isinstance(tree, sp.Piecewise):
        return "cases", [part for case in tree.args for part in (case.cond, case.expr)], None
    return "compare" if tree.is_Relational else "", tree.args, primitive_of(tree)


class Algebra(ABC, Generic[T]):
    """An evaluator: call it on a formula to get the value. Equal sympy subtrees are evaluated once."""

    def __init__(self, known: Mapping[sp.Basic, T] | None = None) -> None:
        self.known: dict[sp.Basic, T] = dict(known or {})

    def __call__(self, tree: Tree) -> T:
        if not isinstance(tree, sp.Basic):
            return self.fold(tree)
        if tree not in self.known:
            self.known[tree] = self.fold(tree)
        return self.known[tree]

    def fold(self, tree: Tree) -> T:
        """Evaluate one node from its operands. A subclass overrides this to handle some subtrees whole."""
        kind, parts, function = _anatomy(tree)
        if function:
            return self.call(function, self(parts[0]))
        match kind:
            case "add":
                return self.add(list(map(self, parts)))
            case "multiply":
                return self.multiply(list(map(self, parts)))
            case "negate":
                return self.multiply([self(sp.S.NegativeOne), self(parts[0])])
            case "power" | "invert":
                return self.power(parts[0], parts[1] if kind == "power" else sp.S.NegativeOne)
            case "max" | "min":
                return self.extreme(list(map(self, parts)), 1 if kind == "max" else -1)
            case "indicator":
                return self.cases([(parts[0], sp.S.One), (sp.true, sp.S.Zero)])
            case "cases":
                return self.cases(list(zip(parts[::2], parts[1::2])))
        return self.leaf(tree)

    def call(self, function: Function, argument: T) -> T:
        if isinstance(function, Defined):
            with self.at(argument):
                return self(function.definition)
        assert isinstance(function, Primitive)
        return self.apply(function, argument)

    @contextmanager
    def at(self, argument: T) -> Iterator[None]:
        """Bind ARGUMENT to this value for the duration of the `with` block."""
        outer, self.known = self.known, {ARGUMENT: argument}
        try:
            yield
        finally:
            self.known = outer

    def leaf(self, tree: Tree) -> T:
        """Evaluate a number, a name, or any other node that the fold does not take apart."""
        return self.unknown(tree.func.__name__)

    def unknown(self, name: str) -> T:
        """Handle an operation that this algebra does not have. By default it is refused."""
        raise UnsupportedError(f"No numeric method is known for {name}.")

    @abstractmethod
    def add(self, terms: list[T]) -> T: ...

    @abstractmethod
    def multiply(self, factors: list[T]) -> T: ...

    @abstractmethod
    def power(self, base: Tree, exponent: Tree) -> T:
        """Evaluate a power. The operands come as trees, since an integer exponent allows more bases."""

    def extreme(self, values: list[T], side: int) -> T:
        """The largest of the values if `side` is 1, and the smallest if it is -1."""
        return self.unknown("Max" if side > 0 else "Min")

    def apply(self, function: Primitive, argument: T) -> T:
        return self.unknown(function.name)

    def cases(self, arms: list[Arm]) -> T:
        """Evaluate a piecewise formula. The arms come as trees, since an untaken arm may have no value."""
        return self.unknown("Piecewise")


class Logic(Algebra[T], Generic[T, Truth]):
    """An algebra that also evaluates conditions."""

    def truth(self, condition: Tree) -> Truth:
        if condition is sp.true or condition is sp.false:
            return self.join([], is_and=condition is sp.true)
        kind, parts, _ = _anatomy(condition)
        match kind:
            case "and" | "or":
                return self.join(map(self.truth, parts), is_and=kind == "and")
            case "not":
                return self.deny(self.truth(parts[0]))
            case "compare":
                operators = [condition.rel_op] if isinstance(condition, sp.Basic) else condition.text.split()
                sides = list(map(self, parts))
                links = map(self.compare, (each.replace("==", "=") for each in operators), sides, sides[1:])
                return self.join(links, is_and=True)
            case "member":
                return self.lies_in(*parts)
        if isinstance(condition, sp.ITE):  # whose normal form would work out the test twice
            test, if_true, if_false = map(self.truth, parts)
            ways = ((test, if_true), (self.deny(test), if_false), (if_true, if_false))
            return self.join((self.join(way, is_and=True) for way in ways), is_and=False)
        return self.truth(sp.to_nnf(condition, simplify=False))

    def lies_in(self, subject: Tree, domain: Syntax) -> Truth:
        """Whether a value is in a typed set: an interval, a list, a range of integers or the reals."""
        value, ends = self(subject), list(map(self, domain.children))
        if domain.kind == "set":
            return self.join((self.compare("=", value, end) for end in ends), is_and=False)
        brackets = {"reals": "()", "integers": "[]"}.get(domain.kind, domain.text)
        low, high = ends or (self(-sp.oo), self(sp.oo))

        def tests() -> Iterator[Truth]:
            yield self.compare("<=" if brackets[0] == "[" else "<", low, value)
            yield self.compare("<=" if brackets[1] == "]" else "<", value, high)
            if domain.kind == "integers":
                yield self.compare("<", self.call(ALL_FUNCTIONS["abs"], value), self(sp.oo))
                yield self.compare("=", value, self.call(ALL_FUNCTIONS["floor"], value))

        return self.join(tests(), is_and=True)

    @abstractmethod
    def compare(self, operator: str, left: T, right: T) -> Truth:
        """Compare two values. The operator is one of < <= = != >= >."""

    @abstractmethod
    def join(self, truths: Iterable[Truth], is_and: bool) -> Truth:
        """Return the conjunction or the disjunction. The truths are evaluated lazily."""

    @abstractmethod
    def deny(self, truth: Truth) -> Truth: ...


class NoValue(Exception):
    """A formula has no value, as with the root of a negative number."""


class Pole(NoValue):
    """A formula has no value at this point, though it may have one at every point nearby."""


class ExactAlgebra(Logic[T, bool]):
    """An algebra of single real numbers, which decides each comparison or raises."""

    @abstractmethod
    def order(self, left: T, right: T) -> int:
        """The sign of left - right."""

    def compare(self, operator: str, left: T, right: T) -> bool:
        return self.order(left, right) in ALLOWED_SIGNS[operator]

    def join(self, truths: Iterable[bool], is_and: bool) -> bool:
        return all(truths) if is_and else any(truths)

    def deny(self, truth: bool) -> bool:
        return not truth

    def cases(self, arms: list[Arm]) -> T:
        for condition, formula in arms:
            if self.truth(condition):
                return self(formula)
        raise NoValue

    def call(self, function: Function, argument: T) -> T:
        for end, outside in zip(function.domain, (-1, 1)):
            if end not in (sp.oo, -sp.oo):
                side = self.order(argument, self(sp.Integer(end)))
                if side == outside or (side == 0 and function.is_open):
                    raise NoValue if side else Pole
        if function.divisor:
            with self.at(argument):
                if self.order(self(function.divisor(ARGUMENT)), self(sp.S.Zero)) == 0:
                    raise Pole
        return super().call(function, argument)
