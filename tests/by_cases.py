"""Results whose values are written by hand, for the code that prints, draws, checks and marks them."""

from dataclasses import replace

import sympy as sp

import symbound as sb
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Step, say
from symbound.lemmas.arithmetic_lemmas import EVALUATION

B, x, Q = sp.Symbol("B", positive=True), sp.Symbol("x"), sp.Rational
_LINE = {"ask": "rademacher", "class": "w0 + w1*x", "where": "w0, w1 in [-B, B]", "points": [1, 2]}
_F = sp.Symbol("f")
_SUBJECTS = {
    "rademacher": nt.Complexity(nt.Script("F")),
    "sup": nt.Call(nt.Mark("S"), nt.Mark("sigma")),
    "erm": st.Extremum("min", st.EmpiricalRisk(sp.Symbol("C"), _F), nt.Chain(_F, "∈", nt.Script("F"))),
}


def claimed(value, problem=_LINE):
    """A result that claims this value for the problem, in one step."""
    step = Step(_SUBJECTS[problem["ask"]], "=", value, EVALUATION, say("By hand."))
    derivation = Derivation("A value by cases", (), (step,))
    convention = None if problem["ask"] == "erm" else "standard"
    ends = dict.fromkeys(("value", "lower", "upper"), value)
    return sb.Result(kind="exact", **ends, convention=convention, derivation=derivation, _question=problem)


def with_steps(result, *rights):
    """The result with earlier steps that have these right sides."""
    last = result.derivation[-1]
    steps = (*(replace(last, right=right) for right in rights), last)
    return replace(result, derivation=replace(result.derivation, steps=steps))


def rising(*parts):
    """rising(piece, break, piece, ..., piece): a value by cases in B."""
    return sp.Piecewise(*((v, end >= B) for v, end in zip(parts[::2], parts[1::2])), (parts[-1], True))


SQUARED = _LINE | {"loss": "squared", "y": [0, -1]}
SQUARED_PARTS = (
    3 * B, Q(1, 5), 25 * B**2 / 16 + 19 * B / 8 + Q(1, 16), Q(1, 2),
    107 * B**2 / 48 + 41 * B / 24 + Q(11, 48), 1, 55 * B**2 / 24 + 19 * B / 12 + Q(7, 24),
)  # fmt: skip
HINGE = _LINE | {"loss": "hinge", "y": [1, -1]}
HINGE_PARTS = (3 * B / 2, Q(1, 3), (9 * B + 1) / 8, 1, (17 * B + 3) / 16, 3, B + Q(3, 8))
TANH = _LINE | {"class": "tanh(w*x)", "where": "w in [-B, B]"}
TURN = sp.acosh((1 + sp.sqrt(5)) / 2) / 2  # where tanh(2w) - tanh(w) is largest
TANH_PARTS = (
    sp.tanh(2 * B) / 2, TURN, (sp.tanh(B) + sp.tanh(2 * B) + sp.tanh(2 * TURN) - sp.tanh(TURN)) / 4,
)  # fmt: skip
