"""The mean cost of least squares on its own dataset, where the datasets are too many to fit one by one."""

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Equation, Lemma, Prose, say
from symbound.learning.spread.averages import sample_mean
from symbound.learning.spread.designs import GIVEN_THE_INPUTS, describe, over_designs
from symbound.learning.spread.findings import OPTIMAL, Finding, to_precision, variance_of
from symbound.learning.spread.fits import fit_random
from symbound.learning.spread.forms import tidy
from symbound.learning.spread.normal_design import normal_design
from symbound.learning.spread.planning import checked_draws
from symbound.learning.spread.regularity import is_generic
from symbound.learning.spread.study import Study
from symbound.model.distributions.samples import (
    finite,
)
from symbound.model.setting import SIZE
from symbound.numerics.intervals import Floats
from symbound.solving.monte_carlo import monte_carlo

SAMPLE_VARIANCE = Lemma(
    "sample-variance",
    "The spread about a sample mean",
    "The mean squared distance of n independent copies of Z from their own mean has expectation "
    "(n - 1)/n · Var(Z).",
    ("Z has a finite second moment",),
)
RESIDUAL_FREEDOM = Lemma(
    "residual-freedom",
    "Count the degrees of freedom",
    "Least squares with p weights projects the n labels on a subspace of dimension p. If the labels are a "
    "hypothesis plus uncorrelated errors of mean square r², the mean squared residual has expectation "
    "(n - p)/n · r².",
    ("no ridge and no constraint", "the design has full rank with probability 1", "n >= p"),
)
SIMULATED_COSTS = Lemma(
    "simulated-costs",
    "Simulate",
    "The mean over random datasets of the fit's cost on its own dataset estimates the expectation, and "
    "guarantees nothing.",
)


def by_formula(study: Study, finding: Finding) -> bool:
    """Derive the mean training cost by the first exact rule that applies, and return whether one did."""
    return any(rule(study, finding) for rule in (_by_sample_variance, _by_freedom, _by_designs))


def _by_sample_variance(study: Study, finding: Finding) -> bool:
    if study.ridge != 0 or (found := sample_mean(study)) is None:
        return False
    term, square, spread = found.term, found.square, found.variance
    name = variance_of(study.shown(term))
    reason = say(
        "The fitted weight is the sample mean of {}. The points lie closer to their own mean than to the "
        "true one, by the variance of that mean, {}.",
        study.shown(term),
        nt.Over(name, SIZE),
    )
    form = nt.product(square, nt.Over(nt.Terms(SIZE, -1), SIZE), name)
    finding.equals(form, SAMPLE_VARIANCE, reason, equations=[Equation(name, spread)])
    finding.collect(square * spread * (study.size - 1) / study.size)
    return True


def _residual(study: Study) -> tuple[sp.Expr, Prose] | None:
    """The mean square of the errors, and the reason why they meet the premises of RESIDUAL_FREEDOM."""
    if (design := normal_design(study)) is not None:
        return design.residual, say(
            "the features are jointly normal, and the best hypothesis's residual is independent of them"
        )
    linear = study.free
    if linear is None or study.ridge != 0 or not is_generic(study) or study.noise.has(*study.inputs):
        return None
    if study.is_tabulated or linear.weights_of(study.target, study.inputs) is None:
        return None
    return study.noise, say("{} is in the class, and the noise has the same variance at every input", OPTIMAL)


def _by_freedom(study: Study, finding: Finding) -> bool:
    count, full = len(study.parameters), say("the design has full rank with probability 1")
    if study.free and study.ridge == 0 and study.count and study.count <= count and is_generic(study):
        reason = say("There are no more points than weights, so the fit passes through every point.")
        finding.equals(sp.S.Zero, RESIDUAL_FREEDOM, reason, checked=[full])
        return True
    if (found := _residual(study)) is None or (study.count and study.count < count):
        return False
    r, p = map(study.letter, "rp")
    reason = say(
        "The fit takes up the part of the errors that lies in {} of their {} dimensions, one for each "
        "weight. Each of the others keeps its mean square {}.",
        p,
        SIZE,
        r**2,
    )
    finding.equals(
        nt.Product(nt.Over(nt.Terms(SIZE, nt.Product(-1, p)), SIZE), r**2),
        RESIDUAL_FREEDOM,
        reason,
        checked=[found[1], full],
        assumed=[] if study.count else [say("{}", nt.Chain(SIZE, "≥", count))],
        equations=[Equation(p, sp.Integer(count)), Equation(r**2, found[0])],
    )
    finding.collect(found[0] * (study.size - count) / study.size)
    return True


def _by_designs(study: Study, finding: Finding) -> bool:
    if (designs := over_designs(study)) is None:
        return False
    reason = say(" In each case the residuals are linear in the labels, which gives their mean square.")
    finding.equals(tidy(designs.empirical_cost), GIVEN_THE_INPUTS, describe(study, designs) + reason)
    return True


@np.errstate(all="ignore")
def by_simulated_costs(study: Study, finding: Finding) -> None:
    (solver, planned), effort = checked_draws(study), study.effort
    rng, at_once = np.random.default_rng([effort.seed, 2]), max(10, min(planned // 20, 10**5))

    def costs(count: int) -> Floats:
        return finite(np.array(fit_random(study, solver, count, rng).costs))

    tally = monte_carlo(costs, planned, at_once, effort, "Datasets")
    error = float(tally.standard_error)
    reason = say(
        "Draw {} datasets with seed {}, fit each, and average the cost of each fit on its own dataset.",
        tally.done,
        str(effort.seed),
    )
    finding.estimates(to_precision(float(tally.estimate), error), SIMULATED_COSTS, reason, error)
    if not study.is_tame(study.label):
        finding.remarks.append(
            say("Warning: heavy tails are not ruled out, and the expectation may be infinite.")
        )
