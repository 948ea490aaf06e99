"""Hypothesis classes as users declare them, and the algebra that combines them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

import sympy as sp

from symbound import limits
from symbound.errors import InputError, UnsupportedError
from symbound.language.meaning import RESERVED, Reader
from symbound.language.parser import parse_clauses, parse_formula, parse_list
from symbound.language.plain import plain
from symbound.language.settling import settled_formula
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.vocabulary import Vocabulary
from symbound.language.writing import as_text
from symbound.model.aliases import Formula, Formulas, TableLike
from symbound.model.composing import COSTS, cost_formula, cost_text, outer_function, put_in
from symbound.model.constants import Constants, factor_names, radii_in
from symbound.model.declaration import Declaration, check_calls, coordinate_of, settled
from symbound.model.grid import Grid

_KERNEL_NAMES = Vocabulary(inputs=frozenset("xz"), vectors=frozenset("xz"))


class FunctionClass(ABC):
    """The base of every hypothesis class.

    Classes combine as `F + G`, `F - G`, `3 * F`, `-F` and the union `F | G`. Each operand picks its own
    member, so `F - F` holds all differences.

    Examples
    --------
    >>> import symbound as sb
    >>> F = sb.HypothesisClass("w*x", where="w in [0, 1]")
    >>> sb.empirical_rademacher(2 * F | -F, [1]).value
    3/2
    """

    __array_ufunc__ = None  # so that a numpy scalar on the left leaves the product to us
    _constants: Constants
    _depth = 0
    # The problem keys of a loss class that reads y as a sign. Its formula alone would take y as a number.
    _margin_loss: dict[str, Any] | None = None
    _NO_FORMULA = "A black box has only an estimate of its own complexity. Ask for that."

    def __add__(self, other: "FunctionClass") -> "FunctionClass":
        return Combination("sum", (self, as_class(other)))

    def __sub__(self, other: "FunctionClass") -> "FunctionClass":
        return self + -as_class(other)

    def __or__(self, other: "FunctionClass") -> "FunctionClass":
        return Combination("union", (self, as_class(other)))

    def __mul__(self, factor: Formula) -> "FunctionClass":
        return Combination("scale", (self,), factor)

    __rmul__ = __mul__

    def __neg__(self) -> "FunctionClass":
        return self * -1

    def hull(self) -> "FunctionClass":
        """Return the convex hull: all convex combinations of the class's functions.

        Returns
        -------
        FunctionClass

        Examples
        --------
        >>> import symbound as sb
        >>> sb.empirical_rademacher(sb.FiniteClass([[1, 0], [0, 1]]).hull()).value
        1/4
        """
        return Combination("hull", (self,))

    def loss_class(self, cost: Formula = "zero_one") -> "FunctionClass":
        """Return the class of the functions (x, y) ↦ cost(f(x), y).

        Parameters
        ----------
        cost
            A name, such as "zero_one", "squared" or "hinge", or a formula in f and y. A named cost reads
            two kinds of label as `erm` does.

        Returns
        -------
        FunctionClass

        Examples
        --------
        >>> import symbound as sb
        >>> errors = sb.classes.thresholds().loss_class()
        >>> sb.empirical_rademacher(errors, sb.Sample([1, 2], y=[-1, 1])).value
        3/8
        """
        text = cost_text(cost)
        if text == "zero_one":
            return Combination("loss", (self,))
        losses = self.compose(cost_formula(text))
        if text in COSTS and COSTS[text].is_margin and "loss" not in (data := self._as_data()):
            losses._margin_loss = data | {"loss": text}
        return losses

    def compose(self, function: Formula) -> "FunctionClass":
        """Return the class of the functions x ↦ φ(f(x)).

        Parameters
        ----------
        function
            φ, as a name such as "tanh" or as a formula in f.

        Returns
        -------
        FunctionClass

        Examples
        --------
        >>> import symbound as sb
        >>> F = sb.HypothesisClass("w*x", where="w in [-1, 1]")
        >>> sb.empirical_rademacher(F.compose("relu"), [1]).value
        1/2
        """
        composed = self._composed(outer := outer_function(function))
        if any(part._margin_loss for part in self._walk()):
            composed._margin_loss = {"class": {"compose": [self._as_data()], "function": outer.place.source}}
        return composed

    def _composed(self, outer: Node) -> "FunctionClass":
        return Combination("compose", (self,), outer=outer)

    def _leaves(self) -> Iterator["FunctionClass"]:
        yield self

    def _walk(self) -> Iterator["FunctionClass"]:
        """The class, and every class that it is built from."""
        yield self

    @abstractmethod
    def _as_data(self) -> dict[str, Any]:
        """The keys that declare this class in a problem."""

    def _keys(self, **keys: Any) -> dict[str, Any]:
        return {key: value for key, value in keys.items() if value}


def as_class(candidate: object) -> FunctionClass:
    """Return the argument if it is a class, and refuse anything else."""
    if isinstance(candidate, FunctionClass):
        return candidate
    raise InputError(
        f"Expected a class, but got {type(candidate).__name__}. "
        'Declare one first, as in HypothesisClass("w*x", where="w in [-1, 1]").'
    )


class HypothesisClass(FunctionClass):
    """The functions x ↦ formula, for all parameter values that meet `where`.

    Parameters
    ----------
    formula
        A formula in the inputs and the parameters. A condition, such as "x >= t", is a classifier.
    where
        The parameter set, as clauses split by `;`. Names that appear only here are constants.
    inputs
        The names of the inputs. By default they are `x` and its coordinates `x1`, `x2`, ...
    constants
        Declares more constants, or says what is known of them, as in "B > 1; c in R".
    outputs
        What a classifier predicts where it is false and where it is true; -1 and +1 by default.

    Raises
    ------
    SymboundError
        If the text cannot be read, or a name is not declared.

    Examples
    --------
    >>> import symbound as sb
    >>> lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-B, B]")
    >>> sb.empirical_rademacher(lines, [1, 2]).value
    3*B/2
    """

    def __init__(
        self,
        formula: Formula,
        where: Formulas | None = None,
        *,
        inputs: Formulas | None = None,
        constants: Formulas | None = None,
        outputs: Formulas | None = None,
    ) -> None:
        names, stated = _input_names(inputs), Constants.declare(constants)
        self._formula, self._where = settled(
            as_text(formula, "The formula"),
            "" if where is None else as_text(where, "where", "; "),
            names,
            stated,
        )
        self._declaration = Declaration(
            parse_formula(self._formula), parse_clauses(self._where), names, stated, _outputs(outputs)
        )
        self._declaration.check()
        self._constants = self._declaration.constants(formula, where)

    def _as_data(self) -> dict[str, Any]:
        return self._margin_loss or self._typed()

    def _typed(self) -> dict[str, Any]:
        """The problem keys that declare the formula itself, even if it came from `loss_class`."""
        inputs = self._declaration.inputs
        stated = [
            clause.place.text for clause in self._constants.clauses if clause not in self._declaration.clauses
        ]
        return {"class": self._formula} | self._keys(
            outputs=[node.place.text for node in self._declaration.outputs],
            where=self._where,
            constants="; ".join(stated),
            inputs=None if inputs == ("x",) else list(inputs),
        )

    def _composed(self, outer: Node) -> FunctionClass:
        data, formula = self._typed(), self._declaration.formula
        inner = plain(formula)
        if self._declaration.outputs or formula.kind in CONDITIONS:
            if_false, if_true = data.get("outputs", ("-1", "1"))
            test = inner if formula.kind in CONDITIONS else f"{inner} > 0"
            inner = f"({if_false}) + (({if_true}) - ({if_false}))*indicator({test})"
        composed = HypothesisClass(
            put_in(outer, inner), self._where, inputs=data.get("inputs"), constants=data.get("constants")
        )
        composed._constants = self._constants
        return composed

    def __repr__(self) -> str:
        return f"HypothesisClass({self._formula!r}, where={self._where!r})"


def _input_names(inputs: Formulas | None) -> tuple[str, ...]:
    nodes = parse_list(as_text("x" if inputs is None else inputs, "inputs", ", "))
    names = tuple(node.text for node in nodes)
    for index, node in enumerate(nodes):
        if node.kind != "name" or node.text in RESERVED or node.text in names[:index]:
            raise node.place.error("Each input needs a name of its own, other than n, pi and inf.")
    return names


def _outputs(outputs: Formulas | None) -> tuple[Node, ...]:
    if outputs is None:
        return ()
    nodes = parse_list(as_text(outputs, "outputs", ", "))
    nodes = nodes[0].children if len(nodes) == 1 and nodes[0].kind == "tuple" else nodes
    if len({Reader({}).scalar(node) for node in nodes}) != 2 or len(nodes) != 2:
        raise InputError("outputs must be two different numbers, for false and for true, as in (0, 1).")
    return nodes


class AllFunctions(FunctionClass):
    """Every function into a finite set or an interval."""

    def __init__(self, values: str) -> None:
        self._values = as_text(values, "values")
        clauses = parse_clauses(f"f in {self._values}")
        self._range = clauses[0].children[-1]
        if len(clauses) > 1 or self._range.kind not in ("set", "integers", "interval"):
            raise InputError(
                'values must be a finite set such as "{-1, 1}", or an interval such as "[0, 1]".'
            )
        self._constants = Constants().including(self._range.names(), radii_in(clauses, {"f"}))

    def _as_data(self) -> dict[str, Any]:
        return {"class": {"values": self._values}}

    def __repr__(self) -> str:
        return f"all_functions({self._values!r})"


class FiniteClass(FunctionClass):
    """Finitely many hypotheses, each listed by its predictions on the sample.

    Parameters
    ----------
    predictions
        A row for each hypothesis and a column for each point. Values may be formulas in constants.
    constants
        What is known of those constants.

    Examples
    --------
    >>> import symbound as sb
    >>> sb.empirical_rademacher(sb.FiniteClass([[1, 1], [-1, -1]])).value
    1/2
    """

    def __init__(self, predictions: TableLike, *, constants: Formulas | None = None) -> None:
        self._grid = Grid.of(predictions, "hypothesis")
        self._constants = Constants.declare(constants).including(self._grid.names(), (), predictions)

    def _as_data(self) -> dict[str, Any]:
        return {
            "class": {
                "predictions": self._grid.as_data(flat=False),
                **self._keys(constants=self._constants.text),
            }
        }

    def _composed(self, outer: Node) -> FunctionClass:
        if "y" in outer.names():
            raise UnsupportedError(
                "A listed class takes only the cost 'zero_one'. List the losses themselves instead."
            )
        rows = [[put_in(outer, str(cell)) for cell in row] for row in self._grid.as_data(flat=False)]
        composed = FiniteClass(rows)
        composed._constants = self._constants
        return composed

    def __repr__(self) -> str:
        return "<FiniteClass of {} hypotheses on {} points>".format(*self._grid.cells.shape)


class KernelClass(FunctionClass):
    """A ball in the reproducing kernel Hilbert space of a kernel.

    Parameters
    ----------
    kernel
        A formula in `x` and `z`. Its other names are constants.
    radius
        The largest norm of a function of the class.
    constants
        What is known of the constants. Those of the kernel are positive unless this says otherwise.

    Examples
    --------
    >>> import symbound as sb
    >>> sb.empirical_rademacher(sb.KernelClass("1 + x*z", radius="B"), [1]).value
    sqrt(2)*B
    """

    def __init__(self, kernel: Formula, radius: Formula = 1, *, constants: Formulas | None = None) -> None:
        self._kernel = parse_formula(settled_formula(as_text(kernel, "The kernel"), _KERNEL_NAMES))
        self._radius = constant_formula(radius, "The radius")
        check_calls([self._kernel])
        names = [name for name in self._kernel.names() if coordinate_of(name)[0] not in ("x", "z")]
        for name in {"xz", "zx"}.intersection(names):
            raise self._kernel.names()[name].place.error("For a product, write x*z or dot(x, z).")
        if "y" in names:
            raise self._kernel.names()["y"].place.error("A kernel is a formula in x and z; 'y' is the label.")
        self._constants = Constants.declare(constants).including(
            [*names, *self._radius.names()], [*names, *factor_names(self._radius)], kernel, radius
        )

    def _as_data(self) -> dict[str, Any]:
        texts = {"kernel": self._kernel.place.source, "radius": self._radius.place.source}
        return {"class": texts | self._keys(constants=self._constants.text)}

    def __repr__(self) -> str:
        return f"KernelClass({self._kernel.place.source!r}, radius={self._radius.place.source!r})"


def constant_formula(value: object, role: str) -> Node:
    """Parse a formula that may not depend on the point or the label. `role` names it in errors."""
    node = parse_formula(as_text(value, role))
    for name, use in node.names().items():
        if name == "y" or coordinate_of(name)[0] == "x":
            raise use.place.error(f"{role} must be a constant; it cannot depend on the point.")
    Reader({name: sp.Symbol(name, real=True) for name in node.names()}).scalar(node)
    return node


class Combination(FunctionClass):
    """A sum, union, multiple, hull, composition or loss class of other classes."""

    def __init__(
        self,
        operation: str,
        parts: tuple[FunctionClass, ...],
        factor: Any = None,
        constants: Any = None,
        outer: Node | None = None,
    ) -> None:
        self._operation, self._outer = operation, outer
        if operation in ("sum", "union"):
            parts = tuple(member for part in parts for member in _operands(part, operation))
        self._parts: tuple[FunctionClass, ...] = parts
        self._depth = 1 + max(part._depth for part in self._parts)
        if self._depth > limits.NESTING or sum(1 for _ in self._leaves()) > limits.CASES:
            raise InputError(f"A combination may join {limits.CASES} classes, nested {limits.NESTING} deep.")
        self._factor = constant_formula(factor, "The factor") if operation == "scale" else None
        self._own = Constants.declare(constants).including(
            self._factor.names() if self._factor else (), (), factor
        )
        self._constants = reduce(or_, (part._constants for part in self._parts), self._own)

    def _composed(self, outer: Node) -> FunctionClass:
        if self._operation == "union":
            return Combination("union", tuple(part._composed(outer) for part in self._parts))
        if self._factor is not None and not self._factor.names():
            return self._parts[0]._composed(parse_formula(put_in(outer, f"({plain(self._factor)})*f")))
        return super()._composed(outer)

    def _leaves(self) -> Iterator[FunctionClass]:
        for part in self._parts:
            yield from part._leaves()

    def _walk(self) -> Iterator[FunctionClass]:
        yield self
        for part in self._parts:
            yield from part._walk()

    def _as_data(self) -> dict[str, Any]:
        if self._margin_loss:
            return self._margin_loss
        if self._operation == "loss":
            return self._parts[0]._as_data() | {"loss": "zero_one"}
        extras = self._keys(by=self._factor and self._factor.place.source, constants=self._own.text)
        extras |= self._keys(function=self._outer and self._outer.place.source)
        return {"class": {self._operation: [part._as_data() for part in self._parts], **extras}}

    def __repr__(self) -> str:
        return f"<{self._operation} of {', '.join(map(repr, self._parts))}>"


def _operands(hypotheses: FunctionClass, operation: str) -> tuple[FunctionClass, ...]:
    """The parts of a class that is itself this operation, so that (F + G) + H is one sum of three."""
    if (
        isinstance(hypotheses, Combination)
        and hypotheses._operation == operation
        and not hypotheses._margin_loss
    ):
        return hypotheses._parts
    return (hypotheses,)
