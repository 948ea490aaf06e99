"""The derivation of one quantity, and the names that all of them share."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.arranging import enclosure
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import EVALUATION, Derivation, Given, Lemma, Proof, Prose, Step, say
from symbound.language.numbers import from_python
from symbound.learning.integration.working import answer
from symbound.numerics.rounding import without_floats

_LONG_SUM = 120  # characters, past which the terms are not written out again
DATASET = nt.Script("D")
FITTED = st.Sub(sp.Symbol("f"), DATASET)
MEAN = st.Overline(sp.Symbol("f"))
OPTIMAL = st.Star(sp.Symbol("f"))
UNDEFINED = sp.Symbol("undefined")
"""The value of a mean that does not exist. It is no number, not even an infinite one."""


def over_datasets(body: sp.Expr) -> sp.Expr:
    return st.Expectation(body, DATASET)


def variance_of(body: sp.Expr) -> sp.Expr:
    return nt.Call(nt.Mark("Var"), body)


def difference(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    return nt.terms(a, nt.product(-1, b))


def squared_gap(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    return nt.Power(difference(a, b), 2)


def rounded(number: float, digits: int) -> sp.Expr:
    return sp.Float(float(f"{number:.{digits}g}")) if number else sp.S.Zero


def as_decimals(formula: sp.Expr) -> sp.Expr:
    """A float is written with just the digits that it was rounded to."""
    return nt.Shown(nt.Decimal(from_python(formula)), formula) if formula.is_Float else formula


def to_precision(number: float, error: float) -> sp.Expr:
    """With no digit beyond the second of its standard error."""
    return rounded(round(number, 1 - math.floor(math.log10(error))), 15) if error > 0 else rounded(number, 10)


class Finding(Proof):
    """`lead` holds steps on other quantities that this one needs first."""

    def __init__(self, subject: sp.Basic, lead: Iterable[Step] = ()) -> None:
        super().__init__(subject)
        self.subject, self.lead = subject, list(lead)
        self.remarks: list[Prose] = []
        self.is_estimate = False
        self.error: float | None = None  # the standard error of a simulated number

    @property
    def value(self) -> sp.Expr:
        return nt.ends(self.current)[0]

    @property
    def is_exact(self) -> bool:
        return not self.is_estimate and not self.current.has(nt.Within)

    def estimates(
        self, value: sp.Expr, lemma: Lemma, reason: Prose, error: float | None = None, **details: Any
    ) -> None:
        self.is_estimate, self.error = True, error
        if error is not None:
            reason += say(" The standard error is about {}.", as_decimals(rounded(error, 2)))
        self.advance("≈", as_decimals(value), lemma, reason, **details)

    def collect(self, value: sp.Expr) -> None:
        self.equals(answer(tidy(value)), EVALUATION, say("Put in the values, and collect the terms."))

    def adds(
        self, parts: Sequence[tuple[int, "Finding"]], lemma: Lemma, reason: Prose, error: float | None
    ) -> None:
        """The last step of a sum of other quantities, each with its sign. It is as sure as the least sure."""
        if any(part.value is sp.oo and not part.is_estimate for _, part in parts):
            self.equals(sp.oo, lemma, reason)
            return
        ends = [[sign * end for end in nt.ends(part.current)] for sign, part in parts]
        ends = [each if sign > 0 else [each[0], each[2], each[1]] for (sign, _), each in zip(parts, ends)]
        written = nt.Terms(
            *(nt.product(sign, part.current) if sign < 0 else part.current for sign, part in parts)
        )
        if any(part.is_estimate for _, part in parts):
            total = sp.Add(*(each[0] for each in ends))
            value = (
                (to_precision(float(total), error) if error else rounded(float(total), 6))
                if total.is_number
                else sp.expand(total).evalf(6)
            )
            self.estimates(value, lemma, reason + say(" That gives {}.", written), error)
        elif all(part.is_exact for _, part in parts):
            if len(str(written)) > _LONG_SUM:
                self.equals(answer(tidy(nt.plain(written))), lemma, reason)
            else:
                self.equals(written, lemma, reason)
                self.collect(nt.plain(written))
        else:
            exact = [[without_floats(end) for end in each] for each in ends]
            self.equals(enclosure(*(sp.Add(*column) for column in zip(*exact))), lemma, reason)


def tidy(value: sp.Expr) -> sp.Expr:
    """The shortest of a few equal forms. None of them can take long."""
    if value.has(nt.Within, sp.Piecewise) or value.is_infinite or value.count_ops() > 2_000:
        return value
    forms = [sp.expand(value)]
    if value.has(sp.Ci, sp.Ei):
        forms.append(_with_whole_integrals(value))
    if 0 < len(value.free_symbols) <= 6 and value.count_ops() < 150 and value.is_rational_function():
        forms += [sp.factor(value), value]
    return min(forms, key=sp.count_ops)


def _with_whole_integrals(value: sp.Expr) -> sp.Expr:
    """With γ + log(z) - Ci(z) kept together, since that is how it arises."""
    hidden, shown = {}, {}
    for special in value.atoms(sp.Ci, sp.Ei):
        name, start = sp.Dummy(real=True), sp.EulerGamma + sp.log(abs(special.args[0]))
        hidden[special], shown[name] = start - name, start - special
    plain = sp.expand(value.xreplace(hidden))
    return sp.collect(plain, sorted(value.free_symbols, key=str)).xreplace(shown)


@dataclass
class Report:
    """What the results of one question have in common."""

    givens: Sequence[Given]
    question: Mapping[str, Any]
    own_symbols: Mapping[sp.Symbol, sp.Symbol]
    remarks: list[Prose] = field(default_factory=list)

    def result(self, title: str, finding: Finding, **fields: Any) -> Result:
        steps = tuple(dict.fromkeys((*finding.lead, *finding.steps)))
        remarks = tuple(dict.fromkeys((*finding.remarks, *self.remarks)))
        derivation = Derivation(title, tuple(self.givens), steps, remarks, fields.pop("summary", None))
        if not finding.is_estimate and finding.value != UNDEFINED:
            return result_of(derivation, self.question, self.own_symbols, **fields)
        if finding.error is not None:
            fields["parts"] = {**fields.get("parts", {}), "standard_error": rounded(finding.error, 2)}
        return Result(
            kind="estimate" if finding.is_estimate else "exact",
            value=finding.value.xreplace(self.own_symbols),
            lower=-sp.oo,
            upper=sp.oo,
            derivation=derivation,
            _question=self.question,
            **fields,
        )


@dataclass
class Found:
    """What a rule knows of the fitted predictor. Later rules fill in what it leaves out."""

    mean: Finding | None = None
    variance: Finding | None = None
    bias: Finding | None = None  # only where it does not follow from an exact mean
    error: float | None = None  # the standard error of the sum of a simulated bias and variance
