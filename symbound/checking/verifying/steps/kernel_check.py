"""Put the steps of a result before the kernel, with what its problem declares and its steps define."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import sympy as sp

from symbound import limits
from symbound.checking.verifying.evaluation.node_inspection import items, kind, nodes
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.steps import least_counts
from symbound.checking.verifying.steps.counting_certificates import on_a_line
from symbound.checking.verifying.steps.decided_steps import decided, differing
from symbound.checking.verifying.steps.equations import Claim
from symbound.checking.verifying.steps.instances import Instances
from symbound.checking.verifying.steps.problem_terms import (
    GIVES_UP,
    kernel_for,
    listed_points,
    observed,
    sides_of,
    with_definitions,
)
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.checking.verifying.verification_report import BY_LEMMA
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import RANDOM_NODES
from symbound.derivation.steps import Step
from symbound.kernel import terms as t
from symbound.kernel.problems import written_out
from symbound.kernel.problems.cost_reader import CostReader
from symbound.kernel.problems.law_means import averaged
from symbound.kernel.step_rules import Kernel, NotShown, cited
from symbound.kernel.terms import Term
from symbound.numerics.deadline import Deadline

Rewrite = Callable[[Term], Term]
_MOST_NODES, _MOST_NAMES, _LARGEST = 3_000, 30, 10**300  # of a step
_OVER_ALL_SIGNS = ("enumeration", "pieces")
_FEW_QUESTIONS = 3
_BY_ITSELF = Verdict("proved", "by the kernel's own laws")


def by_lemma(step: Step) -> Verdict:
    return Verdict("proved", f"{BY_LEMMA} {step.lemma.name}")


@dataclass
class KernelCheck:
    kernel: Kernel
    reader: CostReader  # before any step has defined a name
    points: Sequence[Mapping[Term, Term]]
    stated: Collection[str]  # the keys of the problem
    # If the steps speak of all samples, what holds only for the one at hand is kept from the kernel's facts.
    observed: list[Term]
    enclosures: frozenset[sp.Basic] = frozenset()  # that the earlier steps have shown
    is_at_odds: bool = False  # with an earlier step, which is then false or was misread

    @classmethod
    def of(cls, instances: Instances, scope: Scope) -> "KernelCheck":
        kernel, stated = kernel_for(instances, scope), instances.problem.data.keys()
        reader = kernel.reader
        assert isinstance(reader, CostReader)
        sides = sides_of(instances)
        kernel.is_random = "points" not in stated or bool(sides.has(*RANDOM_NODES))
        points = []
        with suppress(*GIVES_UP):
            rows = listed_points(instances, scope)
            points = [{t.AtPoint(name, real=True): reader(k) for name, k in row.items()} for row in rows]
        return cls(kernel, reader, points, stated, list(map(reader.statement, observed(instances.problem))))

    def check(
        self,
        step: Step,
        scope: Scope,
        verdict: Verdict,
        asides: Mapping[Claim, Verdict],
        asked: sp.Basic | None = None,
    ) -> Verdict | None:
        """Return a verdict if the kernel proves the step, or finds that it cites the wrong lemma.

        `asked` is the inequality that is to hold from n* on, if there is one.
        """
        kernel, lemma, shown, is_general = self.kernel, cited(step), list[Term](), False
        kernel.reader = with_definitions(self.reader, scope.definitions.values())
        deadline = scope.world.deadline.within(limits.KERNEL_SECONDS)
        kernel.premises.arithmetic.allow(limits.KERNEL_STEP_QUESTIONS, limits.KERNEL_STEP_WORK, deadline)
        try:
            if verdict.status == "proved" and not lemma.forms and not any(step.bindings):
                raise NotShown("there is no need")
            for claim, own in asides.items():
                with suppress(*GIVES_UP):
                    if own.status != "proved":
                        self._show(step, claim, shown)
                    shown.append(kernel.reader.statement(nt.Chain(*claim)))
            if least_counts.is_shown(step, asked, kernel):
                return _BY_ITSELF
            lines = list(on_a_line(scope, step, kernel.reader, self.reader))
            is_general = self._show_in_place(step, [*shown, *lines]) and not shown
        except GIVES_UP:
            is_open = verdict.status in ("tested", "not checked") and not _is_long((step.left, step.right))
            found = decided(step, kernel, self.points, verdict) if is_open else None
            if not (found and found.has_passed):
                self.is_at_odds |= self._refutes(step)
            return found
        finally:
            for claim in (*asides, (step.left, step.relation, step.right)):
                self._record(claim, is_general)
            self.enclosures |= {*nodes(step.right, "Within")}
        if self.is_at_odds:
            return None
        return by_lemma(step) if lemma.is_rule or lemma.forms or lines else _BY_ITSELF

    def _refutes(self, step: Step) -> bool:
        """Whether the facts contradict a step. From both together, anything would follow."""
        kernel, claim = self.kernel, (step.left, step.relation, step.right)
        kernel.premises.arithmetic.allow(_FEW_QUESTIONS, limits.KERNEL_WORK, Deadline.after(1))
        with suppress(*GIVES_UP):
            goal = t.TRUE if _is_long(claim) else kernel.reader.statement(nt.Chain(*claim))
            return any(
                kernel.premises.given(*more, *map(rewrite, kernel.conclusions)).proves(
                    t.Not.of(rewrite(goal))
                )
                for rewrite, more, _ in self._ways(step, goal)
            )
        return False

    def _show_in_place(self, step: Step, facts: Sequence[Term]) -> bool:
        """Show the step. If that fails for an equation, show the parts that it rewrites."""
        try:
            return self._show(step, (step.left, step.relation, step.right), facts)
        except (NotShown, t.Unreadable):
            parts = list(differing(step.left, step.right))
            if step.relation != "=" or parts == [(step.left, step.right)] or not parts:
                raise
        are_general = [self._show(step, (before, "=", after), facts) for before, after in parts]
        return all(are_general)

    def _show(self, step: Step, claim: Claim, facts: Sequence[Term]) -> bool:
        """Raise unless the kernel shows the claim. Return whether it holds for all samples."""
        if any(step.bindings):
            with suppress(*GIVES_UP):
                return self._show_as_cited(step, claim, facts)
        # The kernel may not be able to read the values, and yet need no lemma.
        return self._show_as_cited(replace(step, bindings=()), claim, facts)

    def _show_as_cited(self, step: Step, claim: Claim, facts: Sequence[Term]) -> bool:
        left, relation, right = claim
        if _is_long(claim):
            raise NotShown("it is too long")
        if relation == "≈":
            if not isinstance(right, nt.Within):
                raise NotShown("an estimate carries no guarantee")
            ends = [
                self._show_as_cited(step, (left, mark, end), facts) for mark, end in zip("≥≤", right.args[1:])
            ]
            return all(ends)
        kernel, own = self.kernel, replace(step, left=left, relation=relation, right=right)
        reader = kernel.reader
        assert isinstance(reader, CostReader)
        goal = reader.statement(nt.Chain(*claim))
        facts = [*facts, *_at_candidates(own, reader), *self._at_other_signs(own)]
        if not any(step.bindings) and not reader.laws:
            known = sp.Tuple(*facts, *reader.facts, *kernel.shown.facts, *self.observed)
            ours, theirs, others = (
                {each.args[0] for each in part.atoms(t.Opaque)}
                for part in (reader(left), reader(right), known)
            )
            if (ours ^ theirs) - others:
                raise NotShown("nothing is known of one of its quantities")
        premises = replace(kernel.premises, parameters=_values_shown(own, reader)).given(*reader.facts)
        kernel = replace(kernel, premises=premises)
        fault = NotShown()
        for rewrite, more, is_general in self._ways(step, goal):
            try:
                kernel.derive(own, [*facts, *more], rewrite)
            except NotShown as found:
                fault = found
            else:
                return is_general
        raise fault

    def _ways(self, step: Step, goal: Term) -> Iterator[tuple[Rewrite, list[Term], bool]]:
        """Yield forms in which to try a goal, with more facts, and whether they suit every sample."""
        is_over_signs, laws = step.lemma.name in _OVER_ALL_SIGNS, self.reader.laws

        def listed(term: Term) -> Term:
            term = written_out.at_listed_points(term, self.points)
            return written_out.over_all_signs(term) if is_over_signs else term

        own = {part for part in t.parts_of(goal) if t.is_quantity(part) and t.SAMPLE in t.free(part)}
        if any(own.intersection(t.parts_of(each)) for each in self.observed):
            yield _on_this_sample, list(map(_on_this_sample, self.observed)), False
        if self.points and (is_over_signs or goal.has(written_out.SignOf)):
            yield listed, [], False
        elif laws:
            yield partial(averaged, laws=laws), [], True
            yield partial(averaged, laws=laws, keeps_input=True), [], True
        else:
            yield written_out.over_all_signs if is_over_signs else lambda term: term, [], True

    def _at_other_signs(self, step: Step) -> Iterator[Term]:
        """What was shown for any signs holds for the opposite ones too, and for each choice of them."""
        if step.left.has(nt.Product(-1, nt.Mark("sigma"))) and "signs" not in self.stated:
            for fact in self.kernel.conclusions:
                if t.SIGNS in t.free(fact):
                    yield written_out.with_opposite_signs(fact)
                    yield from written_out.at_all_signs(written_out.at_listed_points(fact, self.points))

    def _record(self, claim: Claim, is_general: bool) -> None:
        """Later steps are judged as if this one held."""
        (left, relation, right), kernel = claim, self.kernel
        # The kernel takes an enclosure for one number, but two quantities may have the same one.
        is_again = {*nodes(right, "Within")}.difference(nodes(left, "Within")) & self.enclosures
        if _is_long(claim) or is_again or (relation == "≈" and not nodes(right, "Within")):
            return
        with suppress(*GIVES_UP):
            kernel.reader = replace(kernel.reader, needs=[])
            kernel.record(left, relation.replace("≈", "="), right)
            *earlier, chain, link = kernel.conclusions
            earlier += [each for each in kernel.reader.needs if not t.free(each) & {*t.HIDDEN}]
            may_be_special = "points" in self.stated or nodes(sp.Tuple(left, right), "EmpiricalRisk", "Risk")
            special = []
            if kernel.is_random and may_be_special and not self.reader.laws:
                special = [
                    k for k in (chain, link) if t.SAMPLE in t.free(k) and not (is_general and k == link)
                ]
            kernel.conclusions = (*earlier, *(k for k in (chain, link) if k not in special))
            self.observed += special


def _on_this_sample(statement: Term) -> Term:
    """Turn each quantity of the sample into a constant, so that nothing is concluded of other samples."""
    own = (part for part in t.parts_of(statement) if t.is_quantity(part) and t.SAMPLE in t.free(part))
    values = {part: sp.Symbol(sp.srepr(part), real=True, nonnegative=part.is_nonnegative) for part in own}
    return _with_parts(statement, values)


def _with_parts(term: Term, values: Mapping[Term, Term]) -> Term:
    if t.is_quantity(term) or not term.args:
        return values.get(term, term)
    return t.rebuilt(term, (_with_parts(part, values) for part in term.args))


def _is_long(parts: Iterable[object]) -> bool:
    whole = sp.Tuple(*(part for part in parts if isinstance(part, sp.Basic)))
    walk = list(islice(sp.preorder_traversal(whole), _MOST_NODES + 1))
    if len(walk) > _MOST_NODES or any(k.is_Rational and max(abs(k.p), k.q) > _LARGEST for k in walk):
        return True
    is_nested = any(kind(each) == "Sup" for each in walk)
    return is_nested and (
        len(walk) > _MOST_NODES / 6 or len({each for each in walk if each.is_Symbol}) > _MOST_NAMES
    )


def _values_shown(step: Step, reader: CostReader) -> tuple[Term, ...]:
    """The values in the step's equations, at which a supremum may be tried."""
    found = []
    for equation in step.equations if nodes(step.left, "Extremum") else ():
        with suppress(*GIVES_UP):
            value = (own := replace(reader, needs=[]))(equation.right)
            found += [value] * (not own.needs)
    return tuple(found)


def _with_roots_joined(term: Term) -> Term:
    """Multiply roots of numbers under one root, where nested roots often cancel."""

    def joined(product: Term) -> Term:
        roots, others = sp.sift(
            product.args,
            lambda k: k.is_Pow and k.exp == sp.S.Half and k.is_number and bool(k.is_positive),
            binary=True,
        )
        return sp.Mul(sp.sqrt(sp.expand(sp.Mul(*(each.base for each in roots)))), *others)

    return term if term.has(t.Binder) else term.replace(lambda each: each.is_Mul, joined)


def _at_candidates(step: Step, reader: CostReader) -> Iterator[Term]:
    """State that a supremum is at least its value at each point that the step lists, if that is allowed."""
    for node in nodes(step.left, "Sup"):
        places = [each for other in nodes(step.right, "Sup") for each in reader.listed_values(other.args[2])]
        for _, place, *_ in step.table.rows if step.table and node == step.left else ():
            with suppress(*GIVES_UP):
                assert isinstance(place, sp.Basic)
                values = place.args if kind(place) == "Row" else (place,)
                places.append({k.name: reader(v) for k, v in zip(items(node.args[1]), values, strict=True)})
        for values in places:
            with suppress(*GIVES_UP):
                if values.keys() <= {str(name) for name in items(node.args[1])}:
                    there = replace(reader, needs=[])
                    value, is_inside = map(_with_roots_joined, there.sup_at(node, values))
                    yield t.either(
                        [t.Not.of(t.All(is_inside, *there.needs)), t.holds(value, "≤", reader(node))]
                    )
