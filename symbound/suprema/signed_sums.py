"""The signed sums v = Σ σ_i φ(x_i) of one question: their names and their values."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import OTHER_POINT, POINT, SIGMA
from symbound.derivation.steps import Equation
from symbound.model.pointwise import at_points, column_bounds, raw_column
from symbound.model.setting import Setting
from symbound.numerics import intervals as iv
from symbound.numerics.interval_evaluation import array_bounds
from symbound.numerics.intervals import Floats
from symbound.numerics.polyhedra import Vector, inner, unit_vector
from symbound.suprema.linear_forms import SumWeights


def position(sign: sp.Indexed) -> int:
    """Return the place of the single sign σ_i in a sign vector, counted from 0."""
    return int(sign.indices[0]) - 1


class SignedSums:
    """The signed sums named so far. `features` maps the symbol of each to its φ(x_i)."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.features: dict[sp.Expr, sp.Expr] = {}
        self._columns: dict[sp.Expr, Vector] = {}
        self.letter = next((letter for letter in "vszqr" if setting.is_free(letter)), "v")

    @cached_property
    def signs(self) -> Vector:
        return tuple(SIGMA[i] for i in range(1, (self.setting.count or 0) + 1))

    def name(self, feature: sp.Expr, partner: sp.Symbol | None) -> sp.Expr:
        """Name a feature's sum after its parameter: v1 for w1, v_a for a, and v_g for a fixed function."""
        if feature == 0:
            return sp.S.Zero
        if partner is None:
            for known, formula in self.features.items():
                if formula == feature:
                    return known
        symbol = self.setting.fresh(self._names("g" if partner is None else partner.name))
        self.features[symbol] = feature
        return symbol

    def _names(self, partner: str) -> Iterator[str]:
        stem, primes = partner.rstrip("'"), "'" * partner.count("'")
        digits = stem[len(stem.rstrip("0123456789")) :]
        if digits and "_" not in stem:
            yield self.letter + digits + primes
        yield from (f"{self.letter}_{stem.replace('_', '')}{primes}" + "'" * k for k in count())

    def column(self, symbol: sp.Expr) -> Vector:
        """The coefficient of each sign in a signed sum."""
        if symbol in self.features:
            return self.setting.values(self.features[symbol])
        return self._columns.get(symbol) or unit_vector(position(symbol), self.setting.count or 0)

    def combined(self, form: SumWeights, letter: str) -> sp.Symbol:
        """Name a linear form in the sums, which is a signed sum too."""
        symbol = self.setting.fresh(letter + "'" * k for k in count())
        if (feature := self._feature_of(form)) is None:
            self._columns[symbol] = self.weights(form)
        else:
            self.features[symbol] = feature
        return symbol

    def weights(self, form: SumWeights) -> Vector:
        """The coefficient of each sign in a linear form; for a symbolic size, that of σ_i."""
        if self.setting.count is None:
            return (sp.expand(sp.Add(*(weight * self.features[symbol] for symbol, weight in form.items()))),)
        columns = list(map(self.column, form))
        return tuple(inner(list(form.values()), row) for row in zip(*columns))

    def floats(self, symbol: sp.Expr) -> tuple[Floats, Floats | None]:
        """A sum's column as midpoints and radii. The radii are None if it is stored as floats."""
        if symbol not in self.features:
            return iv.middle_and_radius(array_bounds(self.column(symbol)))
        raw = raw_column(self.setting, self.features[symbol])
        if raw is not None:
            return raw, None
        return iv.middle_and_radius(column_bounds(self.setting, self.features[symbol]))

    def _feature_of(self, form: SumWeights) -> sp.Expr | None:
        if not form.keys() <= self.features.keys():
            return None
        return inner(list(form.values()), [self.features[symbol] for symbol in form])

    def is_idle(self, form: SumWeights) -> bool:
        """Whether a linear form is 0 for all signs. A few points usually show that it is not."""
        setting, feature = self.setting, self._feature_of(form)
        if feature is not None and (setting.count or 0) > 1000:
            if feature == 0:
                return True
            if any(map(setting.facts.nonzero, at_points(setting, feature, range(100)))):
                return False
        return all(map(setting.facts.zero, self.weights(form)))

    def at(self, symbols: Iterable[sp.Expr], signs: Sequence[int]) -> dict[sp.Expr, sp.Expr]:
        """The value of each of these sums for the given signs."""
        return {symbol: self._value(symbol, signs) for symbol in symbols}

    def unknown(self, symbols: Iterable[sp.Expr]) -> dict[sp.Expr, sp.Expr]:
        """Map each sum to itself, for signs that are not given.

        The signs under a formula's own Σ are included, so that negating the values negates them too.
        """
        return {symbol: symbol for symbol in (*symbols, SIGMA[POINT], SIGMA[OTHER_POINT])}

    def _value(self, symbol: sp.Expr, signs: Sequence[int]) -> sp.Expr:
        if symbol.is_Indexed:
            return sp.Integer(signs[position(symbol)])
        total = sp.Add(*(a if sign > 0 else -a for sign, a in zip(signs, self.column(symbol))))
        return self.setting.facts.reduced(total)

    def written(self, symbol: sp.Expr) -> sp.Expr:
        if symbol not in self.features:
            return symbol
        size = self.setting.count
        if size is not None and size <= limits.TALLY_POINTS:
            return nt.combination(list(map(self.setting.shown, self.column(symbol))), self.signs)
        return self._general(symbol)

    def _general(self, symbol: sp.Expr) -> sp.Expr:
        coefficient, rest = self.features[symbol].as_coeff_Mul()
        return nt.Total(nt.product(coefficient, SIGMA[POINT], rest), POINT, self.setting.size)

    def formula(self, symbol: sp.Expr) -> sp.Expr:
        """The sum as a sympy expression in the signs."""
        if self.setting.count is None:
            return sp.Sum(SIGMA[POINT] * self.features[symbol], (POINT, 1, self.setting.size))
        return sp.Add(*(a * sign for a, sign in zip(self.column(symbol), self.signs)))

    def equations(self, *symbols: sp.Expr) -> tuple[Equation, ...]:
        """The definitions of these sums. A sum that is 0 has no name, and needs none."""
        return tuple(self._equation(symbol) for symbol in symbols if symbol != 0)

    def _equation(self, symbol: sp.Expr) -> Equation:
        general, written = self._general(symbol), self.written(symbol)
        if general == written or (self.setting.count or 0) <= limits.TABLE_POINTS:
            return Equation(symbol, written)
        return Equation(symbol, nt.Chain(general, "=", written))
