"""Monte Carlo over the signs, with a confidence interval that holds for any number of draws."""

import math

import sympy as sp

from symbound import limits
from symbound.complexity.analytic import norm
from symbound.complexity.enclosing import Task, rows_at_once
from symbound.complexity.planning import Mean
from symbound.derivation import notation as nt
from symbound.derivation.steps import Lemma, say
from symbound.language.numbers import from_python
from symbound.numerics import intervals as iv
from symbound.numerics.intervals import Bounds
from symbound.numerics.progress import progress_bar
from symbound.numerics.sign_blocks import random_vectors
from symbound.suprema.batches import Batch

MONTE_CARLO = Lemma(
    "monte-carlo",
    "Sample the signs",
    "If the predictions at point i lie in an interval of width c_i, flipping σ_i moves the centred supremum "
    "by at most c_i. By McDiarmid's inequality, its mean over m draws is within sqrt(Σ c_i² log(2/δ)/(2m)) "
    "of the expectation with probability at least 1 - δ.",
    ("the draws are independent", "m is fixed beforehand"),
)
_INNER_SHARE = 0.02  # the tolerance of each supremum, as a share of the sampling margin


def sampled_means(tasks: list[Task]) -> list[Mean]:
    """Return a confidence interval for each task's mean. The tasks share the draws, and split delta."""
    effort, size = tasks[0].effort, tasks[0].features.size
    # Taking Σ σ_i·centre_i off each supremum leaves its mean alone, and makes the c_i small.
    centres, radii = zip(*(iv.middle_and_radius(task.predictions) for task in tasks))
    spread = math.sqrt((math.log(2 * len(tasks)) - math.log(effort.delta)) / (2 * effort.draws))
    margins = [2 * float(norm(iv.exactly(radius)).high) * spread * (1 + 1e-9) for radius in radii]
    totals, done = [iv.exactly(0.0)] * len(tasks), 0
    with progress_bar("Draws", effort.progress) as report:
        for block in random_vectors(size, effort.draws, rows_at_once(tasks), effort.seed):
            budget = int(limits.SEARCH_CELLS * tasks[0].share * len(block) / effort.draws)
            shared = Batch(
                block, tasks[0].features, 0.0, _INNER_SHARE * min(margins), budget, effort.deadline
            )
            for k, (task, centre) in enumerate(zip(tasks, centres)):
                values = task.score.enclose(shared)
                if centre.any():
                    shift = block.times(centre[:, None], centre.sum(keepdims=True))[:, 0]
                    values -= iv.around(shift, 4 * iv.summation_error(size) * abs(centre).sum())
                totals[k] += iv.total(values)
            done += len(block)
            report(done / effort.draws)
            if effort.deadline.has_passed:
                break
    # By Ville's inequality the bound, made linear in the number of draws, holds wherever time runs out.
    stretch = (effort.draws / done + 1) / 2
    risk = from_python(effort.delta) / len(tasks)
    return [
        _mean(task, total, done, margin * stretch, risk)
        for task, total, margin in zip(tasks, totals, margins)
    ]


def _mean(task: Task, total: Bounds, done: int, margin: float, risk: sp.Expr) -> Mean:
    effort, average = task.effort, total * iv.reciprocal(iv.exactly(float(done)))
    obstacle = say("There are {} sign vectors, too many to visit. ", nt.Power(2, task.features.size))
    reason = task.why(obstacle) + say(
        "So {} sign vectors were drawn at random, with seed {}{}. Flipping one sign moves a supremum by at "
        "most the width of that point's predictions, so by McDiarmid's inequality the sample mean is within "
        "{} of the truth, except with probability {}.",
        done,
        str(effort.seed),
        say(", before time ran out on the {} that were planned", effort.draws) if done < effort.draws else "",
        nt.product(nt.Decimal(from_python(float(f"{margin * 1.01:.3g}"))), task.unit),
        nt.Decimal(risk),
    )
    best = float(average.low / 2 + average.high / 2 if task.score.is_tight() else average.low)
    return task.mean(average + Bounds(-margin, margin), MONTE_CARLO, reason + task.score.methods(), best)
