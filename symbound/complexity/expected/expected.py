"""The public question: the Rademacher complexity of a class, averaged over samples from a distribution."""

from typing import Any

import sympy as sp

from symbound import limits
from symbound.complexity.expected.finite import by_few_samples, by_samples
from symbound.complexity.expected.line import by_order
from symbound.complexity.expected.net_counts import by_net_counts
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
from symbound.errors import InputError, UnsupportedError
from symbound.language.writing import as_text, symbols_in
from symbound.model.classes import FunctionClass, as_class
from symbound.model.distributions.distribution import Distribution, as_distribution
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
    by_samples,
)


def expected_rademacher(
    hypotheses: FunctionClass,
    distribution: Distribution | str,
    n: Any,
    *,
    convention: str = "standard",
    method: str = "auto",
    draws: int | None = None,
    delta: float = 1e-3,
    rng: Any = 0,
    timeout: float | None = limits.SECONDS,
    progress: bool = True,
) -> Result:
    """R_n: the mean of the empirical Rademacher complexity over samples of n independent points.

    `n` is a whole number, or "n" for a formula. The answer is exact where a rule applies. Otherwise `draws`
    samples are simulated, by default as many as a few seconds allow by operation counts. That gives an
    enclosure with confidence 1 - `delta` if the class is bounded on the support, and else an estimate.
    """
    effort = Effort.of(
        method, limits.TOL, limits.ATOL, timeout, progress, 1 if draws is None else draws, delta, rng
    )
    size, name = _size(n)
    problem = Problem(
        as_class(hypotheses), as_distribution(distribution), size, convention_named(convention), effort
    )
    own_symbols = problem.setting.own_symbols
    if name is not None:
        if name != "n" and name in problem.setting.symbols:
            raise InputError(f"'{name}' is a constant already. Call the sample size n.")
        own_symbols[SIZE] = symbols_in(n).get(name, sp.Symbol(name, integer=True, positive=True))
    question = {
        "ask": "expected-rademacher",
        "class": hypotheses,
        "distribution": problem.distribution,
        "n": name or problem.count,
        "convention": convention,
        "method": method,
        "draws": draws and effort.draws,
        "delta": effort.delta,
        "rng": effort.seed,
        "timeout": timeout and float(timeout),
    }
    solution = _solve(problem, draws and effort.draws)
    proof, asymptotic = solution.proof, solution.asymptotic
    remarks = list(solution.remarks)
    if asymptotic is not None and sp.expand(asymptotic - nt.plain(proof.steps[-1].right)) != 0:
        growth = nt.Chain(proof.steps[0].left, "∼", under_one_root(asymptotic))
        remarks.append(say("As {} grows, the central limit theorem gives {}.", SIZE, growth))
    if name not in (None, "n"):
        remarks.append(say("Here {} stands for the sample size {}.", SIZE, sp.Symbol(name)))
    derivation = Derivation(
        "Rademacher complexity", problem.statement(solution.givens), tuple(proof.steps), tuple(remarks)
    )
    if proof.steps[-1].lemma == SIMULATED_MEAN:
        ends = {"value": nt.plain(proof.current), "lower": -sp.oo, "upper": sp.oo}
        return Result(
            kind="estimate", **ends, convention=convention, derivation=derivation, _question=question
        )
    return result_of(
        derivation,
        question,
        own_symbols,
        confidence=solution.confidence,
        asymptotic=asymptotic,
        convention=convention,
    )


def _size(n: object) -> tuple[sp.Expr, str | None]:
    """The size, and its name if it is a symbol."""
    text = "" if isinstance(n, bool) else as_text(n, "n").strip()
    if (
        text.isascii()
        and text.isidentifier()
        and text[0] != "_"
        and text not in ("pi", "inf", "oo", "x", "y")
    ):
        return SIZE, text
    if not (text.isascii() and text.isdigit() and len(text) < 40 and int(text) >= 1):
        raise InputError('The sample size n must be a whole number from 1 on, or a name such as "n".')
    return sp.Integer(int(text)), None


def _solve(problem: Problem, draws: int | None) -> Solution:
    method, obstacle = problem.effort.method, None
    for rule in (by_unbounded_direction, *(() if method == "monte-carlo" else _RULES)):
        try:
            if solution := rule(problem):
                return solution
        except UnsupportedError as error:
            obstacle = obstacle or error
    names = [*problem.setting.symbols, *["n"] * (problem.count is None)]
    names += [] if isinstance(problem.setting.dimension, int) else [str(problem.setting.dimension)]
    if method in ("exact", "enclosure") or names:
        values = "a value" if len(names) == 1 else "values"
        remedy = (
            f"Simulation needs numbers: give {', '.join(names)} {values}, or ask for rademacher_bound."
            if names
            else "Leave out method= to simulate it."
        )
        if obstacle and not (names and "method=" in str(obstacle)):
            raise obstacle
        lead = "" if method == "monte-carlo" else "No exact rule applies to this class and distribution. "
        raise UnsupportedError(lead + remedy)
    return by_sampling(problem, draws)
