"""Estimate the complexity of a black-box class by fitting it to random signs."""

from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, Step, say
from symbound.errors import UnsupportedError
from symbound.lemmas.sign_lemmas import FITTED_SIGNS
from symbound.model.blackbox import BlackBoxClass
from symbound.model.pointwise import column_bounds, raw_column
from symbound.model.problem_statement import setting_givens
from symbound.model.sample import Sample
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort
from symbound.numerics.intervals import Floats
from symbound.numerics.sign_blocks import random_signs
from symbound.solving.monte_carlo import monte_carlo
from symbound.suprema.conventions import Convention
from symbound.suprema.rewrites import CLASS


def estimate(
    box: BlackBoxClass,
    sample: Sample | None,
    convention: Convention,
    effort: Effort,
    question: Mapping[str, Any],
) -> Result:
    """Return the mean correlation that the black box reaches on random signs. It guarantees nothing."""
    setting = Setting(box, sample)
    if (
        effort.method in ("exact", "enclosure")
        or setting.count is None
        or not isinstance(setting.dimension, int)
    ):
        raise UnsupportedError(
            "A black box needs numeric points, and gives only an estimate. Type its formula for a guarantee."
        )
    columns = ((raw_column(setting, x), x) for x in setting.coordinates(setting.dimension))
    points = np.column_stack([column_bounds(setting, x).low if raw is None else raw for raw, x in columns])
    size, source, seeds = setting.count, np.random.PCG64(effort.seed), count(effort.seed)

    def draw(_: int) -> Floats:
        signs, seed = random_signs(size, 1, source).dense[0], next(seeds)
        targets = (signs, -signs) if convention.is_absolute else (signs,)
        scores = [float(s @ box._predictions(points, s, seed)) for s in targets]
        return np.array([max(map(abs, scores)) if convention.is_absolute else scores[0]])

    tally = monte_carlo(draw, effort.draws, 1, effort, "Fits")
    value, done = sp.Float(convention.numerator * float(tally.estimate) / size), tally.done
    reason = say(
        "{} was fitted to {} random sign vectors, with seed {}{}, and its correlations with them were "
        "averaged. A fit need not be the best function of the class, so the truth may be larger. No theorem "
        "may use this number.",
        box._name,
        done,
        str(effort.seed),
        ", before time ran out" if done < effort.draws else "",
    )
    givens = (
        Given("Class", say("{} holds whatever {} can fit.", CLASS, box._name)),
        *setting_givens(setting),
        convention.given(),
    )
    step = Step(nt.Complexity(CLASS), "≈", value, FITTED_SIGNS, reason)
    return Result(
        kind="estimate",
        value=value,
        lower=-sp.oo,
        upper=sp.oo,
        convention=convention.name,
        derivation=Derivation("Empirical Rademacher complexity", givens, (step,)),
        _question={**question, **box._as_data()},  # by name only, since a function may not pickle
    )
