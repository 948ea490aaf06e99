"""The public question: all theorems that apply, side by side, and the best of them at an honest δ."""

from dataclasses import replace
from functools import reduce
from typing import Any

import sympy as sp

from symbound import limits
from symbound.bounds.guarantees import sampled
from symbound.bounds.guarantees.case import Case
from symbound.bounds.guarantees.catalogue import THEOREMS, claim_for, unread_argument
from symbound.bounds.guarantees.claims import Claim, Theorem
from symbound.bounds.guarantees.reading import bound_result
from symbound.bounds.guarantees.report import Report, Share
from symbound.bounds.guarantees.request import Request
from symbound.derivation import notation as nt
from symbound.derivation.arranging import textbook
from symbound.derivation.result import Result
from symbound.derivation.steps import Table, say
from symbound.errors import InputError, UnsupportedError
from symbound.model.classes import FunctionClass
from symbound.numerics.ranking import is_tighter, typical
from symbound.numerics.rounding import short_decimal


def compare_bounds(
    hypotheses: FunctionClass | None = None,
    *,
    n: Any = None,
    sample: Any = None,
    distribution: Any = None,
    empirical_cost: Any = None,
    predictor: Any = None,
    delta: Any = 0.05,
    two_sided: bool = False,
    cost: Any = None,
    cost_range: Any = None,
    margin: Any = None,
    growth: str = "best",
    prior: Any = None,
    kl: Any = None,
    method: str = "auto",
    draws: int | None = None,
    rng: Any = 0,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """The best bound of all theorems that apply, with each of them in `alternatives`, tightest first.

    An alternative spends all of `delta`, so it is valid if it was chosen beforehand. The result itself picks
    after seeing the data, and shares `delta` among the bounds that depend on them.
    """
    request = Request(**locals())
    case = Case(request)
    claims, rows, events = [], [], set()
    for theorem, form in _candidates(case):
        event = _event_if_unfinished(case, theorem, form)
        try:
            claim = theorem.apply(case, form)
            event = claim.event
            rows.append(bound_result(Report(case, claim), _question(case, theorem, form)))
            claims.append(claim)
        except UnsupportedError:
            pass
        except InputError:
            continue
        events.add(event)
    if not claims:
        Report(*claim_for(request, None)).steps()  # which says what is missing
        raise UnsupportedError("No theorem gives a bound here. Ask generalization_bound for the reason.")
    spent = {c.form: c.known.spent for c in claims if c.known and c.form}
    share = Share(sum(spent.values(), sp.S.Zero), len(events - {""}))
    shared = [bound_result(Report(case, claim, share), case.question("compare")) for claim in claims]
    best = reduce(lambda a, b: b if is_tighter(b.value, a.value, case.facts) else a, shared)
    return _with_table(best, sorted(zip(rows, claims), key=lambda pair: typical(pair[0].value)), share)


def _event_if_unfinished(case: Case, theorem: Theorem, form: str) -> str:
    """A theorem that might have given a bound on another sample keeps its share."""
    if theorem in sampled.THEOREMS and case.observed:
        return theorem.lemma.name
    return "empirical" if form == "empirical" else ""


def _candidates(case: Case) -> list[tuple[Theorem, str]]:
    request = case.request
    has_cost = request.empirical_cost is not None or request.predictor is not None
    left_out = {"erm-excess-risk", *["finite-class-realizable"] * (not has_cost)}
    # A margin or a posterior changes what is bounded, so only its own theorems compare. A prior does not.
    return [
        (theorem, form)
        for name, theorem in THEOREMS.items()
        for form in theorem.forms or ("",)
        if name not in left_out
        and not unread_argument(replace(request, prior=None), theorem)
        and (form != "empirical" or case.observed)
    ]


def _question(case: Case, theorem: Theorem, form: str) -> dict[str, Any]:
    name = theorem.lemma.name
    question = case.question("bound") | {"theorem": name, "form": form or None}
    if theorem not in sampled.THEOREMS and not (theorem.forms and case.request.method == "monte-carlo"):
        question |= {"method": "auto", "draws": None}
    return question if name == "occam" else question | {"prior": None}


def _with_table(best: Result, rows: list[tuple[Result, Claim]], share: Share) -> Result:
    def line(row: Result, claim: Claim) -> tuple[sp.Basic | str, ...]:
        has_forms = len(THEOREMS[claim.lemma.name].forms) > 1
        value = nt.Decimal(short_decimal(row.value, 1, 4)) if row.value.is_number else textbook(row.value)
        vacuous = {True: "yes", False: "no", None: "depends"}[row.vacuous]
        return claim.lemma.name + f" ({claim.form})" * has_forms, value, vacuous

    words = "Each bound in the table uses the whole failure probability, as if it was chosen beforehand. "
    if share.choices > 1:
        words += (
            f"The answer picks afterwards, so it pays for {share.choices} choices. Bounds that hold on one "
            "event count once, and so do all bounds whose gap is known before the sample is seen."
        )
    else:
        words += "They all hold whenever the best one does, so picking it costs nothing."
    if not best.value.is_number:
        words += " They are ranked for a large sample."
    table = Table((say("theorem"), say("bound"), say("vacuous")), tuple(line(*row) for row in rows))
    derivation = replace(
        best.derivation,
        title="Generalization bounds compared",
        remarks=(*best.derivation.remarks, say(words)),
        summary=table,
    )
    return replace(best, derivation=derivation, alternatives=tuple(row for row, _ in rows))
