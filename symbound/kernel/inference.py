"""The rules of inference for suprema, sums, means and classes.

- A supremum is at least its body at any member, and at most a bound that holds at an arbitrary member.
- A sum or a mean is not negative if its body never is.
- One class is part of another if an arbitrary member of it is a member of the other.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, permutations, product

import sympy as sp
from flint import ctx

from symbound import limits
from symbound.kernel import terms as t
from symbound.kernel.real_arithmetic import Arithmetic
from symbound.kernel.real_functions import ball
from symbound.kernel.terms import Term

_MOST_CHOICES = 16  # of members, at which one supremum is evaluated
_MOST_PAIRS, _MOST_FACTS = 8, 200
_ZERO = sp.S.Zero


@dataclass(frozen=True)
class Knowledge:
    """What may be used. The facts hold at every point, for all signs, and for every sample that is meant."""

    facts: tuple[Term, ...] = ()
    generic: frozenset[Term] = (
        frozenset()
    )  # functions of which nothing was assumed, so any may stand for them
    ranges: tuple[Term, ...] = ()  # of the arbitrary members and parameters that were brought in
    parameters: tuple[sp.Symbol, ...] = ()
    depth: int = 0
    arithmetic: Arithmetic = field(default_factory=Arithmetic)

    def given(self, *statements: Term) -> "Knowledge":
        return replace(self, facts=tuple(dict.fromkeys((*self.facts, *t.each_of(t.All(*statements))))))

    def proves(self, goal: Term) -> bool:
        """Whether the goal is shown to hold. False says nothing."""
        if isinstance(goal, t.All):
            return all(map(self.proves, goal.args))
        if goal in self.facts:
            return True
        if isinstance(goal, t.Included):
            return self._includes(*goal.args)
        if not isinstance(goal, t.Holds):
            return self._by_arithmetic(goal)
        operator, gap = goal.args[0].name, goal.args[1]
        with ctx.workprec(limits.KERNEL_BITS):
            if (number := ball(gap)) is not None and (number > 0 or number < 0):
                return operator != "=" and bool(number > 0)
        if {">": gap.is_positive, ">=": gap.is_nonnegative}.get(operator):
            return True
        if not (operator == ">=" and self._lacks_a_bound(gap)) and self._by_arithmetic(goal):
            return True
        if (
            operator == ">"
            or self.depth >= limits.KERNEL_DEPTH
            or not any(map(_is_compound, t.parts_of(gap)))
        ):
            return False
        deeper = replace(self, depth=self.depth + 1)
        if operator == "=":
            return deeper._at_least_0(gap) and deeper._at_least_0(-gap)
        return deeper._by_parts(gap)

    def _lacks_a_bound(self, gap: Term) -> bool:
        """Whether the gap takes off a supremum that no fact bounds, so that arithmetic alone cannot do."""
        terms = (term.as_coeff_Mul() for term in sp.Add.make_args(gap))
        return any(
            k < 0
            and isinstance(part, t.Sup)
            and not any(fact.has(part) for fact in self.facts)
            and gap.count(part) == 1
            for k, part in terms
        )

    def _at_least_0(self, gap: Term) -> bool:
        return self.proves(t.holds(gap, "≥", _ZERO))

    def _by_parts(self, gap: Term) -> bool:
        """Show that the gap is not negative, by looking inside its suprema, sums and means."""
        for part in dict.fromkeys(t.parts_of(gap)):
            if isinstance(part, t.Top) and not part.has(t.Binder):
                continue
            if isinstance(part, t.Sup | t.Top | t.Peak) and (rest := _without(gap, part)) is not None:
                weight = sp.Add(*(term / part for term in sp.Add.make_args(gap - rest)))
                is_free = not isinstance(part, t.Peak) or t.POINT not in t.free(rest) | t.free(weight)
                if is_free and not weight.is_nonnegative and self._at_least_0(-weight):
                    return all(
                        known._at_least_0(rest + t.times(weight, case)) for known, case in self._cases(part)
                    )
        for kind in (t.Expectation, t.Mean, t.Sum, t.Risk):
            moving = (*kind.binds, t.SAMPLE) if kind is t.Risk else kind.binds
            if (inside := _inside(gap, kind)) is not None and self._apart_from(moving)._at_least_0(inside):
                return True
        compared = (t.holds(a, "≤", b) for a, b in islice(_alike(gap), _MOST_PAIRS))
        last = replace(self, depth=self.depth + 1)
        shown = list(filter(last.proves, compared))
        return bool(shown) and self.given(*shown)._by_arithmetic(t.holds(gap, "≥", _ZERO))

    def _cases(self, largest: Term) -> list[tuple["Knowledge", Term]]:
        """The values that a maximum is taken of. For a supremum, that is its body at an arbitrary member."""
        if isinstance(largest, t.Sup):
            body, ranges, variables = largest.opened()
            return [(self._with(ranges, variables), body)]
        return [(self._apart_from(largest.binds), part) for part in largest.args]

    def _with(self, ranges: Term, variables: Iterable[sp.Symbol]) -> "Knowledge":
        members, parameters = sp.sift(variables, lambda v: isinstance(v, t.AtPoint), binary=True)
        general = [(fact, name) for fact in self.facts for name in sp.ordered(t.free(fact) & self.generic)]
        known = self.given(*(t.put(fact, {name: member}) for fact, name in general for member in members))
        return replace(
            known, ranges=(*self.ranges, *t.each_of(ranges)), parameters=(*self.parameters, *parameters)
        )

    def _apart_from(self, moving: Iterable[sp.Basic]) -> "Knowledge":
        """Forget the ranges that held only for one value of what now moves."""
        return replace(self, ranges=tuple(each for each in self.ranges if not t.free(each) & {*moving}))

    # Classes

    def _includes(self, inner: Term, outer: Term) -> bool:
        if inner == outer or t.Included(inner, outer) in self.facts:
            return True
        if isinstance(inner, t.Union):
            return all(self._includes(part, outer) for part in inner.args)
        if isinstance(inner, t.Hull) and isinstance(outer, t.Hull) and self._includes(inner.args[0], outer):
            return True
        if isinstance(inner, t.Image):
            value, ranges, variables = inner.opened()
            for member in t.each_of(ranges):
                if isinstance(member, t.Member) and isinstance(union := member.args[1], t.Union):
                    cases = (ranges.xreplace({member: t.Member(member.args[0], part)}) for part in union.args)
                    return all(self._includes(t.Image.of(value, case, *variables), outer) for case in cases)
        else:
            variables = [value := t.fresh(t.AtPoint("f"))]
            ranges = t.Member(value, inner)
        known = self._with(ranges, variables)
        known = replace(known, parameters=(*known.parameters, value)) if value == 0 else known
        found = list(islice(known._members(outer, ()), 4 * _MOST_CHOICES))
        # The same member must serve at every point, so each is tried alone.
        found.sort(key=lambda each: each[0] != value)
        # Functions that are built from the sample may agree on it, and still differ elsewhere.
        return any(
            known._by_arithmetic(t.All(t.holds(value, "=", other), condition))
            for other, condition in found
            if t.SAMPLE not in t.free(value - other)
        )

    def _members(self, members: Term, seen: tuple[Term, ...]) -> Iterator[tuple[Term, Term]]:
        """Yield the functions that are known to lie in a class, each with a condition under which it does."""
        if seen.count(members) > 1:
            return
        seen = (*seen, members)
        own = [each.args[0] for each in self.ranges if isinstance(each, t.Member) and each.args[1] == members]
        yield from ((member, t.TRUE) for member in own)
        if isinstance(members, t.Image):
            yield from self._values(members, seen)
        parts = list(members.args) if isinstance(members, t.Union | t.Hull) else []
        parts += [
            fact.args[0] for fact in self.facts if isinstance(fact, t.Included) and fact.args[1] == members
        ]
        for part in parts:
            yield from self._members(part, seen)
        if isinstance(members, t.Named) and not own:  # no class is empty
            yield t.AtPoint(f"a member of {members.args[0].name}", real=True), t.TRUE

    def _values(self, binder: Term, seen: tuple[Term, ...] = ()) -> Iterator[tuple[Term, Term]]:
        """Yield the body at each choice of known members and parameters, with the conditions on those."""
        body, ranges, *variables = binder.args
        classes = {each.args[0]: each.args[1] for each in t.each_of(ranges) if isinstance(each, t.Member)}
        rest = t.All(*(each for each in t.each_of(ranges) if not isinstance(each, t.Member)))
        options = [
            list(islice(dict.fromkeys(self._members(classes[v], seen)), _MOST_CHOICES))
            if v in classes
            else [(side * each, t.TRUE) for side in (1, -1) for each in self.parameters]
            for v in variables
        ]
        for choice in islice(product(*options), 4 * _MOST_CHOICES):
            values = {v: value for v, (value, _) in zip(variables, choice)}
            with suppress(t.Unreadable):  # not every member may stand in every body
                yield t.put(body, values), t.All(t.put(rest, values), *(condition for _, condition in choice))

    # Arithmetic

    def _by_arithmetic(self, goal: Term) -> bool:
        if goal in (t.TRUE, t.FALSE):
            return bool(goal == t.TRUE)
        stated = [each for each in (*self.facts, *self.ranges) if not isinstance(each, t.Included | t.Member)]
        picked = {each for statement in (goal, *stated) for each in statement.atoms(t.Erm)}
        known = replace(
            self, ranges=(*self.ranges, *(t.Member(each, each.args[0]) for each in sp.ordered(picked)))
        )
        parts = list(dict.fromkeys(part for each in (goal, *stated) for part in t.parts_of(each)))
        seen = set(parts)
        for part in parts:  # which grows, since a body may hold a supremum of its own
            for value, condition in known._below(part) if len(stated) < _MOST_FACTS else ():
                stated.append(
                    t.either([t.Not.of(condition), t.holds(value, "≤", part)])
                    if condition != t.TRUE
                    else t.holds(value, "≤", part)
                )
                new = [each for each in dict.fromkeys(t.parts_of(value)) if each not in seen]
                parts += new
                seen.update(new)
        return self.arithmetic.follows(goal, _bearing_on(goal, stated))

    def _below(self, part: Term) -> Iterable[tuple[Term, Term]]:
        if isinstance(part, t.Sup):
            return islice(self._values(part), _MOST_CHOICES)
        if isinstance(part, t.Mean | t.Expectation) and isinstance(part.args[0], t.Sup):
            inner = self._apart_from(part.binds)._below(part.args[0])
            return [(part.of(value), given) for value, given in inner if given == t.TRUE]
        return [(part.args[0], t.TRUE)] if isinstance(part, t.Peak) else []


def _is_compound(part: Term) -> bool:
    return isinstance(part, t.Linear | t.Sup | t.Peak)


def _without(gap: Term, part: Term) -> Term | None:
    """The terms of the gap that do not have this factor. None if the part also occurs in another way."""
    own, others = sp.sift(sp.Add.make_args(gap), lambda term: part in sp.Mul.make_args(term), binary=True)
    return sp.Add(*others) if own and not any(part in t.parts_of(term / part) for term in own) else None


def _inside(gap: Term, kind: type[t.Linear]) -> Term | None:
    """Write the whole gap as one sum or mean of this kind, and return its body."""
    terms, is_found = [], False
    for term in sp.Add.make_args(gap):
        own = next((each for each in sp.Mul.make_args(term) if isinstance(each, kind)), None)
        weight = term / (kind.weight if own is None else own)
        if t.free(weight) & {*kind.binds}:
            return None
        terms.append(weight if own is None else t.times(weight, own.args[0]))
        is_found |= own is not None
    body = sp.Add(*terms)
    # A new point need not be one of the sample, so no fact that ties a point to the sample applies to it.
    return body if is_found and not (kind is t.Risk and t.SAMPLE in t.free(body)) else None


def _alike(gap: Term) -> Iterator[tuple[Term, Term]]:
    """Yield the pairs whose order may decide the gap: like operators, and the arguments of like functions."""
    inner = (
        part for term in sp.Add.make_args(gap) for each in sp.Mul.make_args(term) for part in t.parts_of(each)
    )
    parts = [part for part in dict.fromkeys(inner) if any(map(_is_compound, t.parts_of(part)))]
    for a, b in permutations(dict.fromkeys(t.parts_of(gap)), 2):
        if a.func == b.func and (a in parts or b in parts):
            if _is_compound(a):
                yield from [(a, b)] * ((b - a) != gap)
            elif isinstance(a, sp.Function) or (a.is_Pow and a.exp == b.exp):
                yield a.args[0], b.args[0]


def _bearing_on(goal: Term, facts: list[Term]) -> list[Term]:
    """Leave out the facts that no unknown links to the goal."""

    def unknowns(statement: Term) -> set[Term]:
        return {part for part in t.parts_of(statement) if part.is_Symbol or t.is_quantity(part)}

    left, kept, reached = {fact: unknowns(fact) for fact in facts}, [], unknowns(goal)
    while near := [fact for fact, own in left.items() if (own - {t.N} or own) & reached]:
        kept += near
        reached = reached.union(*map(left.pop, near))
    return kept
