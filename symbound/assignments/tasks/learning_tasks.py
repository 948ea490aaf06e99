"""The sentences that ask about a fit, or for a choice among classes."""

from collections.abc import Iterator, Sequence

import sympy as sp

from symbound.assignments.problem_data import shown
from symbound.assignments.tasks.bound_tasks import method_of, theorem_of
from symbound.assignments.tasks.phrases import Keys, chance, named_value, suppose
from symbound.checking.grading.graded_problem import rests_on_a_tie
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, listed, say
from symbound.model.setting import SIZE
from symbound.suprema.rewrites import CLASS

_F, _X = sp.symbols("f x")
_VALIDATING = ("cross-validate", "compare-selection")
_LISTED_IN_FOLDS = 500  # points


def gaps_in_task(result: Result, part: str) -> Iterator[str]:
    """Yield what the key's answer depends on but the generated question cannot tell the student."""
    keys = result.problem
    if rests_on_a_tie(result, part):
        yield "the answer may depend on which of several equally good classifiers is fitted"
    if keys["ask"] in _VALIDATING and sum(map(len, _folds_of(result))) > _LISTED_IN_FOLDS:
        yield "the answer depends on the folds, which are too long to list"


def _fitted(keys: Keys) -> Prose:
    return say(
        "A hypothesis {} is fitted to {} random points by empirical risk minimisation. ",
        st.Hat(_F),
        named_value(SIZE, keys["n"]),
    )


def unbiased(keys: Keys, _: Result) -> Prose:
    """Ask whether the empirical cost is an unbiased estimate of the expected cost."""
    if "predictor" in keys:
        words = "Find the expectation of the empirical cost on {} random points. Is that the expected cost?"
        return say(words, named_value(SIZE, keys["n"]))
    return _fitted(keys) + say("Find the expectation of its empirical cost. Is that its expected cost?")


def _place(keys: Keys) -> Prose:
    return say("at {}", nt.Chain(_X, "=", shown(keys["at"]))) if "at" in keys else say("averaged over {}", _X)


def bias_variance(keys: Keys, _: Result) -> Prose:
    """Ask for the bias-variance decomposition."""
    words = "Split its expected squared cost, {}, into squared bias, variance and noise, and add them up."
    return _fitted(keys) + say(words, _place(keys))


def bias_variance_part(keys: Keys, name: str) -> Prose:
    """Ask for one term of the bias-variance decomposition, or for the mean prediction."""
    if name == "mean predictor":
        place = say(" {}", _place(keys)) if "at" in keys else ()
        return _fitted(keys) + say("Find its mean prediction{}.", place)
    words = "Its expected squared cost, {}, splits into squared bias, variance and noise. Find the {}."
    return _fitted(keys) + say(words, _place(keys), name)


def _whose(keys: Keys) -> str:
    return "this predictor" if "predictor" in keys else "the empirical risk minimiser"


def excess_part(keys: Keys, name: str) -> Prose:
    """Ask for one term of the excess risk."""
    owners = {"estimation error": say(" of {}", _whose(keys)), "approximation error": say(" of {}", CLASS)}
    return say("Find the {}{}.", name, owners.get(name, say(" of any function of {}", _X)))


def excess(keys: Keys, _: Result) -> Prose:
    """Ask for the excess risk and its terms, or with no predictor or sample for the approximation error."""
    if keys.keys().isdisjoint(("predictor", "points")):
        return say("Find the approximation error of {}.", CLASS)
    words = "Find the excess risk of {}, and split it into approximation and estimation error."
    return say(words, _whose(keys))


def _folds_of(result: Result) -> Sequence[Sequence[int]]:
    return result.parts.get("folds") or result.by_validation.folds  # type: ignore[no-any-return]


def folds_in_words(result: Result) -> Prose:
    folds = _folds_of(result)
    if sum(map(len, folds)) > _LISTED_IN_FOLDS:
        return say("{}-fold cross-validation", len(folds))
    words = say("cross-validation, whose folds hold the points numbered {}", _numbered(folds))
    given = result.problem.get("folds")
    if given and isinstance(given[0], list) and isinstance(given[0][0], list):
        words += say(", and whose fits are to the points {}", _numbered([train for train, _ in given]))
    return words


def _numbered(sets: Sequence[Sequence[int]]) -> str:
    """Write sets of indices, counted from 1, as plain text, since a formula would not wrap."""
    return ", ".join("{" + ", ".join(str(index + 1) for index in each) + "}" for each in sets)


def select(keys: Keys, result: Result) -> Prose:
    """Ask for the class with the least bound, and for a comparison with cross-validation if there is one."""
    chosen = result.parts.get("by_bound", result)
    shared = "" if "weights" in keys else " The classes share that chance equally."
    ways = [(theorem_of(bound), method_of(keys, bound)) for bound in chosen.bounds]
    if len(set(ways)) == 1:
        whose, method = say("for which {} gives the least bound", ways[0][0]), ways[0][1]
    else:  # to name only the winner's way would give the winner away
        each = (say(" For class {}, use {}.{}", k, *way) for k, way in enumerate(ways, 1))
        whose, method = say("with the least bound"), listed(list(each), "")
    words = say("Choose the class {}, {}." + shared + " State that bound.", whose, chance(keys))
    after = say(" Then choose by {}, and compare.", folds_in_words(result)) if chosen is not result else ()
    return suppose(keys) + words + method + after
