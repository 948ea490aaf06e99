"""The Rademacher complexity of a class, averaged over samples from a distribution."""

import sympy as sp

from symbound import limits
from symbound.complexity.expected.expected_problem import ExpectedRademacher, Solution
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.notation.textbook_form import under_one_root
from symbound.derivation.result import Result, marked_as_estimate, result_of
from symbound.derivation.steps import say
from symbound.errors import InputError, TooLargeError, argument
from symbound.lemmas.sample_lemmas import SIMULATED_MEAN
from symbound.model.aliases import Formula, Seed
from symbound.model.class_tree import FunctionClass, as_class
from symbound.model.distributions.distribution import DistributionLike, as_distribution
from symbound.model.numeric_arguments import Arguments
from symbound.model.setting import SIZE
from symbound.numerics.effort import Effort
from symbound.solving.planner import solve
from symbound.suprema.conventions import convention_named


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
    problem = ExpectedRademacher(
        as_class(hypotheses),
        as_distribution(distribution),
        SIZE if size.is_Symbol else size,
        name,
        convention_named(convention),
        effort,
    )
    if name in problem.setting.symbols:
        raise InputError(f"'{name}' is a constant already. Call the sample size n.", keys=["n"])
    question = {
        "ask": "expected-rademacher",
        "class": hypotheses,
        "distribution": problem.declared,
        "n": problem.context.count or name,
        "convention": convention,
        **effort.keys("method", "draws", "delta", "rng", "timeout"),
    }
    solution = solve(problem)
    result = result_of(
        _derivation(problem, solution),
        question,
        problem.setting.own_symbols | ({SIZE: size} if size.is_Symbol else {}),
        confidence=solution.confidence,
        asymptotic=solution.asymptotic,
        convention=convention,
    )
    if result.derivation[-1].lemma == SIMULATED_MEAN:
        return marked_as_estimate(result)
    return result


def _size(n: object) -> sp.Expr:
    """A whole number, or the caller's own symbol."""
    arguments = Arguments()
    size = arguments.size(n)
    if size.is_Symbol and size.name in ("x", "y", "oo"):
        raise InputError(f"'{size}' cannot name the sample size. Call it n.", keys=["n"])
    if size.is_Integer and size > limits.LARGEST_COUNT:
        raise TooLargeError(
            f"n may be at most {limits.LARGEST_COUNT:.0e}. Use ",
            argument("n", '"n"'),
            " for a formula.",
            keys=["n"],
        )
    return arguments.own_symbols.get(size, size)


def _derivation(problem: ExpectedRademacher, solution: Solution) -> Derivation:
    steps, remarks = solution.proof.steps, list(solution.remarks)
    if solution.asymptotic is not None and sp.expand(solution.asymptotic - nt.plain(steps[-1].right)) != 0:
        growth = nt.Chain(steps[0].left, "∼", under_one_root(solution.asymptotic))
        remarks.append(say("As {} grows, the central limit theorem gives {}.", SIZE, growth))
    if problem.size_name != "n":
        remarks.append(say("Here {} stands for the sample size {}.", SIZE, sp.Symbol(problem.size_name)))
    return Derivation(
        "Rademacher complexity", problem.statement(solution.givens), tuple(steps), tuple(remarks)
    )
