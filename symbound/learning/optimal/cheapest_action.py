"""Find where each of finitely many predictions costs least, as conditions or as intervals of one input."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, pairwise

import sympy as sp

from symbound import limits
from symbound.derivation.steps import say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.learning.costs.prediction_rule import Cases, Point, without_cases
from symbound.learning.integration.kinks import kinks, pieces
from symbound.learning.optimal.actions import ActionInterval
from symbound.learning.optimal.decision import Decision, Tie
from symbound.lemmas.cost_lemmas import CHEAPEST
from symbound.model.case_splits import drop_implied, solve_relation
from symbound.model.labels import Outcome
from symbound.model.sign_chart import sign_chart, sign_factors
from symbound.model.spans import Span
from symbound.numerics.expansion import collect_terms, split_exponent, sum_terms, tidy
from symbound.numerics.facts import Facts

_LEAST = say("Predict whatever costs least.")
Scores = dict[Outcome, sp.Expr]
_Zone = tuple[sp.Expr, sp.Expr, list[Outcome]]


def cheapest_by_region(
    scores: Scores, weight: sp.Expr, inputs: Point, span: Span | None, facts: Facts
) -> Decision:
    """Compare the scores in each of their cases, skipping those where the density `weight` is 0."""
    if not inputs or not sp.Tuple(*scores.values()).has(sp.Piecewise):
        return cheapest(scores, inputs, facts)
    whole = Decision([], CHEAPEST, _LEAST, scores=scores)
    regions = _regions(sp.Tuple(weight, *scores.values()), inputs[0], span, facts)
    for count, (way, (mass, *smooth)) in enumerate(regions):
        if count > limits.DECISION_REGIONS:
            raise TooLargeError(
                f"The densities fall into more than {limits.DECISION_REGIONS} regions.",
                remedy="Simplify the laws.",
            )
        if mass != 0:
            found = cheapest(dict(zip(scores, smooth)), inputs, facts.given(way))
            region = sp.And(*drop_implied(way, facts))
            whole.cases += [(region & where, action) for where, action in found.cases]
            whole.ties += [(region & where, actions) for where, actions in found.ties]
    return whole


def _regions(
    formulas: sp.Tuple, x: sp.Symbol, span: Span | None, facts: Facts
) -> Iterable[tuple[Sequence[sp.Basic], sp.Tuple]]:
    """Split the formulas by their cases. The regions are intervals if the only input has a density."""
    if span is not None:
        with suppress(UnsupportedError):
            found = pieces(formulas, x, span.low, span.high, facts)
            return [(ActionInterval(each.low, each.high, True).conditions(x), each.formula) for each in found]
    return without_cases(formulas, facts)


def cheapest(scores: Scores, inputs: Point, facts: Facts) -> Decision:
    """Find where each prediction has the least score.

    The conditions are on the inputs and the constants, and overlap where predictions tie.
    """
    actions = list(scores)
    if all(score.is_Rational for score in scores.values()):
        kept = [min(actions, key=scores.__getitem__)]
    else:
        kept = [actions[k] for k in facts.contenders([-score for score in scores.values()])]
    if len(kept) > limits.OPEN_ACTIONS:
        raise TooLargeError(
            f"Over {limits.OPEN_ACTIONS} predictions may be best.",
            remedy="Give the constants values, or allow fewer.",
        )
    gaps = {(a, b): _gap(scores[a] - scores[b], inputs, facts) for a in kept for b in kept if a != b}
    regions = {a: _region([sp.Le(gaps[a, b], 0) for b in kept if b != a], facts) for a in kept}
    cases = [(region, action) for action, region in regions.items() if region is not sp.false]
    ties: list[Tie] = []
    for region, action in cases:
        if len(equals := tuple(b for b in actions if facts.zero(scores[b] - scores[action]))) > 1:
            ties.append((region, equals))
    for (_, a), (_, b) in combinations(cases, 2):
        others = [sp.Le(gaps[a, c], 0) for c in kept if c not in (a, b)]
        if (region := _region([sp.Eq(gaps[a, b], 0), *others], facts)) is not sp.false:
            ties.append((region, (a, b)))
    return Decision(cases, CHEAPEST, _LEAST, ties, scores, _thresholds([region for region, _ in cases]))


def _thresholds(regions: list[sp.Basic]) -> list[sp.Expr]:
    """The ends of the regions in order, if all are intervals of the same symbol, and otherwise none."""
    whole = sp.Tuple(*regions)
    ends = whole.atoms(sp.Le, sp.Ge)
    if len(whole.free_symbols) != 1 or not all(end.lhs.is_Symbol for end in ends):
        return []
    return sorted({end.rhs for end in ends}, key=float)


def _gap(difference: sp.Expr, inputs: Point, facts: Facts) -> sp.Expr:
    """A simpler formula with the same sign."""
    if not inputs:
        return sp.numer(difference) if facts.positive(sp.denom(difference)) else difference
    if any(kinks(difference)):
        return difference
    try:
        simpler = sp.Mul(*sign_factors(difference, inputs, facts))
        terms = collect_terms(simpler, inputs)
        if all(split_exponent(unit)[1] == 1 for unit in terms) and terms:
            first = min(terms, key=sp.default_sort_key)
            scale = facts.absolute(terms[first]) if facts.nonzero(terms[first]) else 1
            return tidy(sum_terms(terms) / first / scale)
        return sum_terms(terms).as_content_primitive()[1]
    except UnsupportedError:
        return difference


def _region(relations: list[sp.Basic], facts: Facts) -> sp.Basic:
    """The conjunction of the relations, without those that the others imply."""
    kept = [relation for relation in relations if not facts.holds(relation)]
    if sp.false in kept or (kept and facts.given(kept).is_contradictory()):
        return sp.false
    return sp.And(*(solve_relation(relation, facts) for relation in drop_implied(kept[::-1], facts)))


def cheapest_on_line(scores: Scores, weight: sp.Expr, x: sp.Symbol, span: Span, facts: Facts) -> Decision:
    """Find the intervals of the single input x on which each prediction has the least score.

    Intervals where the density `weight` is 0 are skipped. Raises if a threshold has no exact form.
    """
    zones: list[_Zone] = []
    crossings: set[sp.Expr] = set()
    for piece in pieces(sp.Tuple(weight, *scores.values()), x, span.low, span.high, facts):
        if piece.formula[0] != 0:
            found = _envelope(dict(zip(scores, piece.formula[1:])), x, piece.low, piece.high, facts)
            zones += found
            crossings |= {low for low, _, _ in found[1:]}
    ties = list(_ties(zones, crossings, x))
    chosen: list[tuple[sp.Expr, Outcome]] = []
    for low, _, best in zones:
        if not chosen or chosen[-1][1] not in best:
            chosen.append((low, best[0]))
    starts: list[sp.Basic] = []
    for (_, left), (cut, right) in pairwise(chosen):
        gap = sp.S.Zero if cut in crossings else substitute(scores[right] - scores[left], {x: cut})
        starts.append(sp.Gt(x, cut, evaluate=False) if facts.positive(gap) else sp.Ge(x, cut, evaluate=False))
    cases = consecutive_cases([action for _, action in chosen], starts)
    reason = say(
        "Predict whatever costs least. The order of the costs changes only where two of them cross or jump."
    )
    return Decision(cases, CHEAPEST, reason, ties, scores, [cut for cut, _ in chosen[1:]])


def consecutive_cases(actions: Sequence[Outcome], starts: Sequence[sp.Basic]) -> Cases:
    """Cases for predictions on consecutive intervals. `starts[k]` is the lower bound of `actions[k + 1]`."""
    stops = [*(start.negated for start in starts), sp.true]
    return [(sp.And(start, stop), action) for start, stop, action in zip([sp.true, *starts], stops, actions)]


def _envelope(scores: Scores, x: sp.Symbol, low: sp.Expr, high: sp.Expr, facts: Facts) -> list[_Zone]:
    """The lower envelope of smooth scores: intervals, each with the predictions whose score is least."""
    first, *others = scores
    zones: list[_Zone] = [(low, high, [first])]
    for action in others:
        finer: list[_Zone] = []
        for a, b, best in zones:
            for c, d, sign in sign_chart(scores[action] - scores[best[0]], x, a, b, facts):
                winners = {-1: [action], 0: [*best, action], 1: best}[sign]
                finer.append((finer.pop()[0] if finer and finer[-1][2] == winners else c, d, winners))
        zones = finer
    return zones


def _ties(zones: list[_Zone], crossings: set[sp.Expr], x: sp.Symbol) -> Iterator[Tie]:
    for before, (low, high, best) in zip([None, *zones], zones):
        if before and low in crossings:
            yield sp.Eq(x, low, evaluate=False), tuple(dict.fromkeys(before[2] + best))
        if len(best) > 1:
            yield sp.And(*ActionInterval(low, high).conditions(x)), tuple(best)
