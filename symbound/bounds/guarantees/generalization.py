"""The public question: how large the expected cost can be, for every predictor of a class at once."""

from typing import Any

from symbound import limits
from symbound.bounds.guarantees.catalogue import report_for
from symbound.bounds.guarantees.reading import bound_result
from symbound.bounds.guarantees.request import Request
from symbound.derivation.result import Result
from symbound.model.classes import FunctionClass


def generalization_bound(
    hypotheses: FunctionClass | None = None,
    *,
    n: Any = None,
    sample: Any = None,
    distribution: Any = None,
    empirical_cost: Any = None,
    predictor: Any = None,
    delta: Any = 0.05,
    theorem: str | None = None,
    form: str | None = None,
    two_sided: bool = False,
    cost: Any = None,
    cost_range: Any = None,
    margin: Any = None,
    growth: str = "best",
    prior: Any = None,
    kl: Any = None,
    complexity: Any = None,
    method: str = "auto",
    draws: int | None = None,
    rng: Any = 0,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """An upper bound on the expected cost that holds with probability 1 - `delta`.

    It starts from `empirical_cost`, or from that of `predictor` on `sample`. With neither, it bounds the gap
    between the two costs. With no `theorem`, one is chosen from the declarations alone. Ranges come from
    the `distribution` or the sample's `where`. Any number may be a symbol, and n is one by default.
    """
    request = Request(
        hypotheses=hypotheses, n=n, sample=sample, distribution=distribution, empirical_cost=empirical_cost,
        predictor=predictor, delta=delta, form=form, two_sided=two_sided, cost=cost, cost_range=cost_range,
        margin=margin, growth=growth, prior=prior, kl=kl, complexity=complexity, method=method, draws=draws,
        rng=rng, timeout=timeout,
    )  # fmt: skip
    report = report_for(request, theorem)
    return bound_result(report, report.case.question("bound") | {"theorem": theorem})
