"""Read the steps of any question: its definitions, its points, and quantities that are new to the kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import sympy as sp
from sympy.core.symbol import Str

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import SAMPLE, X, Y
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.notation import probability_nodes as st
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
_PAIRS = ((X, Y), (INPUT[POINT], LABEL[POINT]))
_MOST_SIGNS = 4  # that are listed, to take a mean over them


class SignOf(t.Operator):
    """The random sign of one numbered point."""

    adds = (t.SIGNS,)


@dataclass(frozen=True)
class ProblemReader(Reader):
    has_parameters: bool = True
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
        if isinstance(node, sp.CRootOf):
            return self._unknown(node)
        if isinstance(node, nt.Product) and isinstance(node.args[0], nt.Mark):
            return self._largest_shattered(node)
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

    # What the notation of the other questions stands for

    def _Call(self, head: sp.Basic, *arguments: sp.Basic) -> Term:
        if (head, arguments) == (nt.Mark("S"), (_SIGNS,)):
            factor, kind = self.complexity
            score = t.Sum.of(
                t.times(self.sign, member := t.fresh(t.AtPoint("f")), factor / self._name("n", ()))
            )
            score = t.absolute(score) if kind is t.AbsoluteComplexity else score
            return t.Sup.of(score, t.Member(member, self.members(nt.Script("F"))), member)
        if head == nt.Mark("VC"):  # of the class itself, and not on the sample
            return t.Opaque(Str("VC"), self.members(arguments[0]))
        if (
            head == nt.Mark("cost")
            and isinstance(call := arguments[0], nt.Call)
            and call.args[1:] + arguments[1:] in _PAIRS
        ):
            return self._cost_of(call.args[0])
        return super()._Call(head, *arguments)

    def _cost_of(self, predictor: sp.Basic) -> Term:
        """The cost at the point. The predictor may have been fitted to the sample."""
        return t.Opaque(Str("cost"), self._unknown(st.Hat(predictor)), t.AtPoint("x", real=True))

    def _Risk(self, _: sp.Basic, predictor: sp.Basic) -> Term:
        return t.Risk.of(self._cost_of(predictor))

    def _EmpiricalRisk(self, _: sp.Basic, predictor: sp.Basic) -> Term:
        return t.Sum.of(self._cost_of(predictor)) / self._name("n", ())

    def _Sup(self, body: sp.Basic, listed: sp.Basic, conditions: sp.Basic) -> Term:
        size, members = conditions.args[-1], next((each.args[0] for each in body.atoms(nt.Restriction)), body)
        if (body, conditions) == (nt.Bars(nt.Restriction(members)), nt.Chain(nt.Bars(SAMPLE), "=", size)):
            return self._Growth(members, size)
        return super()._Sup(body, listed, conditions)

    def _largest_shattered(self, node: sp.Basic) -> Term:
        for growth in node.atoms(nt.Growth):
            members, size = growth.args
            sizes = nt.Braces(nt.Chain(size, ":", nt.Chain(growth, "=", nt.Power(2, size))))
            if node == nt.Product(nt.Mark("sup"), sizes):
                return self._Call(nt.Mark("VC"), members)
        return self._unknown(node)

    def _Expectation(self, body: sp.Basic, *over: sp.Basic) -> Term:
        if not over and isinstance(body, nt.Call) and body.args[0] == nt.Mark("cost"):
            return t.Risk.of(self._Call(*body.args))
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
