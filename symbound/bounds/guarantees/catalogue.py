"""All theorems by name, and the one that the declarations call for."""

import difflib
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from symbound.bounds.concentration import THEOREMS as FOR_TEST_SETS
from symbound.bounds.guarantees import counting, losses, pac_bayes, rademacher, sampled
from symbound.bounds.guarantees.case import Case
from symbound.bounds.guarantees.claims import Claim, Theorem
from symbound.bounds.guarantees.request import Request
from symbound.bounds.guarantees.supplied import is_empirical
from symbound.derivation.result import Result
from symbound.derivation.steps import Lemma
from symbound.errors import InputError
from symbound.model.described import AbstractClass

THEOREMS: Mapping[str, Theorem] = MappingProxyType(
    {
        each.lemma.name: each
        for family in (rademacher, counting, pac_bayes, sampled)
        for each in family.THEOREMS
    }
)
# The arguments that only some theorems read. No argument is ignored in silence.
_READERS = {
    "margin": (rademacher.MARGIN,),
    "prior": (counting.OCCAM,),
    "kl": (pac_bayes.KL_FORM, pac_bayes.MCALLESTER),
    "complexity": tuple(each.lemma for each in rademacher.THEOREMS),
}


def lemma_of(name: str) -> Lemma:
    """The statement of a theorem for a class, or of one for a test set."""
    return FOR_TEST_SETS[name][0] if name in FOR_TEST_SETS else THEOREMS[name].lemma


def claim_for(request: Request, name: object) -> tuple[Case, Claim]:
    """By the named theorem or, with None, by the one that fits."""
    theorem = None if name is None else _named(name)
    if name == rademacher.SQUARED.name and request.cost is None and request.cost_range is None:
        request = replace(request, cost="squared")
    case = Case(request)
    theorem = theorem or _fitting(case)
    if unread := unread_argument(request, theorem):
        fits = _READERS[unread][0].name
        raise InputError(f'{theorem.lemma.name} makes no use of {unread}=. Leave it out, or use "{fits}".')
    if request.form is not None and request.form not in theorem.forms:
        raise InputError(f"{theorem.lemma.name} has no {request.form} form. Leave out form=.")
    if theorem not in sampled.THEOREMS:
        _check_sampling(request, theorem)
    form = default_form(case)
    return case, theorem.apply(case, form if form in theorem.forms else "".join(theorem.forms))


def unread_argument(request: Request, theorem: Theorem) -> str | None:
    given = (key for key in _READERS if getattr(request, key) is not None)
    return next((key for key in given if theorem.lemma not in _READERS[key]), None)


def _check_sampling(request: Request, theorem: Theorem) -> None:
    if request.method == "monte-carlo" and (not theorem.forms or request.complexity is not None):
        raise InputError(f"Here {theorem.lemma.name} has no complexity to sample. Leave out method=.")
    if request.method != "monte-carlo" and request.draws is not None:
        raise InputError('draws= goes with method="monte-carlo", or with the theorem "mcera-direct".')


def default_form(case: Case) -> str:
    request = case.request
    if request.form:
        return request.form
    if isinstance(request.complexity, Result):
        return "empirical" if is_empirical(request.complexity) else "expected"
    # Beside points, a bare number may be either complexity. The empirical form is valid for both.
    needs_points = case.stated_complexity is not None or not case.distribution
    return "empirical" if case.observed and needs_points else "expected"


def _named(name: object) -> Theorem:
    if isinstance(name, str) and name in THEOREMS:
        return THEOREMS[name]
    if isinstance(name, str) and name in FOR_TEST_SETS:
        raise InputError(f"{name} holds for one predictor that was fixed beforehand. Use holdout_bound.")
    near = difflib.get_close_matches(str(name), THEOREMS, 1)
    advice = f"Did you mean {near[0]!r}?" if near else f"Use one of {', '.join(THEOREMS)}."
    raise InputError(f"Unknown theorem {str(name)[:40]!r}. {advice}")


def _fitting(case: Case) -> Theorem:
    """No value from the sample may enter this choice, or it would cost a share of δ."""
    request = case.request
    bounded = rademacher.EXPECTED if default_form(case) == "expected" else rademacher.EMPIRICAL
    is_bare = isinstance(case.described, AbstractClass) and request.complexity is None and not request.form
    if case.margin is not None:
        lemma = rademacher.MARGIN
    elif case.kl is not None:
        numbers = (case.kl, case.stated_cost, case.size, case.delta, *(case.cost_range or ()))
        is_numeric = all(value is not None and value.is_number for value in numbers)
        lemma = pac_bayes.KL_FORM if is_numeric else pac_bayes.MCALLESTER
    elif case.prior is not None:
        lemma = counting.OCCAM
    elif is_bare and counting.class_size(case) is not None:
        lemma = counting.FINITE
    elif case.outputs and case.is_zero_one:
        lemma = (
            counting.MOHRI if is_bare and case.hypotheses and not request.two_sided else rademacher.LECTURE
        )
    elif case.outputs or case.cost_range:
        lemma = bounded
    else:
        lemma = rademacher.SQUARED if losses.named_cost(case)._name == "squared" else rademacher.LIPSCHITZ
    return THEOREMS[lemma.name]
