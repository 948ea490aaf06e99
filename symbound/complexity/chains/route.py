"""A class as a tree of parts, and the chains of inequalities that bound each part."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import count
from typing import Unpack

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.notation.textbook_form import textbook
from symbound.derivation.steps import Details, Equation, Lemma, Proof, Prose, Step, renamed, say
from symbound.lemmas.arithmetic_lemmas import COMBINING
from symbound.model.setting import SIZE
from symbound.model.spans import Span, largest
from symbound.numerics.deadline import Deadline
from symbound.numerics.facts import SIGN_TESTS, Facts
from symbound.numerics.tightest import is_tighter, typical
from symbound.solving.context import Context

ROOT_RATE = 1 / sp.sqrt(SIZE)


@dataclass(frozen=True)
class Route:
    """A chain of inequalities that bounds a complexity, named after its main lemma."""

    name: str
    steps: tuple[Step, ...]
    rate: sp.Expr = ROOT_RATE  # the order in n, for a fixed class and points that stay bounded

    @classmethod
    def of(cls, name: str, proof: Proof, rate: sp.Expr = ROOT_RATE) -> "Route":
        return cls(name, tuple(proof.steps), rate)

    @property
    def value(self) -> sp.Expr:
        return nt.plain(self.steps[-1].right)

    def renumbered(self) -> "Route":
        """Rename the inner classes G1, G2, ... in order of appearance, or G if there is only one."""
        defined = (equation.left for step in self.steps for equation in step.equations)
        old = list(dict.fromkeys(name for name in defined if isinstance(name, nt.Script)))
        names = {name: nt.Script(f"G{k}" if len(old) > 1 else "G") for k, name in enumerate(old, 1)}
        return replace(self, steps=renamed(self.steps, names))


@dataclass(frozen=True)
class _TimedFacts(Facts):
    """Facts that skip slow comparisons once time is up: those that need the solver or hold a maximum."""

    known: Facts = field(default_factory=Facts)
    deadline: Deadline = field(default_factory=Deadline)

    def signs(self, value: sp.Expr) -> frozenset[int]:
        is_slow = not value.is_number and (self.known.relations or value.has(sp.Max))
        if not (is_slow and self.deadline.has_passed):
            return self.known.signs(value)
        return frozenset(SIGN_TESTS) if value.has(sp.Max) else super().signs(value)


@dataclass(frozen=True, eq=False)
class ChainSearch:
    """The notation and the option that the rules share while they bound one class."""

    context: Context
    growth: str = "best"  # which bound on a growth function to use
    names: Iterator[sp.Expr] = field(default_factory=lambda: (nt.Script(f"G{k}") for k in count(1)))

    @property
    def n(self) -> sp.Expr:
        """The sample size as the proof writes it: a symbol, until the last step puts in the number."""
        return self.context.size if self.context.size.is_Symbol else SIZE

    @property
    def facts(self) -> Facts:
        """The facts for comparing bounds and ranges. Left open, that only lengthens or loosens a bound."""
        return _TimedFacts(known=self.context.facts, deadline=self.context.effort.deadline)

    @cached_property
    def argument(self) -> sp.Symbol:
        """The variable of an outer function."""
        return self.context.setting.helper("tsz")

    def over_n(self, factor: sp.Expr) -> sp.Expr:
        """Write factor/n as one fraction: 1/(2n), and not (1/2)/n."""
        top, bottom = factor.as_numer_denom()
        return nt.Over(top, nt.product(bottom, self.n))

    def signed_sum(self, term: sp.Expr) -> sp.Expr:
        return nt.Total(nt.product(SIGMA[POINT], term), POINT, self.n)

    def where(self) -> Prose:
        """Return the words for where a claim about the points holds."""
        return say("on the declared support" if self.context.setting.count is None else "on the sample")


Rule = Callable[["Part"], Iterable[Route]]


@dataclass(frozen=True, eq=False)
class Part:
    """The class, or one that it is built from, with the rules that can bound its complexity."""

    name: sp.Expr
    search: ChainSearch
    span: Span  # the range of its predictions
    rules: Sequence[Rule]
    definition: sp.Expr | None = None  # what the name stands for, unless the problem says so
    holds_zero: bool = False
    is_symmetric: bool = False

    @property
    def context(self) -> Context:
        return self.search.context

    @property
    def complexity(self) -> sp.Expr:
        return nt.Complexity(self.name)

    @cached_property
    def routes(self) -> list[Route]:
        """The chains that the rules give, tightest first."""
        return tightest_first((route for rule in self.rules for route in rule(self)), self.search.facts)


def tightest_first(routes: Iterable[Route], facts: Facts) -> list[Route]:
    """Sort the chains with finite bounds, and keep only the best of each name."""
    left, ordered = [route for route in routes if not route.value.has(sp.oo, sp.nan, sp.zoo)], []
    while left:
        best = reduce(lambda a, b: b if _beats(b, a, facts) else a, left)
        ordered.append(best)
        left = [route for route in left if route.name != best.name and route.steps != best.steps]
    return ordered


def _beats(route: Route, other: Route, facts: Facts) -> bool:
    """Whether `route` ranks before `other`.

    Among symbolic bounds, one that does not shrink with n beats one that does only if it is provably smaller.
    """
    if (route.rate == 1) != (other.rate == 1) and not (route.value.is_number and other.value.is_number):
        flat, shrinking = (route, other) if route.rate == 1 else (other, route)
        return facts.positive(shrinking.value - flat.value) == (flat is route)
    return is_tighter(route.value, other.value, facts)


def conclude(proof: Proof, value: sp.Expr, lemma: Lemma, reason: Prose, **details: Unpack[Details]) -> None:
    """Add a step that bounds the current line by `value`, written as textbooks write it."""
    proof.at_most(textbook(value), lemma, reason, **details)


def bound_through(part: Part, inner: Sequence[Part], steps: Sequence[Step]) -> Iterator[Route]:
    """Continue steps that bound a part by an increasing formula in the complexities of others."""
    if not all(each.routes for each in inner):
        return
    definitions = [Equation(each.name, each.definition) for each in inner if each.definition is not None]
    first, line = replace(steps[0], equations=(*steps[0].equations, *definitions)), steps[-1].right

    def at_values(values: Iterable[sp.Expr]) -> sp.Expr:
        return nt.plain(line.xreplace({each.complexity: value for each, value in zip(inner, values)}))

    # A bound by the range alone is passed on only where it is the best.
    largest_first = sorted(inner, key=lambda each: -typical(each.routes[0].value))
    names = (r.name for each in largest_first for r in each.routes if r.rate != 1 or r is each.routes[0])
    for name in dict.fromkeys(names):
        chosen = [next((r for r in each.routes if r.name == name), each.routes[0]) for each in inner]
        proof = Proof(line)
        proof.steps += [first, *steps[1:], *(step for route in chosen for step in route.steps)]
        if line != inner[0].complexity:
            value = at_values(route.value for route in chosen).xreplace({part.search.n: part.context.size})
            value = value.replace(sp.Max, lambda *args: largest(args, part.search.facts))
            conclude(proof, value, COMBINING, say("Go back to {}.", part.name))
        rates = [route.rate for route in chosen]
        if at_values(sp.S.Zero for _ in inner) != 0:
            rates.append(ROOT_RATE)
        yield Route.of(name, proof, max(rates, key=typical))
