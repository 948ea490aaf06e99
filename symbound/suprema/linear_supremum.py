"""The supremum of a formula that is linear in its parameters, or in a function of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Prose, say
from symbound.lemmas.proof_lemmas import SUPPORT_PRODUCT
from symbound.lemmas.supremum_lemmas import LINEAR_REDUCTION, REPARAMETRISATION
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import ParameterSet, Shape
from symbound.numerics.facts import Facts
from symbound.numerics.polyhedra import Vector
from symbound.suprema.combined_scores import SumScore
from symbound.suprema.linear_forms import SumValues, written_not_positive
from symbound.suprema.linearisation import Linearised, Part, Substitution
from symbound.suprema.objective import Objective
from symbound.suprema.rewrites import Rewrite, sentences
from symbound.suprema.scores import FixedScore, Point, Score
from symbound.suprema.support_score import SupportScore


def _domain_of(sets: Sequence[Shape]) -> tuple[sp.Expr, sp.Expr]:
    """Return what is written under a supremum over these sets: the variables, and their conditions."""
    variables = nt.Listing(*(symbol for each in sets for symbol in each.symbols))
    spans = {each.span() if isinstance(each, Interval) else None for each in sets}
    if len(sets) > 1 and len(spans) == 1 and None not in spans:
        return variables, nt.Chain(variables, "∈", spans.pop())
    return variables, nt.Listing(*(each.written() for each in sets))


def over_sets(body: sp.Expr, sets: Sequence[Shape]) -> sp.Expr:
    return nt.Sup(body, *_domain_of(sets))


@dataclass(frozen=True)
class Piece:
    """One summand after the terms are collected: its body, its supremum, and its score."""

    body: sp.Expr
    supremum: sp.Expr
    score: Score


def collect(
    objective: Objective,
    before: sp.Expr,
    found: Linearised,
    domain: tuple[sp.Expr, sp.Expr],
    extra: Sequence[Piece] = (),
) -> Score:
    """Group the terms of the supremum `before` by parameter set, and rewrite it into support functions."""
    pieces = [*_pieces(objective, found), *extra]
    offset = objective.sums.name(found.offset, None)
    body = nt.terms(*(piece.body for piece in pieces), offset)
    suprema = nt.terms(*(piece.supremum for piece in pieces), offset)
    is_split = len(pieces) + (offset != 0) > 1 and bool(pieces)
    collected = nt.Sup(body, *domain) if is_split else suprema
    if not pieces:
        reason = say("No parameter is left to choose, so the supremum is the signed sum of a fixed function.")
    elif found.nonlinear and not found.has_linear_terms:
        reason = say("Gather the terms that share parameters.")
    else:
        reason = say(
            "Group the terms by the parameter that they multiply. What multiplies it is a signed sum, which "
            "does not depend on the parameters."
        )
    used = body.atoms(sp.Symbol, sp.Indexed)
    named = [symbol for symbol in objective.sums.features if symbol in used]
    if collected != before:
        objective.rewrite(before, collected, LINEAR_REDUCTION, reason, *named)
    if is_split:
        apart = say("No constraint links these groups of parameters, so each is chosen on its own.")
        fixed = say("The term {} holds no parameter.", offset)
        reason = sentences(apart if len(pieces) > 1 else (), fixed if offset != 0 else ())
        objective.rewrite(collected, suprema, SUPPORT_PRODUCT, reason)
    return SumScore(
        (
            *(piece.score for piece in pieces),
            FixedScore.of(offset, unused_parameter_values(found, objective.facts)),
        )
    )


def unused_parameter_values(found: Linearised, facts: Facts) -> Point:
    """Choose an allowed value for each parameter that the formula does not use."""
    values: Point = {}
    for each in (each for part, _ in found.parts if not part.terms for each in part.sets):
        if isinstance(each, ParameterSet):
            values |= SupportScore(each, (sp.S.Zero,) * len(each.symbols)).best({}, facts).point or {}
    return values


def _pieces(objective: Objective, found: Linearised) -> Iterator[Piece]:
    box: list[SupportScore] = []
    others = []
    for part, substitution in found.parts:
        if substitution:
            others.append(_substituted(objective, part, substitution))
        elif part.terms:
            (shape,) = part.sets
            assert isinstance(shape, ParameterSet)
            block = SupportScore(
                shape, tuple(objective.sums.name(part.terms.get(w, sp.S.Zero), w) for w in shape.symbols)
            )
            if isinstance(shape, Interval):
                box.append(block)
            else:
                others.append(_supported(objective, [block]))
    if box:
        yield _supported(objective, box)
    yield from others


def _supported(objective: Objective, blocks: list[SupportScore]) -> Piece:
    """Rewrite the supremum over one set, or over the intervals of a box, as its support function."""
    sets = [block.set for block in blocks]
    body = nt.terms(*(nt.combination(block.set.symbols, block.v) for block in blocks))
    supremum = over_sets(body, sets)
    forms, remarks = zip(*(_with_escapes(objective, block) for block in blocks))
    reason = say("Each parameter is chosen on its own.") if len(blocks) > 1 else ()
    details = [block.set.explanation(block.v) + remark for block, remark in zip(blocks, remarks)]
    uses = [use for block in blocks if (use := block.set.instance(block.v))]
    objective.rewrites.append(
        Rewrite(supremum, nt.terms(*forms), sets[0].lemma, reason, bindings=uses, details=tuple(details))
    )
    return Piece(body, supremum, SumScore(tuple(blocks)))


def _with_escapes(objective: Objective, block: SupportScore) -> tuple[sp.Expr, Prose]:
    """Write a support function, with the case in which it is infinite or a remark on why there is none."""
    gains = [escape.gain for escape in objective.escapes_of(block)]
    if not gains:
        remark = say(
            " Here the directions in which {} is unbounded change no prediction on the sample.",
            nt.row(block.set.symbols),
        )
        return block.written(), remark if block.set.rays else ()
    return nt.Cases(block.written(), written_not_positive(gains), sp.oo), ()


def _substituted(objective: Objective, part: Part, substitution: Substitution) -> Piece:
    """Rewrite the supremum of g(θ)·v as that of u·v, over the range of g."""
    setting, found = objective.setting, substitution.image
    u = setting.helper("u")
    span = Interval((u,), found.range.low, found.range.high, found.range.low_closed, found.range.high_closed)
    v = objective.sums.name(substitution.feature, u)
    anywhere = {each.symbols[0]: each.inside for each in part.sets if isinstance(each, Interval)}

    def recover(point: Vector, at: SumValues) -> Point | None:
        if setting.facts.zero(at[v]):
            return dict(anywhere)
        if not point[0].has(sp.sign):
            reached = found.reach(point[0]) if span.contains(point[0], setting.facts) else None
            return None if reached is None else {**anywhere, **reached}
        if not span.is_closed_and_bounded:
            return None
        high, low = ({**anywhere, **(found.reach(end) or {})} for end in (span.high, span.low))
        return {w: sp.Piecewise((high[w], sp.Ge(at[v], 0, evaluate=False)), (low[w], True)) for w in anywhere}

    piece = _supported(objective, [SupportScore(span, (v,), recover, (substitution.coefficient,))])
    body = nt.product(substitution.coefficient, v)
    supremum = over_sets(body, part.sets)
    reason = say(
        "For {}, the coefficient {} takes exactly the values in {}.",
        _domain_of(part.sets)[1],
        nt.Chain(u, "=", substitution.coefficient),
        span.span(),
    )
    objective.rewrite(supremum, piece.supremum, REPARAMETRISATION, reason)
    return Piece(body, supremum, piece.score)
