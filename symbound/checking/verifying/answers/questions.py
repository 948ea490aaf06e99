"""For each question, the check of its answer against the problem, and that of its witness."""

from collections.abc import Mapping
from types import MappingProxyType

from symbound.checking.verifying.answers import choosing, complexities, guarantees, learning
from symbound.checking.verifying.answers.case import Answer, as_named, quantity
from symbound.checking.verifying.answers.counterexamples import counterexample
from symbound.checking.verifying.evaluation.forms import CLASS, C, F, N
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st

ANSWERS: Mapping[str, Answer] = MappingProxyType(
    {
        "rademacher": quantity(nt.Complexity(CLASS)),
        "sup": complexities.supremum,
        "labelings": quantity(nt.Bars(nt.Restriction(CLASS))),
        "growth": complexities.growth,
        "vc": quantity(nt.Call(nt.Mark("VC"), CLASS)),
        "expected-rademacher": quantity(st.ExpectedComplexity(CLASS, N)),
        "rademacher-bound": complexities.complexity_bound,
        **dict.fromkeys(("bound", "compare", "holdout"), guarantees.bound),
        "sample-size": guarantees.sample_size,
        "invert": guarantees.inversion,
        "expected-cost": quantity(st.Risk(C, F)),
        "empirical-cost": quantity(st.EmpiricalRisk(C, F)),
        "expected-empirical-cost": as_named("Risk", "EmpiricalRisk"),
        "optimal-predictor": learning.optimal,
        "erm": learning.erm,
        "excess-risk": as_named("Risk"),
        "bias-variance": as_named("Sub", "Overline", "Call"),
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
