"""Change the variables of a search, so that each has a finite range that holds some floats."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import sympy as sp

from symbound.language.numbers import substitute
from symbound.model.recognition.constraints import affine, connected_groups
from symbound.model.sets.interval import Interval
from symbound.model.setting import Setting
from symbound.numerics.derivatives import jumps
from symbound.numerics.functions import calls_in
from symbound.numerics.interval_evaluation import constant_bounds
from symbound.numerics.open_ends import Room
from symbound.suprema.leading_powers import with_powers_cancelled

_MOST_WAVES = 100_000  # in one period of a sum; past that, a search of the whole line does as well
_ARITHMETIC = (sp.Add, sp.Mul, sp.Pow, sp.Abs, sp.Max, sp.Min, sp.Rel)

Box = dict[sp.Symbol, Interval]


@dataclass(frozen=True)
class FiniteBox:
    """The variables of a search with their ranges, and the parameters that they replace."""

    spans: Box
    parameters: dict[sp.Symbol, sp.Expr]  # in the variables and the divisors
    divisors: dict[sp.Symbol, sp.Expr]  # each is positive, and vanishes where some parameters are infinite
    constraints: tuple[sp.Basic, ...]
    is_open: bool  # whether a formula may have no value on a face

    def rewritten(self, formula: sp.Basic) -> sp.Basic:
        """Write a formula or a condition in the variables."""
        formula = substitute(formula, self.parameters)
        if not self.is_open:
            return formula
        near_zero = [u for u, span in self.spans.items() if span.low == 0 and not span.low_closed]
        return substitute(with_powers_cancelled(formula, [*self.divisors, *near_zero]), self.divisors)

    def twins(self, formulas: Iterable[sp.Expr]) -> dict[sp.Expr, sp.Expr]:
        """Pair each formula, sum and argument as it is rewritten with the same merely substituted.

        Neither form is always the narrower: 1/(1 + x²/t²) becomes t²/(t² + x²), which is 0/0 if x = 0.
        """
        found: dict[sp.Expr, sp.Expr] = {}
        for formula in formulas if self.is_open else ():
            for part in (formula, *formula.atoms(sp.Add), *(argument for _, argument in calls_in(formula))):
                plain = substitute(substitute(part, self.parameters), self.divisors)
                if (other := self.rewritten(part)) != plain:
                    found |= {plain: other, other: plain}
        return found


def finite_box(box: Box, formulas: sp.Tuple, setting: Setting) -> FiniteBox:
    """Return a finite box on which the formulas and conditions take the same values as on the given one."""
    box = {w: _one_period(span, formulas, setting) if span.rays else span for w, span in box.items()}
    widths = dict(_as_widths(box, formulas))
    formulas = substitute(formulas, {w: value for w, (value, _) in widths.items()})
    box = {span.symbols[0]: span for span in (widths[w][1] if w in widths else box[w] for w in box)}
    spans, values, divisors = dict(box), {}, {}
    # Parameters that are added or multiplied share a divisor, so that their ratios survive at infinity.
    for group in connected_groups([w for w in box if box[w].rays], _linked(formulas)):
        t = sp.Dummy("t", positive=True)
        for w in group:
            spans[w], values[w] = _bounded(box[w], t)
        divisors[t] = sp.Mul(*(Room(spans[w].symbols[0]) for w in group))
    for w, span in box.items():
        if not span.rays and _is_narrow(span):
            u = sp.Dummy(w.name, real=True)
            spans[w] = replace(span, symbols=(u,), low=sp.S.Zero, high=sp.S.One)
            values[w] = span.low + (span.high - span.low) * u
    poles = sp.Tuple(*formulas.atoms(sp.log), *(p for p in formulas.atoms(sp.Pow) if p.exp.is_negative))
    is_cut = formulas.has(sp.Lt, sp.Gt, sp.Ne)
    return FiniteBox(
        {span.symbols[0]: span for span in spans.values()},
        values | {w: substitute(value, values) for w, (value, _) in widths.items()},
        divisors,
        tuple(sp.Ne(span.symbols[0], 0) for _, span in widths.values() if len(span.rays) == 2),
        bool(divisors) or any(poles.has(w) and (is_cut or not span.is_closed) for w, span in box.items()),
    )


def _bounded(span: Interval, t: sp.Symbol) -> tuple[Interval, sp.Expr]:
    """Write an unbounded parameter as its corner plus u/t. Return the range of u, and that formula."""
    u = sp.Dummy(span.symbols[0].name, real=True)
    if len(span.rays) == 2:
        return Interval((u,), sp.S.NegativeOne, sp.S.One), u / t
    is_closed = span.low_closed or span.high_closed
    return Interval((u,), sp.S.Zero, sp.S.One, is_closed), span.corners[0][0] + span.rays[0][0] * u / t


def _is_narrow(span: Interval) -> bool:
    """Whether the range may hold no float."""
    low, high = constant_bounds(span.low), constant_bounds(span.high)
    return bool(high.low - low.high <= 1e-15 * low.size + 1e-300)


def _linked(formulas: sp.Basic) -> Iterator[set[sp.Symbol]]:
    """Yield the sets of symbols that meet in arithmetic, with no function such as exp between them."""

    def bare(part: sp.Basic) -> set[sp.Symbol]:
        if isinstance(part, _ARITHMETIC):
            return set().union(*map(bare, part.args))
        return {part} if part.is_Symbol else set()

    return map(bare, formulas.atoms(*_ARITHMETIC))


def _one_period(span: Interval, formulas: sp.Tuple, setting: Setting) -> Interval:
    """Cut an unbounded range to one period, if the formulas have a common one at all points."""
    (w,) = span.symbols
    forms = {wave: affine(wave.args[0], {w}) for wave in formulas.atoms(sp.sin, sp.cos)}
    rates = {wave: form[0][w] for wave, form in forms.items() if form and w in form[0]}
    if not rates or formulas.xreplace({wave: sp.Dummy() for wave in rates}).has(w):
        return span
    values = {value for rate in rates.values() for value in setting.values(rate)} - {0}
    unit = min(values, key=sp.default_sort_key, default=sp.S.One)
    ratios = [value / unit for value in values]
    if not unit.is_number or not all(ratio.is_Rational for ratio in ratios):
        return span
    turns = sp.ilcm(1, 1, *(ratio.q for ratio in ratios))
    if turns * max(map(abs, ratios), default=1) > _MOST_WAVES:
        return span
    period = 2 * sp.pi * turns / abs(unit)
    if len(span.rays) == 2:
        return Interval((w,), -period / 2, period / 2, True, True)
    end = span.corners[0][0]
    if span.rays[0][0] > 0:
        return Interval((w,), end, end + period, span.low_closed, True)
    return Interval((w,), end - period, end, True, span.high_closed)


def _as_widths(box: Box, formulas: sp.Tuple) -> Iterator[tuple[sp.Symbol, tuple[sp.Expr, Interval]]]:
    """Yield each parameter that scales a shifted input, with its formula in a width s and the range of s.

    g·(x - c)² has no limit as g → 0 and c → ∞ in a fixed direction. With g = 1/s² it has one.
    """
    unbounded = [w for w in box if box[w].rays]
    # The value 0 is then only a limit, so the formulas must be continuous, and the parameter unconstrained.
    has_power = any(not power.exp.is_number for power in formulas.atoms(sp.Pow))
    if not unbounded or has_power or jumps(formulas, tuple(box)):
        return
    constraints = sp.Tuple(*(each for each in formulas if not isinstance(each, sp.Expr)))
    for w, exponent in _scales(formulas, box, unbounded).items():
        span, s = box[w], sp.Dummy(w.name, real=True)
        if constraints.has(w):
            continue
        if span.low == 0:
            end = span.high ** (1 / exponent)
            ends = (sp.S.Zero, end) if exponent > 0 else (end, sp.oo)
            yield w, (s**exponent, Interval((s,), *ends))
        elif len(span.rays) == 2 and exponent == -1:
            yield w, (1 / s, Interval((s,)))


def _scales(formulas: sp.Tuple, box: Box, unbounded: Sequence[sp.Symbol]) -> Mapping[sp.Symbol, sp.Expr]:
    """Find parameters in products w^a·p, where p is a polynomial of degree k in unbounded ones. Give -k/a."""
    found: dict[sp.Symbol, sp.Expr] = {}
    for product in sp.ordered(formulas.atoms(sp.Mul)):
        for factor in product.args:
            (w, power), rest = factor.as_base_exp(), product / factor
            shifts = [c for c in unbounded if rest.has(c)]
            if w not in box or not power.is_Rational or rest.has(w, *found) or not shifts:
                continue
            is_shift = any(part.has(sp.Indexed) and part.has(*shifts) for part in rest.atoms(sp.Add))
            if is_shift and (degree := _degree(rest, shifts)):
                found.setdefault(w, -degree / power)
    return {w: exponent for w, exponent in found.items() if exponent != 1}


def _degree(formula: sp.Expr, symbols: Sequence[sp.Symbol]) -> sp.Expr:
    """The power with which a formula grows as the symbols grow together. Other functions count as bounded."""
    if formula.is_Pow and formula.exp.is_Rational:
        return _degree(formula.base, symbols) * formula.exp
    if isinstance(formula, sp.Add | sp.Mul | sp.Abs | sp.Max | sp.Min):
        degrees = [_degree(part, symbols) for part in formula.args]
        return sp.Add(*degrees) if formula.is_Mul else max(degrees)
    return sp.Integer(int(formula in symbols))
