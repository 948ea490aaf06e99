"""What a formula in the notation of claims is made of: classes, values at the point, and quantities."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import ABSOLUTE, COVER, DOUBLED, SAMPLE, X, Y
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.provisos import comparison
from symbound.numerics.functions import FUNCTIONS

_OF_A_CLASS = (nt.Complexity, st.ExpectedComplexity, nt.Growth)
_CALLED = {ABSOLUTE: "Rabs", DOUBLED: "Rbm", COVER: "cover", nt.Mark("VC"): "VC"}
_REMEMBERED = 10_000
BINDERS = (nt.Sup, nt.MaxOf, nt.Total, nt.Mean, st.Extremum, st.Expectation, st.Summation, st.Probability)


def mark_of(node: sp.Basic) -> str:
    """The first mark of a chain, and otherwise nothing."""
    return node.args[1].name if isinstance(node, nt.Chain) else ""


@lru_cache(_REMEMBERED)
def kind_of(node: sp.Basic) -> str:
    """Name the sort of a quantity, such as a complexity or a supremum. Anything else has none."""
    if isinstance(node, nt.Call) and node.args[0] in _CALLED:
        return _CALLED[node.args[0]]
    if isinstance(node, nt.Bars) and isinstance(node.args[0], nt.Restriction):
        return "size"
    if isinstance(node, st.Expectation) and node.args[1:] != (SAMPLE,):
        return "risk"
    if isinstance(node, st.Extremum) and node.args[2] != POINT:
        return "Sup"
    return type(node).__name__ if isinstance(node, (*_OF_A_CLASS, *BINDERS, nt.Binomials)) else ""


@lru_cache(_REMEMBERED)
def kinds_in(formula: sp.Basic) -> frozenset[str]:
    return frozenset({kind_of(formula)}).union(*map(kinds_in, formula.args)) - {""}


def outer_parts(node: sp.Basic) -> Iterator[sp.Basic]:
    """Yield the node and its parts, but nothing from inside a quantity or the name of a function."""
    yield node
    if not kind_of(node) and not node.is_Indexed:
        for part in node.args[isinstance(node, nt.Call) :]:
            yield from outer_parts(part)


def is_whole_class(node: sp.Basic) -> bool:
    """Whether the node is a class that is not made by arithmetic on others."""
    is_hull = isinstance(node, nt.Call) and node.args[0] == nt.Mark("conv")
    return is_hull or mark_of(node) == "∪" or (isinstance(node, nt.Script | nt.Braces) and node != SAMPLE)


@lru_cache(_REMEMBERED)
def has_class(node: sp.Basic) -> bool:
    return any(map(is_whole_class, outer_parts(node)))


@lru_cache(_REMEMBERED)
def has_point(node: sp.Basic) -> bool:
    return any(part.is_Indexed or _is_coordinate(part) for part in outer_parts(node))


def is_constant(node: sp.Basic) -> bool:
    """Whether the formula is arithmetic on numbers, constants and n."""
    return not (has_class(node) or has_point(node) or kinds_in(node))


def _is_coordinate(node: sp.Basic) -> bool:
    return node.is_Symbol and (node == Y or node.name.rstrip("0123456789") == X.name)  # type: ignore[no-any-return]


def rewritten_outside(node: sp.Basic, change: Callable[[sp.Basic], sp.Basic | None]) -> sp.Basic:
    """Replace each outermost part that `change` gives a value for, but none inside a quantity."""
    if (found := change(node)) is not None:
        return found
    if kind_of(node) or node.is_Indexed or not node.args:
        return node
    return node.func(*(rewritten_outside(part, change) for part in node.args))


def at_sample_point(node: sp.Basic) -> sp.Basic:
    """Write x_i for x, and y_i for y."""

    def indexed(part: sp.Basic) -> sp.Basic | None:
        if part.is_Indexed or not _is_coordinate(part):
            return None
        return (
            LABEL[POINT] if part == Y else INPUT[POINT, int(part.name[1:])] if part.name[1:] else INPUT[POINT]
        )

    return rewritten_outside(node, indexed)


def at_any_point(node: sp.Basic) -> sp.Basic:
    """Write x for x_i, and y for y_i."""

    def bare(part: sp.Basic) -> sp.Basic | None:
        is_point = part.is_Indexed and part.base in (INPUT, LABEL)
        return sp.Symbol(part.base.name + "".join(map(str, part.indices[1:]))) if is_point else None

    return rewritten_outside(node, bare)


def as_set(node: sp.Basic) -> sp.Basic:
    """Write a class as a set: without brackets, and a single function in braces."""
    while isinstance(node, nt.Row) and not isinstance(node, nt.Braces):
        node = node.args[0]
    return node if has_class(node) else nt.Braces(at_any_point(node))


def as_operand(members: sp.Basic) -> sp.Basic:
    """Write a class for use in arithmetic, where a single function needs no braces."""
    is_single = isinstance(members, nt.Braces) and len(members.args) == 1 and mark_of(members.args[0]) != ":"
    return members.args[0] if is_single else members


def union_of(parts: Sequence[sp.Basic]) -> sp.Expr:
    flat = [each for part in parts for each in (part.args[::2] if mark_of(part) == "∪" else (part,))]
    return nt.joined("∪", [nt.Row(each) if isinstance(each, nt.Terms) else each for each in flat])


def classes_in(formula: sp.Basic) -> list[sp.Basic]:
    """List the classes of which the formula takes a quantity or a member."""
    found = []
    for node in sp.preorder_traversal(formula):
        if isinstance(node, (*_OF_A_CLASS, nt.Restriction)):
            found.append(node.args[0])
        elif isinstance(node, nt.Call) and (kind_of(node) or node.args[0] == nt.Mark("ERM")):
            found.append(node.args[1])
        elif mark_of(node) in ("∈", "⊆", "="):
            found += [each for each in node.args[::2] if each.has(nt.Script) and has_class(each)]
    return list(dict.fromkeys(found))


def as_sympy(node: sp.Basic, leaf: Callable[[sp.Basic], sp.Basic | None]) -> sp.Basic:
    """Return the sympy value of a formula. `leaf` gives that of the parts that are not arithmetic."""
    if (found := leaf(node)) is not None:
        return found
    if isinstance(node, nt.Call):
        name, argument = node.args[0].args[0].name, as_sympy(node.args[1], leaf)
        return (
            sp.Piecewise((1, argument), (0, True)) if name == "indicator" else FUNCTIONS[name].apply(argument)
        )
    if isinstance(node, nt.Chain):
        sides = [as_sympy(part, leaf) for part in node.args[::2]]
        if mark_of(node) in ("and", "or"):
            return (sp.And if mark_of(node) == "and" else sp.Or)(*sides)
        return sp.And(*(comparison(a, mark.name, b) for a, mark, b in zip(sides, node.args[1::2], sides[1:])))
    parts = [as_sympy(part, leaf) for part in node.args]
    return node.meaning(*parts) if isinstance(node, nt.Notation) else node.func(*parts) if parts else node


def is_arithmetic(node: sp.Basic) -> bool:
    """Whether `as_sympy` knows the outermost operation."""
    if isinstance(node, nt.Call):
        return isinstance(node.args[0], nt.Mark) and node.args[0].args[0].name in (*FUNCTIONS, "indicator")
    if isinstance(node, nt.Chain):
        return mark_of(node) not in ("∈", "⊆", "∪", ":", "for all")
    return not (
        kind_of(node)
        or is_whole_class(node)
        or (has_point(node) and (node.is_Atom or node.is_Indexed))
        or isinstance(node, nt.Norm | nt.Inner | nt.Listing)
    )
