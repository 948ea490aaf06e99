"""Periods, and sums of sines and cosines of one frequency, which add up to a single wave."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations

import sympy as sp

from symbound.model.recognition.constraints import affine
from symbound.numerics.balls import constant_sign
from symbound.numerics.functions import primitive_of
from symbound.numerics.rational_functions import linear_terms


def period_in(formula: sp.Expr, w: sp.Symbol) -> sp.Expr | None:
    """Return a period of the formula, if w occurs only in sines and cosines of commensurable frequencies."""
    waves = [call for call in formula.atoms(sp.sin, sp.cos, sp.tan, sp.cot) if affine(call.args[0], {w})]
    rates = [rate for call in waves if (rate := call.args[0].diff(w)) != 0]
    if not rates or formula.xreplace({call: sp.Dummy() for call in waves}).has(w) or not rates[0].is_number:
        return None
    ratios = [rate / rates[0] for rate in rates]
    return 2 * sp.pi / abs(rates[0] * reduce(sp.gcd, ratios)) if all(r.is_Rational for r in ratios) else None


@dataclass(frozen=True)
class Harmonic:
    """The function level + Σ weight·cos(rate·w + phase), with a positive rate."""

    level: sp.Expr
    rate: sp.Expr
    waves: tuple[tuple[sp.Expr, sp.Expr], ...]  # (weight, phase)

    @property
    def period(self) -> sp.Expr:
        return 2 * sp.pi / self.rate

    def _components(self, angle: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
        along, across = (
            sp.Add(*(c * wave(phase - angle) for c, phase in self.waves)) for wave in (sp.cos, sp.sin)
        )
        return along, across

    @cached_property
    def _axis(self) -> sp.Expr | None:
        """The phase of the sum, if the waves are numbers that lie symmetrically about one."""
        unit = self.waves[0][0].as_coeff_Mul()[1]  # a positive factor of all weights may be a symbol
        if not unit.is_positive or any(
            (weight / unit).free_symbols | p.free_symbols for weight, p in self.waves
        ):
            return None
        middle = sp.Add(*(phase for _, phase in self.waves)) / len(self.waves)
        for angle in (middle, middle + sp.pi / 2):
            along, across = self._components(angle)
            if across == 0 and (sign := constant_sign(sp.expand_mul(along / unit))) is not None:
                return angle if sign >= 0 else angle - sp.pi
        return None

    @cached_property
    def amplitude(self) -> sp.Expr:
        if self._axis is not None:
            return self._components(self._axis)[0]
        crossed = (2 * a * b * sp.cos(sp.expand(p - q)) for (a, p), (b, q) in combinations(self.waves, 2))
        return sp.sqrt(sp.Add(*(weight**2 for weight, _ in self.waves), *crossed))

    def crest(self) -> sp.Expr:
        """Return a value of w at which the sum is largest."""
        if self._axis is not None:
            return -self._axis / self.rate
        along, across = self._components(sp.S.Zero)
        if not self.amplitude.free_symbols and constant_sign(self.amplitude**2) == 0:
            return sp.S.Zero
        angle = sp.acos(along / self.amplitude)
        if across.free_symbols:
            return sp.Piecewise((-angle / self.rate, sp.Ge(across, 0)), (angle / self.rate, True))
        return (-angle if constant_sign(across) == 1 else angle) / self.rate

    def at(self, point: dict[sp.Symbol, sp.Expr]) -> "Harmonic":
        waves = tuple((weight.xreplace(point), phase.xreplace(point)) for weight, phase in self.waves)
        return Harmonic(self.level.xreplace(point), self.rate, waves)


def harmonic_in(formula: sp.Expr, w: sp.Symbol) -> Harmonic | None:
    """Return the formula as one harmonic in w, or None if it is not one."""
    level, rates, waves = [], set(), []
    for term, multiple in linear_terms(formula).items():
        weight, call = term.as_independent(w, as_Add=False)
        form = affine(call.args[0], {w}) if isinstance(call, sp.sin | sp.cos) else None
        if not term.has(w):
            level.append(multiple * term)
        elif form and primitive_of(call) and form[0][w].is_number:
            side = 1 if form[0][w] > 0 else -1
            rates.add(side * form[0][w])
            waves.append((multiple * weight, side * (form[1] - (sp.pi / 2 if call.func is sp.sin else 0))))
        else:
            return None
    return Harmonic(sp.Add(*level), rates.pop(), tuple(waves)) if len(rates) == 1 else None
