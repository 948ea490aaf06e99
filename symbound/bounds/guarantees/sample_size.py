"""The public question: how many points a theorem needs to promise a gap."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy as sp

from symbound import limits
from symbound.bounds.counts import least_integer
from symbound.bounds.guarantees.case import Case
from symbound.bounds.guarantees.catalogue import report_for
from symbound.bounds.guarantees.claims import GROWTH_FALLS, Known
from symbound.bounds.guarantees.proving import gap_proof
from symbound.bounds.guarantees.report import Report
from symbound.bounds.guarantees.request import Request
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Derivation, Given, Prose, Step, say
from symbound.errors import InputError, SymboundError, UnsupportedError
from symbound.model.arguments import shown
from symbound.model.classes import FunctionClass
from symbound.model.sample import Sample, as_sample
from symbound.model.setting import SIZE
from symbound.model.statement import source_words
from symbound.numerics.leading import leading
from symbound.suprema.algebra import CLASS


def sample_size(
    hypotheses: FunctionClass | None = None,
    gap: Any = None,
    delta: Any = 0.05,
    *,
    theorem: str | None = None,
    sample: Any = None,
    distribution: Any = None,
    two_sided: bool = False,
    cost: Any = None,
    cost_range: Any = None,
    margin: Any = None,
    growth: str = "best",
    prior: Any = None,
    kl: Any = None,
    complexity: Any = None,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """The least n from which on a theorem keeps the expected cost within `gap` of the empirical one.

    That is what this theorem needs, and fewer points may well be enough. A `sample` lends only its declared
    support and its dimension. The other arguments are those of `generalization_bound`.
    """
    if gap is None:
        raise InputError("Give gap, by how much the expected cost may exceed the empirical one.")
    given = None if sample is None else as_sample(sample)
    sample = given and given._support_only()
    request = Request(
        hypotheses=hypotheses, sample=sample, distribution=distribution, delta=delta, two_sided=two_sided,
        cost=cost, cost_range=cost_range, margin=margin, growth=growth, prior=prior, kl=kl,
        complexity=complexity, timeout=timeout, n="n",
    )  # fmt: skip
    report = report_for(request, theorem)
    case, claim, name = report.case, report.claim, report.theorem.name
    if claim.form == "empirical" or claim.kl_level is not None:
        fits = "rademacher-expected" if claim.form else "pac-bayes-mcallester"
        raise InputError(f'{name} depends on a sample that is not yet drawn. Use "{fits}".')
    target = case.arguments.positive(gap, "gap")
    report, steps = _least(report, target)
    goal = say(
        "Find {}, the least sample size from which on the theorem gives {}.",
        st.Star(SIZE),
        nt.Chain(report.difference, "≤", shown(target)),
    )
    remark = say("This many points are enough by this theorem. Another argument may need fewer.")
    if case.facts.nonnegative(target - claim.costs.width):
        remark += say(" No gap exceeds {} in any case, so this promises nothing.", shown(claim.costs.width))
    givens = (*report.givens(), *_data_givens(given), Given("Goal", goal))
    unused = dict.fromkeys(("n", "form", "method", "draws", "rng"))
    return result_of(
        Derivation("Sample size", givens, tuple(steps), (remark, *report.remarks())),
        case.question("sample-size") | unused | {"theorem": theorem, "source": given and given._source},
        case.own_symbols,
        theorem=name,
    )


def _data_givens(sample: Sample | None) -> Iterator[Given]:
    if sample and (source := source_words(sample)):
        yield Given("Data", say("Only the dimension is taken from the data that were read{}.", source))


def _least(first: Report, target: sp.Expr) -> tuple[Report, list[Step]]:
    """Another chain may be the tighter one at the size that is needed, so each is solved."""
    case, claim = first.case, first.claim
    others = claim.known.others if claim.known else ()
    solved, errors = [], []
    for report in (first, *(Report(case, first.theorem, replace(claim, known=known)) for known in others)):
        try:
            steps = _solve(report, target)
        except SymboundError as error:
            errors.append(error)
            continue
        if (size := nt.plain(steps[-1].right)).is_number:
            solved.append((size, report, steps))
        elif not solved:  # formulas cannot be ranked, and the chains came in order
            return report, steps
    if not solved:
        raise errors[0]
    return min(solved, key=lambda each: each[0])[1:]


def _why_a_count_falls(case: Case, known: Known) -> Prose:
    """For a chain that is a constant times sqrt(log Π(n)/n)."""
    if not case.outputs or case.hypotheses is None:
        return ()
    with suppress(UnsupportedError):
        growth = case.capacity.log_growth(CLASS, SIZE, SIZE, case.request.growth)
        is_falling = growth.is_concave and growth.start == 1 and growth.value != 0
        if is_falling and not (known.value**2 * SIZE / growth.value).has(SIZE):
            return GROWTH_FALLS
    return ()


def _solve(report: Report, target: sp.Expr) -> list[Step]:
    case, known = report.case, report.claim.known
    proof = gap_proof(report)
    value = nt.plain(proof.current)
    if value.has(sp.Indexed):
        raise UnsupportedError("The bound depends on the points. Declare their support, or a distribution.")
    order = leading(value, SIZE)
    if order and order.limit is not None and case.facts.nonnegative(order.limit - target):
        raise UnsupportedError(
            "No sample size is enough: as n grows, this bound does not fall below the gap. The class is too "
            "rich, or its declaration says too little."
        )
    is_steady = not case.depends_on_size and not target.has(SIZE)
    falling = (known.why_falling or _why_a_count_falls(case, known)) if known and is_steady else ()
    start = int(known.start) if known and known.start.is_Integer else 1
    return proof.steps + least_integer(
        proof.current, shown(target), SIZE, case.facts, start=start, decreasing=falling
    )
