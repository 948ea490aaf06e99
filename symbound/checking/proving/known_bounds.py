"""What the other questions say of the classes that a claim binds to a name."""

from collections.abc import Mapping
from contextlib import suppress

import sympy as sp

from symbound.checking.falsifying.claim import Claim
from symbound.complexity.chains.rademacher_bound import rademacher_bound
from symbound.complexity.empirical_complexity import computed_complexity
from symbound.derivation.result import Result
from symbound.errors import SymboundError
from symbound.model.function_classes import FiniteClass
from symbound.model.sample import Sample


def known_complexities(
    claim: Claim, name: str, constants: Mapping[str, sp.Expr], timeout: float | None
) -> list[Result]:
    """Return the sure results on the complexity of a bound class. There are none if it may be infinite.

    `constants` are those whose signs the premises decide.
    """
    hypotheses, sample, found = claim.bindings.classes[name], claim.bindings.sample, []
    is_listed = all(isinstance(leaf, FiniteClass) for leaf in hypotheses._leaves())
    seconds = timeout and timeout / 4
    if is_listed or (sample and sample.size):
        with suppress(SymboundError):
            found.append(computed_complexity(hypotheses, sample, timeout=seconds, progress=False, rng=0))
    else:
        support = (each.formula.place.text for subject in "xy" for each in claim.about(subject))
        sample = Sample.symbolic("n", where="; ".join(dict.fromkeys(support)) or None)
    own = hypotheses._constants | sample._constants if sample else hypotheses._constants
    if not all(constants.get(each, sp.S.Zero).is_positive for each in own.positive_by_default):
        return []  # the results would assume more than the claim does
    strangers = set(claim.constants) - own.names  # such as a d that is not the dimension
    with suppress(SymboundError):
        bound = rademacher_bound(hypotheses, sample, timeout=seconds)
        found += [bound, *bound.alternatives]
    return [
        each
        for each in found
        if each.confidence == 1 and not each.conditions and not each.upper.has(sp.oo)
        if strangers.isdisjoint(symbol.name for symbol in each.upper.free_symbols)
    ]
