"""Turn a bound on the empirical complexity into a bound on its mean over samples."""

import sympy as sp

from symbound.complexity.chains.route import ChainSearch, Route, conclude
from symbound.derivation import notation as nt
from symbound.derivation.indices import COORDINATE, LABEL, POINT
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, at, say
from symbound.errors import UnsupportedError
from symbound.lemmas.arithmetic_lemmas import COMBINING
from symbound.lemmas.proof_lemmas import JENSEN
from symbound.lemmas.symmetrization_lemmas import EVERY_SAMPLE
from symbound.model.distributions.distribution import Distribution
from symbound.model.distributions.population import Population
from symbound.model.recognition.constraints import affine
from symbound.solving.context import Context


def averaged(
    route: Route, name: sp.Expr, search: ChainSearch, distribution: Distribution | None
) -> Route | None:
    """Extend a chain to a bound on R_n. Return None if it depends on the points and has no known mean."""
    proof, over = Proof(st.ExpectedComplexity(name, search.n)), nt.Script("D")
    reason = say(
        "By definition, this is the mean over samples of the empirical complexity. So bound that first."
    )
    proof.equals(st.Expectation(nt.Complexity(name), over), EVERY_SAMPLE, reason)
    proof.steps += route.steps
    if not route.value.has(sp.Indexed):
        proof.at_most(
            route.steps[-1].right, EVERY_SAMPLE, say("That holds on every sample, and so for the mean.")
        )
        return Route.of(route.name, proof, route.rate)
    roots = {
        root: sp.Dummy(positive=True)
        for root in route.value.atoms(sp.Pow)
        if root.exp == sp.S.Half and isinstance(root.base, sp.Sum) and root.base.limits[-1][0] == POINT
    }
    form = affine(route.value.xreplace(roots), set(roots.values()))
    if distribution is None or form is None or sp.Tuple(form[1], *form[0].values()).has(sp.Indexed):
        return None
    means = {name: _mean(root.base, distribution, search.context) for root, name in roots.items()}
    if None in means.values():
        return None
    proof.at_most(st.Expectation(route.steps[-1].right, over), COMBINING, say("That holds on every sample."))
    value = form[1] + sp.Add(*(weight * sp.sqrt(means[name]) for name, weight in form[0].items()))
    known = (nt.Chain(st.Expectation(root.base), "=", means[name]) for root, name in roots.items())
    reason = say("The square root is concave, and {}.", nt.Listing(*known))
    conclude(proof, value, JENSEN, reason, bindings=[at(z=root.base) for root in roots])
    return Route.of(route.name, proof, route.rate)


def _mean(total: sp.Sum, distribution: Distribution, context: Context) -> sp.Expr | None:
    """Return the expectation of a sum over the points, and maybe over identically distributed coordinates."""
    setting, count = context.setting, sp.Mul(*(limit[2] for limit in total.limits))
    summands = sp.Add.make_args(total.function)
    term = sp.Add(*(s.limits[0][2] * s.function if isinstance(s, sp.Sum) else s for s in summands))
    # A label may depend on one coordinate, so terms in both may differ from coordinate to coordinate.
    if term.has(sp.Sum) or any(t.has(COORDINATE) and t.has(LABEL) for t in sp.Add.make_args(term)):
        return None
    population = Population(distribution, setting)
    try:
        term = population.in_variables(term)
    except UnsupportedError:  # the class uses a label that the distribution lacks
        return None
    mean = population.joint.mean(sp.expand(term))
    return None if mean is None else count * mean
