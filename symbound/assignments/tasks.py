"""The sentence that sets each question. It may name the method, and never a value that solving found."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import sympy as sp

from symbound.assignments.statement import shown
from symbound.bounds.guarantees.catalogue import lemma_of
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, listed, say
from symbound.model.arguments import shown as as_decimal
from symbound.model.setting import SIZE
from symbound.questions.spellings import items
from symbound.suprema.algebra import CLASS

Keys = Mapping[str, Any]
_F, _X, _K, _D, _DELTA = sp.symbols("f x k d delta")
_VALIDATING = ("cross-validate", "compare-selection")
_LISTED_IN_FOLDS = 500  # points
_SETTINGS = {
    "cost_range": "every cost lies in {}",
    "margin": "the margin is {}",
    "prior": "the hypothesis has the weight {}",
    "kl": "the posterior's divergence from the prior is {}",
    "complexity": "the complexity is at most {}",
    "errors": "the predictor makes {} errors",
    "variance": "the costs have the sample variance {}",
    "empirical_costs": "the least empirical costs of the classes are {}",
    "weights": "the classes have the weights {}",
}
_GROWTH = {
    "sauer": st.Binomials(_K, _D),
    "polynomial": nt.Terms(nt.Power(_K, _D), 1),
    "exponential": nt.Power(nt.Over(nt.Product(sp.E, _K), _D), _D),
}
_GROWTH_LEMMAS = {
    "sauer-polynomial": "polynomial",
    "sauer-exponential": "exponential",
    "sauer-shelah": "sauer",
}
_CHAINS = {
    "massart": "Massart's lemma",
    "massart-centred": "Massart's lemma, after taking off the mean vector",
    "growth-bound": "Massart's lemma and the growth function",
    "sauer-shelah": "Massart's and Sauer's lemmas",
    "linear-l2": "the Cauchy-Schwarz and Jensen inequalities",
    "linear-l1": "Hölder's inequality and Massart's lemma",
    "linear-lp": "the Hölder and Khintchine inequalities",
    "kernel-trace": "the trace of the kernel",
    "relu-two-layer": "contraction through the hidden layer",
    "golowich-depth": "the bound of Golowich, Rakhlin and Shamir",
    "dudley": "Dudley's integral",
    "monotonicity": "the range of the predictions",
}
_PARTS = {
    "bias_squared": "squared bias",
    "bayes": "least possible cost",
    "approximation": "approximation error",
    "estimation": "estimation error",
    "fit": "empirical cost of the fit",
}


def task_of(result: Result, part: str) -> Prose:
    keys = result.problem
    name = _PARTS.get(part, part.replace("_", " "))
    name += " of the fit, without the penalty" * (part == "cost" and "ridge" in keys)
    # The solution works out only the part that is asked for.
    if part and keys["ask"] in _OF_ONE_PART:
        words = _OF_ONE_PART[keys["ask"]](keys, name)
    else:
        words = _TASKS[keys["ask"]](keys, result)
        words += say(" As your final answer, state the {}.", name) * bool(part)
    kind = (result.parts[part] if part else result).kind
    return words + say(" A numerical answer will do.") * (kind in ("enclosure", "estimate"))


def gaps_in_task(result: Result, part: str) -> Iterator[str]:
    """What the key's answer rests on, though the sentence cannot tell the student."""
    keys = result.problem
    is_tested = keys["ask"] in _VALIDATING or (
        keys["ask"] in ("excess-risk", "expected-empirical-cost")
        and "predictor" not in keys
        and part not in ("bayes", "approximation")
        and not keys.keys().isdisjoint(("points", "n"))
    )
    if is_tested and (keys.get("cost") == "zero_one" or isinstance(keys.get("cost"), list)):
        yield "the answer may depend on which of several equally good classifiers is fitted"
    if keys["ask"] in _VALIDATING and sum(map(len, _folds_of(result))) > _LISTED_IN_FOLDS:
        yield "the answer depends on the folds, which are too long to list"


def _quoted(value: Any) -> sp.Expr:
    """0.05, which a problem holds as 1/20."""
    written = shown(value)
    exact = nt.plain(written)
    return as_decimal(exact) if exact.is_Rational and exact.q > 1 and 1000 % exact.q == 0 else written


def _is(name: sp.Expr, value: Any) -> sp.Expr:
    written = _quoted(value)
    return written if written.is_Symbol else nt.Chain(name, "=", written)


def _suppose(keys: Keys, *more: Prose) -> Prose:
    def value(key: str) -> sp.Expr:
        if key == "cost_range":
            return nt.Span(*map(shown, items(keys[key])), "[]")
        return nt.Listing(*map(_quoted, keys[key])) if isinstance(keys[key], list) else _quoted(keys[key])

    stated = (
        [say("the sample has {} points", _is(SIZE, keys["n"]))]
        if "n" in keys and "points" not in keys
        else []
    )
    stated += more
    stated += [
        say(words, value(key))
        for key, words in _SETTINGS.items()
        if isinstance(keys.get(key), str | int | list)
    ]
    if not stated:
        return ()
    *first, last = stated
    return say("Suppose that {}{}{}. ", listed(first, ", "), " and " * bool(first), last)


def _theorem(result: Result) -> Prose:
    form = result.parts.get("form")
    is_named = form and not str(result.theorem).startswith("rademacher-")
    lemma = lemma_of(str(result.theorem))
    return say("{}{}", lemma.called or lemma.title, f" (in its {form} form)" if is_named else "")


def _method(keys: Keys, result: Result) -> Prose:
    """The answer depends on what stands for the complexity, so the student must be told."""
    growth = keys.get("growth")
    if growth not in _GROWTH and str(result.theorem).startswith("vc-"):
        used = {step.lemma.name for step in result.derivation}
        growth = next((form for lemma, form in _GROWTH_LEMMAS.items() if lemma in used), None)
        if growth is None:
            return say(" Take the growth function from the class itself, and not from Sauer's lemma.")
    if growth in _GROWTH:
        words = " Bound the growth function at {} by {}, where {} is the VC dimension."
        return say(words, _K, _GROWTH[growth], _D)
    if "complexity" in keys or "form" not in result.parts:
        return ()
    chains = [_CHAINS[step.lemma.name] for step in result.derivation if step.lemma.name in _CHAINS]
    return say(" Bound the complexity by {}.", chains[0]) if chains else say(" Use the complexity itself.")


def _chance(keys: Keys) -> Prose:
    return say("with a chance of at most {} of being wrong", _is(_DELTA, keys["delta"]))


def _bounded(keys: Keys, result: Result) -> str:
    if result.theorem == "erm-excess-risk":
        return "the excess risk of empirical risk minimisation"
    subject = "the probability of an error" if result.theorem == "margin" else "the expected cost"
    has_start = not keys.keys().isdisjoint(("empirical_cost", "predictor", "errors", "losses"))
    start = "the mean margin cost on the sample" if result.theorem == "margin" else "the empirical cost"
    if keys.get("two_sided"):
        return f"{subject} from both sides" if has_start else f"the distance of {subject} from {start}"
    is_whole = has_start or result.theorem == "finite-class-realizable"
    return subject if is_whole else f"the excess of {subject} over {start}"


def _bound(keys: Keys, result: Result) -> Prose:
    mean = (
        [say("the predictor's mean cost is {}", _quoted(keys["empirical_cost"]))]
        if keys["ask"] == "holdout" and "empirical_cost" in keys
        else []
    )
    words = say("Use {} to bound {}, {}.", _theorem(result), _bounded(keys, result), _chance(keys))
    lead = say("A predictor is tested on new points. ") * (keys["ask"] == "holdout" and "losses" not in keys)
    return lead + _suppose(keys, *mean) + words + _method(keys, result)


def _compare(keys: Keys, result: Result) -> Prose:
    words = say("Bound {} by each theorem that applies, {}.", _bounded(keys, result), _chance(keys))
    shares = [
        each.right.args[0] if isinstance(each.right, nt.Chain) else each.right
        for step in result.derivation
        for each in step.equations
        if str(each.left) == "delta'"
    ]
    final = say(" As your final answer, state the best bound")
    if shares:
        final += say(" with {} in place of {}, which pays for picking it afterwards", shares[0], _DELTA)
    return _suppose(keys) + words + _method(keys, result) + final + say(".")


def _sample_size(keys: Keys, result: Result) -> Prose:
    words = say(
        "From what sample size on does {} keep {} down to {}, {}?",
        _theorem(result),
        _bounded(keys, result),
        _quoted(keys["gap"]),
        _chance(keys),
    )
    return _suppose(keys) + words + _method(keys, result)


def _supremum(keys: Keys, result: Result) -> Prose:
    subject = result.derivation[0].right
    return say(
        "Find {}" + (" for these signs." if "signs" in keys else ", as a formula in the signs."), subject
    )


def _chain_bound(keys: Keys, result: Result) -> Prose:
    subject = _expected(keys) if "distribution" in keys else nt.Complexity(CLASS)
    chain = _CHAINS.get(str(result.theorem).removesuffix("-expanded"))
    return say("Bound {} from above{}.", subject, f", by {chain}" if chain else "")


def _expected(keys: Keys) -> sp.Expr:
    return st.ExpectedComplexity(CLASS, shown(keys.get("n", "n")))


def _invert(keys: Keys, _: Result) -> Prose:
    unknown = shown(keys["unknown"])
    if keys.get("integer", keys["unknown"] == "n"):
        return say("Find the least whole number {} from which on this holds.", unknown)
    return say("Find the value of {} at which this begins or ceases to hold.", unknown)


def _fitted(keys: Keys) -> Prose:
    return say(
        "A hypothesis {} is fitted to {} random points by empirical risk minimisation. ",
        st.Hat(_F),
        _is(SIZE, keys["n"]),
    )


def _unbiased(keys: Keys, _: Result) -> Prose:
    if "predictor" in keys:
        words = "Find the expectation of the empirical cost on {} random points. Is that the expected cost?"
        return say(words, _is(SIZE, keys["n"]))
    return _fitted(keys) + say("Find the expectation of its empirical cost. Is that its expected cost?")


def _place(keys: Keys) -> Prose:
    return say("at {}", nt.Chain(_X, "=", shown(keys["at"]))) if "at" in keys else say("averaged over {}", _X)


def _spread(keys: Keys, _: Result) -> Prose:
    words = "Split its expected squared cost, {}, into squared bias, variance and noise, and add them up."
    return _fitted(keys) + say(words, _place(keys))


def _spread_part(keys: Keys, name: str) -> Prose:
    if name == "mean predictor":
        place = say(" {}", _place(keys)) * ("at" in keys)
        return _fitted(keys) + say("Find its mean prediction{}.", place)
    words = "Its expected squared cost, {}, splits into squared bias, variance and noise. Find the {}."
    return _fitted(keys) + say(words, _place(keys), name)


def _whose(keys: Keys) -> str:
    return "this predictor" if "predictor" in keys else "the empirical risk minimiser"


def _excess_part(keys: Keys, name: str) -> Prose:
    owners = {"estimation error": say(" of {}", _whose(keys)), "approximation error": say(" of {}", CLASS)}
    return say("Find the {}{}.", name, owners.get(name, say(" of any function of {}", _X)))


def _excess(keys: Keys, _: Result) -> Prose:
    if keys.keys().isdisjoint(("predictor", "points")):
        return say("Find the approximation error of {}.", CLASS)
    words = "Find the excess risk of {}, and split it into approximation and estimation error."
    return say(words, _whose(keys))


def _folds_of(result: Result) -> Sequence[Sequence[int]]:
    return result.parts.get("folds") or result.by_validation.folds  # type: ignore[no-any-return]


def _folds(result: Result) -> Prose:
    folds = _folds_of(result)
    if sum(map(len, folds)) > _LISTED_IN_FOLDS:
        return say("{}-fold cross-validation", len(folds))
    words = say("cross-validation, whose folds hold the points numbered {}", _numbered(folds))
    given = result.problem.get("folds")
    if given and isinstance(given[0], list) and isinstance(given[0][0], list):
        words += say(", and whose fits are to the points {}", _numbered([train for train, _ in given]))
    return words


def _numbered(sets: Sequence[Sequence[int]]) -> str:
    """As words, since a long formula would not break between lines."""
    return ", ".join("{" + ", ".join(str(index + 1) for index in each) + "}" for each in sets)


def _select(keys: Keys, result: Result) -> Prose:
    chosen = result.parts.get("by_bound", result)
    shared = "" if "weights" in keys else " The classes share that chance equally."
    ways = [(_theorem(bound), _method(keys, bound)) for bound in chosen.bounds]
    if len(set(ways)) == 1:
        whose, method = say("for which {} gives the least bound", ways[0][0]), ways[0][1]
    else:  # to name only the winner's way would give the winner away
        each = (say(" For class {}, use {}.{}", k, *way) for k, way in enumerate(ways, 1))
        whose, method = say("with the least bound"), listed(list(each), "")
    words = say("Choose the class {}, {}." + shared + " State that bound.", whose, _chance(keys))
    after = say(" Then choose by {}, and compare.", _folds(result)) if chosen is not result else ()
    return _suppose(keys) + words + method + after


def _plain(words: str, *fillers: sp.Basic) -> Callable[[Keys, Result], Prose]:
    return lambda *_: say(words, *fillers)


_TASKS: Mapping[str, Callable[[Keys, Result], Prose]] = MappingProxyType(
    {
        "rademacher": _plain("Find the empirical Rademacher complexity {}.", nt.Complexity(CLASS)),
        "sup": _supremum,
        "labelings": _plain("How many labelings can {} give this sample?", CLASS),
        "growth": lambda keys, r: say(
            "{} the growth function {}.",
            "Bound" if r.kind == "upper_bound" else "Find",
            nt.Growth(CLASS, shown(keys["n"])),
        ),
        "vc": _plain("Find the VC dimension of {}, and justify it.", CLASS),
        "expected-rademacher": lambda keys, _: say("Find the Rademacher complexity {}.", _expected(keys)),
        "rademacher-bound": _chain_bound,
        "compare-classes": lambda _, r: say(
            "Find the empirical Rademacher complexity of each class, and then {}.", r.derivation[-1].left
        ),
        "bound": _bound,
        "compare": _compare,
        "sample-size": _sample_size,
        "holdout": _bound,
        "invert": _invert,
        "expected-cost": _plain("Find the expected cost of {}.", _F),
        "empirical-cost": _plain("Find the empirical cost of {}.", _F),
        "expected-empirical-cost": _unbiased,
        "optimal-predictor": _plain("Find an optimal predictor, and its expected cost."),
        "erm": lambda keys, _: say(
            "Find a hypothesis that minimises the {}, and state the minimum.".format(
                "objective" if "ridge" in keys else "empirical cost"
            )
        ),
        "excess-risk": _excess,
        "bias-variance": _spread,
        "cross-validate": lambda _, r: say("Choose a class by {}, and state its score.", _folds(r)),
        "select-class": _select,
        "compare-selection": _select,
        "falsify": _plain("Prove this claim, or give a counterexample."),
    }
)
_OF_ONE_PART: Mapping[str, Callable[[Keys, str], Prose]] = MappingProxyType(
    {"bias-variance": _spread_part, "excess-risk": _excess_part}
)
