"""Fit classifiers such as thresholds and intervals, by dynamic programming along one feature."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, cast

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.steps import Prose, say
from symbound.learning.fitting.boundaries import parameters_for
from symbound.learning.fitting.task import BestFit
from symbound.model.classifier import Branch, Classifier, Point
from symbound.shattering.labeling_masks import mask_of
from symbound.shattering.line_family import LineFamily, line_family


@dataclass(frozen=True)
class Cuts:
    """A cheapest labeling and its parameters. Labels change at most `most` times along `features`."""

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
    ranks: Any  # the index of each point's value in `places`


@dataclass(frozen=True)
class _Sweep:
    """A task's points sorted along one feature, in groups with equal values of that feature."""

    line: _Line
    start: int  # the first label, as 0 or 1
    ranks: Any  # the index of each group's value in `line.places`
    groups: Any  # the group of each point
    prefix: Any  # prefix sums of the gains, by group
    tables: list[Any]

    def flags(self, places: Sequence[int]) -> Any:
        """The label of each point, as 0 or 1, when the label changes at these groups."""
        return (np.searchsorted(places, self.groups, side="right") + self.start) % 2

    def runs(self, places: Sequence[int]) -> list[tuple[sp.Expr, sp.Expr]]:
        """The first and the last value of the feature in each run of equal labels."""
        values = [self.line.places[rank] for rank in self.ranks]
        return [(values[a], values[b - 1]) for a, b in pairwise([0, *places, len(values)])]


def best_cuts(task: BestFit, classifier: Classifier, gains: Sequence[int]) -> Cuts | None:
    """Find the cheapest labeling, where a labeling costs the sum of `gains` over its positive points.

    Returns None unless the class's labelings depend only on the order of the points along a feature.
    """
    if "lines" not in task.family.known:
        task.family.known["lines"] = _lines(task, classifier)
    lines = cast("list[_Line]", task.family.known["lines"])
    if not lines:
        return None
    cheapest = _cheapest([sweep for line in lines for sweep in _sweeps(line, task.rows, gains)])
    sweep, places = next(cheapest)
    flags = sweep.flags(places)
    distinct = {flags.tobytes()}  # several lines may give one labeling
    for other, changes in cheapest:
        if len(distinct) == limits.COUNTED_TIES:
            break
        distinct.add(other.flags(changes).tobytes())
    line = sweep.line
    point = parameters_for(line.branch, line.family, sweep.runs(places), sweep.start, task.effort.deadline)
    if point is None:
        return None
    features = list(dict.fromkeys(each.family.feature for each in lines if each.family.feature != 0))
    words = say("any one of {}", nt.Listing(*features)) if len(features) > 1 else (features[0],)
    values = point | line.branch.pinned
    most = max(max(each.family.changes) for each in lines)
    return Cuts(
        mask_of(flags.tolist()), {w: values[w] for w in classifier.parameters}, len(distinct), words, most
    )


def _lines(task: BestFit, classifier: Classifier) -> list[_Line]:
    facts, found = task.facts, []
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


def _sweeps(line: _Line, rows: Sequence[int], gains: Sequence[int]) -> Iterator[_Sweep]:
    """Yield one sweep that starts with the label 0, and one that starts with 1."""
    ranks, groups = np.unique(line.ranks[np.asarray(rows)], return_inverse=True)
    sums = np.zeros(len(ranks) + 1, dtype=object)
    np.add.at(sums, groups + 1, np.array(gains, dtype=object))
    prefix = np.cumsum(sums)
    for start, most in enumerate(line.family.changes):
        yield _Sweep(line, start, ranks, groups, prefix, _tables(prefix, start, min(most, len(ranks) - 1)))


def _cheapest(sweeps: Sequence[_Sweep]) -> Iterator[tuple[_Sweep, list[int]]]:
    """Yield each labeling of least cost as the groups where its label changes, fewest changes first."""
    lowest = min(table[-1] for sweep in sweeps for table in sweep.tables)
    for changes in range(max(len(sweep.tables) for sweep in sweeps)):
        for sweep in sweeps:
            if changes < len(sweep.tables) and sweep.tables[changes][-1] == lowest:
                yield from ((sweep, places) for places in _traced(sweep, changes, len(sweep.ranks)))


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


def _traced(sweep: _Sweep, changes: int, end: int) -> Iterator[list[int]]:
    """The groups at which the label changes, for each labeling that reaches tables[changes][end]."""
    if changes == 0:
        yield []
        return
    tables, prefix = sweep.tables, sweep.prefix
    rest = (prefix[end] - prefix[changes:end]) * ((sweep.start + changes) % 2)
    fitting = np.flatnonzero(tables[changes - 1][changes:end] + rest == tables[changes][end])
    for place in map(int, fitting + changes):
        yield from ([*earlier, place] for earlier in _traced(sweep, changes - 1, place))
