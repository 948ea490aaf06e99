"""The cheapest labeling with few changes along one feature, and parameters that give it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, cast

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.steps import Prose, say
from symbound.language.meaning import compare
from symbound.learning.fitting.task import Task
from symbound.model.classifier import Branch, Classifier, Point
from symbound.model.recognition.constraints import Relation, affine, comparisons_in
from symbound.numerics.deadline import Deadline
from symbound.shattering.families import LineFamily, line_family
from symbound.shattering.found import mask_of

_PLACE = sp.Dummy(real=True)


@dataclass(frozen=True)
class Cuts:
    mask: int
    point: Point
    ties: int
    features: Prose
    most: int


@dataclass(frozen=True)
class _Line:
    branch: Branch
    family: LineFamily
    places: list[sp.Expr]  # the distinct values of the feature on the whole sample, in order
    ranks: Any  # of each point among them


def best_cuts(task: Task, classifier: Classifier, gains: Sequence[int]) -> Cuts | None:
    """A labeling costs the sum of `gains` over its positive points. None unless only order matters."""
    if "lines" not in task.family.known:
        task.family.known["lines"] = _lines(task, classifier)
    lines = cast("list[_Line]", task.family.known["lines"])
    if not lines:
        return None
    options = []
    for line in lines:
        used, groups = np.unique(line.ranks[np.asarray(task.rows)], return_inverse=True)
        sums = np.zeros(len(used) + 1, dtype=object)
        np.add.at(sums, groups + 1, np.array(gains, dtype=object))
        for start, most in enumerate(line.family.changes):
            tables = _tables(np.cumsum(sums), start, min(most, len(used) - 1))
            options += [
                (c, tables[c][-1], line, used, groups, start, tables, sums) for c in range(len(tables))
            ]
    lowest = min(option[1] for option in options)
    best = (
        (line, used, start, places, (np.searchsorted(places, groups, side="right") + start) % 2)
        for changes, value, line, used, groups, start, tables, sums in sorted(options, key=lambda o: o[0])
        if value == lowest
        for places in _traced(tables, np.cumsum(sums), start, changes, len(used))
    )
    line, used, start, places, flags = next(best)
    distinct = {flags.tobytes()}
    while len(distinct) < limits.COUNTED_TIES and (
        more := list(islice(best, limits.COUNTED_TIES - len(distinct)))
    ):
        distinct |= {each[-1].tobytes() for each in more}
    runs = [(line.places[used[a]], line.places[used[b - 1]]) for a, b in pairwise([0, *places, len(used)])]
    point = parameters_for(line.branch, line.family, runs, start, task.effort.deadline)
    if point is None:
        return None
    features = list(dict.fromkeys(each.family.feature for each in lines if each.family.feature != 0))
    words = say("any one of {}", nt.Listing(*features)) if len(features) > 1 else (features[0],)
    values = point | line.branch.pinned
    most = max(max(each.family.changes) for each in lines)
    return Cuts(
        mask_of(flags.tolist()), {w: values[w] for w in classifier.parameters}, len(distinct), words, most
    )


def _lines(task: Task, classifier: Classifier) -> list[_Line]:
    facts, found = task.setting.facts, []
    if classifier.requirements or task.has_symbols(classifier.condition):
        return []
    for branch in classifier.branches(facts):
        family = line_family([branch], facts, task.effort.deadline)
        if family is None or task.has_symbols(*branch.constraints):
            return []
        keys = task.setting.values(family.feature)
        if not all(key.is_Rational for key in keys):
            return []
        places = sorted(set(keys), key=lambda key: (key.p // key.q, key.p % key.q / key.q, key))
        if not all(family.room.contains(end, facts) for end in (places[0], places[-1])):
            return []
        rank = {place: k for k, place in enumerate(places)}
        found.append(_Line(branch, family, places, np.array([rank[key] for key in keys])))
    return found if any(line.family.feature != 0 for line in found) else []


def _tables(prefix: Any, start: int, most: int) -> list[Any]:
    """tables[c][g] is the least cost of the first g groups with exactly c changes of label."""
    tables: list[Any] = []
    for changes in range(most + 1):
        own = prefix * ((start + changes) % 2)
        table = np.full(len(prefix), None, dtype=object)
        before = np.minimum.accumulate(tables[-1][changes:-1] - own[changes:-1]) if changes else 0
        table[changes + 1 :] = before + own[changes + 1 :]
        tables.append(table)
    return tables


def _traced(tables: list[Any], prefix: Any, start: int, changes: int, end: int) -> Iterator[list[int]]:
    """The groups at which the label changes, for each labeling that reaches tables[changes][end]."""
    if changes == 0:
        yield []
        return
    rest = (prefix[end] - prefix[changes:end]) * ((start + changes) % 2)
    fitting = np.flatnonzero(tables[changes - 1][changes:end] + rest == tables[changes][end])
    for place in map(int, fitting + changes):
        yield from ([*earlier, place] for earlier in _traced(tables, prefix, start, changes - 1, place))


def boundaries(branch: Branch, family: LineFamily) -> tuple[sp.Basic, dict[sp.Symbol, sp.Expr]] | None:
    """The condition at a place along the feature, and the place at which each parameter changes it."""
    along, cuts = {}, {}
    for comparison in comparisons_in(branch.condition):
        relation = Relation.of(comparison)
        level, moving = relation.excess.as_independent(sp.Indexed, as_Add=True)
        excess = level + sp.cancel(moving / family.feature) * _PLACE
        form = affine(excess, {_PLACE, *branch.parameters})
        if form is None or len(form[0]) != 2 or excess.has(sp.Indexed):
            return None
        along[comparison] = compare(excess, relation.operator, sp.S.Zero)
        (symbol,) = form[0].keys() - {_PLACE}
        cuts[symbol] = -(form[0][symbol] * symbol + form[1]) / form[0][_PLACE]
    return branch.condition.xreplace(along), cuts


def parameters_for(
    branch: Branch,
    family: LineFamily,
    runs: Sequence[tuple[sp.Expr, sp.Expr]],
    start: int,
    deadline: Deadline,
) -> Point | None:
    """That give the runs alternating labels. Boundaries lie between runs, so one point speaks for a run."""
    import z3  # which is slow to import

    from symbound.numerics.solver import Query

    room, query = family.room, Query()
    found = boundaries(branch, family) if branch.condition.has(sp.Indexed) else (branch.condition, {})
    if found is None:
        return None
    condition, cuts = query.condition(found[0]), found[1]

    def labelled(place: sp.Expr, run: int) -> z3.BoolRef:
        holds = query.renamed(condition, {_PLACE: place})
        return holds if (start + run) % 2 else z3.Not(holds)

    first, last = runs[0][0], runs[-1][1]
    edges = [first - 2 if room.low.is_infinite else room.low, *(end for run in runs for end in run)]
    edges.append(last + 2 if room.high.is_infinite else room.high)
    gaps = list(zip(edges[::2], edges[1::2]))
    middles = [(a + b) / 2 for a, b in gaps]
    query.add(*map(query.condition, branch.constraints), *(labelled(run[0], k) for k, run in enumerate(runs)))
    places = list(map(query.term, cuts.values()))
    midway = [z3.Or(*(place == query.term(middle) for middle in middles)) for place in places]
    # Boundaries that the labeling does not need should leave no trace beyond the sample.
    tidy = [labelled(middles[0], 0), labelled(middles[-1], len(runs) - 1)]
    apart = [
        z3.Or(place < query.term(low), place > query.term(high)) for place in places for low, high in runs
    ]
    for wishes in ([*midway, *tidy], midway, apart):
        if query.check(deadline, *wishes):
            return {w: query.value(w) for w in branch.parameters}
    return None
