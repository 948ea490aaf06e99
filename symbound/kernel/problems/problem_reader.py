"""Read the steps of any question: its definitions, its points, and quantities that are new to the kernel."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import sympy as sp
from sympy.core.symbol import Str

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import SAMPLE
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.notation import probability_nodes as st
from symbound.kernel import terms as t
from symbound.kernel.problems.integrals import integral
from symbound.kernel.problems.quantified import Infinity
from symbound.kernel.problems.written_out import SignOf
from symbound.kernel.term_reader import Reader, items, marks, subjects
from symbound.kernel.terms import Term, Unreadable

_QUANTITIES = (
    "Call", "Expectation", "Extremum", "MaxOf", "Sup", "Total", "Summation", "Integral", "Probability",
    "Peak", "Risk", "EmpiricalRisk", "Hat", "Overline", "Star", "Sub", "Growth", "Complexity",
    "ExpectedComplexity",
)  # fmt: skip
_ZERO, _SIGNS, _REALS = sp.S.Zero, nt.Mark("sigma"), nt.Mark("R")
_OPPOSITE = nt.Product(-1, _SIGNS)
_H = sp.Symbol("h")
_MOST_LISTED = 64


@dataclass(frozen=True)
class ProblemReader(Reader):
    has_parameters: bool = True
    defined: Mapping[sp.Basic, sp.Basic] = field(default_factory=dict)  # what a piece of notation stands for
    complexity: tuple[int, type[t.Complexity]] = (1, t.Complexity)  # in the problem's convention
    is_over_samples: bool = False  # whether a plain E is the mean over the sample and the signs
    count: str | None = None  # the name of the whole number that is solved for
    parameter_ranges: sp.Basic = field(default_factory=nt.Listing)  # as the class declares them
    declared: frozenset[str] = frozenset()  # the problem's constants, which no class takes as parameters
    unknowns: dict[object, int] = field(default_factory=dict)
    classifiers: frozenset[sp.Basic] = frozenset()  # the classes whose outputs are -1 and +1
    facts: list[Term] = field(default_factory=list)  # about the enclosures and the roots that were read
    reads_infinity: bool = False  # which only a `Comparer` can handle

    def __call__(self, node: sp.Basic) -> Term:
        if node in self.defined:
            return replace(self, defined={k: v for k, v in self.defined.items() if k != node})(
                self.defined[node]
            )
        if node is sp.oo and self.reads_infinity:
            return Infinity(sp.Integer(self.unknowns.setdefault(object(), len(self.unknowns))))
        if node.is_Float:
            return sp.Rational(node)
        if isinstance(node, sp.CRootOf):
            return self._root(node)
        if isinstance(node, nt.Product) and isinstance(node.args[0], nt.Mark):
            return self._largest_shattered(node)
        if (
            isinstance(node, nt.Call)
            and node.args[1:] == (_OPPOSITE,)
            and (own := nt.Call(node.args[0], _SIGNS)) in self.defined
        ):
            return replace(self, sign=-self.sign)(own)
        is_quantity = type(node).__name__ in _QUANTITIES or isinstance(node, sp.Function)
        try:
            value, size = super().__call__(node), self.constants.get("n", t.N)
            return t.put(value, {t.N: size}) if is_quantity and size != t.N else value
        except Unreadable:
            if not is_quantity or isinstance(node, sp.Piecewise) or self.is_class or self.coordinate:
                raise
        return self._unknown(node)

    def _name(self, name: str, arguments: Sequence[sp.Basic]) -> Term:
        is_constant = name in self.constants and name not in {*self.variables, *self.meanings}
        return self.constants[name] if is_constant else super()._name(name, arguments)

    def unknown(self, key: object, *moving: Term) -> Term:
        """A number that may depend on the sample, and on what moves."""
        number = self.unknowns.setdefault(key, len(self.unknowns))
        return t.Opaque(Str(f"#{number}"), t.Sum(t.AtPoint("x", real=True)), *moving)

    def _of_the_point(self, names: set[str]) -> list[Term]:
        """What a formula in these names may take from the point."""
        is_at_point = any(name == POINT.name or name.rstrip("0123456789") in ("x", "y") for name in names)
        return [t.AtPoint("some part of the point", real=True)] * is_at_point

    def _root(self, node: sp.Basic) -> Term:
        value = self._unknown(node)
        with suppress(Unreadable):
            self.facts.append(t.holds(sp.Add(*(k * value**j for (j,), k in node.poly.terms())), "=", _ZERO))
            (low, high), _ = node.poly.intervals(eps=sp.Rational(1, 2**20))[node.index]
            self.facts.append(t.All(t.holds(low, "≤", value), t.holds(value, "≤", high)))
        return value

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
        moving += self._of_the_point(names | {"x"} if is_defined else names)
        key = (
            node,
            *(self.meanings.get(name) for name in sorted(names)),
            *(v for k, v in self.defined.items() if node.has(k)),
        )
        return self.unknown(key, *moving)

    def _Within(self, best: sp.Basic, lower: sp.Basic, upper: sp.Basic) -> Term:
        """Some number in the interval. The same interval shown twice is the same number."""
        ends = self(lower), self(upper)
        value = t.Opaque(Str("within"), *ends)
        is_inside = t.All(t.holds(ends[0], "≤", value), t.holds(value, "≤", ends[1]))
        self.facts.append(t.either([t.holds(ends[0], ">", ends[1]), is_inside]))  # an empty one says nothing
        return value

    def _Indexed(self, base: sp.Basic, point: sp.Basic, *coordinate: sp.Basic) -> Term:
        if base.name == "sigma" and point.is_Integer and not coordinate and (self.sign / t.Sign()).is_Integer:
            return SignOf(point) * self.sign / t.Sign()
        if point.is_Symbol and point.name == POINT.name and base.name in self.variables and not coordinate:
            signed = {t.Member(self.variables[base.name], self.members(each)) for each in self.classifiers}
            if not any(signed.intersection(t.each_of(ranges)) for ranges, _ in self.ranges):
                raise Unreadable("a label is -1 or +1, whatever the outputs of its class are")
            return self.variables[base.name]
        return Reader._Indexed(replace(self, constants={}), base, point, *coordinate)

    def _Power(self, base: sp.Basic, exponent: sp.Basic) -> Term:
        squares = base.args if isinstance(base, sp.Add | nt.Terms) else (base,)
        if exponent == sp.S.Half and all(
            isinstance(k, sp.Pow | nt.Power) and k.args[1] == 2 for k in squares
        ):
            return t.power(self(base), exponent)  # multiplied out, it would be hard to show defined
        return super()._Power(base, exponent)

    _Pow = _Power

    def _Shown(self, form: sp.Basic, value: sp.Basic) -> Term:
        if set(marks(form)) != {"="}:
            return super()._Shown(form, value)
        self._require(self.statement(form))
        return self(form.args[-1])

    def _function(self, name: str, argument: Term) -> Term:
        return 1 - sp.erf(argument) if name == "erfc" else super()._function(name, argument)

    def _Bars(self, inside: sp.Basic) -> Term:
        """Also the number of the vectors (h(x_1), …, h(x_n))."""
        size = self._name("n", ())
        for members in inside.atoms(nt.Script) if size.is_Integer and isinstance(inside, nt.Braces) else ():
            rows = [nt.Row(nt.Call(_H, INPUT[1]), nt.Mark("…"), nt.Call(_H, INPUT[size]))]
            if size <= _MOST_LISTED:
                rows.append(nt.Row(*(nt.Call(_H, INPUT[k + 1]) for k in range(size))))
            if inside in (nt.Braces(nt.Chain(row, ":", nt.Chain(_H, "∈", members))) for row in rows):
                return super()._Bars(nt.Restriction(members))
        return super()._Bars(inside)

    def _Integral(self, body: sp.Basic, name: sp.Basic, *ends: sp.Basic) -> Term:
        low, high = (end if end in (sp.oo, -sp.oo) else self(end) for end in ends)
        if not (high - low).is_extended_nonnegative:
            raise Unreadable("the ends may be out of order")
        variable = t.fresh(sp.Symbol(name.name))
        inner = replace(self, variables={**self.variables, name.name: variable})
        return integral(inner(body), variable, low, high)

    def _Transposed(self, number: sp.Basic) -> Term:
        if not all(each.name in {*self.meanings, *self.variables} for each in number.atoms(sp.Symbol)):
            raise Unreadable("this may be a vector")
        return self(number)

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
        return super()._Call(head, *arguments)

    def _Sup(self, body: sp.Basic, listed: sp.Basic, conditions: sp.Basic) -> Term:
        size, members = conditions.args[-1], next((each.args[0] for each in body.atoms(nt.Restriction)), body)
        if (body, conditions) == (nt.Bars(nt.Restriction(members)), nt.Chain(nt.Bars(SAMPLE), "=", size)):
            return self._Growth(members, size)
        if cases := self.listed_values(conditions):
            found = [self.sup_at(nt.Sup(body, listed, conditions), each) for each in cases]
            if {inside for _, inside in found} - {t.FALSE} != {t.TRUE}:
                raise Unreadable("it is not plain which of the listed values are allowed")
            return t.Top.of(*(value for value, inside in found if inside == t.TRUE))
        return super()._Sup(body, listed, conditions)

    def listed_values(self, conditions: sp.Basic) -> list[dict[str, Term]]:
        """The few values that one of these conditions leaves some parameters, as `w = 1` does."""
        for clause in (each for each in _clauses(conditions) if marks(each) in (["∈"], ["="])):
            subject, _, values = clause.args
            names = subject.args if isinstance(subject, nt.Row) else (subject,)
            is_set = marks(clause) == ["∈"] and isinstance(values, nt.Braces) and not values.has(nt.Script)
            rows = values.args if is_set else (values,) * (marks(clause) == ["="])
            rows = [row.args if isinstance(row, nt.Row) and names[1:] else (row,) for row in rows]
            if all(name.is_Symbol for name in names) and 0 < len(rows) <= _MOST_LISTED:
                with suppress(Unreadable):
                    if not any(len(row) != len(names) or sp.Tuple(*row).has(*names) for row in rows):
                        return [{name.name: self(k) for name, k in zip(names, row)} for row in rows]
        return []

    def sup_at(self, node: sp.Basic, values: Mapping[str, Term]) -> tuple[Term, Term]:
        """Return a supremum with some parameters held at these values, and the conditions on those."""
        body, listed, conditions = node.args
        there = replace(self, variables={**self.variables, **values})
        held, others = sp.sift(
            _clauses(conditions),
            lambda k: bool({s.name for s in k.atoms(sp.Symbol)} & {*values}),
            binary=True,
        )
        rest = [name for name in items(listed) if name.is_Symbol and name.name not in values]
        if any(clause.has(*rest) for clause in held if rest):
            raise Unreadable("a condition links these parameters to others")
        # The clause that lists these values holds at them, even if they are not numbers.
        own = [k for k in held if values in self.listed_values(k)]
        each_held = [there.statement(k) for k in held if k not in own]
        inside = t.FALSE if t.FALSE in each_held else t.All(*each_held)
        if not rest and not others:
            return there(body), inside
        return there._Sup(body, nt.Listing(*rest), nt.Listing(*others)), inside

    def statement(self, node: sp.Basic) -> Term:
        if marks(node) == ["∈"] and isinstance(node.args[0], nt.Row) and (cases := self.listed_values(node)):
            return t.either(
                t.All(*(t.holds(self._name(name, ()), "=", value) for name, value in each.items()))
                for each in cases
            )
        if marks(node) == ["="] and all(type(k) is nt.Row and k.args[1:] for k in node.args[::2]):
            pairs = zip(node.args[0].args, node.args[2].args, strict=True)
            return t.All(*(t.holds(self(a), "=", self(b)) for a, b in pairs))
        return super().statement(node)

    def _Extremum(self, mark: sp.Basic, body: sp.Basic, conditions: sp.Basic) -> Term:
        if marks(conditions) == ["∈"] and isinstance(labelings := conditions.args[2], nt.Restriction):
            if labelings.args[0] not in self.classifiers:
                raise Unreadable("it is not plain how these labelings are written")
            conditions = nt.Chain(conditions.args[0], "∈", labelings.args[0])
        elif conditions != POINT and all(each.is_Symbol for each in items(conditions)):
            conditions = self._declared_ranges(items(conditions), body)
        return super()._Extremum(mark, body, conditions)

    def _declared_ranges(self, names: Sequence[sp.Basic], body: sp.Basic) -> sp.Basic:
        """The conditions that are left out under min_w. A new name for the weights needs them to be free."""
        clauses = _clauses(self.parameter_ranges)
        parameters = {name for each in clauses for name in subjects(each)}
        if {*map(str, names)} == parameters:
            return self.parameter_ranges
        is_mixed = any(each.name in parameters for each in body.atoms(sp.Symbol)) or body.has(st.Sub)
        if is_mixed or not clauses or any(marks(each) != ["∈"] or each.args[2] != _REALS for each in clauses):
            raise Unreadable("it is not plain where these names range")
        return nt.Chain(nt.Listing(*names), "∈", _REALS)

    def _Smallest(self, *parts: sp.Basic) -> Term:
        """Also the least positive whole number that meets a condition."""
        if len(parts) > 1 or marks(parts[0]) != [":"] or str(parts[0].args[0]) != self.count:
            return super()._Smallest(*parts)
        name, _, condition = parts[0].args
        whole = nt.Listing(nt.Chain(name, "≥", 1), nt.Chain(name, "=", nt.Ceiling(name)))
        inner, ranges, variables = self._within(whole, [name])
        if any(map(t.is_quantity, t.parts_of(meets := inner.statement(condition)))):
            raise Unreadable("a quantity may change with the number of points")
        least = -t.Sup.of(-inner(name), t.All(ranges, meets), *variables)
        if marks(condition) == ["≥"] and condition.args[0] == name and not condition.args[2].has(name):
            self.facts.append(t.holds(least, "=", t.Top.of(sp.S.One, self._Ceiling(condition.args[2]))))
        return least

    def _largest_shattered(self, node: sp.Basic) -> Term:
        for growth in node.atoms(nt.Growth):
            members, size = growth.args
            sizes = nt.Braces(nt.Chain(size, ":", nt.Chain(growth, "=", nt.Power(2, size))))
            if node == nt.Product(nt.Mark("sup"), sizes):
                return self._Call(nt.Mark("VC"), members)
        return self._unknown(node)

    def _Expectation(self, body: sp.Basic, *over: sp.Basic) -> Term:
        if self.is_over_samples and over in ((), (nt.Listing(SAMPLE, _SIGNS),)):
            return super()._Expectation(nt.Mean(body), SAMPLE)
        return super()._Expectation(body, *over)

    def _Cases(self, value: sp.Basic, condition: sp.Basic, otherwise: sp.Basic) -> Term:
        holds = self.statement(condition)
        return t.If.of(holds, self._where(holds, value), self._where(t.Not.of(holds), otherwise))

    def _where(self, condition: Term, value: sp.Basic) -> Term:
        """Read one case, which need be defined only where it applies."""
        if self.is_class:
            return self(value)
        inner = replace(self, ranges=[], needs=[], facts=[])
        found = inner(value)
        if inner.facts and self.ranges:
            raise Unreadable("what is known of this case may depend on a bound variable")
        self.facts.extend(t.either([t.Not.of(condition), each]) for each in inner.facts)
        for each in inner.needs:
            self._require(t.either([t.Not.of(condition), each]))
        return found

    def _Piecewise(self, *arms: sp.Basic) -> Term:
        (value, condition), rest = arms[0].args, arms[1:]
        if condition is sp.true:
            return self(value)
        if not rest:
            raise Unreadable("a case is missing")
        return self._Cases(value, condition, sp.Piecewise(*rest, evaluate=False))

    def _BinomialSum(self, top: sp.Basic, most: sp.Basic) -> Term:
        return self._Binomials(top, most)


def _clauses(conditions: sp.Basic) -> list[sp.Basic]:
    return [each for part in items(conditions) for each in items(part)]
