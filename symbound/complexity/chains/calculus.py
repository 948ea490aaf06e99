"""The Rademacher calculus: rules that bound a class through the classes that it is built from.

Each rule yields chains for `part`. `inner` is the class, or the classes, that `part` is built from.
"""

from collections.abc import Callable, Iterator, Sequence

import sympy as sp

from symbound.complexity.chains.route import Part, Route, bound_through, conclude
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, Instance, Proof, at, say
from symbound.lemmas.calculus_lemmas import (
    BOUNDED_WEIGHT,
    CONTRACTION,
    MAX_OF_CLASSES,
    MINKOWSKI_SUM,
    MONOTONICITY,
    PRODUCT_OF_CLASSES,
    SCALING,
    TRANSLATION,
    UNION,
    ZERO_ONE_LOSS_CLASS,
)
from symbound.model.class_tree import Hull, Sum
from symbound.model.lipschitz import lipschitz_constant
from symbound.model.spans import Span
from symbound.suprema.class_reduction import BY_PARTS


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
        conclude(proof, part.span.radius, MONOTONICITY, reason)
        yield Route.of(MONOTONICITY.name, proof, sp.S.One)


def written_span(span: Span) -> sp.Expr:
    """Return a range as an interval in display notation."""
    brackets = ("(" if span.low.is_infinite else "[") + (")" if span.high.is_infinite else "]")
    return nt.Mark("R") if span == Span() else nt.Span(span.low, span.high, brackets)


def single_function(part: Part) -> Iterator[Route]:
    """Show that a class of one function has complexity 0."""
    proof = Proof(part.complexity)
    proof.equals(sp.S.Zero, TRANSLATION, say("The class is one function, and each sign has mean 0."))
    yield Route.of(TRANSLATION.name, proof, sp.S.Zero)


def _in_pairs(inner: Sequence[Part], join: Callable[..., sp.Expr]) -> list[Instance]:
    """The uses of a lemma about two classes that take several apart, the last one first."""
    names = [each.name for each in inner]
    return [at(F=join(*names[:k]) if k > 1 else names[0], G=names[k]) for k in range(len(names) - 1, 0, -1)]


def by_sum(inner: Sequence[Part], is_independent: bool, part: Part) -> Iterator[Route]:
    """Bound a sum of classes by the sum of their complexities, with equality if they are independent."""
    reason = say("The supremum of a sum is at most the sum of the suprema.")
    if is_independent:
        _, reason = BY_PARTS[Sum]
    if len(inner) == 1:
        reason = say("What holds no parameter is one fixed function, and adds nothing.")
    yield from bound_through(
        part,
        inner,
        "=" if is_independent else "≤",
        nt.terms,
        MINKOWSKI_SUM,
        reason,
        bindings=_in_pairs(inner, nt.terms),
    )


def by_scaling(inner: Part, factor: sp.Expr, part: Part) -> Iterator[Route]:
    """Show that scaling a class multiplies its complexity by |factor|."""
    size = part.context.facts.absolute(factor)
    reason = say(
        "Up to a fixed function, which adds nothing, the class is {} times {}. The signs are symmetric, so "
        "only the size of the factor matters.",
        factor,
        inner.name,
    )
    yield from bound_through(
        part,
        [inner],
        "=",
        lambda r: nt.product(size, r),
        SCALING,
        reason,
        bindings=[at(c=factor, F=inner.name)],
    )


def convex_hull(inner: Part, part: Part) -> Iterator[Route]:
    """Show that a convex hull has the complexity of the class itself."""
    yield from bound_through(part, [inner], "=", lambda r: r, *BY_PARTS[Hull], bindings=[at(F=inner.name)])


def zero_one_loss(inner: Part, gap: sp.Expr, part: Part) -> Iterator[Route]:
    """Bound a 0-1 loss class by the complexity of the classifiers, whose outputs are `gap` apart."""
    reason = say(
        "The two outputs are {} apart. Changing a prediction changes its loss by at most 1, in a direction "
        "that the label fixes, and a fixed sign can be absorbed in the random one.",
        gap,
    )
    yield from bound_through(
        part, [inner], "≤", lambda r: nt.product(1 / gap, r), ZERO_ONE_LOSS_CLASS, reason
    )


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
    as_map = nt.Chain(member, "↦", written.xreplace({sp.Symbol(t.name): member, t: member}))
    checked = [
        say("the slope of {} is at most {} in size on {}", phi, slope.constant, written_span(slope.on))
    ]
    if slope.on != Span():
        checked.append(say("{} stays in that interval {}", inner.name, part.search.where()))
    yield from bound_through(
        part,
        [inner],
        "≤",
        lambda r: nt.product(slope.constant, r),
        CONTRACTION,
        reason,
        checked=checked,
        equations=[Equation(nt.Call(phi, t), written)],
        bindings=[at(F=inner.name, phi=as_map, mu=slope.constant)],
    )


def by_max_or_min(inner: Sequence[Part], part: Part) -> Iterator[Route]:
    """Bound a pointwise maximum or minimum of classes by the sum of their complexities."""
    f, g = sp.symbols("f g")
    identity = nt.Chain(nt.Largest(f, g), "=", nt.Over(nt.Terms(f, g, nt.Bars(f - g)), 2))
    reason = say(
        "Write {}, and likewise a minimum. The absolute value is 1-Lipschitz, so contraction applies.",
        identity,
    )
    yield from bound_through(
        part, inner, "≤", nt.terms, MAX_OF_CLASSES, reason, bindings=_in_pairs(inner, nt.Largest)
    )


def by_union(inner: Sequence[Part], part: Part) -> Iterator[Route]:
    """Bound a union: by the sum of the complexities if each class holds 0, and by the largest plus a term."""
    if all(each.holds_zero for each in inner):
        reason = say("No supremum is negative, so the largest of them is at most their sum.")
        checked = [say("each member holds the function 0")]
        yield from bound_through(part, inner, "≤", nt.terms, UNION, reason, checked=checked)
    if part.span.is_bounded:
        price = nt.product(
            part.span.radius, nt.Root(nt.Over(nt.Product(2, st.Log(len(inner))), part.search.n))
        )
        reason = say(
            "By McDiarmid's inequality each member's supremum stays near its mean, so as in Massart's lemma "
            "the best of {} gains only a little.",
            len(inner),
        )
        checked = [say("all values lie in {} {}", written_span(part.span), part.search.where())]
        yield from bound_through(
            part, inner, "≤", lambda *r: nt.terms(nt.Largest(*r), price), UNION, reason, checked=checked
        )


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
    factor, extra = 1, sp.S.Zero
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
        reason += say(
            "Take one function off all of {}, so that it holds 0. The weight's two signs then cost a factor "
            "of 2, and that function, of size at most {}, adds the last term by Jensen's inequality.",
            inner.name,
            inner.span.size(facts),
        )
    else:
        return
    checked = [say("{}", nt.Chain(weight, "∈", written_span(span)))]
    yield from bound_through(
        part,
        [inner],
        "≤",
        lambda r: nt.terms(nt.product(factor * size, r), extra),
        BOUNDED_WEIGHT,
        reason,
        checked=checked,
    )


def by_product(inner: Sequence[Part], part: Part) -> Iterator[Route]:
    """Bound the pointwise product of two bounded classes."""
    sizes = [each.span.size(part.context.facts) for each in inner]
    if sp.oo in sizes:
        return
    f, g = sp.symbols("f g")
    squares = nt.Terms(nt.Power(f + g, 2), nt.Product(-1, nt.Power(f - g, 2)))
    reason = say(
        "Write {}. On the values that occur, the square is {}-Lipschitz, so contraction applies.",
        nt.Chain(f * g, "=", nt.Over(squares, 4)),
        nt.Row(2 * sum(sizes)),
    )
    checked = [say("the factors are at most {} and {} in size", *sizes)]
    yield from bound_through(
        part,
        inner,
        "≤",
        lambda *r: nt.product(sum(sizes), nt.Terms(*r)),
        PRODUCT_OF_CLASSES,
        reason,
        bindings=[at(F=inner[0].name, G=inner[1].name, a=sizes[0], b=sizes[1])],
        checked=checked,
    )
