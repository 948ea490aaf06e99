"""The public question: how much richer one class is than another, on the same sample."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import sympy as sp

from symbound import limits
from symbound.complexity.empirical import empirical_rademacher
from symbound.derivation import notation as nt
from symbound.derivation.arranging import enclosure, factored
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import EVALUATION, Derivation, Proof, Prose, Table, say
from symbound.errors import InputError
from symbound.language.numbers import from_python
from symbound.learning.choosing.candidates import (
    as_candidate,
    as_classes,
    name_of,
    rounded,
    stated_together,
)
from symbound.model.blackbox import BlackBoxClass
from symbound.model.classes import FunctionClass
from symbound.model.sample import as_sample
from symbound.numerics.effort import Effort
from symbound.numerics.rounding import without_floats


def compare_classes(
    classes: Sequence[FunctionClass],
    sample: Any = None,
    *,
    convention: str = "standard",
    method: str = "auto",
    draws: int = 1000,
    delta: float = 1e-3,
    rng: Any = 0,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """The empirical Rademacher complexity of the last class, less that of the first.

    `.complexities` has the Result for each class, and `.ratios` its value over that of the first. Classes
    whose complexity is sampled share `delta` equally.
    """
    candidates = as_classes(classes, least=2)
    if any(isinstance(each, BlackBoxClass) for each in candidates):
        raise InputError("A black box has only an estimate, which cannot be compared. Type its formula.")
    effort = Effort.of(method, limits.TOL, limits.ATOL, timeout, draws=draws, delta=delta, rng=rng)
    sample = None if sample is None else as_sample(sample)
    options: dict[str, Any] = {"convention": convention, "method": method, "draws": effort.draws}
    options |= {"rng": effort.seed, "timeout": timeout and float(timeout)}
    share = effort.delta / len(candidates)
    found = [
        empirical_rademacher(each, sample, delta=share, progress=False, **options) for each in candidates
    ]
    first, last = found[0], found[-1]
    if first.upper.has(sp.oo):
        raise InputError(
            "The first class is infinitely rich on this sample, so no difference can be taken. Bound its "
            "parameters, or put the smaller class first."
        )
    names = [nt.Complexity(name_of(k)) for k in range(len(found))]
    proof = Proof(nt.Terms(names[-1], nt.Product(-1, names[0])))
    for k, each in enumerate(found):
        proof.steps += as_candidate(each.derivation.steps, k)
    ends = [nt.ends(each.derivation[-1].right) for each in (first, last)]
    gaps = [
        without_floats(ends[1][own]) - without_floats(ends[0][other])
        for own, other in ((0, 0), (1, 2), (2, 1))
    ]
    is_exact = first.kind == last.kind == "exact" or last.lower is sp.oo
    proof.equals(factored(gaps[0]) if is_exact else enclosure(*gaps), EVALUATION, say("Subtract."))
    ratios = tuple(sp.factor_terms(each.value / first.value) if first.value != 0 else None for each in found)
    rows = tuple(
        (name_of(k), _short(each.derivation[-1].right), _ratio(ratio))
        for k, (each, ratio) in enumerate(zip(found, ratios))
    )
    titles = (say("class"), say("complexity"), say("ratio to {}", name_of(0)))
    sampled = sum(each.confidence != 1 for each in found)
    confidence = 1 - from_python(effort.delta) if sampled else sp.S.One
    remarks = [say("All of this holds with probability at least {}.", nt.Decimal(confidence))] * bool(sampled)
    derivation = Derivation(
        "Classes compared on one sample",
        stated_together([each.derivation.givens for each in found]),
        tuple(proof.steps),
        (*remarks, _caveat(found)),
        Table(titles, rows),
    )
    question = {
        "ask": "compare-classes",
        "classes": [each._as_data() for each in candidates],
        "sample": sample,
    }
    own = {symbol.name: symbol for each in found for symbol in each.value.free_symbols}
    return result_of(
        derivation,
        question | options | {"delta": effort.delta},
        {symbol: own.get(symbol.name, symbol) for symbol in gaps[0].atoms(sp.Symbol)},
        confidence=confidence,
        convention=convention,
        parts={"complexities": tuple(found), "ratios": ratios},
    )


def _short(value: sp.Expr) -> sp.Expr:
    plain = nt.plain(value)
    return rounded(plain) if not isinstance(value, nt.Within) and len(str(value)) > 24 else value


def _ratio(ratio: sp.Expr | None) -> sp.Expr:
    if ratio is None:
        return nt.Mark("none")
    return ratio if ratio.is_Rational and ratio.q < 100 else rounded(ratio)


def _caveat(found: list[Result]) -> Prose:
    numeric = [each for each in found if each.lower.is_number and each.upper.is_number]
    overlap = any(
        "enclosure" in (a.kind, b.kind) and a.lower <= b.upper and b.lower <= a.upper
        for a, b in combinations(numeric, 2)
    )
    doubt = " Where two enclosures overlap, either class may be the richer."
    return say("These sizes belong to this sample, and may differ on other points." + doubt * overlap)
