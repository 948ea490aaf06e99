"""The catalogue. An entry that has a formula is a plain declaration, solved as if it had been typed."""

from collections.abc import Sequence
from typing import Any

from symbound import limits
from symbound.errors import InputError
from symbound.language.writing import as_text
from symbound.model.classes import AllFunctions, FunctionClass, HypothesisClass
from symbound.model.described import ReluNetwork

__all__ = [
    "all_functions", "boxes", "constants", "discs", "half_spaces", "intervals", "linear",
    "polynomial_thresholds", "polynomials", "rectangles", "relu_network", "squares", "stumps",
    "thresholds",
]  # fmt: skip


def _up_to(count: object, name: str, first: int = 1) -> range:
    if not isinstance(count, int) or not first <= count <= limits.EXPONENT:
        raise InputError(f"{name} must be a whole number from {first} to {limits.EXPONENT:,}.")
    return range(first, count + 1)


def _space(d: int | None) -> str:
    return "R^d" if d is None else f"R^{_up_to(d, 'd')[-1]}"


def _polynomial(degree: int) -> tuple[str, str]:
    """The formula, and its weights."""
    powers = _up_to(degree, "degree", 0)
    terms = (f"w{k}" + "*x" * (k > 0) + f"^{k}" * (k > 1) for k in powers)
    return " + ".join(terms), ", ".join(f"w{k}" for k in powers)


def constants() -> FunctionClass:
    """The two constant classifiers."""
    return HypothesisClass("c", "c in {-1, 1}")


def thresholds(both_directions: bool = False) -> FunctionClass:
    """Positive to the right of a threshold or, if asked, on either side of it."""
    if both_directions:
        return HypothesisClass("s*(x - t) >= 0", "t in R; s in {-1, 1}")
    return HypothesisClass("x >= t", "t in R")


def intervals(k: int = 1) -> FunctionClass:
    """Positive on a union of at most k closed intervals."""
    marks = [str(j) * (k > 1) for j in _up_to(k, "k")]
    return HypothesisClass(
        " or ".join(f"a{j} <= x <= b{j}" for j in marks), ", ".join(f"a{j}, b{j}" for j in marks) + " in R"
    )


def stumps(d: int) -> FunctionClass:
    """A threshold on one of d coordinates, in either direction."""
    tests = (f"(k = {j} and s*(x{j} - t) >= 0)" for j in _up_to(d, "d"))
    return HypothesisClass(" or ".join(tests), f"k in {{1..{d}}}; s in {{-1, 1}}; t in R")


def boxes(d: int | None = None) -> FunctionClass:
    """Positive on an axis-parallel box, in d dimensions or in those of the sample."""
    return HypothesisClass("a <= x <= b", f"a, b in {_space(d)}")


def rectangles() -> FunctionClass:
    """Positive on an axis-parallel rectangle in the plane."""
    return HypothesisClass("a1 <= x1 <= b1 and a2 <= x2 <= b2", "a1, b1, a2, b2 in R")


def squares() -> FunctionClass:
    """Positive on an axis-parallel square in the plane."""
    return HypothesisClass("a <= x1 <= a + s and b <= x2 <= b + s", "a, b in R; s >= 0")


def discs() -> FunctionClass:
    """Positive on a closed disc in the plane."""
    return HypothesisClass("(x1 - a)^2 + (x2 - b)^2 <= r^2", "a, b in R; r >= 0")


def half_spaces(d: int | None = None, bias: bool = True) -> FunctionClass:
    """The sign of a linear function, in d dimensions or in those of the sample."""
    return HypothesisClass(f"sign(dot(w, x){' + b' * bias})", f"w in {_space(d)}{'; b in R' * bias}")


def polynomial_thresholds(degree: int) -> FunctionClass:
    """The sign of a polynomial in one variable."""
    formula, weights = _polynomial(degree)
    return HypothesisClass(f"sign({formula})", f"{weights} in R")


def polynomials(degree: int, bound: Any = 1) -> FunctionClass:
    """Polynomials in one variable with every weight in [-bound, bound]. None leaves them free."""
    formula, weights = _polynomial(degree)
    if bound is None:
        return HypothesisClass(formula, f"{weights} in R")
    limit = as_text(bound, "bound")
    return HypothesisClass(formula, f"{weights} in [-({limit}), {limit}]")


def linear(p: Any = 2, radius: Any = 1) -> FunctionClass:
    """Linear functions whose weights lie in an lp ball."""
    order = "inf" if p == float("inf") else as_text(p, "p")
    return HypothesisClass("dot(w, x)", f"w in R^d; norm(w, {order}) <= {as_text(radius, 'radius')}")


def relu_network(norms: Sequence[Any]) -> FunctionClass:
    """ReLU networks of any width and without biases, with these bounds on the layers' Frobenius norms."""
    return ReluNetwork(norms)


def all_functions(values: str = "{-1, 1}") -> FunctionClass:
    """Every function into a finite set or an interval."""
    return AllFunctions(values)
