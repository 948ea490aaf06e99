"""How large the expected cost of one predictor can be, given a test set."""

from dataclasses import replace

import sympy as sp

from symbound.bounds import holdout_statistics
from symbound.bounds.concentration import COST, DELTA, MEAN, RISK, THEOREMS, K, Limit, N, Side, V
from symbound.bounds.cost_range import read_cost_range, written_range
from symbound.bounds.holdout_statistics import HeldOut
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Given, Lemma, Proof, Prose, Step, at, renamed, say
from symbound.errors import InputError
from symbound.lemmas.inequality_lemmas import TEST_PREMISES
from symbound.model.aliases import Formula, Formulas, TableLike
from symbound.model.numeric_arguments import Arguments, check_flag, decimal_if_exact


def holdout_bound(
    *,
    errors: Formula | None = None,
    n: Formula | None = None,
    losses: TableLike | None = None,
    empirical_cost: Formula | None = None,
    variance: Formula | None = None,
    cost_range: Formulas | None = None,
    delta: Formula = 0.05,
    theorem: str | None = None,
    two_sided: bool = False,
) -> Result:
    """A bound from a test set.

    With probability at least 1 - δ, it bounds the expected cost of one predictor that was fixed before the
    test set was seen. Give exactly one of `errors`, `losses` and `empirical_cost`.

    Parameters
    ----------
    errors, losses, empirical_cost
        The outcome of the test: a count of errors, each point's cost, or the mean cost.
    n
        The number of test points. `losses` needs none.
    variance
        Beside `empirical_cost`, the sample variance that "empirical-bernstein" needs.
    cost_range
        The least and the largest possible cost; [0, 1] by default.
    delta
        δ, the probability that the bound fails.
    theorem
        "hoeffding", "empirical-bernstein", "clopper-pearson" or "kl-inversion". The default is
        "clopper-pearson" for `errors`, and else "hoeffding".
    two_sided
        Whether to give a lower end too.

    Returns
    -------
    Result
        With `.theorem`, `.terms` and `.vacuous`.

    Examples
    --------
    >>> import symbound as sb
    >>> round(float(sb.holdout_bound(errors=0, n=100)), 4)
    0.0295
    """
    # By the arguments that were given and never by their values, since choosing after looking costs δ.
    name = ("hoeffding" if errors is None else "clopper-pearson") if theorem is None else theorem
    if not isinstance(name, str) or name not in THEOREMS:
        raise InputError(f"For a test set, theorem must be one of {', '.join(THEOREMS)}.")
    check_flag(two_sided, "two_sided")
    arguments = Arguments()
    chance = arguments.chance(delta)
    costs = _costs(errors, n, losses, empirical_cost, variance, cost_range, arguments)
    lemma, rule = THEOREMS[name]
    signs = (-1, 1) if two_sided else (1,)
    sides = [Side(costs, chance, len(signs), sign) for sign in signs]
    ends = [rule(side, arguments) for side in sides]

    assumed = _premises(costs, errors is not None or ends[0].is_for_errors, arguments)
    steps = _steps(ends[0], sides[0], lemma, assumed)
    if two_sided:  # the premises and the definitions are given once
        steps += _steps(replace(ends[1], equations=()), sides[1], lemma, [])
    # A letter gives way to a name of the user's, unless that names the same thing.
    same = {own: value for own, value in ((K, costs.errors), (V, costs.variance)) if str(own) == str(value)}
    steps = list(renamed(tuple(steps), same))
    lower, upper = nt.plain(ends[0].value), nt.plain(ends[-1].value)
    vacuous = arguments.knowledge.facts.holds(sp.Ge(upper, costs.high, evaluate=False))
    remarks = [_guarantee(ends, chance)]
    if vacuous:
        remarks.append(
            say("The bound is vacuous: no cost exceeds {} in any case.", decimal_if_exact(costs.high))
        )
    if variance is not None and not ends[0].general.has(V):
        remarks.append(say("This theorem makes no use of the variance. The empirical Bernstein bound does."))
    question = {"ask": "holdout", **arguments.texts, "losses": costs.losses}
    return result_of(
        Derivation("Bound from a test set", _givens(costs, chance), tuple(steps), tuple(remarks)),
        question | {"theorem": theorem, "two_sided": two_sided},
        arguments.own_symbols,
        confidence=1 - chance,
        theorem=name,
        terms=dict(ends[-1].terms),
        limit=costs.mean,
        vacuous=vacuous,
        **{"lower": lower} if two_sided else {},
    )


def _costs(
    errors: object,
    n: object,
    losses: object,
    cost: object,
    variance: object,
    cost_range: object,
    arguments: Arguments,
) -> HeldOut:
    if sum(given is not None for given in (errors, losses, cost)) != 1:
        raise InputError("Give exactly one of errors, losses and empirical_cost.")
    if variance is not None and cost is None:
        raise InputError(
            "variance goes with empirical_cost. From errors or losses it is worked out.", keys=["variance"]
        )
    if n is None and losses is None:
        raise InputError("Give n, the number of test points.")
    low, high = read_cost_range(cost_range, arguments)
    if losses is not None:
        return holdout_statistics.of_losses(losses, n, low, high, arguments)
    if errors is not None:
        return holdout_statistics.of_errors(errors, n, low, high, arguments)
    return holdout_statistics.of_summary(cost, n, variance, low, high, arguments)


def _premises(costs: HeldOut, is_binary: bool, arguments: Arguments) -> list[Prose]:
    span = written_range(costs.low, costs.high)
    return [
        *map(say, TEST_PREMISES),
        say("every possible cost is 0 or 1") if is_binary else say("every possible cost lies in {}", span),
        *arguments.premises(),
    ]


def _steps(end: Limit, side: Side, lemma: Lemma, assumed: list[Prose]) -> list[Step]:
    proof = Proof(RISK)
    which, relation = ("upper", "≤") if side.sign == 1 else ("lower", "≥")
    reason = say("For the {} end, spend {}. ", which, side.share) if side.sides == 2 else ()
    reason += end.reason + say(" The bound fails with probability at most {}.", side.share)
    span = {} if end.is_for_errors else {"a": decimal_if_exact(side.costs.low), "M": side.width}
    values = at(u=COST, delta=side.share, **span)
    proof.advance(
        relation, end.general, lemma, reason, assumed=assumed, equations=end.equations, bindings=[values]
    )
    proof.advance(end.relation, end.value, end.lemma, end.how)
    return proof.steps


def _guarantee(ends: list[Limit], delta: sp.Expr) -> Prose:
    """The sentence that says with what probability the bound holds."""
    confidence = decimal_if_exact(1 - delta)
    if len(ends) == 1:
        return say("This holds with probability at least {} over the draw of the test set.", confidence)
    lower, upper = (nt.plain(end.value) for end in ends)
    both = say("both ends hold at once")
    if lower.is_number and upper.is_number:
        both += say(": {}", nt.Chain(RISK, "∈", nt.Within(upper, lower, upper)))
    return say("By the union bound, with probability at least {} over the test set, {}.", confidence, both)


def _givens(costs: HeldOut, delta: sp.Expr) -> tuple[Given, ...]:
    def named(letter: sp.Expr, value: sp.Expr) -> sp.Expr:
        return letter if str(letter) == str(value) else nt.Chain(letter, "=", value)

    words = say(
        "The predictor {} has mean cost {} on {} test points.",
        RISK.args[1],
        named(MEAN, costs.written_mean),
        named(N, costs.n),
    )
    goal = say(
        "Bound its expected cost {}, with a chance of at most {} of being wrong.",
        RISK,
        named(DELTA, decimal_if_exact(delta)),
    )
    return Given("Test set", words), Given("Goal", goal)
