"""The supremum over a class that is typed as a formula: substitute it, split into cases, and collect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import SIGMA
from symbound.derivation.steps import Instance, Lemma, Prose, at, say
from symbound.errors import TooLargeError
from symbound.language.numbers import substitute
from symbound.language.to_sympy import Requirement
from symbound.lemmas.supremum_lemmas import CASES, ENDPOINTS, SUBSTITUTION
from symbound.model.classifier import Classifier, as_classifier
from symbound.model.members import Parametric
from symbound.model.recognition.constraints import Constraint, affine
from symbound.model.recognition.factors import finite_points, fixed, recognise
from symbound.model.separation import separated
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import Alternatives, Factor, ParameterSet, Shape
from symbound.model.sets.region import Region
from symbound.numerics.facts import Facts
from symbound.suprema.classifier_supremum import reduce_classifier
from symbound.suprema.combined_scores import MaxScore, SumScore
from symbound.suprema.definedness import check_defined
from symbound.suprema.finite_supremum import best_row
from symbound.suprema.linear_supremum import collect, unused_parameter_values
from symbound.suprema.linearisation import Part, linearised
from symbound.suprema.nonlinear_supremum import exact_supremum, maximise_nonlinear_part
from symbound.suprema.objective import Objective
from symbound.suprema.scores import FixedScore, Point, Score


@dataclass(frozen=True)
class _Case:
    """One case of a supremum: the formula and the parameter sets that remain after the choices so far."""

    formula: sp.Expr
    factors: tuple[Factor, ...]
    requirements: tuple[Requirement, ...]
    constraints: tuple[Constraint, ...] | None  # as they were typed, while that still describes the factors
    settled: tuple[sp.Expr, ...] = ()  # the values chosen so far, as they are written
    point: tuple[tuple[sp.Symbol, sp.Expr], ...] = ()

    def replacing(self, factor: Factor, option: Sequence[Factor]) -> "_Case":
        """Return the case with one factor of the parameter set replaced by others."""
        return replace(
            self,
            constraints=None,
            factors=tuple(new for old in self.factors for new in (option if old is factor else [old])),
        )

    def pinning(self, factor: Factor, point: Sequence[sp.Expr]) -> "_Case":
        """Return the case with the parameters of one factor fixed at a point."""
        values = dict(zip(factor.symbols, point))
        return _Case(
            substitute(self.formula, values),
            self.replacing(factor, ()).factors,
            tuple(replace(r, condition=substitute(r.condition, values)) for r in self.requirements),
            self.constraints
            and tuple(fixed(c, values) for c in self.constraints if not c.free_symbols <= values.keys()),
            (*self.settled, *(nt.Chain(symbol, "=", value) for symbol, value in values.items())),
            (*self.point, *values.items()),
        )

    @property
    def parameters(self) -> list[sp.Symbol]:
        return [symbol for factor in self.factors for symbol in factor.symbols]

    def domain(self) -> tuple[sp.Expr, sp.Expr]:
        conditions = (factor.written() for factor in self.factors)
        return nt.Listing(*self.settled, *self.parameters), nt.Listing(*self.settled, *conditions)


def reduce_formula(
    objective: Objective, before: sp.Expr, name: sp.Expr, instance: Parametric, factor: sp.Expr
) -> Score:
    if classifier := _classifier(instance, objective.facts):
        return reduce_classifier(objective, before, name, classifier, factor)
    factors = recognise(instance.parameters, instance.constraints, objective.setting.knowledge)
    case = _Case(factor * instance.formula, tuple(factors), instance.requirements, instance.constraints)
    domain = instance.written_domain
    after = _supremum(objective, case, domain)
    reason = say("Put in the formula and the points.")
    if instance.parameters:
        reason += say(" The supremum is now over the parameters, in their declared ranges.")
    objective.rewrite(before, after, SUBSTITUTION, reason)
    return _reduce(objective, after, case, domain)


def _classifier(source: Parametric | _Case, facts: Facts) -> Classifier | None:
    """Return the formula as a classifier, or None.

    A formula in which no parameter moves a boundary is left to the rules for linear classes.
    """
    formula, parameters = source.formula, source.parameters
    if source.constraints is None or not any(cases.has(*parameters) for cases in formula.atoms(sp.Piecewise)):
        return None
    return as_classifier(formula, parameters, source.constraints, source.requirements, facts)


def _supremum(objective: Objective, case: _Case, domain: tuple[sp.Expr, sp.Expr]) -> sp.Expr:
    size = objective.setting.count
    if size is not None and size <= limits.TABLE_POINTS:
        values = objective.setting.values(case.formula)
        body = nt.terms(
            *(
                nt.Product(SIGMA[i], nt.Row(value) if value.is_Mul else value)
                for i, value in enumerate(values, 1)
            )
        )
    else:
        body = objective.correlation(case.formula)
    return nt.Sup(body, *domain) if domain[0].args else nt.Shown(body, body)


def _reduce(objective: Objective, before: sp.Expr, case: _Case, domain: tuple[sp.Expr, sp.Expr]) -> Score:
    settled = FixedScore({}, dict(case.point))
    # With a weight fixed at an end of its interval, what is left may be a classifier.
    if case.point and (classifier := _classifier(case, objective.facts)):
        name = nt.Script(f"H{sum(rewrite.after.has(nt.Restriction) for rewrite in objective.rewrites) + 1}")
        return SumScore((settled, reduce_classifier(objective, before, name, classifier, sp.S.One)))
    for factor in case.factors:
        if isinstance(factor, Alternatives):
            reason = say("The parameters lie in one of these sets: {}.", factor.written())
            options = [case.replacing(factor, option) for option in factor.options]
            return _branch(objective, before, options, CASES, reason)
    sets = [factor for factor in case.factors if not isinstance(factor, Alternatives)]
    can_be_listed = objective.setting.count is not None and all(each.is_finite for each in sets)
    # Whether the formula is defined is checked for each value of a finite set.
    for each in sets:
        if each.is_finite and any(r.condition.has(*each.symbols) for r in case.requirements):
            if can_be_listed:
                return _list_predictions(objective, before, case)
            return _branch_on_elements(objective, before, case, each)
    check_defined(case.requirements, sets, objective.setting)
    found = linearised(case.formula, sets, objective.facts)
    if found.nonlinear and can_be_listed:
        return _list_predictions(objective, before, case)
    if score := _branch_on_nonlinear(objective, before, case, found.nonlinear):
        return score
    is_one_part = len(found.nonlinear) == 1 and not found.has_linear_terms
    # The formula as it was typed makes a better page than its terms multiplied out.
    if is_one_part and (score := exact_supremum(objective, case.formula, found.nonlinear[0].sets, before)):
        return SumScore((settled, score, FixedScore({}, unused_parameter_values(found, objective.facts))))
    whole = before if is_one_part and found.offset == 0 else None
    pieces = [maximise_nonlinear_part(objective, part, whole, not is_one_part) for part in found.nonlinear]
    return SumScore((settled, collect(objective, before, found, domain, pieces)))


def _branch_on_nonlinear(
    objective: Objective, before: sp.Expr, case: _Case, nonlinear: list[Part]
) -> Score | None:
    """Split into cases on a parameter of a nonlinear part, if finitely many of its values suffice."""
    for each in (each for part in nonlinear for each in part.sets):
        if each.is_finite:
            return _branch_on_elements(objective, before, case, each)
    for span in (each for part in filter(_may_become_exact, nonlinear) for each in part.sets):
        if isinstance(span, Interval) and _is_affine_in(span, case):
            reason = say(
                "Whatever the other parameters are, the sum is affine in {}, so it is largest at {} or {}.",
                span.symbols[0],
                *(nt.Chain(span.symbols[0], "=", end) for end in (span.low, span.high)),
            )
            one, zero = (substitute(case.formula, {span.symbols[0]: k}) for k in (sp.S.One, sp.S.Zero))
            use = at(v=objective.correlation(one - zero), l=span.low, u=span.high)
            ends = [case.pinning(span, end) for end in span.corners]
            return _branch(objective, before, ends, ENDPOINTS, reason, use)
    return None


def _may_become_exact(part: Part) -> bool:
    """Whether a split into cases may lead to an exact answer for this part.

    If not, splitting on a linear parameter would only repeat a numeric search that can handle it directly.
    """
    calls = sp.Tuple(*part.terms).atoms(sp.Function, sp.Max, sp.Min)
    is_curved = any(
        call.has(sp.Indexed) and not isinstance(call, sp.Piecewise | sp.Abs | sp.Max | sp.Min)
        for call in calls
    )
    return (
        not is_curved and len(part.symbols) <= 8 and not any(isinstance(each, Region) for each in part.sets)
    )


def _is_affine_in(span: Interval, case: _Case) -> bool:
    (symbol,) = span.symbols
    if not span.is_closed_and_bounded or any(r.condition.has(symbol) for r in case.requirements):
        return False
    return all(affine(coefficient, {symbol}) for coefficient in separated(case.formula, {symbol}))


def _branch_on_elements(objective: Objective, before: sp.Expr, case: _Case, finite: Shape) -> Score:
    assert isinstance(finite, ParameterSet) and finite.corners
    reason = say("Take each value of {} in turn.", finite.written())
    return _branch(
        objective, before, [case.pinning(finite, point) for point in finite.corners], CASES, reason
    )


def _branch(
    objective: Objective, before: sp.Expr, cases: list[_Case], lemma: Lemma, reason: Prose, *uses: Instance
) -> Score:
    objective.cases += len(cases)
    if objective.cases > limits.CASES:
        raise TooLargeError(
            f"The class splits into more than {limits.CASES} cases. Use fewer parameters or values."
        )
    for case in cases:
        check_defined([r for r in case.requirements if r.condition is sp.false], (), objective.setting)
    suprema = [_supremum(objective, case, case.domain()) for case in cases]
    objective.rewrite(
        before, nt.Largest(*suprema) if len(cases) > 1 else suprema[0], lemma, reason, bindings=uses
    )
    return MaxScore(
        tuple(_reduce(objective, supremum, case, case.domain()) for supremum, case in zip(suprema, cases))
    )


def _list_predictions(objective: Objective, before: sp.Expr, case: _Case) -> Score:
    rows: dict[tuple[sp.Expr, ...], Point] = {}
    for values in finite_points(case.factors) or ():
        for requirement in case.requirements:
            objective.setting.require_at_points(
                replace(requirement, condition=substitute(requirement.condition, values))
            )
        rows.setdefault(
            objective.setting.values(substitute(case.formula, values)), {**dict(case.point), **values}
        )
    return best_row(objective, before, list(rows), rows.get)
