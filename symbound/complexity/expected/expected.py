"""The Rademacher complexity of a class, averaged over samples from a distribution."""

from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.complexity.expected.finite import by_few_samples, by_many_samples
from symbound.complexity.expected.net_counts import by_net_counts
from symbound.complexity.expected.order import by_order
from symbound.complexity.expected.problem import Problem, Solution
from symbound.complexity.expected.sampling import SIMULATED_MEAN, by_sampling
from symbound.complexity.expected.termwise import by_terms, by_unbounded_direction
from symbound.complexity.expected.ties import by_ties
from symbound.complexity.expected.unconstrained import by_distinct_points
from symbound.complexity.expected.window import by_window
from symbound.derivation import notation as nt
from symbound.derivation.arranging import under_one_root
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Derivation, say
from symbound.errors import InputError, TooLargeError, UnsupportedError
from symbound.model.aliases import Formula, Seed
from symbound.model.arguments import Arguments
from symbound.model.class_tree import FunctionClass, as_class
from symbound.model.distributions.distribution import DistributionLike, as_distribution
from symbound.model.distributions.simulating import (
    give_values,
)
from symbound.model.setting import SIZE
from symbound.numerics.effort import Effort
from symbound.suprema.conventions import convention_named

# Each gives None where it does not apply, and raises where it applies but cannot finish.
_RULES = (
    by_distinct_points,
    by_terms,
    by_order,
    by_window,
    by_few_samples,
    by_net_counts,
    by_ties,
    by_many_samples,
)


def expected_rademacher(
    hypotheses: FunctionClass,
    distribution: DistributionLike,
    n: Formula,
    *,
    convention: str = "standard",
    method: str = "auto",
    draws: int | None = None,
    delta: float = 1e-3,
    rng: Seed = 0,
    timeout: float | None = limits.SECONDS,
    progress: bool = True,
) -> Result:
    """The complexity R_n under a distribution.

    That is the mean of the empirical Rademacher complexity over samples of n independent points. It is
    exact where a rule applies. Otherwise samples are simulated, which gives an enclosure if the class is
    bounded on the support, and else an estimate.

    Parameters
    ----------
    hypotheses, distribution
        The class, and the law of a point.
    n
        A whole number, or "n" for a formula.
    method
        "auto", "exact" to refuse a simulation, or "monte-carlo" to insist on one.
    draws
        The number of samples to simulate. By default, as many as a few seconds allow by operation counts.
    convention, delta, rng, timeout, progress
        As in `empirical_rademacher`.

    Returns
    -------
    Result
        A formula in n may come with a simpler `.asymptotic` one.

    Raises
    ------
    SymboundError
        If no exact rule applies, and symbols rule out a simulation.

    Examples
    --------
    >>> import symbound as sb
    >>> sb.expected_rademacher(sb.classes.thresholds(), "x ~ Uniform(0, 1)", 2).value
    3/4
    """
    effort = Effort.of(method, timeout=timeout, progress=progress, draws=draws, delta=delta, rng=rng)
    size = _size(n)
    name = size.name if size.is_Symbol else "n"
    problem = Problem(
        as_class(hypotheses),
        as_distribution(distribution),
        SIZE if size.is_Symbol else size,
        name,
        convention_named(convention),
        effort,
    )
    if name in problem.setting.symbols:
        raise InputError(f"'{name}' is a constant already. Call the sample size n.")
    question = {
        "ask": "expected-rademacher",
        "class": hypotheses,
        "distribution": problem.declared,
        "n": problem.count or name,
        "convention": convention,
        **effort.keys("method", "draws", "delta", "rng", "timeout"),
    }
    solution = _solve(problem)
    result = result_of(
        _derivation(problem, solution),
        question,
        problem.setting.own_symbols | ({SIZE: size} if size.is_Symbol else {}),
        confidence=solution.confidence,
        asymptotic=solution.asymptotic,
        convention=convention,
    )
    if result.derivation[-1].lemma == SIMULATED_MEAN:
        return replace(result, kind="estimate", lower=-sp.oo, upper=sp.oo)
    return result


def _size(n: object) -> sp.Expr:
    """A whole number, or the caller's own symbol."""
    arguments = Arguments()
    size = arguments.size(n)
    if size.is_Symbol and size.name in ("x", "y", "oo"):
        raise InputError(f"'{size}' cannot name the sample size. Call it n.")
    if size.is_Integer and size > limits.LARGEST_COUNT:
        raise TooLargeError(f'n may be at most {limits.LARGEST_COUNT:.0e}. Use n="n" for a formula.')
    return arguments.own_symbols.get(size, size)


def _derivation(problem: Problem, solution: Solution) -> Derivation:
    steps, remarks = solution.proof.steps, list(solution.remarks)
    if solution.asymptotic is not None and sp.expand(solution.asymptotic - nt.plain(steps[-1].right)) != 0:
        growth = nt.Chain(steps[0].left, "∼", under_one_root(solution.asymptotic))
        remarks.append(say("As {} grows, the central limit theorem gives {}.", SIZE, growth))
    if problem.size_name != "n":
        remarks.append(say("Here {} stands for the sample size {}.", SIZE, sp.Symbol(problem.size_name)))
    return Derivation(
        "Rademacher complexity", problem.statement(solution.givens), tuple(steps), tuple(remarks)
    )


def _solve(problem: Problem) -> Solution:
    """Try each exact rule in turn, and then a simulation."""
    method, obstacle = problem.effort.method, None
    for rule in (by_unbounded_direction, *(() if method == "monte-carlo" else _RULES)):
        try:
            if solution := rule(problem):
                return solution
        except UnsupportedError as error:
            obstacle = obstacle or error
    names = _open_names(problem)
    if problem.effort.may_estimate and not names:
        return by_sampling(problem)
    # An obstacle may advise a simulation, which symbols rule out.
    if obstacle and not (names and "method=" in str(obstacle)):
        raise obstacle
    lead = "" if method == "monte-carlo" else "No exact rule applies to this class and distribution. "
    if names:
        raise UnsupportedError(
            f"{lead}Simulation needs numbers: {give_values(names)}, or ask for rademacher_bound."
        )
    raise UnsupportedError(f"{lead}Leave out method= to simulate it.")


def _open_names(problem: Problem) -> list[str]:
    """The names that need values before a simulation can run."""
    names = list(problem.setting.symbols)
    if problem.count is None:
        names.append("n")
    if not isinstance(problem.setting.dimension, int):
        names.append(str(problem.setting.dimension))
    return names
