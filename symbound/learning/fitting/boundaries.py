"""Find parameters that put a classifier's boundaries between given runs of points on a line."""

from collections.abc import Sequence

import sympy as sp

from symbound.language.to_sympy import compare
from symbound.model.classifier import Branch, Point
from symbound.model.recognition.constraints import Relation, affine, comparisons_in
from symbound.numerics.deadline import Deadline
from symbound.numerics.interrupts import using_z3
from symbound.shattering.line_family import LineFamily

_PLACE = sp.Dummy(real=True)


def boundaries(branch: Branch, family: LineFamily) -> tuple[sp.Basic, dict[sp.Symbol, sp.Expr]] | None:
    """The condition as a function of the feature's value, and the boundary that each parameter sets.

    Returns None unless each comparison is affine in the feature and exactly one parameter.
    """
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


@using_z3()
def parameters_for(
    branch: Branch,
    family: LineFamily,
    runs: Sequence[tuple[sp.Expr, sp.Expr]],
    start: int,
    deadline: Deadline,
) -> Point | None:
    """Find parameters that give the runs alternating labels, beginning with `start`.

    Boundaries lie between runs, so it is enough to check one point of each run.
    """
    import z3  # which is slow to import

    from symbound.numerics.z3_solver import Query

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
