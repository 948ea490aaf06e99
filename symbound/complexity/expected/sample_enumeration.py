"""A finite distribution: solve each sample that can occur, and weigh it by its probability."""

from collections import Counter

import sympy as sp

from symbound import limits, mentions
from symbound.complexity.empirical_complexity import computed_complexity
from symbound.complexity.expected.expected_problem import SAMPLE, ExpectedRademacher, Solution
from symbound.complexity.expected.mean_formulas import readable
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.textbook_form import enclosure
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, Table, say
from symbound.errors import TooLargeError, UndecidedError
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.sample_lemmas import MULTISETS
from symbound.model.distributions.samples import count_multisets, multisets
from symbound.numerics.effort import Guarantee
from symbound.numerics.progress import progress_bar
from symbound.numerics.rounding import without_floats
from symbound.solving.planner import method
from symbound.suprema.closed_forms.pieces import in_one_piecewise
from symbound.suprema.rewrites import CLASS

_LISTED_SAMPLES = 21
_LISTED_NUMBERS = 10  # a sample with more numbers than this is shown as counts


@method(ExpectedRademacher, Guarantee.EXACT, rank=60)
def by_few_samples(problem: ExpectedRademacher) -> Solution | None:
    """Solve every possible sample, if there are few enough to list on the page."""
    return _by_samples(problem) if _are_few(problem) else None


@method(ExpectedRademacher, Guarantee.EXACT, rank=90)
def by_many_samples(problem: ExpectedRademacher) -> Solution | None:
    """Solve every possible sample, if there are too many to list. This is the slowest exact rule."""
    return None if _are_few(problem) else _by_samples(problem)


def _are_few(problem: ExpectedRademacher) -> bool:
    return count_multisets(problem.outcomes, problem.context.count) <= _LISTED_SAMPLES


def _by_samples(problem: ExpectedRademacher) -> Solution | None:
    outcomes, n = problem.outcomes, problem.context.count
    if outcomes is None or n is None:
        return None
    total = count_multisets(outcomes, n)
    if total > limits.SOLVED_SAMPLES or total * n > limits.SOLVED_POINTS:
        raise TooLargeError(
            f"The {len(outcomes):,} outcomes give too many samples of size {n:,} to solve each.",
            remedy=("Leave out ", mentions.METHOD, " to get a confidence interval, or use fewer points."),
        )
    points, may_give_up = list(outcomes), not _are_few(problem) and problem.effort.method == "auto"
    samples = {tuple(counts.elements()): mass for counts, mass in multisets(list(outcomes.values()), n)}
    results: dict[tuple[int, ...], Result] = {}
    with progress_bar("Samples", problem.effort.progress) as report:
        # The most varied samples are the hardest, and so show soonest that this route fails.
        for sample in sorted(samples, key=lambda each: sum(m * m for m in Counter(each).values())):
            result = results[sample] = _solved(problem, [points[k] for k in sample])
            is_slow = result.kind != "exact" or len(result.value.atoms(sp.Pow)) > limits.SHOWN_TERMS
            if result.confidence != 1 or (is_slow and may_give_up):
                return None
            report(len(results) / total)
    return _weighed(problem, [(sample, mass, results[sample]) for sample, mass in samples.items()])


def _solved(problem: ExpectedRademacher, rows: list[tuple[sp.Expr, ...]]) -> Result:
    effort = problem.effort
    if effort.deadline.has_passed:
        raise TooLargeError("Time ran out before every sample was solved. Give a larger timeout.")
    return computed_complexity(
        problem.hypotheses,
        problem.context.population.sample_of(rows),
        convention=problem.convention.name,
        method="exact" if effort.method == "exact" else "auto",
        timeout=max(effort.deadline.left, 1e-3),
        progress=False,
    )


def _weighed(problem: ExpectedRademacher, rows: list[tuple[tuple[int, ...], sp.Expr, Result]]) -> Solution:
    """Average the results of the samples, weighted by their probabilities."""
    ours = {own: symbol for symbol, own in problem.setting.own_symbols.items()}
    masses = [mass for _, mass, _ in rows]
    ends = [[end.xreplace(ours) for end in (r.value, r.lower, r.upper)] for *_, r in rows]
    is_infinite = any(end[0] is sp.oo and problem.facts.positive(mass) for mass, end in zip(masses, ends))
    if not is_infinite and any(end[0].has(sp.oo) for end in ends):
        raise UndecidedError(
            "Whether the complexity is infinite depends on the constants. State with ",
            mentions.CONSTANTS,
            " which probabilities are positive and which values are not 0.",
        )
    values = [readable(enclosure(*end)) for end in ends]
    reason = say(
        "The order of the points does not matter, so there are {} different samples. Each has a multinomial "
        "probability. Its empirical complexity is the mean of the supremum over the {} sign vectors.",
        len(rows),
        nt.Power(2, problem.context.size),
    )
    proof = problem.begin()
    steps = [step for *_, result in rows for step in result.derivation]
    assumed = list(dict.fromkeys(premise for step in steps for premise in step.assumed))
    table, total = None, st.Summation(nt.Product(st.Probability(SAMPLE), nt.Complexity(CLASS)), SAMPLE)
    if len(rows) <= _LISTED_SAMPLES:
        heading, shown = _listing(problem, [sample for sample, *_ in rows])
        table = Table(
            (heading, say("probability"), (nt.Complexity(CLASS),)), tuple(zip(shown, masses, values))
        )
        if not is_infinite and not sp.Tuple(*values).has(nt.Within):
            total = nt.Terms(*map(nt.Product, masses, values))
    proof.equals(total, MULTISETS, reason, assumed=assumed, table=table)
    if is_infinite:
        reason = say("A sample of positive probability has infinite complexity, and none has a negative one.")
        proof.equals(sp.oo, EVALUATION, reason)
    else:
        sums = (
            sp.expand(sp.Add(*(mass * without_floats(end) for mass, end in zip(masses, column))))
            for column in zip(*ends)
        )
        proof.equals(readable(enclosure(*map(in_one_piecewise, sums))), EVALUATION, say("Add up."))
    assumptions = (given for *_, r in rows for given in r.derivation.givens if given.is_assumption)
    return Solution(proof, [*rows[0][2].derivation.givens, *assumptions])


def _listing(problem: ExpectedRademacher, samples: list[tuple[int, ...]]) -> tuple[Prose, list[sp.Expr]]:
    """The heading and the cells of a column: the points of short samples, and the counts of long ones."""
    points = list(map(nt.row, problem.outcomes or ()))
    if len(samples[0]) * len(problem.variables) > _LISTED_NUMBERS:
        counts = [nt.Listing(*map(sample.count, range(len(points)))) for sample in samples]
        return say("counts of {}", nt.Listing(*points)), counts
    is_labelled = len(problem.variables) > len(problem.joint.inputs)
    heading = say("sample of {}", nt.Row(*sp.symbols("x y"))) if is_labelled else say("sample")
    return heading, [nt.Listing(*(points[k] for k in sample)) for sample in samples]
