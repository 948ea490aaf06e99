"""Signed sums of uniform and of exponential features."""

import math

import sympy as sp

from symbound import limits
from symbound.complexity.expected.forms import TermMean, at_size, by_central_limit, sum_from_zero, summed
from symbound.complexity.expected.problem import Problem
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.steps import Equation, Lemma, Prose, say
from symbound.model.distributions.joint import Network
from symbound.model.distributions.laws import Exponential, Law, Uniform
from symbound.model.setting import SIZE
from symbound.numerics.absolute_sums import binomials

IRWIN_HALL = Lemma(
    "irwin-hall",
    "A sum of uniform variables",
    "For a sum T of n independent variables uniform on [0, 1], E max(z - T, 0) is the sum over k <= z of "
    "(-1)^k C(n, k) (z - k)^(n+1)/(n + 1)!. That is the integral of the Irwin-Hall distribution function.",
)
LAPLACE_SUM = Lemma(
    "laplace-sum",
    "A sum of Laplace variables",
    "A sum of n independent Laplace variables of scale 1 is a centred normal variable whose variance is "
    "twice a Gamma(n) variable. Its absolute value has mean 2 Γ(n + 1/2)/(sqrt(π) Γ(n)).",
)
_SYMBOLIC_POINTS = 6
_J, _K = sp.symbols("j k", integer=True)
_T, _Z, _G = sp.Symbol("T"), sp.Symbol("z", real=True), sp.Symbol("G")


def as_line(problem: Problem, feature: sp.Expr) -> tuple[Law, sp.Expr, sp.Expr] | None:
    """(law, slope, level), if the feature is slope·t + level for one variable t with a law of its own."""
    if not isinstance(joint := problem.joint, Network):
        return None
    formula = joint.in_drawn_variables(problem.in_variables(feature))
    variables = joint.variables_in([formula])
    if len(variables) != 1 or (law := joint.law(variables[0])) is None:
        return None
    line = formula.as_poly(variables[0])
    return (law, line.nth(1), line.nth(0)) if line is not None and line.degree() == 1 else None


def _uniform(low: sp.Expr | int, high: sp.Expr | int) -> sp.Expr:
    return nt.Call(nt.Mark("Uniform"), low, high)


def uniform_mean(problem: Problem, v: sp.Expr, feature: sp.Expr) -> TermMean | None:
    law, slope, level = as_line(problem, feature) or (None, 0, 0)
    if not isinstance(law, Uniform):
        return None
    facts = problem.facts
    middle = sp.expand(slope * (law.low + law.high) / 2 + level)
    radius = sp.expand(facts.absolute(slope) * (law.high - law.low) / 2)
    checked = [say("{}", nt.Chain(feature, "∼", _uniform(middle - radius, middle + radius)))]
    term = nt.product(SIGMA[POINT], feature)
    if facts.zero(middle) or facts.zero(middle**2 - radius**2):
        return _centred(problem, v, term, radius if facts.zero(middle) else 2 * radius, checked)
    return _off_centre(problem, v, term, facts.absolute(middle), radius, checked)


def _shortfall(z: sp.Expr) -> sp.Expr:
    """E max(z - T, 0), as it is written."""
    term = nt.Product(nt.Power(-1, _K), nt.Binomial(SIZE, _K), nt.Power(nt.Terms(z, -_K), SIZE + 1))
    return nt.Product(nt.Over(1, sp.factorial(SIZE + 1)), sum_from_zero(term, _K, z))


def _shortfall_value(z: sp.Expr, problem: Problem) -> sp.Expr:
    n = problem.size
    if problem.count is not None and z.is_Rational:
        ways = binomials(problem.count)[: max(0, z.p // z.q + 1)]
        total = sum(
            (-1) ** k * count * (z.p - k * z.q) ** (problem.count + 1) for k, count in enumerate(ways)
        )
        return sp.Rational(total, z.q ** (problem.count + 1) * math.factorial(problem.count + 1))
    if problem.count is not None:
        excesses = (problem.facts.maximum([z - k, sp.S.Zero]) for k in range(n + 1))
        terms = ((-1) ** k * sp.binomial(n, k) * excess ** (n + 1) for k, excess in enumerate(excesses))
        return sp.Add(*terms) / sp.factorial(n + 1)
    term = (-1) ** _K * sp.binomial(n, _K) * sp.Max(z - _K, 0, evaluate=False) ** (n + 1)
    return summed(term, _K, n) / sp.factorial(n + 1)


def _centred(
    problem: Problem, v: sp.Expr, term: sp.Expr, reach: sp.Expr, checked: list[Prose]
) -> TermMean | None:
    if (problem.count or 0) > limits.BINOMIAL_TERMS:
        return None
    half = nt.Over(SIZE, 2)
    reason = say(
        "With its sign, each term {} is uniform on {}. So {}, where {} is a sum of {} independent variables "
        "uniform on {}. By symmetry, {}. Integrating the Irwin-Hall distribution function of {} up to {} "
        "gives that mean.",
        term,
        nt.Span(-reach, reach, "[]"),
        nt.Chain(
            v,
            "=",
            nt.Product(2 * reach, nt.Terms(_T, nt.Product(-1, half)))
            if 2 * reach != 1
            else nt.Terms(_T, nt.Product(-1, half)),
        ),
        _T,
        SIZE,
        nt.Span(0, 1, "[]"),
        nt.Chain(
            st.Expectation(nt.Bars(v)),
            "=",
            nt.product(4 * reach, st.Expectation(nt.Largest(nt.Terms(half, -_T), 0))),
        ),
        _T,
        half,
    )
    form = nt.Product(nt.Over(4 * reach, sp.factorial(SIZE + 1)), _shortfall(SIZE / 2).args[1])
    value = 4 * reach * _shortfall_value(problem.size / 2, problem)
    return TermMean(form, value, IRWIN_HALL, reason, checked, by_central_limit(reach**2 / 3))


def _off_centre(
    problem: Problem, v: sp.Expr, term: sp.Expr, middle: sp.Expr, radius: sp.Expr, checked: list[Prose]
) -> TermMean | None:
    ratio, count = sp.cancel(middle / radius), problem.count or 0
    if not problem.facts.positive(radius):
        return None
    digits = max(ratio.p, ratio.q).bit_length() + 8 if ratio.is_Rational else 0
    if count > _SYMBOLIC_POINTS and not 0 < count**3 * digits <= limits.OPERATIONS // 4:
        return None
    z_j = sp.IndexedBase("z")[_J]
    level = SIZE / 2 + ratio * (SIZE / 2 - _J)
    reason = say(
        "With its sign, each term {} is {} or {}, plus independent noise that is uniform on {}. If {} of the "
        "terms take {}, then {}, where {} is a sum of {} independent variables uniform on {}. The number {} "
        "is binomial. By symmetry, the mean of {} is twice that of its negative part. Integrating the "
        "Irwin-Hall distribution function gives {}.",
        term,
        middle,
        -middle,
        nt.Span(-radius, radius, "[]"),
        _J,
        middle,
        nt.Chain(v, "=", nt.product(2 * radius, nt.Terms(_T, -z_j))),
        _T,
        SIZE,
        nt.Span(0, 1, "[]"),
        _J,
        nt.Bars(v),
        nt.Chain(nt.Call(_G, _Z), "=", st.Expectation(nt.Largest(nt.Terms(_Z, -_T), 0))),
    )
    weighted = nt.Product(nt.Binomial(SIZE, _J), nt.Call(_G, z_j))
    form = nt.Product(nt.Over(4 * radius, nt.Power(2, SIZE)), sum_from_zero(weighted, _J, SIZE))
    n, at_size = problem.size, level.xreplace({SIZE: problem.size})
    if problem.count is None:
        total = summed(sp.binomial(n, _J) * _shortfall_value(at_size, problem), _J, n)
    else:
        levels = (sp.expand(at_size.xreplace({_J: j})) for j in range(count + 1))
        total = sp.Add(*(ways * _shortfall_value(z, problem) for ways, z in zip(binomials(count), levels)))
    value = 4 * radius * total / 2**n
    return TermMean(
        form,
        value if problem.count is None or value.has(sp.Max) else sp.factor(value),
        IRWIN_HALL,
        reason,
        checked,
        by_central_limit(sp.expand(middle**2 + radius**2 / 3)),
        [Equation(z_j, sp.expand(level)), Equation(nt.Call(_G, _Z), _shortfall(_Z))],
    )


def exponential_mean(problem: Problem, v: sp.Expr, feature: sp.Expr) -> TermMean | None:
    law, slope, level = as_line(problem, feature) or (None, 0, 0)
    if not isinstance(law, Exponential) or level != 0:
        return None
    scale = problem.facts.absolute(slope) / law.rate
    reason = say(
        "With its sign, each term {} has the Laplace law of scale {}. That is the law of a centred normal "
        "variable whose variance is exponential. So {} is centred normal with variance {}, where {} has the "
        "gamma law of shape {}. Given {}, the mean of {} is {}, and {}.",
        nt.product(SIGMA[POINT], feature),
        scale,
        v,
        2 * scale**2 * _T,
        _T,
        SIZE,
        _T,
        nt.Bars(v),
        nt.Product(2 * scale, nt.Root(nt.Over(_T, sp.pi))),
        nt.Chain(
            st.Expectation(nt.Root(_T)), "=", ratio := nt.Over(sp.gamma(SIZE + sp.S.Half), sp.gamma(SIZE))
        ),
    )
    form = nt.Product(nt.Over(2 * scale, nt.Root(sp.pi)), ratio)
    checked = [say("{} is exponential, with mean {}", nt.Bars(feature), scale)]
    if (problem.count or 0) > limits.BINOMIAL_TERMS:
        value, error = at_size(2 * nt.plain(ratio) / sp.sqrt(sp.pi), problem)
        return TermMean(form, scale * value, LAPLACE_SUM, reason, checked, error=scale * error)
    value = nt.plain(form).xreplace({SIZE: problem.size})
    return TermMean(form, value, LAPLACE_SUM, reason, checked, by_central_limit(2 * scale**2))
