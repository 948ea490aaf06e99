"""Rank the scores of a cross-validation, and write its derivation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.enclosed import ends_of_sum
from symbound.derivation.indices import LABEL, POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Given, Proof, Prose, Table, listed, say
from symbound.learning.choosing.folds import Folds
from symbound.learning.choosing.numbered_classes import (
    as_candidate,
    name_of,
    names_of,
    rounded,
    stated_together,
)
from symbound.learning.choosing.trials import Trial
from symbound.learning.fitting.enclosures import least_of, smallest
from symbound.learning.fitting.fit_notation import FITTED, at_point, in_one_form
from symbound.learning.fitting.fit_report import description, ridge_given
from symbound.learning.fitting.task import RIDGE
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.fitting_lemmas import K_FOLD, LEAST_SCORE
from symbound.model.costs import Cost
from symbound.numerics.facts import Facts

_SHOWN_FOLDS = 5
_CLASS, _FOLD = AuxiliarySymbol("p"), AuxiliarySymbol("j")


@dataclass(frozen=True)
class Ranking:
    """The index of the chosen class, and those of the classes that it is not known to beat."""

    best: int
    tied: Sequence[int]  # their scores are exactly the same
    overlapping: Sequence[int]  # an enclosure leaves it open whether their scores are lower

    @classmethod
    def of(cls, scores: Sequence[sp.Expr], facts: Facts) -> "Ranking":
        """Choose the first of the least scores. An enclosed score counts as its midpoint."""
        best, *equal = smallest(list(map(nt.plain, scores)), facts)
        gaps = {k: ends_of_sum([score], [scores[best]]) for k, score in enumerate(scores) if k != best}
        overlapping = [k for k, (_, low, high) in gaps.items() if low != high and not facts.positive(low)]
        return cls(best, [k for k in equal if k not in overlapping], overlapping)


def derivation_of(
    trials: Sequence[Trial], split: Folds, ranking: Ranking, penalises_bias: bool
) -> Derivation:
    givens = list(stated_together([trial.task.givens() for trial in trials]))
    if (ridges := {trial.task.ridge for trial in trials}) != {0}:
        givens.append(ridge_given(ridges, penalises_bias))
    proof = _definition(trials[0].task.cost, split)
    _least_score(trials, ranking, proof)
    remarks = (_verdict(trials[ranking.best], ranking), *_caveats(trials))
    return Derivation("Cross-validation", (*givens, _folds_given(split)), tuple(proof.steps), remarks)


def _folds_given(split: Folds) -> Given:
    fewest, most = min(map(len, split.tests)), max(map(len, split.tests))
    words = say(
        "{} folds of {} {}, {}.",
        nt.Chain(AuxiliarySymbol("k"), "=", len(split.tests)),
        most if fewest == most else say("{} to {}", fewest, most),
        "points" if most > 1 else "point",
        "as they were given" if split.seed is None else f"drawn at random with the seed {split.seed}",
    )
    if split.size <= limits.SHOWN_TERMS:
        members = nt.Listing(*(nt.Braces(*(index + 1 for index in test)) for test in split.tests))
        words += say(" Counting the points from 1, they are {}.", members)
    if split.trains:
        words += say(" Each has its own given points to fit on.")
    return Given("Folds", words)


def _definition(cost: Cost, split: Folds) -> Proof:
    name, fold = st.Sub(nt.Script("H"), _CLASS), st.Sub(AuxiliarySymbol("I"), _FOLD)
    count, own = len(split.tests), st.Sub(FITTED, nt.Listing(_CLASS, _FOLD))
    total = st.Summation(cost._written(at_point(own), LABEL[POINT]), nt.Chain(POINT, "∈", fold))
    mean = nt.average(nt.Product(nt.Over(1, nt.Bars(fold)), total), _FOLD, count)
    reason = say(
        "Hold out fold {}, and let {} be the empirical risk minimiser in {} on {}. Test it on the fold. The "
        "score of a class is the mean of these test costs.",
        fold, own, name, "the fold's training points" if split.trains else "the other points",
    )  # fmt: skip
    proof = Proof(st.Extremum("min", nt.Call(nt.Mark("CV"), name), _CLASS))
    proof.equals(st.Extremum("min", mean, _CLASS), K_FOLD, reason)
    return proof


def _least_score(trials: Sequence[Trial], ranking: Ranking, proof: Proof) -> None:
    best, scores = ranking.best, [trial.score for trial in trials]
    is_numeric = any(trial.is_numeric for trial in trials)
    is_exact = not is_numeric and not any(isinstance(score, nt.Within) for score in scores)
    table, is_rounded = _table(trials)
    reason = say(
        "Make the {} fits of each class and test them. The last column is the cost of the fit on all of the "
        "points, for comparison.{}",
        len(trials[0].costs),
        " The numbers are rounded." if is_rounded else "",
    )
    values = in_one_form(map(nt.plain, scores))
    least = nt.Smallest(*values) if len(values) > 1 else values[0]
    proof.advance("=" if is_exact else "≈", least, EVALUATION, reason, table=table)
    reason = say("The least score is that of {}.", name_of(best))
    if ranking.overlapping:
        rivals = [(name_of(k),) for k in sorted([best, *ranking.overlapping])]
        reason = say("The least score is that of {}.", listed(rivals, " or "))
    if is_exact:
        proof.equals(values[best], LEAST_SCORE, reason)
    elif is_numeric:
        proof.advance("≈", nt.Decimal(nt.plain(scores[best])), LEAST_SCORE, reason)
    else:
        value, _, upper = nt.ends(scores[best])
        lower = least_of(scores, trials[0].task.facts)[0]
        proof.equals(nt.within(value, lower, upper), LEAST_SCORE, reason)


def _table(trials: Sequence[Trial]) -> tuple[Table, bool]:
    """The table of scores, and whether they are rounded. If one is, all are, so that they can be compared."""
    folds = len(trials[0].costs) if len(trials[0].costs) <= _SHOWN_FOLDS else 0
    costs = [list(map(nt.plain, (*each.costs[:folds], each.score, each.training_cost))) for each in trials]
    is_rounded = not all(_is_simple(cost) for row in costs for cost in row)
    header = [say("class"), *(say("fold {}", j + 1) for j in range(folds)), (nt.Mark("CV"),), say("training")]
    rows = [[name_of(p), *(map(rounded, row) if is_rounded else row)] for p, row in enumerate(costs)]
    if len(set(ridges := [trial.task.ridge for trial in trials])) > 1:
        header.insert(1, (RIDGE,))
        for row, ridge in zip(rows, ridges):
            row.insert(1, ridge if _is_simple(ridge) else rounded(ridge))
    return Table(tuple(header), tuple(map(tuple, rows))), is_rounded


def _is_simple(value: sp.Expr) -> bool:
    return bool(value.is_Rational and value.q < 100)


def _verdict(trial: Trial, ranking: Ranking) -> Prose:
    best, tied = ranking.best, ranking.tied
    sentences = [say("Cross-validation picks {}, which is refitted on all of the points.", name_of(best))]
    if tied:
        sentences.append(say("It ties with {}, and the first of them is taken.", names_of(tied)))
    if ranking.overlapping:
        doubt = (
            "Its score cannot be told apart from that of {}: the enclosures overlap, so it may not be least."
        )
        sentences.append(say(doubt, names_of(ranking.overlapping)))
    return listed([*sentences, *as_candidate(tuple(description(trial.task, *trial.whole)), best)], " ")


def _caveats(trials: Sequence[Trial]) -> Iterator[Prose]:
    words = say("A score is computed from this sample and these folds, and only estimates an expected cost.")
    if len(trials) > 1:
        words += say(
            " The least score is optimistic, since it was picked for being least. Judge the chosen class on "
            "fresh data."
        )
    yield words
    if numeric := [p for p, trial in enumerate(trials) if trial.is_numeric]:
        yield say(
            "The fits of {} are numeric. The scores are those of the predictors that were found, which need "
            "not be exact minimisers.",
            names_of(numeric),
        )
    if ambiguous := [p for p, trial in enumerate(trials) if trial.is_ambiguous]:
        yield say(
            "For {}, the fit on some fold is not known to be the only minimiser, and another could score "
            "differently. Least squares takes the shortest weights if they are allowed, and a classifier on "
            "a line takes the fewest changes of label, and then the leftmost.",
            names_of(ambiguous),
        )
    if any(trial.task.family.classifier and trial.task.family.classifier.parameters for trial in trials):
        yield say(
            "The boundary of a classifier can move between the training points at no cost, and a score "
            "depends on where it is put. On a line it is put midway."
        )
