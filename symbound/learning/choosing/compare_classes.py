"""Comparing the Rademacher complexities of several classes on one sample."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations
from operator import or_
from typing import Any

import sympy as sp

from symbound import limits
from symbound.complexity.empirical_complexity import computed_complexity
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.enclosed import ends_of_sum
from symbound.derivation.long_numbers import printed_length
from symbound.derivation.notation.textbook_form import enclosure, factored
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Proof, Prose, Table, say
from symbound.errors import InputError
from symbound.language.numbers import from_python
from symbound.learning.choosing.numbered_classes import (
    as_candidate,
    as_classes,
    name_of,
    rounded,
    stated_together,
)
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.model.aliases import Seed
from symbound.model.blackbox import BlackBoxClass
from symbound.model.class_tree import FunctionClass
from symbound.model.column_order import with_ordered_columns
from symbound.model.constants import Constants
from symbound.model.sample import Sample, SampleLike
from symbound.model.setting import SIZE
from symbound.numerics.effort import Effort
from symbound.numerics.rounding import without_floats


def compare_classes(
    classes: Iterable[FunctionClass],
    sample: SampleLike | None = None,
    *,
    convention: str = "standard",
    method: str = "auto",
    draws: int = 1000,
    delta: float = 1e-3,
    rng: Seed = 0,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """How much richer one class is than another.

    The value is the empirical Rademacher complexity of the last class, less that of the first.

    Parameters
    ----------
    classes, sample
        Two or more classes, and the points on which all are measured.
    convention, method, draws, delta, rng, timeout
        As in `empirical_rademacher`. Classes whose complexity is sampled share `delta` equally.

    Returns
    -------
    Result
        `.complexities` has the Result for each class, and `.ratios` its value over that of the first.

    Examples
    --------
    >>> import symbound as sb
    >>> r = sb.compare_classes([sb.classes.polynomials(0), sb.classes.polynomials(1)], [1, 2])
    >>> r.value, r.ratios
    (1, (1, 3))
    """
    candidates = as_classes(classes, least=2)
    if any(isinstance(each, BlackBoxClass) for each in candidates):
        raise InputError("A black box has only an estimate, which cannot be compared. Type its formula.")
    effort = Effort.of(method, timeout=timeout, draws=draws, delta=delta, rng=rng)
    sample = None if sample is None else with_ordered_columns(sample, *candidates)
    _check_constants(candidates, sample)
    options: dict[str, Any] = {"convention": convention, "method": method, "draws": effort.draws}
    options |= {"rng": effort.seed, "timeout": timeout and float(timeout)}
    share = effort.delta / len(candidates)
    found = [computed_complexity(each, sample, delta=share, progress=False, **options) for each in candidates]
    if found[0].upper.has(sp.oo):
        verb = "is" if found[0].lower.has(sp.oo) else "may be"
        raise InputError(
            f"The first class {verb} infinitely rich on this sample, so no difference can be taken. Bound "
            "its parameters, or put the smaller class first."
        )
    proof = Proof(nt.Terms(nt.Complexity(name_of(len(found) - 1)), nt.Product(-1, nt.Complexity(name_of(0)))))
    for k, each in enumerate(found):
        proof.steps += as_candidate(each.derivation.steps, k)
    proof.equals(_difference(found[0], found[-1]), EVALUATION, say("Subtract."))
    values = _with_shared_symbols([each.value for each in found])
    is_known = [values[0] != 0 and (each.kind == "exact" or not each.upper.has(sp.oo)) for each in found]
    ratios = tuple(sp.factor_terms(v / values[0]) if known else None for v, known in zip(values, is_known))
    confidence, remarks = sp.S.One, [_caveat(found)]
    if any(each.confidence != 1 for each in found):
        confidence = 1 - from_python(effort.delta)
        remarks.insert(0, say("All of this holds with probability at least {}.", nt.Decimal(confidence)))
    givens = stated_together([each.derivation.givens for each in found])
    title, table = "Classes compared on one sample", _table(found, ratios)
    question = {
        "ask": "compare-classes",
        "classes": [each._as_data() for each in candidates],
        "sample": sample,
    }
    own = {symbol.name: symbol for value in values for symbol in value.free_symbols}
    return result_of(
        Derivation(title, givens, tuple(proof.steps), tuple(remarks), table),
        question | options | {"delta": effort.delta},
        {symbol: own.get(symbol.name, symbol) for symbol in proof.current.atoms(sp.Symbol)},
        confidence=confidence,
        convention=convention,
        parts={"complexities": tuple(found), "ratios": ratios},
    )


def _check_constants(candidates: Sequence[FunctionClass], sample: Sample | None) -> None:
    """Refuse classes that contradict each other, or the sample, about a constant that they share."""
    shared = reduce(
        or_, (each._constants for each in candidates), sample._constants if sample else Constants()
    )
    shared.resolve({"n": sp.Integer(sample.size) if sample and sample.size else SIZE})


def _with_shared_symbols(values: Sequence[sp.Expr]) -> list[sp.Expr]:
    """Rewrite the values with one symbol for each name, since each class gave it assumptions of its own."""
    symbols = {symbol.name: symbol for value in values for symbol in value.free_symbols}
    return [value.xreplace({each: symbols[each.name] for each in value.free_symbols}) for value in values]


def _difference(first: Result, last: Result) -> sp.Expr:
    ends = _with_shared_symbols(
        [without_floats(end) for each in (first, last) for end in nt.ends(each.derivation[-1].right)]
    )
    best, low, high = ends_of_sum([nt.Within(*ends[3:])], [nt.Within(*ends[:3])])
    is_exact = first.kind == last.kind == "exact" or last.lower is sp.oo
    return factored(best) if is_exact else enclosure(best, low, high)


def _table(found: Sequence[Result], ratios: Sequence[sp.Expr | None]) -> Table:
    rows = tuple(
        (name_of(k), _short(each.derivation[-1].right), _ratio(ratio))
        for k, (each, ratio) in enumerate(zip(found, ratios))
    )
    return Table((say("class"), say("complexity"), say("ratio to {}", name_of(0))), rows)


def _short(value: sp.Expr) -> sp.Expr:
    plain = nt.plain(value)
    return rounded(plain) if not isinstance(value, nt.Within) and printed_length(value) > 24 else value


def _ratio(ratio: sp.Expr | None) -> sp.Expr:
    if ratio is None:
        return nt.Mark("none")
    return ratio if ratio.is_Rational and ratio.q < 100 else rounded(ratio)


def _caveat(found: list[Result]) -> Prose:
    """The remark that the comparison holds on this sample only, and whether two enclosures overlap."""
    numeric = [each for each in found if each.lower.is_number and each.upper.is_number]
    overlap = any(
        "enclosure" in (a.kind, b.kind) and a.lower <= b.upper and b.lower <= a.upper
        for a, b in combinations(numeric, 2)
    )
    doubt = " Where two enclosures overlap, either class may be the richer." if overlap else ""
    return say("These sizes belong to this sample, and may differ on other points.{}", doubt)
