"""Decide steps about suprema over a few numbers from the definitions, whatever lemma they cite."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy as sp

from symbound.checking.verifying.evaluation.node_inspection import comparisons, kind, nodes
from symbound.checking.verifying.steps.problem_terms import GIVES_UP
from symbound.checking.verifying.steps.verdicts import BY_EVALUATION, Verdict
from symbound.derivation.indices import SIGMA
from symbound.derivation.steps import Step
from symbound.kernel import terms as t
from symbound.kernel.inference import Knowledge
from symbound.kernel.problems import written_out
from symbound.kernel.problems.problem_reader import ProblemReader
from symbound.kernel.problems.quantified import Comparer, Infinity
from symbound.kernel.step_rules import Kernel
from symbound.kernel.terms import Term

_AROUND = ("Terms", "Product", "Row", "Largest", "Mean")
_CASES = ("Cases", "Piecewise", "ExprCondPair")
_PROVED = Verdict("proved", "by the kernel, as a statement about real numbers")


def decided(
    step: Step, kernel: Kernel, points: Sequence[Mapping[Term, Term]], so_far: Verdict
) -> Verdict | None:
    """`so_far` is what evaluation found. Only a search leaves room for a false step to have passed."""
    assert isinstance(kernel.reader, ProblemReader)
    sides = _Sides(replace(kernel.reader, needs=[], facts=[], reads_infinity=True), kernel.premises, points)
    with suppress(*GIVES_UP):
        left, right = sides.read(step.left), sides.read(step.right)
        if step.relation == "≈" or not sp.Tuple(left, right).has(t.Sup, Infinity) or not sides.are_defined:
            return None
        if sides.holds_by_rows(step) if _has_sign_table(step) else sides.holds_in_parts(step):
            return _PROVED if sides.are_defined else None
        is_doubted = BY_EVALUATION not in so_far.reason
        if is_doubted and any(sides.comparer.is_less(b, a) for a, b in _orders(left, step.relation, right)):
            return Verdict("failed", "the kernel proves that it is false")
    return None


def _has_sign_table(step: Step) -> bool:
    return (
        step.table is not None and step.table.header[0] == (SIGMA[1],) and len(nodes(step.left, "Mean")) == 1
    )


@dataclass
class _Sides:
    reader: ProblemReader
    premises: Knowledge
    points: Sequence[Mapping[Term, Term]]

    @property
    def comparer(self) -> Comparer:
        facts = [
            each for each in (*self.premises.facts, *self.reader.facts) if not each.has(t.Binder, t.Included)
        ]
        return Comparer(facts, self.premises.arithmetic)

    @property
    def are_defined(self) -> bool:
        return self.premises.proves(t.All(*self.reader.needs))

    def read(self, node: sp.Basic) -> Term:
        return written_out.over_all_signs(written_out.at_listed_points(self.reader(node), self.points))

    def holds(self, left: Term, relation: str, right: Term) -> bool:
        both = sp.Tuple(left, right)
        cases = dict.fromkeys(written_out.at_all_signs(both)) or [both]
        return all(self.comparer.is_at_most(*pair) for a, b in cases for pair in _orders(a, relation, b))

    def holds_in_parts(self, step: Step) -> bool:
        """An equation holds if it does for each part that it rewrites."""
        parts = differing(step.left, step.right) if step.relation == "=" else [(step.left, step.right)]
        return all(self.holds(self.read(a), step.relation, self.read(b)) for a, b in parts)

    def holds_by_rows(self, step: Step) -> bool:
        """Decide a mean over signs for one row of its table at a time, which is far easier."""
        assert step.table is not None
        (mean,) = nodes(step.left, "Mean")
        each, found = self.read(step.left.xreplace({mean: mean.args[0]})), []
        for row in step.table.rows:
            signs = {
                written_out.SignOf(sp.Integer(k)): self.reader(row[k - 1])
                for k in range(1, len(self.points) + 1)
            }
            own, value = t.put(each, signs), self.read(row[-1 - (step.table.header[-1] == ("attained",))])
            if value.has(t.Sup, Infinity) or not self.holds(own, "=", value):
                return False
            found.append(t.holds(own, "=", value))
        return self.premises.given(*found).proves(
            t.holds(self.read(step.left), step.relation, self.read(step.right))
        )


def _orders(left: Term, relation: str, right: Term) -> list[tuple[Term, Term]]:
    """The pairs of which the relation says that the first is at most the second."""
    return [(left, right)] * (relation != "≥") + [(right, left)] * (relation != "≤")


def differing(left: sp.Basic, right: sp.Basic) -> Iterator[tuple[sp.Basic, sp.Basic]]:
    """Yield the parts in which two formulas differ, short of going where a variable is bound."""
    pairs = [(a, b) for a, b in zip(left.args, right.args) if a != b]
    is_alike = kind(left) == kind(right) and len(left.args) == len(right.args)
    if is_alike and (
        kind(left) in _CASES or comparisons(left) or (kind(left) in _AROUND and len(pairs) == 1)
    ):
        yield from (each for pair in pairs for each in differing(*pair))
    elif left != right:
        yield left, right
