"""Bounds on the logarithm of the growth function, in the forms that books put into their theorems."""

from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.result import Result
from symbound.derivation.steps import EVALUATION, Lemma, Proof, Prose, listed, say
from symbound.errors import InputError, TooLargeError, UnsupportedError
from symbound.language.meaning import Reader
from symbound.model.classes import FiniteClass, FunctionClass
from symbound.model.described import AbstractClass
from symbound.model.setting import SIZE, Setting
from symbound.numerics.balls import ball
from symbound.numerics.binomials import BinomialSum
from symbound.numerics.facts import Facts
from symbound.numerics.leading import leading
from symbound.numerics.ranking import smallest
from symbound.numerics.rounding import short_decimal
from symbound.shattering.ceilings import VC_FINITE
from symbound.shattering.growth import growth_function
from symbound.shattering.lemmas import SAUER_SHELAH
from symbound.shattering.subject import setting_without_points
from symbound.shattering.vc import vc_dimension

GROWTH_FORMS = ("best", "sauer", "polynomial", "exponential")
DECLARED_GROWTH = Lemma(
    "declared-growth", "The declared growth", "A class obeys the bound that it was declared with."
)
SAUER_POLYNOMIAL = Lemma(
    "sauer-polynomial", "A polynomial bound", "C(n, 0) + ... + C(n, d) <= n^d + 1.", ("n >= 1",)
)
SAUER_EXPONENTIAL = Lemma(
    "sauer-exponential", "A simpler bound", "C(n, 0) + ... + C(n, d) <= (e n/d)^d.", ("n >= d >= 1",)
)
_LONGEST_LOG = 200  # beyond which a sum is not worked out exactly
_LARGEST_EXPONENT = 1000  # of a power that has to be written out, because symbols stand beside it


def check_growth_form(form: object) -> None:
    if form not in GROWTH_FORMS:
        raise InputError(f"Unknown growth {form!r}. Choose one of {', '.join(map(repr, GROWTH_FORMS))}.")


@dataclass(frozen=True)
class LogGrowth:
    proof: Proof  # from log Π to the bound
    label: str
    is_concave: bool  # whether the bound over n is known never to increase
    start: sp.Expr = sp.S.One  # the least number of points for which it holds

    @property
    def value(self) -> sp.Expr:
        return nt.plain(self.proof.current)


@dataclass(frozen=True)
class Capacity:
    hypotheses: FunctionClass
    setting: Setting
    timeout: float | None

    @property
    def _dimension(self) -> int | None:
        return self.setting.dimension if isinstance(self.setting.dimension, int) else None

    @cached_property
    def _own_names(self) -> dict[sp.Expr, sp.Expr]:
        """Asked without the sample, a question may have another name for the dimension."""
        other = setting_without_points(self.hypotheses, self._dimension).dimension
        return {other: self.setting.dimension} if isinstance(other, sp.Symbol) else {}

    def _reworded(self, prose: Prose) -> Prose:
        return tuple(item if isinstance(item, str) else item.xreplace(self._own_names) for item in prose)

    def stated(self, key: str) -> sp.Expr | None:
        if isinstance(self.hypotheses, FiniteClass):
            return sp.Integer(len(self.hypotheses._grid.cells)) if key == "size" else None
        if not isinstance(self.hypotheses, AbstractClass) or key not in self.hypotheses._facts:
            return None
        return Reader({**self.setting.symbols, "n": SIZE}).scalar(self.hypotheses._facts[key])

    @cached_property
    def _growth(self) -> Result:
        return growth_function(self.hypotheses, dimension=self._dimension, timeout=self.timeout)

    @cached_property
    def _vc(self) -> tuple[sp.Expr, Prose]:
        if (stated := self.stated("vc_dimension")) is not None:
            return stated, say("The VC dimension is declared to be at most {}.", stated)
        if (size := self.stated("size")) is not None:
            most = sp.Integer(int(size).bit_length() - 1) if size.is_Integer else sp.floor(sp.log(size, 2))
            return most, say("With {} hypotheses, the VC dimension is at most {}.", size, most)
        if isinstance(self.hypotheses, AbstractClass):
            raise UnsupportedError("This form of the growth bound needs a VC dimension. Use growth='best'.")
        found = vc_dimension(self.hypotheses, dimension=self._dimension, timeout=self.timeout)
        if found.upper is sp.oo:
            raise UnsupportedError(
                "The VC dimension is infinite, or no bound on it is known, so Sauer's lemma does not apply."
            )
        why = [step.reason for step in found.derivation if step.relation == "≤"]
        reason = listed([say("The VC dimension is at most {}.", found.upper), *why[-1:]], " ")
        return found.upper.xreplace(self._own_names), self._reworded(reason)

    def log_growth(self, name: sp.Expr, written: sp.Expr, size: sp.Expr, form: str = "best") -> LogGrowth:
        """At `size` points, which the lines call `written`."""
        proof = Proof(st.Log(nt.Growth(name, written)))
        if form != "best":
            return self._by_sauer(proof, written, size, form)
        if not isinstance(self.hypotheses, AbstractClass | FiniteClass):
            return self._by_formula(proof, written, size)
        options = (
            [self._by_sauer(proof, written, size, "sauer")] if self.stated("vc_dimension") is not None else []
        )
        for key, lemma in (("size", VC_FINITE), ("growth", DECLARED_GROWTH)):
            if (formula := self.stated(key)) is not None:
                own = Proof(st.Log(nt.Growth(name, written)))
                reason = "There are no more labelings than hypotheses." if key == "size" else "This is given."
                own.at_most(st.Log(_at(formula, written)), lemma, say(reason))
                self._put_in(own, formula, size)
                options.append(
                    LogGrowth(
                        own,
                        "the number of hypotheses" if key == "size" else "the declared bound",
                        key == "size",
                    )
                )
        best = smallest((option.value for option in options), self.setting.facts)
        return next(option for option in options if option.value == best)

    def _by_formula(self, proof: Proof, written: sp.Expr, size: sp.Expr) -> LogGrowth:
        found = self._growth
        formula = found.upper.replace(sp.Sum, lambda term, ends: BinomialSum(term.args[0], ends[2]))
        steps = [step for step in found.derivation[1:] if step.lemma != EVALUATION]
        shown = (
            steps[-1].right if isinstance(formula, sp.Add | sp.Min) and formula.has(sp.binomial) else formula
        )
        relation = "=" if found.kind == "exact" else "≤"
        names, reason = self._own_names, self._reworded(steps[0].reason)
        proof.advance(relation, st.Log(_at(shown.xreplace(names), written)), steps[0].lemma, reason)
        self._put_in(proof, formula.xreplace(names), size)
        label = "the exact growth function" if found.kind == "exact" else "Sauer's sum"
        return LogGrowth(
            proof, label if found.kind == "exact" or steps[0].lemma == SAUER_SHELAH else "a count", True
        )

    def _by_sauer(self, proof: Proof, written: sp.Expr, size: sp.Expr, form: str) -> LogGrowth:
        d, why = self._vc
        proof.at_most(st.Log(st.Binomials(written, d)), SAUER_SHELAH, why)
        facts = self.setting.facts
        if form == "sauer" or d == 0:
            self._put_in(proof, BinomialSum(SIZE, d), size)
            return LogGrowth(proof, "Sauer's sum", True)
        if form == "polynomial":
            reason = say("This holds for every number of points, by induction on {}.", sp.Symbol("d"))
            line = st.Log(nt.Terms(nt.Power(written, d), 1))
            if (points := nt.plain(written)).free_symbols:
                line = nt.Shown(line, _log(points**d + 1))
            proof.at_most(line, SAUER_POLYNOMIAL, reason)
            self._put_in(proof, SIZE**d + 1, size)
            return LogGrowth(proof, "the polynomial bound n^d + 1", False)
        if facts.positive(d - size):
            reason = say(
                "The simpler bound needs at least {} points. With fewer, the sum counts every labeling.", d
            )
            proof.equals(nt.Product(written, st.Log(2)), EVALUATION, reason)
            self._put_in(proof, 2**SIZE, size)
            return LogGrowth(proof, "all 2^n labelings, since n < d", True)
        premises = [(sp.Ge(a, b, evaluate=False),) for a, b in ((size, d), (d, 1))]
        proof.at_most(
            nt.product(
                d, st.Log(nt.Over(nt.Product(sp.E, written), d) if d != 1 else nt.Product(sp.E, written))
            ),
            SAUER_EXPONENTIAL,
            say("The sum is at most {}.", nt.Power(nt.Over(nt.Product(sp.E, written), d), d)),
            checked=[premise for premise in premises if facts.holds(premise[0])],
            assumed=[premise for premise in premises if not facts.holds(premise[0])],
        )
        self._conclude(proof, "=", d * sp.log(sp.E * size / d))
        return LogGrowth(proof, "the bound (en/d)^d", True, d)

    def _put_in(self, proof: Proof, formula: sp.Expr, size: sp.Expr) -> None:
        if (order := leading(formula, SIZE)) and order.coefficient.is_nonpositive:
            raise InputError(f"A growth function is at least 1, but {formula} is not, for large n.")
        value, is_exact = _log_at(formula, size)
        if (not value.is_extended_real and value.is_number) or self.setting.facts.positive(-value):
            raise InputError(f"A growth function is at least 1, but {formula} is not, at n = {size}.")
        self._conclude(proof, "=" if is_exact else "≤", value)

    def _conclude(self, proof: Proof, relation: str, value: sp.Expr) -> None:
        if nt.plain(proof.current) != value:
            words = "Simplify the logarithm." if value.has(SIZE) else "Put in the number of points."
            proof.advance(relation, value, EVALUATION, say(words))


def _at(formula: sp.Expr, written: sp.Expr) -> sp.Expr:
    return formula.xreplace({SIZE: nt.plain(written)})


def _log(count: sp.Expr) -> sp.Expr:
    # Unless it is asked this first, sympy may look for the roots of n^1000000 + 1 to learn its sign.
    _ = count.is_extended_positive
    return sp.log(count)


def _log_at(formula: sp.Expr, size: sp.Expr) -> tuple[sp.Expr, bool]:
    """The logarithm, without the number itself, which may have 10^12 digits. Also whether it is exact."""
    if not formula.has(SIZE):
        return sp.log(formula), True
    if formula.is_Pow or isinstance(formula, sp.exp):
        base, exponent = formula.as_base_exp()
        if base.is_positive:
            inner, is_exact = _log_at(base, size)
            if is_exact or exponent.is_positive:
                return exponent.xreplace({SIZE: size}) * inner, is_exact
    is_product = formula.is_Mul and all(part.is_positive for part in formula.args) and formula.has(sp.Pow)
    if is_product or isinstance(formula, sp.Min):
        logs, flags = zip(*(_log_at(part, size) for part in formula.args))
        if is_product:
            return sp.Add(*logs), all(flags)
        is_settled = all(part.is_number for part in logs)
        return (smallest(logs, Facts()) if is_settled else sp.Min(*logs, evaluate=False)), all(flags)
    if size.is_number and formula.free_symbols == {SIZE} and not isinstance(formula, BinomialSum):
        with sp.evaluate(False):
            unevaluated = sp.log(formula.xreplace({SIZE: size}))
        if ball(unevaluated, 128) > _LONGEST_LOG:
            return short_decimal(unevaluated, 1, 20), False
    elif size.is_number and size > _LARGEST_EXPONENT and any(p.exp.has(SIZE) for p in formula.atoms(sp.Pow)):
        raise TooLargeError("At this n the growth bound is too large to write. Give its symbols values.")
    return _log(formula.xreplace({SIZE: size})), True
