"""Cross-validate one class: fit it without each fold, and test it on that fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Proof
from symbound.errors import UnsupportedError, argument
from symbound.learning.choosing.folds import Folds
from symbound.learning.fitting.enclosures import average
from symbound.learning.fitting.fit import Fit
from symbound.learning.fitting.fit_methods import fit_task
from symbound.learning.fitting.mean_cost import mean_cost
from symbound.learning.fitting.task import BestFit
from symbound.numerics.deadline import Deadline


@dataclass(frozen=True)
class Trial:
    """The cross-validation of one class."""

    task: BestFit
    costs: tuple[sp.Expr, ...]  # on each fold
    is_numeric: bool  # whether some fold's fit need not be an exact minimiser
    is_ambiguous: bool  # whether some fold's fit may be one of several
    whole: tuple[Fit, Proof]  # the fit on all of the points

    @cached_property
    def score(self) -> sp.Expr:
        return average(self.costs)

    @cached_property
    def training_cost(self) -> sp.Expr:
        fit, proof = self.whole
        return nt.plain(mean_cost(self.task, fit) if self.task.ridge != 0 and fit.exists else proof.current)


def run_trial(task: BestFit, name: sp.Expr, split: Folds) -> Trial:
    def fit_on(rows: Sequence[int]) -> tuple[Fit, Proof]:
        return fit_task(task.on(rows).with_effort(deadline=Deadline.after(task.effort.timeout)))

    costs, is_numeric, is_ambiguous = [], False, False
    for fold, test in enumerate(split.tests):
        fit, proof = fit_on(split.train(fold))
        if not fit.exists:
            raise UnsupportedError(
                f"Without fold {fold + 1}, no hypothesis of {name} was found to have the least cost, so "
                "there is none to test. Give the parameters closed bounds, or use ",
                argument("ridge"),
                ".",
            )
        costs.append(mean_cost(task.on(test), fit))
        is_exact = not isinstance(proof.current, nt.Within)
        is_numeric |= not is_exact
        is_ambiguous |= fit.unique is False or (fit.unique is None and is_exact)
    return Trial(task, tuple(costs), is_numeric, is_ambiguous, fit_on(task.rows))
