"""The Rademacher calculus: rules that bound a class through the classes that it is built from.

Each rule yields chains for `part`. `inner` is the class, or the classes, that `part` is built from.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Unpack

import sympy as sp

from symbound.complexity.chains.class_operands import Operands
from symbound.complexity.chains.route import Part, Route, bound_through, conclude
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import member_of
from symbound.derivation.indices import POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Details, Equation, Lemma, Proof, Prose, at, renamed, say
from symbound.lemmas.calculus_lemmas import (
    BOUNDED_WEIGHT,
    MONOTONICITY,
    TRANSLATION,
    UNION,
    ZERO_ONE_LOSS_CLASS,
)
from symbound.model.lipschitz import lipschitz_constant
from symbound.model.spans import Span
from symbound.solving.lemma_filling import function_of
from symbound.suprema.rewrites import FUNCTION


def by_range(part: Part) -> Iterator[Route]:
    """Bound the complexity by half the width of the range of the predictions."""
    if part.span.is_bounded:
        proof = Proof(part.complexity)
        reason = say(
            "Every prediction lies in {} {}. At best, each point gets the end that its sign asks for, which "
            "gains half the width on average.",
            written_span(part.span),
            part.search.where(),
        )
        bindings = [at(F=part.name, a=part.span.low, b=part.span.high)]
        conclude(proof, part.span.radius, MONOTONICITY, reason, bindings=bindings)
        yield Route.of(MONOTONICITY.name, proof, sp.S.One)


def written_span(span: Span) -> sp.Expr:
    """Return a range as an interval in display notation."""
    brackets = ("(" if span.low.is_infinite else "[") + (")" if span.high.is_infinite else "]")
    return nt.Mark("R") if span == Span() else nt.Span(span.low, span.high, brackets)


def single_function(part: Part) -> Iterator[Route]:
    """Show that a class of one function has complexity 0."""
    proof = Proof(part.complexity)
    proof.equals(
        sp.S.Zero,
        TRANSLATION,
        say("The class is one function, and each sign has mean 0."),
        bindings=[at(F=part.name)],
    )
    yield Route.of(TRANSLATION.name, proof, sp.S.Zero)


def by_lemmas(built: sp.Expr, inner: Sequence[Part], part: Part) -> Iterator[Route]:
    """Bound a part by each lemma about the operation that it is `built` by, from the names of `inner`."""
    for steps in Operands(inner).steps(built, part):
        yield from bound_through(part, inner, steps)


def names_of(inner: Sequence[Part]) -> list[sp.Expr]:
    return [each.name for each in inner]


def _by_one_step(
    part: Part, inner: Sequence[Part], line: sp.Expr, lemma: Lemma, reason: Prose, **details: Unpack[Details]
) -> Iterator[Route]:
    proof = Proof(part.complexity)
    proof.at_most(line, lemma, reason, **details)
    yield from bound_through(part, inner, proof.steps)


def by_summands(inner: Sequence[Part], part: Part) -> Iterator[Route]:
    """Bound a formula through the classes of its summands, which may share parameters."""
    reason = say("The supremum of a sum is at most the sum of the suprema.")
    for first, *others in Operands(inner).steps(nt.Terms(*names_of(inner)), part):
        yield from bound_through(part, inner, [replace(first, relation="≤", reason=reason), *others])


def by_scaling(inner: Part, factor: sp.Expr, part: Part) -> Iterator[Route]:
    """Bound a class that is a multiple of another, up to a fixed function."""
    reason = say(
        "Up to a fixed function, which adds nothing, the class is {} times {}. The signs are symmetric, so "
        "only the size of the factor matters.",
        factor,
        inner.name,
    )
    c = sp.Dummy()  # the search knows less of the factor's sign than the problem does
    values = {nt.Bars(c): part.context.facts.absolute(factor), c: factor}
    for steps in Operands([inner]).steps(nt.Product(c, inner.name), part):
        first, *others = renamed(tuple(steps), values)
        first = replace(first, right=nt.product(*first.right.args), reason=reason)
        yield from bound_through(part, [inner], [first, *others])


def zero_one_loss(inner: Part, low: sp.Expr, high: sp.Expr, part: Part) -> Iterator[Route]:
    """Bound a 0-1 loss class by the complexity of the classifiers, which have these two outputs."""
    gap = high - low
    reason = say(
        "The two outputs are {} apart. Changing a prediction changes its loss by at most 1, in a direction "
        "that the label fixes, and a fixed sign can be absorbed in the random one.",
        gap,
    )
    line, use = nt.product(1 / gap, inner.complexity), at(H=inner.name, a=low, b=high)
    yield from _by_one_step(part, [inner], line, ZERO_ONE_LOSS_CLASS, reason, bindings=[use])


def by_contraction(inner: Part, outer: sp.Expr, written: sp.Expr, part: Part) -> Iterator[Route]:
    """Bound outer∘inner by the contraction lemma.

    `outer` is a formula in `search.argument`, and maybe in the point. `written` is its display form.
    """
    t = part.search.argument
    slope = lipschitz_constant(outer, t, inner.span, part.context.domain)
    if slope.constant is sp.oo:
        return
    phi = sp.IndexedBase(AuxiliarySymbol("phi"))[POINT] if outer.has(sp.Indexed) else AuxiliarySymbol("phi")
    reason = say(
        "Each function is {} applied to a function of {}. A map that stretches distances by at most {} "
        "multiplies the complexity by at most that.",
        phi,
        inner.name,
        slope.constant,
    )
    member = AuxiliarySymbol("f")
    image = nt.Chain(
        written.xreplace({sp.Symbol(t.name): member, t: member}), ":", member_of(member, inner.name)
    )
    checked = [
        say("the slope of {} is at most {} in size on {}", phi, slope.constant, written_span(slope.on))
    ]
    if slope.on != Span():
        checked.append(say("{} stays in that interval {}", inner.name, part.search.where()))
    equations = (Equation(nt.Call(phi, t), written),)
    for first, *others in Operands([inner], slope.constant).steps(nt.Braces(image), part):
        first = replace(first, reason=reason, checked=tuple(checked), equations=equations)
        yield from bound_through(part, [inner], [first, *others])


def by_best_of_many(inner: Sequence[Part], part: Part) -> Iterator[Route]:
    """Bound a union of three or more bounded classes at once, which loses less than taking two at a time."""
    if len(inner) > 2 and part.span.is_bounded:
        price = nt.product(
            part.span.radius, nt.Root(nt.Over(nt.Product(2, st.Log(len(inner))), part.search.n))
        )
        reason = say(
            "By McDiarmid's inequality each member's supremum stays near its mean, so as in Massart's lemma "
            "the best of {} gains only a little.",
            len(inner),
        )
        checked = [say("all values lie in {} {}", written_span(part.span), part.search.where())]
        line = nt.terms(nt.Largest(*(each.complexity for each in inner)), price)
        tests = (nt.Call(nt.Mark("indicator"), member_of(FUNCTION, each.name)) for each in inner)
        number = function_of(
            [FUNCTION], nt.Largest(*(nt.product(k, test) for k, test in enumerate(tests, 1)))
        )
        use = at(F=part.name, k=number, a=part.span.low, b=part.span.high)
        yield from _by_one_step(part, inner, line, UNION, reason, checked=checked, bindings=[use])


def by_bounded_weight(inner: Part, weight: sp.Expr, span: Span, part: Part) -> Iterator[Route]:
    """Bound a class that is multiplied by a weight whose range is `span`."""
    facts, size = part.context.facts, span.size(part.context.facts)
    if size is sp.oo:
        return
    reason = say(
        "Each function is {} times a function of {}, and the best weight is at an end of its range. ",
        weight,
        inner.name,
    )
    factor, extra, use = 1, sp.S.Zero, at(F=part.name, G=inner.name, a=size)
    if inner.is_symmetric:
        reason += say(
            "{} holds the negative of each of its functions, so the weight's sign adds nothing.", inner.name
        )
    elif inner.holds_zero and facts.nonnegative(span.low):
        reason += say(
            "{} holds 0, so no supremum is negative, and the largest weight is the best.", inner.name
        )
    elif inner.holds_zero:
        factor = 2
        reason += say(
            "{} holds 0, so the better of the weight's two signs gives at most their sum.", inner.name
        )
    elif inner.span.is_bounded:
        factor, extra = 2, nt.Over(size * inner.span.size(facts), nt.Root(part.search.n))
        use += at(m=inner.span.size(facts))
        reason += say(
            "Take one function off all of {}, so that it holds 0. The weight's two signs then cost a factor "
            "of 2, and that function, of size at most {}, adds the last term by Jensen's inequality.",
            inner.name,
            inner.span.size(facts),
        )
    else:
        return
    checked = [say("{}", nt.Chain(weight, "∈", written_span(span)))]
    line = nt.terms(nt.product(factor * size, inner.complexity), extra)
    yield from _by_one_step(part, [inner], line, BOUNDED_WEIGHT, reason, checked=checked, bindings=[use])
