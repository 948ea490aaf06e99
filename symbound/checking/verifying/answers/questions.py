"""The tables that give, for each question, the check of its answer and the check of its witness."""

from collections.abc import Mapping
from types import MappingProxyType

from symbound.checking.verifying.answers import choosing, complexities, guarantees, learning
from symbound.checking.verifying.answers.case import Answer, as_named, or_by_steps, quantity
from symbound.checking.verifying.answers.counterexamples import counterexample
from symbound.checking.verifying.evaluation.forms import CLASS, C, F, N
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st

ANSWERS: Mapping[str, Answer] = MappingProxyType(
    {
        "rademacher": or_by_steps(quantity(nt.Complexity(CLASS))),
        "sup": complexities.supremum,
        "labelings": quantity(nt.Bars(nt.Restriction(CLASS))),
        "growth": or_by_steps(complexities.growth),
        "vc": complexities.dimension,
        "expected-rademacher": or_by_steps(quantity(st.ExpectedComplexity(CLASS, N))),
        "rademacher-bound": or_by_steps(complexities.complexity_bound),
        **dict.fromkeys(("bound", "compare", "holdout"), guarantees.bound),
        "sample-size": guarantees.sample_size,
        "invert": guarantees.inversion,
        "expected-cost": quantity(st.Risk(C, F)),
        "empirical-cost": quantity(st.EmpiricalRisk(C, F)),
        "expected-empirical-cost": learning.mean_of_empirical_cost,
        "optimal-predictor": learning.optimal,
        "erm": learning.erm,
        "excess-risk": learning.excess,
        "bias-variance": learning.or_infinite(as_named("Sub", "Overline", "Call")),
        "compare-classes": as_named("Complexity", "ExpectedComplexity"),
        "cross-validate": choosing.cross_validation,
        **dict.fromkeys(("select-class", "compare-selection"), choosing.selection),
        "falsify": counterexample,
    }
)
WITNESSES: Mapping[str, Answer] = MappingProxyType(
    {
        **dict.fromkeys(("rademacher", "sup"), complexities.maximiser),
        **dict.fromkeys(("labelings", "growth", "vc"), complexities.labelings),
        "erm": learning.fitted,
        "falsify": counterexample,
    }
)
