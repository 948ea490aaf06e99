"""The derivation of one quantity, such as the variance: its notation, and how it becomes a Result."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.enclosed import ends_of_sum
from symbound.derivation.long_numbers import printed_length
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.textbook_form import enclosure
from symbound.derivation.result import Result, marked_as_estimate, result_of
from symbound.derivation.steps import Given, Lemma, Proof, Prose, Step, say
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.integration.expectation_steps import shown_answer
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.model.distributions.simulation_options import (
    as_decimals,
    rounded,
)
from symbound.numerics.rounding import without_floats
from symbound.solving.monte_carlo import Tally

_LONG_SUM = 120  # characters; a longer sum is not written out term by term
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


def squared_gap(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    return nt.Power(nt.terms(a, nt.product(-1, b)), 2)


def to_precision(number: float, error: float) -> sp.Expr:
    """Round a number to the second significant digit of its standard error."""
    return rounded(round(number, 1 - math.floor(math.log10(error))), 15) if error > 0 else rounded(number, 10)


class Finding(Proof):
    """The derivation of one quantity. `lead` holds the steps on other quantities that must come first."""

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

    def estimates_by(self, tally: Tally, lemma: Lemma, reason: Prose) -> None:
        """Add the step that gives a simulated mean, with its standard error."""
        error = float(tally.standard_error)
        self.estimates(to_precision(float(tally.estimate), error), lemma, reason, error)

    def collect(self, value: sp.Expr) -> None:
        self.equals(
            shown_answer(shortest_equivalent(value)),
            EVALUATION,
            say("Put in the values, and collect the terms."),
        )

    def adds(
        self, parts: Sequence[tuple[int, "Finding"]], lemma: Lemma, reason: Prose, error: float | None
    ) -> None:
        """Add the steps that sum other findings, each with its sign.

        The sum is exact, enclosed or estimated, according to its least certain term.
        """
        if any(part.value is sp.oo and not part.is_estimate for _, part in parts):
            self.equals(sp.oo, lemma, reason)
            return
        added, subtracted = (
            [without_floats(part.current) for sign, part in parts if sign == side] for side in (1, -1)
        )
        total, low, high = ends_of_sum(added, subtracted)
        written = nt.Terms(
            *(nt.product(sign, part.current) if sign < 0 else part.current for sign, part in parts)
        )
        if any(part.is_estimate for _, part in parts):
            if not total.is_number:
                value = sp.expand(total).evalf(6)
            else:
                value = to_precision(float(total), error) if error else rounded(float(total), 6)
            self.estimates(value, lemma, reason + say(" That gives {}.", written), error)
        elif not all(part.is_exact for _, part in parts):
            self.equals(enclosure(total, low, high), lemma, reason)
        elif printed_length(written) > _LONG_SUM:
            self.equals(shown_answer(shortest_equivalent(nt.plain(written))), lemma, reason)
        else:
            self.equals(written, lemma, reason)
            self.collect(nt.plain(written))

    def continues(self, other: "Finding") -> None:
        """Append another finding, whose subject is the expression that this one has reached."""
        self.steps += [*other.lead, *other.steps]
        self.current, self.remarks = other.current, other.remarks
        self.is_estimate, self.error = other.is_estimate, other.error


@dataclass
class RuleFindings:
    """The quantities that a rule derived for the fitted predictor. Later rules fill in the missing ones."""

    mean: Finding | None = None
    variance: Finding | None = None
    bias: Finding | None = None  # only where it does not follow from an exact mean
    error: float | None = None  # the standard error of the sum of a simulated bias and variance

    @property
    def is_complete(self) -> bool:
        return bool(self.mean and self.variance and self.bias)

    def add(self, more: "RuleFindings") -> None:
        self.mean, self.bias = self.mean or more.mean, self.bias or more.bias
        self.variance, self.error = self.variance or more.variance, more.error


@dataclass
class FindingReport:
    """What the results of one question have in common."""

    givens: Sequence[Given]
    question: Mapping[str, Any]
    own_symbols: Mapping[sp.Symbol, sp.Symbol]
    remarks: list[Prose] = field(default_factory=list)

    def result(self, title: str, finding: Finding, **fields: Any) -> Result:
        steps = tuple(dict.fromkeys((*finding.lead, *finding.steps)))
        remarks = tuple(dict.fromkeys((*finding.remarks, *self.remarks)))
        derivation = Derivation(title, tuple(self.givens), steps, remarks, fields.pop("summary", None))
        if finding.error is not None:
            fields["parts"] = {**fields.get("parts", {}), "standard_error": rounded(finding.error, 2)}
        result = result_of(derivation, self.question, self.own_symbols, **fields)
        if finding.is_estimate:
            return marked_as_estimate(result)
        return replace(result, lower=-sp.oo, upper=sp.oo) if finding.value == UNDEFINED else result
