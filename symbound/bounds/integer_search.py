"""Find by certified search the least n from which on an inequality holds, where n is its only symbol."""

from dataclasses import dataclass

import sympy as sp

from symbound import limits
from symbound.bounds.inequality import Inequality
from symbound.bounds.notation_algebra import Factors, raised
from symbound.bounds.notation_values import unevaluated
from symbound.bounds.solution_steps import add_moves, decimal, extreme
from symbound.derivation import notation as nt
from symbound.derivation.decimals import decimal_text
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, Prose, Step, Table, say
from symbound.errors import UnsupportedError
from symbound.lemmas.inequality_lemmas import BISECTION, LAST_FAILURE, LEAST_COUNT
from symbound.numerics.asymptotic_intervals import majorant
from symbound.numerics.bisection import bisect_integers
from symbound.numerics.crossings import eventual_sign, last_failure

_OPPOSITE = {"<": "≥", "≤": ">", "≥": "<", ">": "≤"}


@dataclass(frozen=True)
class IntegerInequality:
    """An inequality whose only symbol is the whole number n ≥ start."""

    inequality: Inequality
    n: sp.Symbol
    start: int

    def at(self, k: int) -> Inequality:
        return self.inequality.put({self.n: sp.Integer(k)})

    def holds(self, k: int) -> bool:
        return self.at(k).is_defined() and self.at(k).is_true()

    def least(self) -> tuple[int, int]:
        """Return the least n from which on the inequality holds, and the start of its tail.

        On the tail, one asymptotic estimate proves the inequality for all n at once.
        """
        tail, n = eventual_sign(self.inequality.margin, self.n, self.start), self.n
        if tail is not None and tail.sign == -1 and tail.is_strict:
            raise UnsupportedError(
                f"The inequality fails for every {n} from {tail.start:,} on, so there is no {n} from which "
                "on it holds. Check its direction and its constants."
            )
        if tail is None or tail.sign == -1 or (self.inequality.mark in "<>" and not tail.is_strict):
            raise UnsupportedError(
                f"It could not be shown that the inequality keeps holding as {n} grows, from any {n} up to "
                f"{limits.LARGEST_COUNT:.0e}. If a side oscillates or its terms cancel, bound it by a "
                "simpler formula."
            )
        failure = last_failure(self.inequality.margin, n, self.start, tail.start - 1, self.holds)
        return self.start if failure is None else failure + 1, tail.start

    def search(self) -> list[Step]:
        """Return the steps that find the least n, with no assumption that either side is monotone."""
        (least, tail), n, given = self.least(), self.n, self.inequality
        proof = Proof(st.Star(n))
        if least > self.start and self.at(least - 1).is_defined():
            failing = nt.Chain(given.left, _OPPOSITE[given.mark], given.right)
            reason = say(
                "The steps of algebra do not isolate {}, so we search. The inequality might hold, then fail, "
                "then hold again, so we need the last {} at which it fails.",
                n,
                n,
            )
            proof.equals(nt.Terms(1, extreme("max", n, failing)), LEAST_COUNT, reason)
        reason = self._on_tail(tail)
        if least < tail:
            words = " From {} up to there, interval arithmetic proves it range by range."
            reason += say(words, nt.Chain(n, "=", least))
        if least > self.start:
            fate = "fails" if self.at(least - 1).is_defined() else "is undefined"
            reason += say(" At {} it {}.", nt.Chain(n, "=", least - 1), fate)
        proof.equals(sp.Integer(least), LAST_FAILURE, reason, table=self.table(least))
        return proof.steps

    def _on_tail(self, tail: int) -> Prose:
        """Explain why the inequality holds for every n ≥ tail."""
        n, given = self.n, self.inequality if self.inequality.mark in "<≤" else self.inequality.swapped()
        reason = say(
            "For {}, bound each part of the inequality by its order of growth, and each constant by interval "
            "arithmetic. ",
            nt.Chain(n, "≥", _power_of_ten(tail)),
        )
        found = (
            None
            if given.right.has(n)
            else majorant(unevaluated(given.left), unevaluated(given.right), n, tail)
        )
        if found is None:
            return reason + say("This shows that it holds for all those {}.", n)
        factor, degrees = found
        scales = list(zip((n, st.Log(n), st.Log(st.Log(n))), degrees))
        top, bottom = (tuple(raised(s, side * k) for s, k in scales if side * k > 0) for side in (1, -1))
        bound = Factors(sp.S.One, (decimal(factor), *top), bottom).form
        words = "This gives {}, which decreases and stays below {}."
        return reason + say(words, nt.Chain(given.left, "≤", bound), given.right)

    def bisect(self, decreasing: Prose) -> list[Step]:
        """Return the steps that find the least n by bisection. `decreasing` says why that is valid."""
        failing, holding, n = self.start - 1, self.start, self.n
        while not self.holds(holding):
            if holding > limits.LARGEST_COUNT:
                raise UnsupportedError(
                    f"The bound is still too large at {n} = {limits.LARGEST_COUNT:.0e}, and may never be "
                    "small enough. Allow a larger gap, or use a smaller class."
                )
            failing, holding = holding, 4 * holding + 1
        holding = bisect_integers(failing, holding, self.holds)
        proof, among = Proof(st.Star(n)), n if self.start == 1 else nt.Chain(n, "≥", self.start)
        reason = say("{} So once the inequality holds, it keeps holding.", decreasing)
        add_moves(proof, "min", among, self.inequality, LEAST_COUNT, reason)
        reason = say("Halve the range of {} until a value that fails is next to one that holds.", n)
        if holding == self.start:
            reason = say("It holds already at the first value of {}.", n)
        proof.equals(sp.Integer(holding), BISECTION, reason, table=self.table(holding))
        return proof.steps

    def table(self, least: int) -> Table:
        """Tabulate both sides at the answer and just before it, with their difference if they look equal."""
        cases = {k: self.at(k) for k in range(max(self.start, least - 1), least + 1)}
        defined = [case for case in cases.values() if case.is_defined()]
        is_close = any(
            decimal_text(unevaluated(c.left), 9) == decimal_text(unevaluated(c.right), 9) for c in defined
        )
        rows: list[tuple[sp.Basic | str, ...]] = []
        for k, case in cases.items():
            sides = [case.left, case.right]
            if is_close:
                sides.append(nt.Terms(case.left, nt.Product(-1, case.right)))
            cells = [decimal(side) if case in defined else nt.Mark("none") for side in sides]
            rows.append((sp.Integer(k), *cells, "yes" if case in defined and case.is_true() else "no"))
        titles = ["left side", "right side", *(["difference"] if is_close else []), "holds"]
        return Table((say("{}", self.n), *map(say, titles)), tuple(rows))


def _power_of_ten(number: int) -> sp.Expr:
    zeros = len(str(number)) - 1
    return nt.Power(10, zeros) if number == 10**zeros and zeros > 3 else sp.Integer(number)
