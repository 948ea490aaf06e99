"""Write a counterexample as a derivation that ends in the amount by which the claim fails."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import sympy as sp

from symbound.checking.falsifying.calculator import INFINITIES, Calculator
from symbound.checking.falsifying.claim_statement import case_givens, claim_givens
from symbound.checking.falsifying.nested_steps import formula_steps
from symbound.checking.falsifying.quantities import SAMPLE
from symbound.checking.falsifying.quantity_steps import with_value
from symbound.checking.falsifying.refutation import failing_link
from symbound.checking.falsifying.search_state import Case
from symbound.checking.falsifying.trial import Trial
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.notation.textbook_form import relation_mark
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Proof, Prose, Step, say
from symbound.derivation.typed_notation import written
from symbound.language.syntax import Node
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.numerics.deadline import Deadline

_ORDERS = {0: "The two sides are equal", 1: "The left side is the larger", -1: "The right side is the larger"}


def counterexample(trial: Trial, problem: Mapping[str, Any], remarks: Sequence[Prose]) -> Result:
    """Return the result that works out both sides of the claim in a trial that refutes it."""
    claim, case = trial.claim, trial.case
    trial.state.deadline = Deadline()  # everything has been computed, and only has to be written
    link = failing_link(trial)
    assert link is not None
    formulas = [link.left, link.right]
    is_sampled = SAMPLE in claim.quantities.needs(*formulas)
    # The premises of a random claim hold for all samples, so one sample would not show them.
    premises = [each.formula for each in claim.comparisons]
    shown = [each for each in premises if not (claim.is_random and claim.quantities.needs(each))]
    steps = formula_steps(trial, [*shown, *formulas])
    sides = _Sides(trial)
    left, right = sides.calculator(link.left), sides.calculator(link.right)
    order = sides.calculator.order(left, right)
    larger, smaller = link.left, link.right
    if order < 0 or (order == 0 and link.operator == ">"):
        larger, smaller = smaller, larger
    steps += sides.steps(link.left, "left") + sides.steps(link.right, "right")
    steps.append(sides.gap(larger, smaller))
    failed = nt.Chain(
        claim.quantities.written(link.left),
        relation_mark(link.operator),
        claim.quantities.written(link.right),
    )
    verdict = say(
        "{} here, so {} is false{}.",
        _ORDERS[order],
        failed if len(claim.links) > 1 else "the claim",
        ", although the premises hold" if claim.premises else "",
    )
    witness = {
        **_columns(case, is_sampled),
        "constants": {
            name: trial.scope[name]
            for name in trial.scope
            if name in case.constants or (name in claim.names and name != "n")
        },
        "left": nt.ends(sides.shown(left))[0],
        "right": nt.ends(sides.shown(right))[0],
    }
    givens = (*claim_givens(claim), *case_givens(claim, case, is_sampled))
    derivation = Derivation("Counterexample", givens, tuple(steps), (verdict, *remarks))
    return result_of(derivation, problem, {}, witness=witness)


def _columns(case: Case, is_sampled: bool) -> dict[str, Any]:
    """Return the part of the witness that holds the points, the classes and any distribution."""
    columns: dict[str, Any] = {"points": case.points, "y": case.labels, "classes": dict(case.classes)}
    columns |= {"functions": dict(case.functions)} if case.functions else {}
    if case.families:
        columns["families"] = {name: (each.shape.name, *each.values) for name, each in case.families.items()}
    if case.labels and not case.points:  # any will do, but labels are saved as those of points
        case = replace(case, points=tuple((sp.Integer(k + 1),) for k in range(case.width)))
        columns["points"] = case.points
    if not case.masses:
        return {"n": case.size, **columns}
    drawn = case.restricted(case.sample if is_sampled else ())
    return {
        "n": case.size,
        "points": drawn.points,
        "y": drawn.labels,
        "classes": {},
        "distribution": {"probabilities": case.masses, **columns},
        "sample": case.sample if is_sampled else (),
    }


class _Sides:
    """Writes the steps that evaluate the two sides of a comparison and their difference."""

    def __init__(self, trial: Trial) -> None:
        self.quantities = trial.claim.quantities
        self.calculator: Calculator = trial.calculator(trial.claim.formula)

    def shown(self, value: sp.Expr) -> sp.Expr:
        if not value.free_symbols:
            return value
        if (expanded := sp.expand_mul(value)).is_number:
            return expanded
        low, high = self.calculator.bounds(value)
        return nt.Within(*map(sp.Float, (low / 2 + high / 2, low, high)))

    def steps(self, side: Node, which: str) -> list[Step]:
        if side.kind == "name":
            return []
        proof, value = Proof(self.quantities.written(side)), self.shown(self.calculator(side))
        if (
            not side.names()
            and value.is_Rational
            and side.kind in ("number", "negate")
            and nt.plain(proof.current) == value
        ):
            return []
        values = {
            name: self.shown(self.calculator.values[name])
            for name in side.names()
            if name in self.calculator.values
        }
        filled = _filled(side, values)
        is_plain = filled == proof.current or filled.has(nt.Within) or str(filled) == str(value)
        right = value if is_plain else with_value(filled, value)
        if str(right) != str(proof.current):
            proof.equals(right, EVALUATION, say("Work out the {} side.", which))
        return proof.steps

    def gap(self, larger: Node, smaller: Node) -> Step:
        high, low = self.calculator(larger), self.calculator(smaller)
        forms = [self.quantities.written(side) for side in (larger, smaller)]
        if high == low and high in INFINITIES:
            proof = Proof(nt.Largest(*forms))
            proof.equals(high, EVALUATION, say("Both sides are infinite, so they have no difference."))
            return proof.steps[0]
        if high in INFINITIES or low in INFINITIES:
            amount = sp.oo
        else:
            amount = high - low if self.calculator.order(high, low) else sp.S.Zero
        proof = Proof(_minus(*forms))
        reason = say(
            "The claim fails by the difference of its sides, {}.", _minus(self.shown(high), self.shown(low))
        )
        proof.equals(self.shown(amount), EVALUATION, reason)
        return proof.steps[0]


def _minus(left: sp.Expr, right: sp.Expr) -> sp.Expr:
    return nt.Terms(left, nt.Product(-1, right))


def _filled(side: Node, values: Mapping[str, sp.Expr]) -> sp.Expr:
    # Shown keeps a factor 0 or 1, which a written product would drop.
    return written(side, {name: nt.Shown(value, value) for name, value in values.items()})
