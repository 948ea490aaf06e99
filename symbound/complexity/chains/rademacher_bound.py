"""An upper bound on a complexity, with its proof."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from symbound import limits, mentions
from symbound.complexity.chains.chain_names import chain_called
from symbound.complexity.chains.class_parts import root_part
from symbound.complexity.chains.expected_bounds import averaged
from symbound.complexity.chains.lower_bounds import LowerBound, lower_bound_of
from symbound.complexity.chains.route import ChainSearch, Part, Route, tightest_first
from symbound.complexity.empirical_complexity import computed_complexity
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.indices import OTHER_POINT
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.textbook_form import quoted, textbook
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Given, Prose, Table, listed, renamed, say
from symbound.errors import InputError, UnsupportedError, argument
from symbound.model.aliases import Formula
from symbound.model.class_tree import FunctionClass, as_class
from symbound.model.column_order import with_ordered_columns
from symbound.model.distributions.distribution import Distribution, DistributionLike, as_distribution
from symbound.model.function_classes import FiniteClass
from symbound.model.labels import coding_givens, recoded
from symbound.model.numeric_arguments import Arguments
from symbound.model.problem_statement import setting_givens
from symbound.model.sample import Sample, SampleLike
from symbound.model.setting import NOTATION, SIZE, Setting
from symbound.numerics.effort import Effort
from symbound.numerics.leading_term import leading
from symbound.numerics.rounding import short_decimal
from symbound.shattering.capacity import check_growth_form
from symbound.solving.context import Context
from symbound.suprema.conventions import convention_named
from symbound.suprema.loss_classes import loss_coding
from symbound.suprema.rewrites import CLASS

NO_CHAIN = (
    "No finite bound follows from the declarations. Bound the parameters, declare a support as in ",
    mentions.support("norm(x, 2) <= C"),
    ", or use functions that are Lipschitz.",
)


def rademacher_bound(
    hypotheses: FunctionClass,
    sample: SampleLike | None = None,
    *,
    n: Formula | None = None,
    distribution: DistributionLike | None = None,
    lemma: str | None = None,
    growth: str = "best",
    timeout: float | None = limits.SECONDS,
) -> Result:
    """An upper bound on a complexity, with its proof.

    The proof is the tightest chain of inequalities that the structure of the class gives.

    Parameters
    ----------
    hypotheses
        The class.
    sample
        On points, the empirical complexity is bounded. On a symbolic sample, the bound holds for all
        points in the support.
    n
        The size of a symbolic sample, or of one from the distribution. It is a symbol by default.
    distribution
        Given in place of a sample, to bound R_n.
    lemma
        Picks a chain by its name, or by a lemma that it uses, such as "massart".
    growth
        The bound on a growth function: "best", "sauer", "polynomial" or "exponential".
    timeout
        The seconds for searches, or None for no limit.

    Returns
    -------
    Result
        `.alternatives` holds the other chains. On points, `.lower` is the exact value or a lower bound.

    Raises
    ------
    SymboundError
        If no finite bound follows from the declarations.

    Examples
    --------
    >>> import symbound as sb
    >>> points = sb.Sample.symbolic("n", where="norm(x, 2) <= C")
    >>> sb.rademacher_bound(sb.classes.linear(radius="B"), points).value
    B*C/sqrt(n)
    """
    hypotheses, arguments = as_class(hypotheses), Arguments()
    effort = Effort.of(timeout=timeout)
    check_growth_form(growth)
    distribution = None if distribution is None else as_distribution(distribution)
    sample, n = _sample(hypotheses, sample, n, distribution)
    size = SIZE if n is None else arguments.size(n)
    coding = loss_coding(hypotheses, sample, (distribution._labels() or ()) if distribution else None)
    setting = Setting(hypotheses, sample and recoded(sample, coding), SIZE if size.is_Symbol else size)
    if size.is_Symbol:  # the chains are found in n, whatever the caller calls it
        setting.reserve_for_size(size.name)
    search = ChainSearch(Context(setting, effort), growth)
    part = root_part(hypotheses, search)
    search.context.givens.extend(coding_givens(coding))
    routes = expected_routes(part, distribution._recoded(coding)) if distribution else part.routes
    if not routes:
        raise UnsupportedError(NO_CHAIN)
    chosen = routes[0] if lemma is None else _named(lemma, routes)
    question = {"ask": "rademacher-bound", "class": hypotheses, "sample": None if distribution else sample}
    question |= {"distribution": distribution} | arguments.texts | {"growth": growth, "timeout": timeout}
    report = _Report(
        search, distribution, size, arguments, question, _reference_value(hypotheses, search.context)
    )
    others = tuple(report.result(route, route.name) for route in routes if route is not chosen)
    return report.result(chosen, lemma, others)


def expected_routes(part: Part, distribution: Distribution | None) -> list[Route]:
    """The chains that bound R_n, tightest first, from those of a class on a symbolic sample."""
    found = (averaged(route, part.name, part.search, distribution) for route in part.routes)
    return tightest_first(filter(None, found), part.search.facts)


def _sample(
    hypotheses: FunctionClass, sample: SampleLike | None, n: Formula | None, distribution: Distribution | None
) -> tuple[Sample | None, Formula | None]:
    """The sample on which the chains are found, and its size if that is given apart."""
    if distribution is not None:
        if sample is not None:
            raise InputError("Give a sample or a distribution, not both.")
        return distribution._support(), n
    if sample is None:
        is_listed = all(isinstance(leaf, FiniteClass) for leaf in hypotheses._leaves())
        return (None if is_listed and n is None else Sample.symbolic("n")), n
    found = with_ordered_columns(sample, hypotheses)
    if found.size is not None and n is not None:
        raise InputError(
            argument("n"),
            " goes with ",
            mentions.symbolic_sample('"n"'),
            ". This sample has a size of its own.",
            keys=["n"],
        )
    return (found._support_only(), found.size) if found._is_arbitrary and found._support else (found, n)


def _named(lemma: str, routes: list[Route]) -> Route:
    """The chain of this name, or else the first that uses a lemma of this name."""
    using = [route for route in routes if any(step.lemma.name == lemma for step in route.steps)]
    if found := [route for route in routes if route.name == lemma] or using:
        return found[0]
    names = "; ".join(f"{route.name} ({chain_called(route.name)})" for route in routes)
    raise InputError(
        f"No chain for this class uses {str(lemma)[:40]!r}. Those that apply are: {names}.", keys=["lemma"]
    )


def _reference_value(hypotheses: FunctionClass, context: Context) -> Result | LowerBound | None:
    """The empirical complexity, or else a lower bound on it. None on a symbolic sample, or if both fail."""
    setting = context.setting
    if setting.count is None:
        return None
    with suppress(UnsupportedError):
        seconds = min(context.effort.timeout or limits.SLACK_SECONDS, limits.SLACK_SECONDS)
        return computed_complexity(
            hypotheses, setting.sample, tol=1e-3, timeout=seconds, progress=False, rng=0
        )
    with suppress(UnsupportedError):
        return lower_bound_of(hypotheses, context.domain)
    return None


@dataclass(frozen=True)
class _Report:
    search: ChainSearch
    distribution: Distribution | None
    size: sp.Expr
    arguments: Arguments
    question: dict[str, Any]
    truth: Result | LowerBound | None

    def result(self, route: Route, lemma: str | None, others: tuple[Result, ...] = ()) -> Result:
        setting = self.search.context.setting
        order = leading(route.value, setting.size) if setting.size.is_Symbol else None
        rate = order.rate(setting.size) if order else sp.S.Zero if route.value == 0 else route.rate
        remarks = list(self._remarks(route, rate))
        if others:
            remarks.append(say("Other chains apply too.{}", () if lemma else self._ranking(route, others)))
        rows = tuple((_row_title(str(other.theorem)), quoted(other.derivation[-1].right)) for other in others)
        stated = [*setting_givens(setting)]
        if self.distribution:
            stated = [self.distribution._given(), *stated]
        derivation = Derivation(
            "Upper bound on the Rademacher complexity",
            (*self.search.context.givens, *stated, convention_named("standard").given()),
            route.steps,
            tuple(remarks),
            Table((say("chain"), say("bound")), rows) if others else None,
        )
        own_symbols = setting.own_symbols
        if self.size.is_Symbol:
            own_symbols |= {SIZE: self.arguments.own_symbols.get(self.size, self.size)}
            derivation = _with_size(derivation, self.size, setting)
            own_symbols |= self.arguments.own_symbols
        is_exact = all(step.relation == "=" for step in route.steps)
        found = result_of(
            derivation,
            self.question | {"lemma": lemma},
            own_symbols,
            convention="standard",
            theorem=route.name,
            rate=rate,
            limit=order.limit if order else None,
            **({} if is_exact else {"lower": self._lower()}),
        )
        return replace(found, alternatives=others)

    def _ranking(self, route: Route, others: tuple[Result, ...]) -> Prose:
        """A sentence on whether this chain is the tightest.

        The chains are ranked at typical values of the symbols, so it says only what holds for all values.
        """
        setting, needed = self.search.context.setting, set()
        sizes = [s for s in (setting.size, setting.dimension) if isinstance(s, sp.Symbol)]
        for other in (nt.plain(result.derivation[-1].right) for result in others):
            gap = other - route.value
            if gap.is_number:
                continue
            if self.search.context.effort.deadline.has_passed:
                return ()
            if not gap.has(sp.Indexed) and setting.facts.nonnegative(sp.factor_terms(gap)):
                continue
            falling = [s for s in sizes if (order := leading(route.value / other, s)) and order.trend == -1]
            if not falling:
                return say(" Which is the tightest may depend on the values of the symbols.")
            needed.add(falling[0])
        large = listed([(size,) for size in sizes if size in needed], " and ")
        return say(" This one is the tightest{}.", say(" for large {}", large) if large else ())

    def _lower(self) -> sp.Expr:
        if isinstance(self.truth, Result):
            return self.truth.lower if self.truth.confidence == 1 else sp.S.Zero
        return sp.S.Zero if self.truth is None else self.truth.value

    def _remarks(self, route: Route, rate: sp.Expr) -> Iterator[Prose]:
        setting, truth, name = self.search.context.setting, self.truth, nt.Complexity(CLASS)
        if rate != 0:
            fixed = ""
            if rate != 1 and (self.search.context.domain.has_read_points or route.value.has(sp.Indexed)):
                fixed = ", if the points stay bounded"
            elif rate != 1 and any(isinstance(leaf, FiniteClass) for leaf in setting._hypotheses._leaves()):
                fixed = ", if the predictions stay bounded"
            yield say(
                "As {} grows, this chain's rate is {}{}.",
                self.search.n,
                nt.Call(nt.Mark("O"), textbook(rate)),
                fixed,
            )
        if setting.count is None and not self.distribution and not route.value.has(sp.Indexed):
            expected = st.ExpectedComplexity(CLASS, self.search.n)
            yield say("It holds for every such sample, so it bounds {} too.", expected)
        if isinstance(truth, LowerBound):
            yield say(
                "For comparison, {} give {}.", truth.source, nt.Chain(name, "≥", quoted(truth.value, -1))
            )
        elif truth is not None:
            exact = truth.derivation[-1].right
            words = say("For comparison, {}", nt.Chain(name, "=" if truth.kind == "exact" else "∈", exact))
            if truth.confidence != 1:
                words += say(" with probability {}", nt.Decimal(truth.confidence))
            if truth.value != 0 and (ratio := sp.factor_terms(route.value / truth.value)).is_number:
                words += say(", so the bound is about {} times that", nt.Decimal(short_decimal(ratio, 1, 3)))
            yield (*words, ".")


def _with_size(derivation: Derivation, size: sp.Symbol, setting: Setting) -> Derivation:
    """Write the caller's name for n into the derivation, unless that name means something else there."""
    if size == SIZE:
        return derivation
    if size.name in {*setting.names, *NOTATION, OTHER_POINT.name}:
        given = Given("Size", say("In the lines below, {} stands for {}.", SIZE, sp.Symbol(size.name)))
        return replace(derivation, givens=(*derivation.givens, given))
    found: Derivation = renamed(derivation, {SIZE: size})
    return found


def _row_title(name: str) -> str:
    words = chain_called(name)
    return words[0].upper() + words[1:]
