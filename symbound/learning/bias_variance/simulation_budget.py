"""Check that datasets can be simulated, and choose how many to draw."""

import sympy as sp

from symbound import limits
from symbound.errors import InputError, TooLargeError, UnsupportedError
from symbound.learning.bias_variance.batch_least_squares import Solver, solver_for
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.integration.antiderivatives import MayDiverge
from symbound.learning.integration.expectation import expectation
from symbound.model.distributions.simulation_options import give_values

_LEAST_DRAWS = 20
_FREE_DRAWS, _CONSTRAINED_DRAWS, _DRAWS_FOR_ERM = 100_000, 5_000, 200


def require_numbers(goal: BiasVariance) -> None:
    loose = sp.Tuple(*(goal.point or {}).values()).free_symbols
    names = {*goal.context.open_names, *map(str, loose)}
    if names:
        raise UnsupportedError(
            f"No exact rule applies here, and simulation needs numbers: {give_values(sorted(names))}."
        )
    if goal.context.size * len(goal.parameters) > limits.FITTED_CELLS:
        raise TooLargeError(
            f"Simulation is limited to {limits.FITTED_CELLS:,} points times parameters. Lower n."
        )


def _require_second_moment(goal: BiasVariance) -> None:
    """Raise if E[y²] is infinite or may diverge. If it just cannot be computed, the simulation warns."""
    if goal.is_tame(goal.label):
        return
    try:
        is_infinite = expectation(goal.label**2, goal.joint).value.has(sp.oo)
    except UnsupportedError as error:
        is_infinite = isinstance(error, MayDiverge)
    if is_infinite:
        raise UnsupportedError(
            "The label's mean square is not known to be finite, and the decomposition needs that. Keep x "
            "away from where y grows without bound."
        )


def checked_draws(goal: BiasVariance) -> tuple[Solver | None, int]:
    """Check that simulation is possible. Returns the solver (None for `erm`) and the number of draws."""
    require_numbers(goal)
    asked = goal.effort.asked_draws
    if asked is not None and asked < _LEAST_DRAWS:
        raise InputError(f"An estimate and its standard error need at least {_LEAST_DRAWS} draws.")
    _require_second_moment(goal)
    solver, most = solver_for(goal), _DRAWS_FOR_ERM
    if solver is not None:
        most = _FREE_DRAWS if goal.free else _CONSTRAINED_DRAWS
    affordable = 2 * limits.DRAWN_NUMBERS // (int(goal.context.size) * len(goal.parameters) or 1)
    return solver, asked or max(_LEAST_DRAWS, min(most, affordable))
