"""The trace bound for a ball in a reproducing kernel Hilbert space."""

from collections.abc import Iterator
from functools import partial

import sympy as sp

from symbound.complexity.chains.calculus import by_range
from symbound.complexity.chains.features import put_in
from symbound.complexity.chains.route import ChainSearch, Part, Route, Rule
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, OTHER_POINT, POINT, SIGMA
from symbound.derivation.steps import Proof, Prose, at, say
from symbound.errors import InputError
from symbound.lemmas.chain_lemmas import KERNEL_TRACE
from symbound.lemmas.proof_lemmas import JENSEN
from symbound.lemmas.support_lemmas import SUPPORT_RKHS_BALL
from symbound.model.function_classes import KernelClass
from symbound.model.sets import kernel_ball as rkhs
from symbound.model.spans import Span, scaled
from symbound.suprema.kernel_supremum import check_kernel, kernel_given, kernel_radius


def kernel_part(declared: KernelClass, name: sp.Expr, search: ChainSearch) -> Part:
    """Return the part for a kernel class, and add the class to the statement of the problem."""
    context = search.context
    radius = kernel_radius(declared, context.setting)
    context.givens.append(kernel_given(name, declared, radius))
    entry, checked = check_kernel(declared, context.setting)
    diagonal = entry.xreplace({OTHER_POINT: POINT}).replace(
        lambda part: isinstance(part, sp.Sum) and part.function == 0, lambda _: sp.S.Zero
    )
    squares = context.domain.span(diagonal)
    if context.facts.positive(-squares.high):
        raise InputError("This is no kernel, since k(x, x) is negative. Use a positive semidefinite one.")
    span = Span.around_zero(scaled(radius, sp.sqrt(squares.size(context.facts))))
    rules: list[Rule] = [partial(_by_trace, radius, diagonal, checked), by_range]
    return Part(name, search, span, rules, holds_zero=True, is_symmetric=True)


def _by_trace(radius: sp.Expr, diagonal: sp.Expr, checked: tuple[Prose, ...], part: Part) -> Iterator[Route]:
    search, proof = part.search, Proof(part.complexity)
    lead, root = search.over_n(radius), rkhs.written_supremum(sp.S.One, search.n)
    proof.equals(
        nt.Product(lead, nt.Mean(root)),
        SUPPORT_RKHS_BALL,
        say("Start from the definition. ") + rkhs.explanation(radius, search.n, part.context.setting.names),
        checked=checked,
        assumed=[say("{} is a positive semidefinite kernel", rkhs.KERNEL)],
    )
    reason = say("The square root is concave, so the mean can go inside it.")
    proof.at_most(nt.Product(lead, nt.Root(nt.Mean(root.args[0]))), JENSEN, reason, bindings=[at(z=root)])
    own = nt.Call(rkhs.KERNEL, INPUT[POINT], INPUT[POINT])
    reason = say(
        "The signs are independent, so {} has mean 0 for {}. What is left is the trace of the Gram matrix.",
        nt.Product(SIGMA[POINT], SIGMA[OTHER_POINT]),
        nt.Chain(POINT, "≠", OTHER_POINT),
    )
    use = at(u=nt.Call(rkhs.KERNEL, INPUT[POINT], nt.Mark("·")))
    proof.equals(
        nt.Product(lead, nt.Root(nt.Total(own, POINT, search.n))), KERNEL_TRACE, reason, bindings=[use]
    )
    trace = part.context.domain.total(diagonal)
    verb = "is at most" if diagonal.has(sp.Indexed) else "is"
    detail = say("Since {}, the trace {} {}.", nt.Chain(own, "=", diagonal), verb, trace)
    put_in(proof, radius * sp.sqrt(trace) / part.context.size, search, detail, [(own, trace)])
    yield Route.of(KERNEL_TRACE.name, proof)
