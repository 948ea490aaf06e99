"""The chains for a class that has few vectors of predictions: Massart's lemma, and the growth function."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import sympy as sp

from symbound import limits
from symbound.complexity.chains.calculus import written_span
from symbound.complexity.chains.route import ChainSearch, Part, Route, Rule, conclude
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, Prose, at, say
from symbound.errors import UnsupportedError
from symbound.lemmas.arithmetic_lemmas import COMBINING, EVALUATION
from symbound.lemmas.calculus_lemmas import GROWTH_BOUND, MASSART
from symbound.lemmas.size_lemmas import SAUER_SHELAH
from symbound.model.class_tree import FunctionClass
from symbound.model.setting import SIZE
from symbound.model.spans import largest
from symbound.numerics.leading_term import leading
from symbound.numerics.polyhedra import Vector
from symbound.shattering.capacity import Capacity
from symbound.shattering.labelings import labelings


def _massart(name: str, part: Part, count: sp.Expr, radius: sp.Expr, why: Prose, **values: sp.Expr) -> Route:
    """Apply Massart's lemma to `count` vectors that lie within `radius` of one point.

    `values` are those of the lemma's other variables.
    """
    search, proof = part.search, Proof(part.complexity)
    root = nt.Root(nt.Product(2, st.Log(count)))
    many, length = part.context.letter("N", "M"), part.context.letter("r", "R")
    general = nt.Over(nt.Product(length, nt.Root(nt.Product(2, st.Log(many)))), search.n)
    why += say(" Any {} vectors within {} of one point have complexity at most {}.", many, length, general)
    uses = [at(F=part.name, m=count, **values)]
    proof.at_most(nt.Over(nt.product(radius, root), search.n), MASSART, why, bindings=uses)
    logarithm = sp.expand_log(sp.log(count)) if count.is_Pow else sp.log(count)
    value = nt.plain(radius).xreplace({search.n: part.context.size}) * sp.sqrt(2 * logarithm)
    size = part.context.size
    reason = say("Simplify.") if size.is_Symbol else say("Here {}.", nt.Chain(search.n, "=", size))
    conclude(proof, value / size, EVALUATION, reason)
    return Route.of(name, proof)


def by_rows(rows: Sequence[Vector], part: Part) -> Iterator[Route]:
    """Apply Massart's lemma to listed vectors of predictions, as they are and after centring them."""
    if not rows:
        return
    mean = tuple(sp.Add(*column) / len(rows) for column in zip(*rows))
    for name, centre in ((MASSART.name, (0,) * len(mean)), ("massart-centred", mean)):
        squares = (sp.expand(sp.Add(*((a - c) ** 2 for a, c in zip(row, centre)))) for row in rows)
        radius = sp.sqrt(largest(squares, part.search.facts))
        why = say("The class has {} vectors of predictions. ", len(rows))
        if centre is mean:
            why += say(
                "Taking their mean {} off each changes no complexity, and then none is longer than {}.",
                nt.row(mean),
                radius,
            )
        else:
            why += say("None is longer than {}.", radius)
        shift = {"u": nt.row(mean)} if centre is mean else {}
        yield _massart(name, part, sp.Integer(len(rows)), radius, why, r=radius, **shift)


def by_count(count: sp.Expr, what: str, part: Part) -> Iterator[Route]:
    """Apply Massart's lemma to a bounded class with at most `count` members, which the text calls `what`."""
    if part.span.is_bounded:
        radius = nt.product(part.span.radius, nt.Root(part.search.n))
        why = say(
            "The class has at most {} {}. Each prediction lies in {}, so each vector of {} predictions is "
            "within {} of the one that is {} everywhere.",
            count,
            what,
            written_span(part.span),
            part.search.n,
            radius,
            part.span.middle,
        )
        yield _massart(MASSART.name, part, count, radius, why, a=part.span.low, b=part.span.high)


def counting_rules(classifiers: FunctionClass, search: ChainSearch) -> list[Rule]:
    """Return the rules for classifiers: count the sample's labelings, or use the growth function."""
    capacity = Capacity(classifiers, search.context.setting, search.context.effort.timeout)
    return [partial(_by_labelings, capacity), partial(by_growth, capacity)]


def _by_labelings(capacity: Capacity, part: Part) -> Iterator[Route]:
    sample = part.context.setting.sample
    if sample is not None and 0 < (part.context.setting.count or 0) <= limits.SOLVER_POINTS:
        with suppress(UnsupportedError):
            count = labelings(capacity.hypotheses, sample, timeout=part.context.effort.timeout).upper
            for route in by_count(count, "labelings of this sample", part):
                yield Route(route.name, route.steps, _rate(capacity))


def by_growth(capacity: Capacity, part: Part) -> Iterator[Route]:
    """Apply Massart's lemma with a bound on the growth function."""
    search = part.search
    forms = {GROWTH_BOUND.name: search.growth}
    if search.growth == "best":  # the form that books quote is offered beside it
        forms[SAUER_SHELAH.name] = "exponential"
    for name, form in forms.items():
        try:
            growth = capacity.log_growth(part.name, search.n, part.context.size, form)
        except UnsupportedError:
            continue
        proof = Proof(part.complexity)
        logarithm = growth.proof.steps[0].left
        reason = say(
            "On any {} points the class has at most {} labelings, each at distance {} from their centre. "
            "The bound on their number is {}.",
            search.n,
            logarithm.args[0],
            nt.product(part.span.radius, nt.Root(search.n)),
            growth.label,
        )
        root = nt.Root(nt.Over(nt.Product(2, logarithm), search.n))
        proof.at_most(
            nt.product(part.span.radius, root),
            GROWTH_BOUND,
            reason,
            checked=[say("the class has two outputs")],
            bindings=[at(H=part.name, a=part.span.low, b=part.span.high)],
        )
        proof.steps += growth.proof.steps
        root = nt.Root(nt.Over(nt.Product(2, growth.proof.current), part.context.size))
        value = part.span.radius * sp.sqrt(2 * growth.value / part.context.size)
        conclude(
            proof,
            nt.Shown(nt.product(part.span.radius, root), value),
            COMBINING,
            say("Go back to {}.", part.name),
        )
        yield Route.of(name, proof, _rate(capacity, form))


def _rate(capacity: Capacity, form: str = "best") -> sp.Expr:
    """Return the rate in n of sqrt(log Π(n)/n), or 1 if it is not known."""
    with suppress(UnsupportedError):
        growth = capacity.log_growth(nt.Script("H"), SIZE, SIZE, form)
        if order := leading(sp.sqrt(growth.value / SIZE), SIZE):
            return order.rate(SIZE)
    return sp.S.One
