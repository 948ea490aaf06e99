"""Put the steps of a result before the kernel, with what its problem declares and its steps define."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import sympy as sp

from symbound.checking.verifying.classes.outputs import predicted
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    chain_operator,
    items,
    kind,
    names_in,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.problems.class_notation import family_of
from symbound.checking.verifying.problems.verified_problem import notation_of
from symbound.checking.verifying.steps.equations import Claim
from symbound.checking.verifying.steps.instances import Instances
from symbound.checking.verifying.steps.verdicts import UNFORESEEN, Verdict
from symbound.checking.verifying.verification_report import BY_LEMMA
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import for_all, member_of
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.steps import Equation, Step
from symbound.kernel import terms as t
from symbound.kernel.problem_reader import ProblemReader, SignOf, at_listed_points, over_all_signs
from symbound.kernel.step_rules import Kernel, NotShown, WrongLemma, cited
from symbound.kernel.term_reader import Reader

_MOST_NODES, _MOST_NAMES, _LARGEST = 3_000, 30, 10**300  # of a step
_OVER_ALL_SIGNS = ("enumeration", "pieces")
_BY_CANDIDATES = ("critical-points",)
_MOST_POINTS, _MOST_COORDINATES = 12, 8  # that are written out
_CONVENTIONS = {"absolute": (1, t.AbsoluteComplexity), "bartlett-mendelson": (2, t.AbsoluteComplexity)}
_GIVES_UP = (t.Unreadable, NotShown, Unknown, *UNFORESEEN)
_SAMPLED = ("rademacher", "expected-rademacher")
_MEMBER, _DELTA = sp.symbols("f delta")


def by_lemma(step: Step) -> Verdict:
    return Verdict("proved", f"{BY_LEMMA} {step.lemma.name}")


@dataclass
class KernelCheck:
    kernel: Kernel
    reader: ProblemReader  # before any step has defined a name
    points: Sequence[Mapping[sp.Expr, sp.Expr]]

    @classmethod
    def of(cls, instances: Instances, scope: Scope) -> "KernelCheck":
        problem, result = instances.problem, instances.result
        size = problem.size if problem.size is not None and problem.size.is_Integer else t.N
        sizes = dict.fromkeys(
            {"n", *(each.name for each in [problem.size] if isinstance(each, sp.Symbol))}, size
        )
        dimension = problem.dimension if isinstance(problem.dimension, int) else None
        reader = ProblemReader(
            sizes,
            dimension=dimension if dimension and dimension <= _MOST_COORDINATES else None,
            complexity=_CONVENTIONS.get(str(result.convention), (1, t.Complexity)),
            is_over_samples=problem.ask == "expected-rademacher",
        )
        classes = [Equation(*each) for each in _classes_shown(instances, reader)]
        premises = [*instances.declared, *instances.assumed.conditions, *problem.support]
        premises += _two_values(scope, instances)
        premises += [nt.Chain(sp.Symbol("d"), "≥", 1)] * (
            not dimension and "d" not in problem.constants.names
        )
        # A bound is written in δ, whatever the problem calls it.
        stated = problem.quantities.get("delta") if problem.ask not in _SAMPLED else None
        named = (
            [Equation(_DELTA, stated)]
            if stated is not None and _DELTA.name not in {*names_in(stated), *problem.constants.names}
            else []
        )
        kernel = Kernel.assuming(premises, sp.true, _with(reader, [*classes, *named]))
        kernel.is_random = "points" not in problem.data
        kernel.premises = kernel.premises.given(t.holds(t.N, "=", size))
        assert isinstance(kernel.reader, ProblemReader)
        points = []
        with suppress(*_GIVES_UP):
            rows = _listed_points(instances, scope)
            points = [
                {t.AtPoint(name, real=True): kernel.reader(k) for name, k in row.items()} for row in rows
            ]
        return cls(kernel, kernel.reader, points)

    def check(
        self, step: Step, scope: Scope, verdict: Verdict, asides: Mapping[Claim, Verdict]
    ) -> Verdict | None:
        """Return a verdict if the kernel proves the step, or finds that it cites the wrong lemma."""
        kernel, lemma, shown = self.kernel, cited(step), []
        kernel.reader = _with(self.reader, scope.definitions.values())
        is_settled = (
            verdict.status == "proved" and lemma.is_rule and not lemma.forms and not any(step.bindings)
        )
        if is_settled or not (lemma.is_rule or lemma.forms or step.bindings):
            self._record(step, asides)
            return None
        try:
            for claim, own in asides.items():
                with suppress(*_GIVES_UP):
                    if own.status == "proved":
                        shown.append(kernel.reader.statement(nt.Chain(*claim)))
                    else:
                        shown.append(self._shown(step, claim, shown))
            if lemma.name in _BY_CANDIDATES:
                shown += _at_candidates(step, kernel.reader)
            self._shown(step, (step.left, step.relation, step.right), shown)
        except WrongLemma as fault:
            return Verdict("failed", str(fault)) if step.bindings else None
        except _GIVES_UP:
            return None
        finally:
            self._record(step, asides)
        return by_lemma(step)

    def _shown(self, step: Step, claim: Claim, facts: Sequence[sp.Expr]) -> sp.Expr:
        """Return the claim as a term, if it follows from the step's lemma and these facts."""
        kernel, (left, relation, right) = self.kernel, claim
        if _is_long(claim):
            raise NotShown("it is too long")
        if relation == "≈":
            if not isinstance(right, nt.Within):
                raise NotShown("an estimate carries no guarantee")
            ends = zip("≥≤", right.args[1:])
            return t.All(*(self._shown(step, (left, mark, end), facts) for mark, end in ends))
        goal = kernel.reader.statement(nt.Chain(*claim))
        is_listed = bool(self.points) and (goal.has(SignOf) or step.lemma.name in _OVER_ALL_SIGNS)

        def written_out(term: sp.Expr) -> sp.Expr:
            term = at_listed_points(term, self.points) if is_listed else term
            return over_all_signs(term) if step.lemma.name in _OVER_ALL_SIGNS else term

        own = replace(step, left=left, relation=relation, right=right)
        kernel.derive(own, [*facts, *self.reader.ranges_shown], written_out)
        return goal

    def _record(self, step: Step, asides: Iterable[Claim]) -> None:
        """Later steps are judged as if this one held."""
        for left, relation, right in (*asides, (step.left, step.relation, step.right)):
            if not _is_long((left, right)) and (relation != "≈" or nodes(right, "Within")):
                with suppress(*_GIVES_UP):
                    self.kernel.record(left, relation.replace("≈", "="), right)


def _is_long(parts: Iterable[object]) -> bool:
    whole = sp.Tuple(*(part for part in parts if isinstance(part, sp.Basic)))
    walk = list(islice(sp.preorder_traversal(whole), _MOST_NODES + 1))
    if len(walk) > _MOST_NODES or any(k.is_Rational and max(abs(k.p), k.q) > _LARGEST for k in walk):
        return True
    is_nested = any(kind(each) in ("Sup", "Mean") for each in walk)
    return is_nested and (
        len(walk) > _MOST_NODES / 6 or len({each for each in walk if each.is_Symbol}) > _MOST_NAMES
    )


def _with(reader: ProblemReader, definitions: Iterable[Equation]) -> ProblemReader:
    """Add definitions: of names, of classes, and of any other piece of notation."""
    meanings, defined = dict(reader.meanings), dict(reader.defined)
    for equation in definitions:
        left, right = equation.left, equation.right
        if kind(left) == "Script":
            meanings[left.args[0].name] = partial(_class, right)
        elif left.is_Symbol and not left.is_Indexed:
            meanings[left.name] = partial(_value, left.name, right)
        else:
            defined[left] = right
    return replace(reader, meanings=meanings, defined=defined)


def _class(members: sp.Basic, reader: Reader, _: Sequence[sp.Basic]) -> sp.Expr:
    return reader.members(members)


def _value(name: str, formula: sp.Basic, reader: Reader, arguments: Sequence[sp.Basic]) -> sp.Expr:
    if arguments:
        raise t.Unreadable(f"{name} is no function")
    return replace(reader, meanings={k: v for k, v in reader.meanings.items() if k != name})(formula)


def _classes_shown(instances: Instances, reader: Reader) -> Iterator[tuple[sp.Basic, sp.Basic]]:
    """The classes that the givens define by a formula alone. That they are the problem's is checked apart."""
    for given in instances.result.derivation.givens:
        formula = given.formula
        if formula is not None and chain_operator(formula) == "=" and kind(formula.args[0]) == "Script":
            with suppress(*_GIVES_UP):
                members = _with_parameters_named(formula.args[2], instances.problem.constants.names)
                reader.members(members)
                if given.label != "Sample":
                    yield formula.args[0], members


def _with_parameters_named(members: sp.Basic, constants: Collection[str]) -> sp.Basic:
    """Add w ∈ ℝ to the conditions of a class, for each parameter that they speak of only in another way."""
    if kind(members) != "Braces" or chain_operator(members.args[0]) != ":":
        return members
    formula, colon, conditions = members.args[0].args
    if chain_operator(formula) != "↦":
        raise Unknown("the class has no formula")
    declared = {each.args[0] for each in nodes(conditions, "Norm")} | {
        name for each in items(conditions) if chain_operator(each) == "∈" for name in items(each.args[0])
    }
    names = (
        each
        for each in sp.ordered(conditions.atoms(sp.Symbol) - declared)
        if each.name not in {*constants, "d"}
    )
    return nt.Braces(
        nt.Chain(formula, colon, nt.Listing(*items(conditions), *(member_of(k, nt.Mark("R")) for k in names)))
    )


def _two_values(scope: Scope, instances: Instances) -> Iterator[sp.Basic]:
    """State the two values of each class of classifiers."""
    sides = sp.Tuple(*(side for step in instances.result.derivation for side in (step.left, step.right)))
    for name in sp.ordered({each.args[0] for each in nodes(sides, "Growth")}):
        with suppress(*_GIVES_UP):
            if len(pair := predicted(scope, family_of(scope, name))) == 2:
                yield for_all(
                    member_of(nt.Call(_MEMBER, INPUT[POINT]), nt.Braces(*pair)), member_of(_MEMBER, name)
                )


def _listed_points(instances: Instances, scope: Scope) -> list[dict[str, sp.Expr]]:
    """The coordinates and the label of each point, if they are few, exact, and the same in every instance."""
    world, problem = scope.world, instances.problem
    if "points" not in problem.data or not 0 < (world.size or 0) <= _MOST_POINTS:
        return []
    rows = [list(map(notation_of, row if isinstance(row, list) else [row])) for row in problem.data["points"]]
    names = ["x"] if len(rows[0]) == 1 else [f"x{j}" for j in range(1, len(rows[0]) + 1)]
    points = [dict(zip(names, row)) for row in rows]
    # The labels are taken as the class reads them, which may be in another coding.
    labels = list(ar.floats(world.labels).ravel()) if world.labels is not None and "y" in problem.data else []
    if labels and all(label.is_integer() for label in labels):
        points = [point | {"y": sp.Integer(int(label))} for point, label in zip(points, labels)]
    return points


def _at_candidates(step: Step, reader: Reader) -> Iterator[sp.Expr]:
    """State that a supremum is at least its body at each point of the step's table that lies in its set."""
    if kind(step.left) != "Sup" or step.table is None:
        return
    body, variables, conditions = step.left.args
    for _, place, *_ in step.table.rows:
        with suppress(*_GIVES_UP):
            assert isinstance(place, sp.Basic)
            values = place.args if kind(place) == "Row" else (place,)
            names = {name.name: reader(value) for name, value in zip(items(variables), values, strict=True)}
            there = replace(reader, variables=names, needs=[])
            is_inside, below = there.statement(conditions), t.holds(there(body), "≤", reader(step.left))
            yield t.either([t.Not.of(t.All(is_inside, *there.needs)), below])
