"""Hypothesis strategies for testing inequalities. Numbers are small and exact, and shrink towards 0."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

import sympy as sp
from hypothesis import strategies as st

import symbound.classes as catalogue
from symbound.errors import InputError
from symbound.language.numbers import from_python, nearly, plainness
from symbound.model.class_tree import FunctionClass
from symbound.model.distributions.distribution import Distribution
from symbound.model.function_classes import FiniteClass, HypothesisClass, KernelClass
from symbound.model.sample import Sample

__all__ = [
    "classes", "classes_and_samples", "classifiers", "distributions", "elements", "finite_classes",
    "kernel_classes", "linear_classes", "numbers", "parameter_sets", "points", "predictions", "samples",
    "shortlists", "sign_vectors",
]  # fmt: skip

Vector = tuple[Fraction, ...]
Values = st.SearchStrategy[Any] | Iterable[Any] | None

_Element = TypeVar("_Element")

_SIZES = tuple(map(Fraction, ("1", "2", "1/2", "3", "3/2", "1/3", "4", "1/4", "5", "10", "1/10")))
_NUMBERS = (Fraction(0), *(sign * size for size in _SIZES for sign in (1, -1)))
_RADII = st.sampled_from(_SIZES[:5])
_KERNELS = ("dot(x, z)", "(1 + dot(x, z))^2", "1/(1 + norm(x - z, 2)^2)", "exp(-norm(x - z, 2)^2/2)")


def elements(values: Sequence[_Element]) -> st.SearchStrategy[_Element]:
    """One of the values, which shrinks towards the first.

    The index is drawn in binary digits, and not as an integer as `sampled_from` does. For integers,
    Hypothesis reads the source of all local modules in search of constants, saves them under .hypothesis, and
    lets them change what a seed gives.
    """
    if not len(values):
        raise InputError("Give at least one value to choose from.")
    width = (len(values) - 1).bit_length()

    def value(digits: tuple[bool, ...]) -> _Element:
        binary = sum(digit << place for place, digit in enumerate(reversed(digits)))
        return values[binary * len(values) >> width]

    if width == 1:  # a tuple would only slow the draw down
        return st.booleans().map(values.__getitem__)
    return st.tuples(*[st.booleans()] * width).map(value)


def shortlists(*lists: Sequence[_Element]) -> st.SearchStrategy[tuple[tuple[_Element, ...], ...]]:
    """A part of each list of numbers, to draw values from.

    The part is the first three numbers, all of them, the two extremes, or the first and three adjacent ones.
    The same kind of part is taken from every list. Values drawn from such a part tie, lie close together or
    reach the ends of their range far more often than values drawn from the whole list.
    """
    if not all(map(len, lists)):
        raise InputError("Give at least one number in each list.")
    first = [values[:3] for values in lists]
    extremes = [dict.fromkeys([min(values, key=nearly), max(values, key=nearly)]) for values in lists]
    close = [[_neighbours(values, k / 7) for values in lists] for k in range(8)]
    parts = [*[first] * 2, *[lists] * 4, *[extremes] * 2, *close]
    return elements(parts).map(lambda part: tuple(map(tuple, part)))


def numbers(min_value: Any = None, max_value: Any = None) -> st.SearchStrategy[Fraction]:
    """Small fractions between two optional ends, which are drawn too."""
    low, high = (None if end is None else _exact(end) for end in (min_value, max_value))
    if low is not None and high is not None:
        if low > high:
            raise InputError("min_value must not be above max_value.")
        near = [low + (high - low) * k / 4 for k in range(5)]
    else:
        near = [end + step for end in (low, high) if end is not None for step in _NUMBERS[:7]]
    inside = {v for v in (*_NUMBERS, *near) if (low is None or low <= v) and (high is None or v <= high)}
    return st.sampled_from(sorted(inside, key=plainness))


def sign_vectors(n: int) -> st.SearchStrategy[tuple[int, ...]]:
    """Tuples of n signs, each +1 or -1."""
    return st.tuples(*[st.sampled_from((1, -1))] * _count(n, "n"))


def points(
    min_size: int = 1,
    max_size: int = 4,
    *,
    dimension: int = 1,
    values: Values = None,
    distinct: bool = False,
) -> st.SearchStrategy[list[Vector]]:
    """Lists of points, each a tuple of fractions.

    `values` is a list or a strategy for the coordinates, or a list of lists, one for each coordinate.
    """
    _check_sizes(min_size, max_size)
    point = st.tuples(*_coordinates(values, _count(dimension, "dimension")))
    return st.lists(point, min_size=min_size, max_size=max_size, unique=distinct)


def samples(
    min_size: int = 1,
    max_size: int = 4,
    *,
    dimension: int = 1,
    values: Values = None,
    distinct: bool = False,
    labels: Values = None,
) -> st.SearchStrategy[Sample]:
    """Samples of such points. With `labels`, such as (-1, 1), each point has one."""
    label = None if labels is None else _values(labels)

    def labelled(rows: list[Vector]) -> st.SearchStrategy[Sample]:
        if label is None:
            return _built(Sample, _plain(rows))
        return st.builds(
            Sample, st.just(_plain(rows)), y=st.tuples(*[label] * len(rows)).map(lambda y: _plain([y])[0])
        )

    return points(min_size, max_size, dimension=dimension, values=values, distinct=distinct).flatmap(labelled)


def predictions(
    n: int, min_size: int = 1, max_size: int = 4, *, values: Values = None
) -> st.SearchStrategy[list[Vector]]:
    """Lists of different vectors of n predictions: the rows of a finite class."""
    return points(min_size, max_size, dimension=_count(n, "n"), values=values, distinct=True)


def finite_classes(
    n: int, min_size: int = 1, max_size: int = 4, *, values: Values = None
) -> st.SearchStrategy[FiniteClass]:
    """Classes that are listed on n points, which stand for any n different points."""
    return st.builds(FiniteClass, predictions(n, min_size, max_size, values=values).map(_plain))


def parameter_sets(dimension: int = 1, *, name: str = "w", bounded: bool = True) -> st.SearchStrategy[str]:
    """The `where` text of a set of vectors: a box, ball, simplex, finite set, hull or polytope.

    No set is empty. Unless `bounded`, the whole space and an orthant are drawn too.
    """
    space = f"{name} in R^{_count(dimension, 'dimension')}"
    vectors = points(dimension=dimension, distinct=True).map(lambda rows: ", ".join(map(_text, rows)))
    ends = st.tuples(numbers(), _RADII)
    kinds = [
        ends.map(lambda end: f"{name} in [{end[0]}, {end[0] + end[1]}]^{dimension}"),
        st.builds(f"{space}; norm({name}, {{}}) <= {{}}".format, st.sampled_from((2, 1, "inf")), _RADII),
        st.builds(
            f"{space}; {name} >= 0; sum({name}) {{}} {{}}".format, st.sampled_from(("=", "<=")), _RADII
        ),
        vectors.map(lambda listed: f"{space}; {name} in {{{listed}}}"),
        vectors.map(lambda listed: f"{space}; {name} in hull{{{listed}}}"),
        _RADII.map(lambda level: f"{name} in [-1, 1]^{dimension}; sum({name}) <= {level}"),
    ]
    if not bounded:
        kinds.append(st.sampled_from((space, f"{space}; {name} >= 0")))
    return st.one_of(kinds)


def linear_classes(
    dimension: int = 1, *, bias: bool | None = None, bounded: bool = True
) -> st.SearchStrategy[HypothesisClass]:
    """dot(w, x), with w in a drawn set. `bias` adds b from an interval; None draws whether it does."""

    def declared(where: str, has_bias: bool, limit: Fraction) -> st.SearchStrategy[HypothesisClass]:
        if has_bias:
            return _built(HypothesisClass, "dot(w, x) + b", f"{where}; b in [-{limit}, {limit}]")
        return _built(HypothesisClass, "dot(w, x)", where)

    has_bias = st.booleans() if bias is None else st.just(bias)
    return st.tuples(parameter_sets(dimension, bounded=bounded), has_bias, _RADII).flatmap(
        lambda drawn: declared(*drawn)
    )


def classifiers(dimension: int = 1) -> st.SearchStrategy[FunctionClass]:
    """Classes with values ±1: thresholds, intervals, stumps, boxes and half-spaces."""
    found = [catalogue.half_spaces(_count(dimension, "dimension"), bias) for bias in (False, True)]
    if dimension == 1:
        found = [*map(catalogue.thresholds, (False, True)), *map(catalogue.intervals, (1, 2)), *found]
    else:
        found = [catalogue.stumps(dimension), catalogue.boxes(dimension), *found]
    return st.sampled_from(found)


def kernel_classes() -> st.SearchStrategy[KernelClass]:
    """Balls of a linear, polynomial, Cauchy or Gaussian kernel. They fit points of any dimension."""
    return st.builds(KernelClass, st.sampled_from(_KERNELS), _RADII.map(str))


def classes(n: int | None = None, dimension: int = 1) -> st.SearchStrategy[FunctionClass]:
    """Any of the classes above with a finite complexity, or a multiple, hull, sum or union of them.

    Finite classes are among them if `n` is given.
    """
    listed = [] if n is None else [finite_classes(n)]
    plain = st.one_of(*listed, linear_classes(dimension), classifiers(dimension), kernel_classes())
    return st.one_of(
        plain,
        st.builds(FunctionClass.__mul__, plain, numbers()),
        st.builds(FunctionClass.hull, plain),
        st.builds(FunctionClass.__add__, plain, plain),
        st.builds(FunctionClass.__or__, plain, plain),
    )


def classes_and_samples(
    kind: str = "any", *, count: int = 1, max_size: int = 4, max_dimension: int = 2, labels: Values = None
) -> st.SearchStrategy[tuple[Any, ...]]:
    """Tuples of `count` classes, and last a sample that fits them all.

    `kind` is "finite", "linear", "classifier", "kernel" or "any". Where a class may be finite, the points
    are all different.
    """
    kinds: dict[str, Callable[[int, int], st.SearchStrategy[FunctionClass]]] = {
        "any": classes,
        "finite": lambda n, _: finite_classes(n),
        "linear": lambda _, dimension: linear_classes(dimension),
        "classifier": lambda _, dimension: classifiers(dimension),
        "kernel": lambda *_: kernel_classes(),
    }
    if not isinstance(kind, str) or kind not in kinds:
        raise InputError(f"Unknown kind {kind!r}. Choose one of {', '.join(map(repr, kinds))}.")
    count, distinct = _count(count, "count"), kind in ("any", "finite")
    if distinct and _count(max_size, "max_size") > len(_NUMBERS):
        raise InputError(f"With finite classes, max_size may be {len(_NUMBERS)}. Choose another kind.")

    def fitting(shape: tuple[int, int]) -> st.SearchStrategy[tuple[Any, ...]]:
        n, dimension = shape
        sample = samples(n, n, dimension=dimension, distinct=distinct, labels=labels)
        return st.tuples(*[kinds[kind](n, dimension)] * count, sample)

    sizes = (
        st.integers(1, _count(max_size, "max_size")),
        st.integers(1, _count(max_dimension, "max_dimension")),
    )
    return st.tuples(*sizes).flatmap(fitting)


def distributions(
    dimension: int = 1, *, finite: bool | None = None, labels: Values = None, max_size: int = 3
) -> st.SearchStrategy[Distribution]:
    """Tables of up to `max_size` outcomes if `finite`, and uniform or normal laws if not. None draws both.

    With `labels`, such as (-1, 1), there is a label y, which depends on x.
    """
    label = None if labels is None else _values(labels)
    point = points(1, 1, dimension=dimension).map(lambda rows: _plain(rows)[0])
    x = point.map(tuple) if dimension > 1 else point.map(lambda row: row[0])
    outcome = x if label is None else st.tuples(x, label)
    weights = st.dictionaries(outcome, st.integers(1, 4), min_size=1, max_size=_count(max_size, "max_size"))
    masses = weights.map(lambda table: {key: Fraction(k, sum(table.values())) for key, k in table.items()})
    power, first = (f"^{dimension}", "x1") if dimension > 1 else ("", "x")
    laws = st.one_of(
        st.builds(lambda low, width: f"Uniform({low}, {low + width})", numbers(), _RADII),
        st.builds("Normal({}, {})".format, numbers(), _RADII),
    ).map(lambda law: f"x ~ {law}{power}")
    if label is not None:
        rule = "{0}; y = ({1}) + (({2}) - ({1}))*indicator(" + first + " >= {3})"
        laws = st.builds(rule.format, laws, label, label, numbers(-1, 1))
    tables, densities = st.builds(Distribution.table, masses), st.builds(Distribution, laws)
    if finite is None:
        return tables | densities
    return tables if finite else densities


def _built(declare: Any, *arguments: object) -> st.SearchStrategy[Any]:
    """Hypothesis then reports the call, which can be pasted into a test."""
    return st.builds(declare, *map(st.just, arguments))


def _neighbours(values: Sequence[_Element], place: float) -> list[_Element]:
    """Return the first value and three adjacent ones: the lowest if `place` is 0, the highest if it is 1."""
    start = round(place * max(0, len(values) - 3))
    return list(dict.fromkeys([values[0], *sorted(values, key=nearly)[start : start + 3]]))


def _coordinates(values: Values, dimension: int) -> list[st.SearchStrategy[Fraction]]:
    if not (isinstance(values, list | tuple) and values and all(isinstance(v, list | tuple) for v in values)):
        return [_values(values)] * dimension
    if len(values) != dimension:
        raise InputError(f"Give one list of values for each of the {dimension} coordinates.")
    if all(each == values[0] for each in values):  # one strategy is quicker to build than many
        return [_values(values[0])] * dimension
    return list(map(_values, values))


def _listed_number(value: Any) -> Any:
    """Return an irrational sympy number, such as sqrt(2), unchanged, and any other number as a fraction."""
    is_formula = isinstance(value, sp.Expr) and value.is_number and value.is_real and not value.is_Number
    return value if is_formula else _exact(value)


def _exact(value: object) -> Fraction:
    exact = from_python(value)
    return Fraction(exact.p, exact.q)


def _values(values: Values) -> st.SearchStrategy[Fraction]:
    if values is None:
        return numbers()
    if isinstance(values, st.SearchStrategy):
        return values.map(_exact)
    if (
        isinstance(values, str)
        or not isinstance(values, Iterable)
        or not (found := list(map(_listed_number, values)))
    ):
        raise InputError("Give the values as a list of numbers, such as (-1, 1), or as a strategy.")
    return elements(found)


def _plain(rows: Sequence[Vector]) -> list[list[int | Fraction]]:
    return [[int(value) if value == int(value) else value for value in row] for row in rows]


def _text(vector: Vector) -> str:
    return f"({', '.join(map(str, vector))})"


def _count(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        raise InputError(f"{name} must be a whole number from 1 on.")
    return value


def _check_sizes(min_size: int, max_size: int) -> None:
    if _count(min_size, "min_size") > _count(max_size, "max_size"):
        raise InputError(f"min_size is {min_size}, above the max_size of {max_size}. Raise max_size.")
