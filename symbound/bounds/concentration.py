"""Confidence limits for the expected cost of one fixed predictor. Each rule gives one end of the interval."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

import sympy as sp

from symbound.bounds.holdout_statistics import HeldOut
from symbound.bounds.notation_algebra import over
from symbound.bounds.notation_values import put_values
from symbound.bounds.solution_steps import extreme
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, Lemma, Prose, say
from symbound.errors import InputError, UnsupportedError, argument
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.inequality_lemmas import (
    CERTIFIED_LIMIT,
    CLOPPER_PEARSON,
    EMPIRICAL_BERNSTEIN,
    HOEFFDING,
    KL_INVERSION,
)
from symbound.model.numeric_arguments import Arguments, decimal_if_exact
from symbound.numerics.confidence_limits import binomial_limit, kl_inverse

RISK = st.Risk(sp.Symbol("C"), sp.Symbol("f"))
MEAN = st.EmpiricalRisk(sp.Symbol("C"), sp.Symbol("f"))
COST = nt.Call(nt.Mark("cost"), nt.Call(sp.Symbol("f"), INPUT[POINT]), LABEL[POINT])
N, DELTA = sp.symbols("n delta")
K, V = AuxiliarySymbol("k"), AuxiliarySymbol("V")
_P, _Q = AuxiliarySymbol("p"), AuxiliarySymbol("q")


@dataclass(frozen=True)
class Limit:
    """One end of a confidence interval: the theorem's formula in letters (`general`), and its value."""

    general: sp.Expr
    reason: Prose
    relation: str  # "=" unless the value is rounded outward
    value: sp.Expr
    lemma: Lemma
    how: Prose
    terms: Mapping[str, sp.Expr]
    equations: tuple[Equation, ...] = ()
    is_for_errors: bool = False  # whether it holds only for a cost that is 0 or 1


@dataclass(frozen=True)
class Side:
    """The upper (sign 1) or lower (sign -1) end of an interval, where delta is split among `sides` ends."""

    costs: HeldOut
    delta: sp.Expr
    sides: int
    sign: int

    @property
    def share(self) -> sp.Expr:
        """This end's failure probability, in letters: δ or δ/2."""
        return DELTA if self.sides == 1 else nt.Over(DELTA, 2)

    @property
    def width(self) -> sp.Expr:
        return decimal_if_exact(self.costs.high - self.costs.low)

    def log(self, top: int = 1) -> sp.Expr:
        """Return log(top/share) in letters."""
        return st.Log(nt.Over(top * self.sides, DELTA))

    def filled(self, form: sp.Expr) -> sp.Expr:
        """Replace the letters in a formula by their values."""
        # The letters carry no assumptions, so they differ from any of the caller's with the same name.
        values = {MEAN: self.costs.written_mean, N: self.costs.n, DELTA: decimal_if_exact(self.delta)}
        values |= {} if self.costs.variance is None else {V: decimal_if_exact(self.costs.variance)}
        return put_values(form, values)

    def sum_of(self, deviations: Mapping[str, sp.Expr], reason: Prose, *equations: Equation) -> Limit:
        """Return the empirical cost plus these deviations, or minus them for the lower end."""
        signed = [term if self.sign == 1 else nt.Product(-1, term) for term in deviations.values()]
        general = nt.Terms(MEAN, *signed)
        terms = {name: nt.plain(self.filled(term)) for name, term in deviations.items()}
        terms = {"empirical cost": self.costs.mean, **terms}
        how = say("Put in the values.")
        return Limit(general, reason, "=", self.filled(general), EVALUATION, how, terms, equations)

    def extreme(self, condition: sp.Expr) -> sp.Expr:
        """Write max{p : condition}, or the minimum for the lower end."""
        return extreme("max" if self.sign == 1 else "min", _P, condition)

    def rescaled(self, p: sp.Expr) -> sp.Expr:
        """Map p from [0, 1] to the range of the cost."""
        return nt.terms(decimal_if_exact(self.costs.low), nt.product(self.width, p))

    def implicit(
        self, general: sp.Expr, reason: Prose, name: str, numeric: Callable[[], sp.Expr], *equations: Equation
    ) -> Limit:
        """Return the limit of the bound `name`, which is the extreme solution p of a condition.

        It has a closed form where all costs lie at one end of their range. Otherwise `numeric` finds p.
        """
        fraction, relation, lemma = self.costs.fraction, "=", EVALUATION
        near, far = (0, 1) if self.sign == 1 else (1, 0)
        if fraction == far:
            p, how = sp.Integer(far), say("The value {} meets the condition.", nt.Chain(_P, "=", far))
        elif fraction == near:
            root = self.filled(nt.Power(self.share, nt.Over(1, N)))
            base, p = (_complement(_P), _complement(root)) if self.sign == 1 else (_P, root)
            condition = nt.Chain(nt.Power(base, N), "≥", self.share)
            how = say("Here the condition reads {}. Solve that for {}.", condition, _P)
        elif sp.Tuple(fraction, self.costs.n, self.delta).free_symbols:
            raise UnsupportedError(
                f"The {name} bound has no formula, so it needs numbers. For symbols, use ",
                argument("theorem", '"hoeffding"'),
                ".",
            )
        else:
            p, relation, lemma = decimal_if_exact(numeric()), "≤" if self.sign == 1 else "≥", CERTIFIED_LIMIT
            how = say(
                "The {} form an interval. Bisection finds its {} end, which is rounded {}; interval "
                "arithmetic confirms that the condition fails there.",
                say("values of {} that meet the condition", _P),
                *(("upper", "up") if self.sign == 1 else ("lower", "down")),
            )
        value = self.rescaled(p)
        terms = {"empirical cost": self.costs.mean, "confidence": nt.plain(value) - self.costs.mean}
        return Limit(general, reason, relation, value, lemma, how, terms, equations)


def _complement(p: sp.Expr) -> sp.Expr:
    return nt.Terms(1, nt.Product(-1, p))


def hoeffding(side: Side, _: Arguments) -> Limit:
    deviation = nt.product(side.width, nt.Root(nt.Over(side.log(), nt.Product(2, N))))
    t = AuxiliarySymbol("t")
    exponent = nt.Product(2, N, nt.Power(t, 2))
    tail = st.Exp(nt.Product(-1, exponent if side.width == 1 else nt.Over(exponent, nt.Power(side.width, 2))))
    reason = say(
        "The test costs are independent, have mean {}, and lie in a range of width {}. So their mean is "
        "{} {} by {} or more with probability at most {}. Set this to {} and solve for {}.",
        RISK, side.width, "below" if side.sign == 1 else "above", RISK, t, tail, side.share, t,
    )  # fmt: skip
    return side.sum_of({"confidence": deviation}, reason)


def empirical_bernstein(side: Side, arguments: Arguments) -> Limit:
    arguments.assume(sp.Ge(side.costs.n, 2, evaluate=False), "empirical-bernstein needs at least 2 points.")
    if side.costs.variance is None:
        raise InputError("empirical-bernstein needs the sample variance. Give variance, losses or errors.")
    less_one = nt.Terms(N, -1)
    deviations = {
        "variance": nt.Root(nt.Over(nt.Product(2, V, side.log(2)), N)),
        "range": nt.Over(nt.product(7, side.width, side.log(2)), nt.Product(3, less_one)),
    }
    i = sp.Symbol("i")
    squares = nt.Total(nt.Power(nt.Terms(st.Sub(AuxiliarySymbol("c"), i), nt.Product(-1, MEAN)), 2), i, N)
    definition = nt.Chain(
        nt.Product(nt.Over(1, less_one), squares), "=", decimal_if_exact(side.costs.variance)
    )
    reason = say(
        "The test costs {} lie in a range of width {}, and {} is their sample variance. The last term pays "
        "for estimating the variance, and is needed even if that is 0.",
        st.Sub(AuxiliarySymbol("c"), i), side.width, V,
    )  # fmt: skip
    return side.sum_of(deviations, reason, Equation(V, definition))


def clopper_pearson(side: Side, _: Arguments) -> Limit:
    costs = side.costs
    if (errors := costs.errors) is None or (costs.low, costs.high) != (0, 1):
        raise InputError(
            "clopper-pearson holds only for a cost that is 0 or 1. Give errors and n, or losses that are "
            "all 0 or 1. For other costs use ",
            argument("theorem", '"kl-inversion"'),
            ' or "hoeffding".',
        )
    count = nt.Call(nt.Mark("Binomial"), N, _P)
    tail = st.Probability(nt.Chain(count, "≤" if side.sign == 1 else "≥", K))
    reason = say(
        "The number of errors is binomial, with {} trials and rate {}. Rule out each rate {} under which "
        "so {} errors as the {} that were seen have probability below {}.",
        N, RISK, _P, "few" if side.sign == 1 else "many", nt.Chain(K, "=", errors), side.share,
    )  # fmt: skip

    def numeric() -> sp.Expr:
        return binomial_limit(int(errors), int(costs.n), side.delta / side.sides, side.sign)

    general = side.extreme(nt.Chain(tail, "≥", side.share))
    return replace(side.implicit(general, reason, "clopper-pearson", numeric), is_for_errors=True)


def kl_inversion(side: Side, _: Arguments) -> Limit:
    costs = side.costs
    is_unit = (costs.low, costs.high) == (0, 1)
    observed = MEAN if is_unit else over(nt.terms(MEAN, decimal_if_exact(-costs.low)), side.width)
    reason = () if is_unit else say("Rescale the cost so that it lies in {}. ", nt.Span(0, 1, "[]"))
    reason += say(
        "If its expectation is {}, a test mean as {} as {} has probability at most {}. Rule out each {} for "
        "which this is below {}.",
        _P, "low" if side.sign == 1 else "high", nt.Chain(_Q, "<" if side.sign == 1 else ">", _P),
        st.Exp(nt.Product(-1, nt.Product(N, written_kl(_Q, _P)))), _P, side.share,
    )  # fmt: skip

    def numeric() -> sp.Expr:
        return kl_inverse(costs.fraction, sp.log(side.sides / side.delta) / costs.n, side.sign)

    general = side.rescaled(side.extreme(nt.Chain(written_kl(observed, _P), "≤", nt.Over(side.log(), N))))
    return side.implicit(general, reason, "kl-inversion", numeric, kl_definition(_Q, _P))


def written_kl(observed: sp.Expr, expected: sp.Expr) -> sp.Expr:
    return nt.Call(nt.Mark("kl"), nt.Chain(observed, "‖", expected))


def kl_definition(q: sp.Symbol, p: sp.Symbol) -> Equation:
    parts = (nt.Product(a, st.Log(nt.Over(a, b))) for a, b in ((q, p), (_complement(q), _complement(p))))
    return Equation(written_kl(q, p), nt.Terms(*parts))


THEOREMS: Mapping[str, tuple[Lemma, Callable[[Side, Arguments], Limit]]] = MappingProxyType(
    {
        HOEFFDING.name: (HOEFFDING, hoeffding),
        EMPIRICAL_BERNSTEIN.name: (EMPIRICAL_BERNSTEIN, empirical_bernstein),
        CLOPPER_PEARSON.name: (CLOPPER_PEARSON, clopper_pearson),
        KL_INVERSION.name: (KL_INVERSION, kl_inversion),
    }
)
