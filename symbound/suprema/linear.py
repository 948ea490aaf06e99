"""The supremum of a formula that is linear in its parameters, or in a function of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Lemma, Prose, listed, say
from symbound.errors import UnsupportedError
from symbound.model.ranges import Image, image
from symbound.model.recognition.constraints import linked
from symbound.model.separating import Terms, as_one_term, separated
from symbound.model.sets.base import ParameterSet, Shape
from symbound.model.sets.interval import Interval
from symbound.numerics.facts import Facts
from symbound.numerics.polyhedra import Vector
from symbound.suprema.block import Block
from symbound.suprema.rewriting import Rewrite, Work
from symbound.suprema.scores import Added, At, Fixed, Point, Score, written_form

LINEAR_REDUCTION = Lemma(
    "linear-reduction",
    "Collect terms",
    "If f(x) = <w, φ(x)> + g(x), the sum of σ_i f(x_i) is <w, v> plus the sum of σ_i g(x_i), "
    "where v is the sum of σ_i φ(x_i).",
)
SUPPORT_PRODUCT = Lemma(
    "support-product",
    "Split the supremum",
    "Over a product of sets, the supremum of a sum of one term per set is the sum of the suprema.",
    ("no constraint links two of the sets",),
)
REPARAMETRISATION = Lemma(
    "reparametrisation",
    "Change the parameter",
    "The supremum of g(θ) v over θ is the supremum of u v over the range of g.",
    ("θ enters through g(θ) alone",),
)


@dataclass(frozen=True)
class Part:
    """Sets whose parameters enter the formula together, and the terms that they enter."""

    sets: tuple[Shape, ...]
    terms: Terms

    @property
    def symbols(self) -> tuple[sp.Symbol, ...]:
        return tuple(symbol for each in self.sets for symbol in each.symbols)

    @property
    def is_linear(self) -> bool:
        has_support = all(isinstance(each, ParameterSet) for each in self.sets)
        return has_support and all(g.is_Symbol and not g.is_Indexed for g in self.terms)


@dataclass(frozen=True)
class Substitution:
    coefficient: sp.Expr
    feature: sp.Expr
    image: Image


@dataclass(frozen=True)
class Linearised:
    parts: list[tuple[Part, Substitution | None]]
    offset: sp.Expr
    stubborn: list[Part]  # those that are not linear in anything


def linearised(formula: sp.Expr, sets: Sequence[Shape], facts: Facts) -> Linearised:
    symbols = [symbol for each in sets for symbol in each.symbols]
    terms = separated(formula, frozenset(symbols))
    offset = terms.pop(sp.S.One, sp.S.Zero)
    groups = linked(symbols, [*(each.symbols for each in sets), *(g.free_symbols for g in terms)])
    place = {symbol: index for index, group in enumerate(groups) for symbol in group}
    members: list[tuple[list[Shape], Terms]] = [([], {}) for _ in groups]
    for each in sets:
        members[place[each.symbols[0]]][0].append(each)
    for coefficient, feature in terms.items():
        members[next(place[s] for s in coefficient.free_symbols if s in place)][1][coefficient] = feature
    found = Linearised([], offset, [])
    for part in (Part(tuple(own_sets), own_terms) for own_sets, own_terms in members):
        substitution = None if part.is_linear else _substitution(part, facts)
        if part.is_linear or substitution:
            found.parts.append((part, substitution))
        else:
            found.stubborn.append(part)
    return found


def _substitution(part: Part, facts: Facts) -> Substitution | None:
    box = {each.symbols[0]: each for each in part.sets if isinstance(each, Interval)}
    merged = as_one_term(part.terms) if len(box) == len(part.sets) else None
    if merged is None:
        return None
    try:
        found = image(merged[0], box, facts)
    except UnsupportedError:
        return None
    span = found.range
    ends = [end for end, closed in ((span.low, span.low_closed), (span.high, span.high_closed)) if closed]
    return Substitution(*merged, found) if all(found.reach(end) is not None for end in ends) else None


def domain_of(sets: Sequence[Shape]) -> tuple[sp.Expr, sp.Expr]:
    """What stands under a supremum over these sets: the variables, and their conditions."""
    variables = nt.Listing(*(symbol for each in sets for symbol in each.symbols))
    spans = {each.span() if isinstance(each, Interval) else None for each in sets}
    if len(sets) > 1 and len(spans) == 1 and None not in spans:
        return variables, nt.Chain(variables, "∈", spans.pop())
    return variables, nt.Listing(*(each.written() for each in sets))


def over_sets(body: sp.Expr, sets: Sequence[Shape]) -> sp.Expr:
    return nt.Sup(body, *domain_of(sets)) if sets else body


@dataclass(frozen=True)
class Piece:
    """One summand after the terms are collected: its body, its supremum, and its score."""

    body: sp.Expr
    supremum: sp.Expr
    score: Score


def collect(
    work: Work,
    before: sp.Expr,
    found: Linearised,
    domain: tuple[sp.Expr, sp.Expr],
    extra: Sequence[Piece] = (),
) -> Score:
    """Rewrite the supremum `before` down to support functions."""
    pieces = [*_pieces(work, found), *extra]
    offset = work.sums.name(found.offset, None)
    body = nt.terms(*(piece.body for piece in pieces), offset)
    suprema = nt.terms(*(piece.supremum for piece in pieces), offset)
    is_split = len(pieces) + (offset != 0) > 1 and bool(pieces)
    collected = nt.Sup(body, *domain) if is_split else suprema
    reason = say(
        "Group the terms by the parameter that they multiply. What multiplies it is a signed sum, which "
        "does not depend on the parameters."
    )
    if found.stubborn and not any(part.terms for part, _ in found.parts):
        reason = say("Gather the terms that share parameters.")
    if not pieces:
        reason = say("No parameter is left to choose, so the supremum is the signed sum of a fixed function.")
    used = body.atoms(sp.Symbol, sp.Indexed)
    named = [symbol for symbol in work.sums.features if symbol in used]
    if collected != before:
        work.rewrites.append(
            Rewrite(before, collected, LINEAR_REDUCTION, reason, tuple(map(work.sums.equation, named)))
        )
    if is_split:
        reason = (
            say("No constraint links these groups of parameters, so each is chosen on its own.")
            if len(pieces) > 1
            else ()
        )
        if offset != 0:
            reason = listed([*[reason] * bool(reason), say("The term {} holds no parameter.", offset)], " ")
        work.rewrites.append(Rewrite(collected, suprema, SUPPORT_PRODUCT, reason))
    idle = [part for part, _ in found.parts if not part.terms]
    resting = [
        Block(each, (sp.S.Zero,) * len(each.symbols)).best({}, work.setting.facts).point
        for part in idle
        for each in part.sets
        if isinstance(each, ParameterSet)
    ]
    fixed = Fixed.of(
        offset,
        {s: v for point in resting for s, v in (point or {}).items()},
    )
    return Added((*(piece.score for piece in pieces), fixed))


def _pieces(work: Work, found: Linearised) -> Iterator[Piece]:
    box: list[Block] = []
    others = []
    for part, substitution in found.parts:
        if substitution:
            others.append(_substituted(work, part, substitution))
        elif part.terms:
            (shape,) = part.sets
            assert isinstance(shape, ParameterSet)
            block = Block(
                shape, tuple(work.sums.name(part.terms.get(w, sp.S.Zero), w) for w in shape.symbols)
            )
            if isinstance(shape, Interval):
                box.append(block)
            else:
                others.append(_supported(work, [block]))
    if box:
        yield _supported(work, box)
    yield from others


def _supported(work: Work, blocks: list[Block]) -> Piece:
    """One set, or the intervals of a box, with the rewrite to its support function."""
    sets = [block.set for block in blocks]
    body = nt.terms(*(nt.combination(block.set.symbols, block.v) for block in blocks))
    supremum = over_sets(body, sets)
    forms, remarks = zip(*(_with_escapes(work, block) for block in blocks))
    reason = say("Each parameter is chosen on its own.") if len(blocks) > 1 else ()
    details = [block.set.explanation(block.v) + remark for block, remark in zip(blocks, remarks)]
    work.rewrites.append(Rewrite(supremum, nt.terms(*forms), sets[0].lemma, reason, details=tuple(details)))
    return Piece(body, supremum, Added(tuple(blocks)))


def _with_escapes(work: Work, block: Block) -> tuple[sp.Expr, Prose]:
    gains = [escape.gain for escape in block.escapes() if not work.sums.is_idle(escape.gain)]
    if not gains:
        remark = say(
            " Here the directions in which {} is unbounded change no prediction on the sample.",
            nt.row(block.set.symbols),
        )
        return block.written(), remark if block.set.rays else ()
    return nt.Cases(block.written(), written_calm(gains), sp.oo), ()


def written_calm(gains: list[dict[sp.Expr, sp.Expr]]) -> sp.Expr:
    """The condition that no escape gains."""
    conditions = []
    for index, gain in enumerate(gains):
        opposite = {symbol: -weight for symbol, weight in gain.items()}
        if opposite not in gains[:index] and gain not in gains[:index]:
            flip = all(weight.could_extract_minus_sign() for weight in gain.values())
            mark = "=" if opposite in gains else "≥" if flip else "≤"
            conditions.append(nt.Chain(written_form(opposite if flip else gain), mark, 0))
    return nt.joined("and", conditions)


def _substituted(work: Work, part: Part, substitution: Substitution) -> Piece:
    setting, found = work.setting, substitution.image
    u = setting.fresh("u" + "'" * k for k in count())
    span = Interval((u,), found.range.low, found.range.high, found.range.low_closed, found.range.high_closed)
    v = work.sums.name(substitution.feature, u)
    anywhere = {each.symbols[0]: each.inside for each in part.sets if isinstance(each, Interval)}

    def recover(point: Vector, at: At) -> Point | None:
        if setting.facts.zero(at[v]):
            return dict(anywhere)
        if not point[0].has(sp.sign):
            reached = found.reach(point[0]) if span.contains(point[0], setting.facts) else None
            return None if reached is None else {**anywhere, **reached}
        if not span.is_closed_and_bounded:
            return None
        high, low = ({**anywhere, **(found.reach(end) or {})} for end in (span.high, span.low))
        return {w: sp.Piecewise((high[w], sp.Ge(at[v], 0, evaluate=False)), (low[w], True)) for w in anywhere}

    piece = _supported(work, [Block(span, (v,), recover, (substitution.coefficient,))])
    body = nt.product(substitution.coefficient, v)
    supremum = over_sets(body, part.sets)
    reason = say(
        "For {}, the coefficient {} takes exactly the values in {}.",
        domain_of(part.sets)[1],
        nt.Chain(u, "=", substitution.coefficient),
        span.span(),
    )
    work.rewrites.append(Rewrite(supremum, piece.supremum, REPARAMETRISATION, reason))
    return Piece(body, supremum, piece.score)
