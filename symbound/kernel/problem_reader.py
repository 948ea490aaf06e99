"""Read the steps of any question: its definitions, its points, and quantities that are new to the kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import sympy as sp
from sympy.core.symbol import Str

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import SAMPLE
from symbound.derivation.indices import POINT
from symbound.kernel import terms as t
from symbound.kernel.term_reader import Reader
from symbound.kernel.terms import Term, Unreadable

_QUANTITIES = (
    "Call", "Expectation", "Extremum", "MaxOf", "Sup", "Total", "Summation", "Integral", "Probability",
    "Peak", "Risk", "EmpiricalRisk", "Hat", "Overline", "Star", "Sub", "Growth", "Complexity",
    "ExpectedComplexity",
)  # fmt: skip
_SIGNS = nt.Mark("sigma")
_OPPOSITE = nt.Product(-1, _SIGNS)
_MOST_SIGNS = 4  # that are listed, to take a mean over them


class SignOf(t.Operator):
    """The random sign of one numbered point."""

    adds = (t.SIGNS,)


@dataclass(frozen=True)
class ProblemReader(Reader):
    defined: Mapping[sp.Basic, sp.Basic] = field(default_factory=dict)  # what a piece of notation stands for
    complexity: tuple[int, type[t.Complexity]] = (1, t.Complexity)  # in the problem's convention
    is_over_samples: bool = False  # whether a plain E is the mean over the sample and the signs
    unknowns: dict[object, int] = field(default_factory=dict)
    ranges_shown: list[Term] = field(default_factory=list)  # of the enclosures that were read

    def __call__(self, node: sp.Basic) -> Term:
        if node in self.defined:
            return replace(self, defined={k: v for k, v in self.defined.items() if k != node})(
                self.defined[node]
            )
        if node.is_Float:
            return sp.Rational(node)
        if isinstance(node, sp.CRootOf) or (
            isinstance(node, nt.Product) and isinstance(node.args[0], nt.Mark)
        ):
            return self._unknown(node)
        if (
            isinstance(node, nt.Call)
            and node.args[1:] == (_OPPOSITE,)
            and (own := nt.Call(node.args[0], _SIGNS)) in self.defined
        ):
            return replace(self, sign=-self.sign)(own)
        try:
            return super().__call__(node)
        except Unreadable:
            is_quantity = type(node).__name__ in _QUANTITIES or isinstance(node, sp.Function)
            if not is_quantity or isinstance(node, sp.Piecewise) or self.is_class or self.coordinate:
                raise
        return self._unknown(node)

    def _unknown(self, node: sp.Basic) -> Term:
        """A number that depends on all that it may."""
        if node.is_number:
            return t.Opaque(Str(f"#{self.unknowns.setdefault(node, len(self.unknowns))}"))
        names = {each.name for each in node.atoms(sp.Symbol)}
        is_defined = bool(names & self.meanings.keys()) or node.has(*self.defined)
        moving = [
            value
            for name, value in self.variables.items()
            if is_defined or {name, name.rstrip("0123456789")} & names
        ]
        moving += [self.sign] * (is_defined or "sigma" in names or node.has(nt.Mark("sigma")))
        moving += [t.AtPoint("x", real=True)] * (is_defined or bool(names & {"x", "y", POINT.name}))
        key = (
            node,
            *(self.meanings.get(name) for name in sorted(names)),
            *(v for k, v in self.defined.items() if node.has(k)),
        )
        number = self.unknowns.setdefault(key, len(self.unknowns))
        return t.Opaque(Str(f"#{number}"), t.Sum(t.AtPoint("x", real=True)), *moving)

    def _Within(self, best: sp.Basic, lower: sp.Basic, upper: sp.Basic) -> Term:
        """Some number in the interval. The same interval shown twice is the same number."""
        ends = self(lower), self(upper)
        value = t.Opaque(Str("within"), *ends)
        self.ranges_shown.append(t.All(t.holds(ends[0], "≤", value), t.holds(value, "≤", ends[1])))
        return value

    def _Indexed(self, base: sp.Basic, point: sp.Basic, *coordinate: sp.Basic) -> Term:
        if base.name == "sigma" and point.is_Integer and not coordinate and (self.sign / t.Sign()).is_Integer:
            return SignOf(point) * self.sign / t.Sign()
        return super()._Indexed(base, point, *coordinate)

    def _Complexity(self, members: sp.Basic) -> Term:
        factor, kind = self.complexity
        return factor * kind(self.members(members))

    def _Expectation(self, body: sp.Basic, *over: sp.Basic) -> Term:
        if self.is_over_samples and over in ((), (nt.Listing(SAMPLE, _SIGNS),)):
            return super()._Expectation(nt.Mean(body), SAMPLE)
        return super()._Expectation(body, *over)

    def _Total(self, body: sp.Basic, index: sp.Basic, last: sp.Basic) -> Term:
        return t.put(super()._Total(body, index, last), {t.N: self._name("n", ())})

    def _Cases(self, value: sp.Basic, condition: sp.Basic, otherwise: sp.Basic) -> Term:
        return t.If.of(self.statement(condition), self(value), self(otherwise))

    def _Piecewise(self, *arms: sp.Basic) -> Term:
        (value, condition), rest = arms[0].args, arms[1:]
        if condition is sp.true:
            return self(value)
        if not rest:
            raise Unreadable("a case is missing")
        return t.If.of(self.statement(condition), self(value), self._Piecewise(*rest))

    def _BinomialSum(self, top: sp.Basic, most: sp.Basic) -> Term:
        return self._Binomials(top, most)


def at_listed_points(term: Term, points: Sequence[Mapping[Term, Term]]) -> Term:
    """Write out each sum over the points. `points` gives the coordinates and the label of each."""
    if not term.has(t.Sum):
        return term
    if isinstance(term, t.Sum):
        body = at_listed_points(term.args[0], points)
        terms = [t.put(body, {**point, t.Sign(): SignOf(sp.Integer(k))}) for k, point in enumerate(points, 1)]
        return (
            t.Sum.of(body)
            if any(t.POINT in t.free(each) for each in terms) or body.has(t.Sum, t.Peak)
            else sp.Add(*terms)
        )
    if isinstance(term, t.Binder):
        body, ranges, variables = term.opened()
        return term.of(at_listed_points(body, points), ranges, *variables)
    return t.rebuilt(term, (at_listed_points(part, points) for part in term.args))


def over_all_signs(term: Term) -> Term:
    """Write out each mean over a few numbered signs."""
    values = {}
    for mean in term.atoms(t.Mean):
        signs = list(sp.ordered(mean.atoms(SignOf)))
        if len(signs) <= _MOST_SIGNS and not mean.args[0].has(t.Sign, t.Mean):
            choices = list(product((sp.S.One, -sp.S.One), repeat=len(signs)))
            total = sp.Add(*(t.put(mean.args[0], dict(zip(signs, each))) for each in choices))
            values[mean] = t.times(total, sp.Rational(1, len(choices)))
    return t.put(term, values)
