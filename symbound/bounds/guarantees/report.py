"""From a theorem's claim to the derivation of a bound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from symbound.bounds.concentration import CERTIFIED_LIMIT
from symbound.bounds.forms import put
from symbound.bounds.guarantees.case import Case
from symbound.bounds.guarantees.claims import DELTA, Claim
from symbound.bounds.guarantees.losses import assumed_labels
from symbound.bounds.guarantees.observed import PREDICTOR, Observed, margin_cost, observed_cost
from symbound.bounds.guarantees.supplied import LOSSES
from symbound.complexity.chains.route import COMBINING
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.arranging import factored
from symbound.derivation.steps import EVALUATION, Equation, Given, Proof, Prose, Step, say
from symbound.errors import InputError, UnsupportedError
from symbound.model.arguments import shown
from symbound.numerics.tails import kl_inverse
from symbound.suprema.algebra import CLASS


@dataclass(frozen=True)
class Share:
    """The part of δ that is left to a theorem: (weight·δ - spent)/choices."""

    spent: sp.Expr = sp.S.Zero
    choices: int = 1
    weight: sp.Expr = sp.S.One


class Report:
    def __init__(self, case: Case, claim: Claim, share: Share | None = None) -> None:
        self.case, self.claim = case, claim
        self.share = share or Share(claim.known.spent if claim.known else sp.S.Zero)
        self.delta = (self.share.weight * case.delta - self.share.spent) / self.share.choices
        case.arguments.require(
            sp.Gt(self.delta, 0, evaluate=False),
            "The complexity may fail with a chance of delta or more, which leaves none for the theorem. "
            "Compute it with a smaller delta.",
        )
        self.whole_delta = case.delta if case.delta.is_Symbol else case.letter("delta")
        self.letter = self.whole_delta if self.share == Share() else case.letter(self.whole_delta.name + "'")
        self.risk, self.mean = self._names()
        self.observed = self._observed()

    def _names(self) -> tuple[sp.Expr, sp.Expr]:
        """The expected cost, and what it is set against."""
        case, about = self.case, self.claim.about
        cost, (x, y) = case.letter("C", "L"), sp.symbols("x y")
        if about == "margin":
            error = nt.Chain(nt.Product(y, nt.Call(PREDICTOR, x)), "≤", 0)
            return st.Probability(error), nt.Call(st.Sub(st.Hat(cost), self._margin), PREDICTOR)
        if about == "minimiser":
            best = st.Extremum("inf", st.Risk(cost, PREDICTOR), nt.Chain(PREDICTOR, "∈", CLASS))
            return st.Risk(cost, st.Hat(PREDICTOR)), best
        subject = case.letter("Q") if about == "posterior" else PREDICTOR
        return st.Risk(cost, subject), st.EmpiricalRisk(cost, subject)

    @property
    def _margin(self) -> sp.Expr:
        return next(iter(self.claim.letters), self.case.margin)

    def _observed(self) -> Observed | None:
        found, costs = observed_cost(self.case, self.mean), self.claim.costs
        if found is None:
            return None
        _, least, most = nt.ends(found.value)
        if self.case.stated_cost is not None:
            complaint = f"empirical_cost lies outside [{costs.low}, {costs.high}], the range of the cost."
            self.case.arguments.require(sp.Ge(most, costs.low, evaluate=False), complaint)
            self.case.arguments.require(sp.Le(least, costs.high, evaluate=False), complaint)
        if self.claim.about == "perfect" and most != 0:
            raise UnsupportedError(
                f'{self.claim.lemma.name} needs an empirical cost of 0. Use "finite-class".'
            )
        return found

    def general(self, form: sp.Basic) -> sp.Basic:
        return put(form, {DELTA: self.letter})

    def filled(self, form: sp.Expr) -> sp.Expr:
        return self.claim.filled(form, self.case.size, self.delta)

    def observed_end(self, side: int) -> sp.Expr:
        assert self.observed
        value = self.observed.value
        return nt.Decimal(nt.ends(value)[2 if side > 0 else 1]) if isinstance(value, nt.Within) else value

    def givens(self) -> tuple[Given, ...]:
        case, claim = self.case, self.claim
        return (
            *case.givens(),
            *(claim.known.givens if claim.known else ()),
            *self._notation(),
            *([self.observed.given] if self.observed else ()),
            *([Given("Idea of the proof", claim.idea)] if claim.idea else ()),
        )

    def remarks(self) -> tuple[Prose, ...]:
        return (*(self.claim.known.remarks if self.claim.known else ()), *self.claim.remarks)

    def _notation(self) -> Iterator[Given]:
        about, delta = self.claim.about, self.case.delta
        if about == "margin":
            ramp = margin_cost(nt.Call(PREDICTOR, sp.Symbol("x")), sp.Symbol("y"), self._margin)
            words = say("{} is the mean of the margin cost {} on the sample.", self.mean, ramp)
        elif about == "minimiser":
            words = say(
                "{} minimises the empirical cost, and {} is its expected cost.", self.risk.args[1], self.risk
            )
        else:
            words = say("{} is the expected cost, and {} the mean cost on the sample", self.risk, self.mean)
            words += say(
                ", of a hypothesis that is drawn from the posterior." if about == "posterior" else "."
            )
        if (known := self.claim.known) and known.name.has(LOSSES):
            member, point = nt.Chain(PREDICTOR, "∈", CLASS), nt.Row(*sp.symbols("x y"))
            words += say(
                " The class {} holds the cost of each {}, as a function of {}.", LOSSES, member, point
            )
        chance = delta if delta.is_Symbol else nt.Chain(self.whole_delta, "=", shown(delta))
        yield Given("Notation", words + say(" The bound may fail with probability {}.", chance))

    def theorem_step(self, subject: sp.Expr, bound: sp.Expr) -> Proof:
        case, claim, proof = self.case, self.claim, Proof(subject)
        whom = _COVERED.get(claim.about)
        reason = tuple(self.general(part) if isinstance(part, sp.Basic) else part for part in claim.reason)
        reason += say(" ") * bool(reason)
        reason += say("Each side gets half of the failure probability. ") * self._splits_sides
        reason += say(
            "With probability at least {}, the bound holds for {}.",
            nt.Terms(1, -self.letter),
            say(whom) if whom else say("every {} at once", nt.Chain(PREDICTOR, "∈", CLASS)),
        )
        equations = [Equation(letter, factored(shown(value))) for letter, value in claim.letters.items()]
        if self.share != Share():
            reason += self._on_sharing()
            equations.append(Equation(self.letter, self._written_share()))
        equations += (Equation(letter, self.general(formula)) for letter, formula in claim.short_for.items())
        assumed = (
            say("the points are i.i.d."),
            say("the class and the cost were fixed before the sample was seen"),
            *claim.assumed,
            *claim.costs.assumed,
            *(assumed_labels(case) if case.outputs or case.margin is not None else ()),
            *(claim.known.assumed if claim.known else ()),
            *(
                [say("the predictor makes no error on the sample")]
                * (claim.about == "perfect" and not self.observed)
            ),
            *((condition,) for condition in case.arguments.assumed),
        )
        checked = (*claim.checked, *claim.costs.checked)
        details = {"checked": checked, "assumed": tuple(dict.fromkeys(assumed)), "equations": equations}
        proof.at_most(self.general(bound), claim.lemma, reason, **details)  # type: ignore[arg-type]
        return proof

    @property
    def _splits_sides(self) -> bool:
        is_two_sided_anyway = self.claim.about == "posterior" or self.claim.lemma.name in _TWO_SIDED
        return self.case.request.two_sided and not is_two_sided_anyway

    def _on_sharing(self) -> Prose:
        spent, choices, weight = self.share.spent, self.share.choices, self.share.weight
        words = say(" The sampled complexity may fail with probability {}, which comes off.", shown(spent))
        picking = " The best of {} bounds is picked after seeing the data, so each gets an equal share."
        among = say(
            " The class is one of several, and its weight gives it {} of the failure probability.", weight
        )
        return (
            *(among if weight != 1 else ()),
            *(words if spent else ()),
            *say(picking, choices) * (choices > 1),
        )

    def _written_share(self) -> sp.Expr:
        left = nt.terms(nt.product(self.share.weight, self.whole_delta), shown(-self.share.spent))
        written = nt.Over(left, self.share.choices) if self.share.choices > 1 else left
        return nt.Chain(written, "=", shown(self.delta)) if self.delta.is_number else written

    @cached_property
    def gap(self) -> tuple[sp.Expr, ...]:
        return tuple(self.claim.terms.values())

    def gap_proof(self, subject: sp.Expr, lead: Sequence[sp.Expr] = ()) -> Proof:
        """subject ≤ lead + terms, with all numbers put in."""
        claim, known = self.claim, self.claim.known
        general = nt.terms(*lead, *self.gap)
        proof = self.theorem_step(subject, general if claim.stated is None else nt.terms(*lead, claim.stated))
        if claim.stated is not None:
            proof.equals(self.general(general), EVALUATION, say("The logarithm of a product is a sum."))
        proof.steps += known.steps if known else ()
        for letter, formula in claim.short_for.items():
            if isinstance(value := self.filled(letter), nt.Decimal):
                reason = say("Put the values into {}, and round up.", self.general(formula))
                proof.steps.append(Step(letter, "≤", value, EVALUATION, reason))
        values = nt.terms(*(self.observed_end(1) for _ in lead), *map(self.filled, self.gap))
        if (not known or known.is_exact) and not (
            lead and self.observed and self.observed.value.has(nt.Within)
        ):
            proof.equals(values, EVALUATION, say("Put the values into the theorem."))
        else:
            proof.at_most(values, COMBINING, say("Put the values into the theorem."))
        return proof

    @property
    def difference(self) -> sp.Expr:
        if self.claim.about == "perfect":
            return self.risk
        difference = nt.Terms(self.risk, nt.Product(-1, self.mean))
        return nt.Bars(difference) if self.case.request.two_sided else difference

    def steps(self) -> tuple[list[Step], sp.Expr | None]:
        """Also the lower end, for two sides."""
        observed, is_two_sided = self.observed, self.case.request.two_sided
        if self.claim.kl_level is not None:
            return self._by_kl(self.claim.kl_level)
        before = list(observed.steps) if observed else []
        if observed is None or self.claim.about == "perfect":
            return before + self.gap_proof(self.difference).steps, None
        if not is_two_sided:
            return before + self.gap_proof(self.risk, [self.mean]).steps, None
        proof = self.gap_proof(self.difference)
        lower = nt.Terms(self.observed_end(-1), nt.Product(-1, proof.current))
        upper, proof.current = nt.terms(self.observed_end(1), proof.current), self.risk
        proof.bounds("≥", lower, COMBINING, say("Take the gap off the empirical cost."))
        proof.at_most(upper, COMBINING, say("Add the gap to the empirical cost."))
        return before + proof.steps, nt.plain(lower)

    def _by_kl(self, level: sp.Expr) -> tuple[list[Step], sp.Expr | None]:
        costs, value = self.claim.costs, nt.plain(self.filled(level))
        if not self.observed or sp.Tuple(value, costs.width, nt.plain(self.observed.value)).free_symbols:
            raise InputError(
                "pac-bayes-kl has no formula, so it needs numbers, the empirical_cost among them. Use "
                '"pac-bayes-mcallester".'
            )

        def rescaled(cost: sp.Expr) -> sp.Expr:
            moved = nt.terms(cost, shown(-costs.low))
            return moved if costs.width == 1 else nt.Over(moved, shown(costs.width))

        divergence = nt.Call(nt.Mark("kl"), nt.Chain(rescaled(self.mean), "‖", rescaled(self.risk)))
        proof = self.theorem_step(divergence, level)
        proof.equals(self.filled(level), EVALUATION, say("Put the values into the theorem."))
        fraction = (nt.plain(self.observed.value) - costs.low) / costs.width
        lower, upper = (costs.low + costs.width * kl_inverse(fraction, value, side) for side in (-1, 1))
        p, q = self.case.letter("p"), self.case.letter("q")
        parts = (nt.Product(a, st.Log(nt.Over(a, b))) for a, b in ((q, p), (1 - q, 1 - p)))
        definition = Equation(nt.Call(nt.Mark("kl"), nt.Chain(q, "‖", p)), nt.Terms(*parts))
        reason = (
            "The costs that meet this form an interval. Bisection finds its {} end, which is rounded outward."
        )
        proof.current = self.risk
        if is_two_sided := self.case.request.two_sided:
            proof.bounds("≥", shown(lower), CERTIFIED_LIMIT, say(reason, "lower"))
        proof.at_most(shown(upper), CERTIFIED_LIMIT, say(reason, "upper"), equations=[definition])
        return proof.steps, lower if is_two_sided else None


_COVERED = {
    "posterior": "every posterior at once",
    "minimiser": "the minimiser",
    "perfect": "every hypothesis that makes no error on the sample",
}
_TWO_SIDED = ("vc-vapnik", "mcera-mcrapper")
