"""Bring the branches of a classifier to one form, so that no method depends on how it was spelled.

So |x - c| <= r, (x - c)² <= r² and (x - a)(x - b) <= 0 all become comparisons of x with two parameters.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import sympy as sp

from symbound.errors import EmptySetError, UndecidedError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.language.to_sympy import compare
from symbound.model.classifier import Branch, Classifier, Point
from symbound.model.exact_ranges import Image, image
from symbound.model.recognition.constraints import Relation, affine, comparisons_in
from symbound.model.recognition.single_parameter import span_within
from symbound.model.sets.interval import Interval
from symbound.numerics.facts import Facts
from symbound.shattering.comparisons import as_inequality, is_linear_bound

_ZERO = sp.S.Zero
_FAR = sp.Integer(1009)  # a prime, so that no function has a special value there


def normal_branches(classifier: Classifier, facts: Facts) -> list[Branch]:
    """The branches, each in new parameters if those make it simpler."""
    found = []
    for branch in classifier.branches(facts):
        known, tests = facts.given(branch.constraints), comparisons_in(branch.condition)
        condition = branch.condition.xreplace({test: _split(test, branch, known) for test in tests})
        found.append(_by_cuts(_with_plain_parameters(replace(branch, condition=condition), facts, False)))
    return found


def listing_branches(classifier: Classifier, facts: Facts) -> list[Branch]:
    """The branches with only such changes as a listing needs, since others make its witnesses less plain."""
    return [_with_plain_parameters(each, facts, True) for each in classifier.branches(facts)]


def _is_cut(excess: sp.Expr, branch: Branch) -> bool:
    """Whether this is a feature of the point, less a formula in the parameters."""
    rest, feature = excess.as_independent(sp.Indexed, as_Add=True)
    return bool(rest.has(*branch.parameters) and feature != 0 and not feature.has(*branch.parameters))


def _split(test: sp.Basic, branch: Branch, facts: Facts) -> sp.Basic:
    """Write a bound on an absolute value, a square, a maximum or a product as several comparisons."""
    if (relation := as_inequality(test)) is None:
        return test

    def below(excess: sp.Expr) -> sp.Basic:
        return _split(compare(excess, relation.operator, _ZERO), branch, facts)

    rest, moving = relation.excess.as_independent(sp.Indexed, as_Add=True)
    scale, core = moving.as_coeff_Mul()
    if not core.has(*branch.parameters):
        return test
    if isinstance(core, sp.Max | sp.Min):
        joined = sp.And if (scale > 0) == isinstance(core, sp.Max) else sp.Or
        return joined(*(below(scale * part + rest) for part in core.args))
    if core.is_Mul and rest == 0 and len(core.args) == 2 and all(_is_cut(k, branch) for k in core.args):
        u, v = scale * core.args[0], core.args[1]
        return sp.Or(sp.And(below(u), below(-v)), sp.And(below(-u), below(v)))
    level, is_square = -rest / scale, core.is_Pow and core.exp == 2
    if (is_square or isinstance(core, sp.Abs)) and _is_cut(core.args[0], branch):
        if is_square and not facts.nonnegative(level):
            return test
        reach = sp.sqrt(sp.factor(level)).replace(sp.Abs, facts.absolute) if is_square else level
        sides = (below(sp.sign(scale) * (side * core.args[0] - reach)) for side in (1, -1))
        return (sp.And if scale > 0 else sp.Or)(*sides)
    if isinstance(core, sp.Abs):
        return compare(scale * (core.args[0] ** 2 - level * facts.absolute(level)), relation.operator, _ZERO)
    return test


def _with_plain_parameters(branch: Branch, facts: Facts, is_for_listing: bool) -> Branch:
    """Where some parameters act only through one formula, make that formula the parameter."""
    parameters = set(branch.parameters)
    sides = [Relation.of(test).excess for test in comparisons_in(branch.condition)]
    candidates = (
        (part, is_for_listing or not _is_cut(excess, branch))
        for excess in sides
        for whole in _without_the_point(excess, parameters)
        for part in _candidates(whole, parameters, _is_cut(excess, branch), is_for_listing)
    )
    for part, needs_witnesses in dict.fromkeys(candidates):
        own = part.free_symbols & parameters
        bounds = [each for each in branch.constraints if each.has(*own)]
        is_box = all(len(k.free_symbols & parameters) == 1 and is_linear_bound(k, own) for k in bounds)
        if not is_box or any(_put(excess, part, sp.Dummy()).has(*own) for excess in sides):
            continue
        with suppress(UnsupportedError, EmptySetError):
            box = {w: span_within(w, [k for k in bounds if k.has(w)], facts) for w in sp.ordered(own)}
            values = image(part, box, facts)
            tried = [values.range.inside, *_near_the_ends(values.range) * needs_witnesses]
            if all(values.reach(value) is not None for value in tried):
                return _with_plain_parameters(_renamed(branch, part, values), facts, is_for_listing)
    return branch


def _near_the_ends(span: Interval) -> list[sp.Expr]:
    """The values that are the hardest to reach."""
    step = (1 if span.rays else span.radius) / _FAR
    return [
        span.inside + side * _FAR if end.is_infinite else end - side * step
        for side, end in ((-1, span.low), (1, span.high))
    ]


def _candidates(
    whole: sp.Expr, parameters: set[sp.Symbol], is_cut: bool, is_for_listing: bool
) -> Iterator[sp.Expr]:
    if is_for_listing and is_cut and len(whole.free_symbols & parameters) == 1:
        return  # its critical values are found as it stands
    yield from [whole] * (is_cut and not is_for_listing and not whole.is_Symbol)
    yield from (part for part in sp.preorder_traversal(whole) if not part.is_polynomial(*parameters))


def _without_the_point(formula: sp.Expr, parameters: set[sp.Symbol]) -> Iterator[sp.Expr]:
    """Yield the largest parts that hold parameters and not the point, without their signs and factors."""
    if not formula.has(*parameters):
        return
    if not formula.has(sp.Indexed):
        part = formula.as_independent(*parameters, as_Add=formula.is_Add)[1]
        yield from [formula] if part == formula else _without_the_point(part, parameters)
        return
    parts = formula.args
    if formula.is_Add or formula.is_Mul:
        moving, fixed = sp.sift(parts, lambda part: part.has(sp.Indexed), binary=True)
        parts = (*moving, formula.func(*fixed))
    for part in parts:
        yield from _without_the_point(part, parameters)


def _put(formula: sp.Expr, part: sp.Expr, value: sp.Expr) -> sp.Expr:
    """Replace a part, which may be some of the terms of a sum or some of the factors of a product."""
    if formula == part or not formula.args or formula.is_Indexed:
        return value if formula == part else formula
    if formula.func == part.func and (part.is_Add or part.is_Mul) and {*part.args} <= {*formula.args}:
        return formula.func(value, *(_put(k, part, value) for k in formula.args if k not in part.args))
    return formula.func(*(_put(each, part, value) for each in formula.args))


def _renamed(branch: Branch, part: sp.Expr, values: Image) -> Branch:
    new, span = sp.Dummy(real=True), values.range
    own = part.free_symbols.intersection(branch.parameters)
    relations = {test: Relation.of(test) for test in comparisons_in(branch.condition)}
    tests = {test: compare(_put(k.excess, part, new), k.operator, _ZERO) for test, k in relations.items()}
    ends = (
        compare(span.low, "<=" if span.low_closed else "<", new),
        compare(new, "<=" if span.high_closed else "<", span.high),
    )

    def back(point: Point) -> Point:
        if (reached := values.reach(point[new])) is None:
            raise UndecidedError(f"No parameters were found at which {part} is {point[new]}.")
        return branch.back(point | reached)

    return Branch(
        branch.condition.xreplace(tests),
        (*(w for w in branch.parameters if w not in own), new),
        (*(k for k in branch.constraints if not k.has(*own)), *(k for k in ends if k is not sp.true)),
        branch.pinned,
        back,
    )


def _by_cuts(branch: Branch) -> Branch:
    """If each comparison cuts a feature at a linear formula of its own, make those the parameters."""
    cuts = []
    for test in comparisons_in(branch.condition):
        rest, feature = Relation.of(test).excess.as_independent(sp.Indexed, as_Add=True)
        form = affine(rest, branch.parameters)
        if not (form and _is_cut(rest + feature, branch) and all(k.is_Rational for k in form[0].values())):
            return branch
        scale = feature.primitive()[0] * (-1 if feature.could_extract_minus_sign() else 1)
        cuts.append(sp.expand(-rest / scale))
    cuts = list(dict.fromkeys(cuts))
    if all(len(cut.free_symbols.intersection(branch.parameters)) == 1 for cut in cuts):
        return branch
    weights = sp.Matrix(cuts).jacobian(branch.parameters)
    if len(replaced := [branch.parameters[k] for k in weights.rref()[1]]) < len(cuts):
        return branch
    new = [sp.Dummy(real=True) for _ in cuts]
    old = dict(zip(replaced, *sp.linsolve([cut - each for cut, each in zip(cuts, new)], replaced)))

    def rewritten(condition: sp.Basic) -> sp.Basic:
        relations = {test: Relation.of(test) for test in comparisons_in(condition)}
        return condition.xreplace(
            {
                test: compare(sp.expand_mul(k.excess.xreplace(old)), k.operator, _ZERO)
                for test, k in relations.items()
            }
        )

    return Branch(
        rewritten(branch.condition),
        (*(w for w in branch.parameters if w not in old), *new),
        tuple(map(rewritten, branch.constraints)),
        branch.pinned,
        partial(_solved, old, branch.back),
    )


def _solved(formulas: Point, back: Callable[[Point], Point], point: Point) -> Point:
    return back(point | {w: substitute(formula, point) for w, formula in formulas.items()})
