"""symbound: declare a hypothesis class, and get its suprema and Rademacher complexity with every step."""

from symbound import classes
from symbound.bounds.holdout import holdout_bound
from symbound.bounds.inversion import invert
from symbound.complexity.chains.bound import rademacher_bound
from symbound.complexity.empirical import empirical_rademacher
from symbound.derivation.result import Result
from symbound.errors import SymboundError
from symbound.model.blackbox import BlackBoxClass
from symbound.model.classes import FiniteClass, HypothesisClass, KernelClass
from symbound.model.described import AbstractClass
from symbound.model.distributions.distribution import Distribution
from symbound.model.sample import Sample
from symbound.questions.table import ask
from symbound.shattering.growth import growth_function
from symbound.shattering.labelings import labelings
from symbound.shattering.vc import vc_dimension
from symbound.suprema.supremum import supremum

__version__ = "0.1.0"
__all__ = [
    "AbstractClass",
    "BlackBoxClass",
    "Distribution",
    "FiniteClass",
    "HypothesisClass",
    "KernelClass",
    "Result",
    "Sample",
    "SymboundError",
    "ask",
    "classes",
    "empirical_rademacher",
    "growth_function",
    "holdout_bound",
    "invert",
    "labelings",
    "rademacher_bound",
    "supremum",
    "vc_dimension",
]
