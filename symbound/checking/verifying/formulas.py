"""The value of names, sums and conditions."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from types import MappingProxyType

import numpy as np
import sympy as sp

from symbound.checking.verifying import arithmetic as ar
from symbound.checking.verifying.arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.scope import Meaning, Scope, items, kind, link, names_in, nodes, word
from symbound.model.declaration import coordinate_name, coordinate_of
from symbound.numerics.balls import ball

BITS = 256
SIGNS_OF = MappingProxyType({"<": (-1,), "≤": (-1, 0), "=": (0,), "≠": (-1, 1), "≥": (0, 1), ">": (1,)})
_SPELLED = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}


def coordinate(name: str) -> tuple[str, int]:
    """("w'", 2) for w2'."""
    bare = name.rstrip("'")
    stem, index = coordinate_of(bare)
    return stem + name[len(bare) :], index


def _symbol(scope: Scope, node: sp.Symbol) -> Array:
    name, (stem, index) = node.name, coordinate(node.name)
    if name in scope.names:
        return scope.names[name]
    if index and stem in scope.names and index <= scope.names[stem].shape[-1]:
        return scope.names[stem][..., index - 1 : index]
    if (general := re.fullmatch(r"(.+)_j", name)) and "j" in scope.names:
        return _pick(scope.value(sp.Symbol(general[1])), _index(scope, sp.Symbol("j")))
    if name in scope.definitions:
        return scope.value(scope.definitions[name].right)
    if name in scope.world.values:
        return scope.world.values[name]
    if stem == "x" and "x" in scope.world.values and index:
        return scope.world.values["x"][index - 1 : index]
    coordinates = [scope.names.get(coordinate_name(name, k)) for k in range(1, len(scope.names) + 1)]
    if coordinates and coordinates[0] is not None:
        return ar.stack(part for part in coordinates if part is not None)
    raise Unknown(f"{name} has no value here")


def _index(scope: Scope, node: sp.Basic) -> Array:
    return ar.floats(scope.value(node)).astype(int) - 1  # type: ignore[no-any-return]


def _pick(vector: Array, index: Array) -> Array:
    shape = np.broadcast_shapes(vector.shape[:-1], index.shape[:-1])
    vectors = np.broadcast_to(vector, (*shape, vector.shape[-1]))
    return np.take_along_axis(vectors, np.broadcast_to(index, (*shape, 1)), -1)


def _indexed(scope: Scope, node: sp.Indexed) -> Array:
    base, (first, *rest) = node.base.name, node.indices
    if base in scope.functions:
        return scope.functions[base](scope, node)
    if base == "K" and len(rest) == 1:
        return scope.world.problem.kernel(
            scope, *(scope.table("x").at(_index(scope, k)) for k in node.indices)
        )
    if (base, len(node.indices)) in scope.definitions:
        return _applied(scope, scope.definitions[base, len(node.indices)], node.indices)
    if base not in scope.tables and (base in scope.names or base in scope.definitions):
        return _pick(scope.value(sp.Symbol(base)), _index(scope, first))
    if (base, 1) in scope.definitions:
        vector = _applied(scope, scope.definitions[base, 1], [first])
    elif (base, 2) in scope.definitions:
        return _each_coordinate(scope, sp.IndexedBase(base)[first, sp.Symbol("j")])
    elif base == "x" and not rest and str(first) == "j":
        vector, rest = scope.value(sp.Symbol("x")), [first]
    elif base == "sigma" and rest:
        raise Unknown("the signs that were drawn are not recorded")
    else:
        vector = scope.table(base).at(_index(scope, first))
    return _pick(vector, _index(scope, rest[0])) if rest else vector


def parameters_of(left: sp.Basic) -> list[sp.Basic]:
    """Of the left side of an equation that defines a function or a sequence."""
    given = left.indices if kind(left) == "Indexed" else left.args[1:]
    return [part for each in given for part in (each.args[::2] if link(each) == "‖" else [each])]


def _applied(scope: Scope, definition: sp.Basic, arguments: list[sp.Basic]) -> Array:
    names = [parameter.name for parameter in parameters_of(definition.left)]
    return scope.bound(dict(zip(names, map(scope.value, arguments), strict=True))).value(definition.right)


def _each_coordinate(scope: Scope, node: sp.Basic) -> Array:
    return ar.stack(scope.bound({"j": ar.number(j + 1)}).value(node) for j in range(scope.world.dimension))


def _sub(scope: Scope, node: sp.Basic) -> Array:
    base, subscript = node.args
    if node in scope.definitions:
        return scope.value(scope.definitions[node].right)
    if "j" in names_in(subscript) and "j" not in scope.names:
        return _each_coordinate(scope, base)
    if base.is_Symbol and (base.name, 1) in scope.definitions:
        return _applied(scope, scope.definitions[base.name, 1], [subscript])
    if base.is_Symbol and base.name in scope.tables:
        return scope.table(base.name).at(_index(scope, subscript))
    raise Unknown(f"{node} has no value here")


def _defined(scope: Scope, node: sp.Basic) -> Array:
    if node not in scope.definitions:
        raise Unknown(f"{node} has no value here")
    return scope.value(scope.definitions[node].right)


def head(node: sp.Basic) -> object:
    """What a function is known by."""
    return node.name if node.is_Symbol else word(node) or str(node)


def _call(scope: Scope, node: sp.Basic) -> Array:
    name = head(node.args[0])
    if name in scope.functions:
        return scope.functions[name](scope, node)
    if node in scope.definitions:
        return _defined(scope, node)
    if name in ("M", "S") and (name, 0) in scope.definitions:  # a function of the signs
        signs = scope.table("sigma")
        factor = scope.value(node.args[1].xreplace({scope.definitions[name, 0].left.args[1]: sp.S.One}))
        flipped = replace(signs, cells=ar.multiply(signs.cells, factor))
        return replace(scope, tables={**scope.tables, "sigma": flipped}).value(
            scope.definitions[name, 0].right
        )
    if f"{name}()" in scope.world.meanings:
        return scope.world.meanings[f"{name}()"](scope, node)
    if (name, len(parameters_of(node))) in scope.definitions:
        return _applied(scope, scope.definitions[name, len(parameters_of(node))], parameters_of(node))
    if (
        kind(node.args[0]) == "Sub"
        and kind(node.args[0].args[0]) == "Hat"
        and "margin" in scope.world.problem.data
    ):
        return scope.world.meanings["EmpiricalRisk"](scope, node)
    if name == "k" and len(node.args) == 3:
        return scope.world.problem.kernel(scope, *map(scope.value, node.args[1:]))
    if name == "indicator":
        return ar.choose(truth(scope, node.args[1]), ar.ONE, ar.ZERO)
    if kind(node.args[0]) == "Mark" and name in ar.OPERATIONS:
        return ar.OPERATIONS[str(name)](*map(scope.value, node.args[1:]))
    raise Unknown(f"the function {node.args[0]} has no value here")


def last_index(scope: Scope, node: sp.Basic) -> int:
    """In an instance of another size, the problem's size stands for that one."""
    if node.is_Integer and node == scope.world.problem.size and scope.world.size:
        return scope.world.size
    return ar.whole(scope.value(node))


def _over(scope: Scope, term: sp.Basic, index: sp.Symbol, first: int, last: int) -> Array:
    inner = scope.counting(index.name, first, last)
    return inner.along(inner.value(term))


def _added(scope: Scope, terms: Array) -> Array:
    if not ar.is_precise(terms) and terms.size < 100_000:
        scope.trace.scale = max(scope.trace.scale, np.abs(terms[np.isfinite(terms)]).max(initial=0))
    return terms.sum(axis=0) if len(terms) else ar.ZERO


def _total(scope: Scope, node: sp.Basic) -> Array:
    term, index, last = node.args
    return _added(scope, _over(scope, term, index, 1, last_index(scope, last)))


def _sum(scope: Scope, node: sp.Sum) -> Array:
    *others, (index, first, last) = node.limits
    term = sp.Sum(node.function, *others) if others else node.function
    return _added(scope, _over(scope, term, index, ar.whole(scope.value(first)), last_index(scope, last)))


def _summation(scope: Scope, node: sp.Basic) -> Array:
    term, condition = node.args
    if link(condition) != "≤" or len(condition.args) != 5 or not condition.args[2].is_Symbol:
        return scope.world.meanings["sum over outcomes"](scope, node)
    first, last = scope.value(condition.args[0]), scope.value(condition.args[4])
    ends = -ar.whole(ar.floor(-first)), ar.whole(ar.floor(last)) - (condition.args[3].name == "<")
    return _added(scope, _over(scope, term, condition.args[2], *ends))


def _peak(scope: Scope, node: sp.Basic) -> Array:
    term, index, last = node.args
    return ar.peak(_over(scope, term, index, 1, last_index(scope, last)))


def _integral(scope: Scope, node: sp.Basic) -> Array:
    """The double exponential rule, at two spacings. A kink or a jump makes them differ."""
    body, variable, *ends = node.args
    low, high = (ar.floats(scope.value(end)) for end in ends)
    inner, positions = scope.axis(1601)
    t = (positions - 800) / 256
    share = 1 / (1 + np.exp(-np.pi * np.sinh(t)))
    slope = np.pi * np.cosh(t) * share * (1 - share) / 256
    is_endless = np.isinf(low).any() or np.isinf(high).any()
    low, high = (np.arctan(end) if is_endless else end for end in (low, high))
    places, slope = low + (high - low) * share, slope * (high - low)
    if is_endless:
        places, slope = np.tan(places), slope / np.cos(places) ** 2
    terms = inner.along(ar.floats(inner.bound({variable.name: places}).value(body)) * slope)
    if not np.allclose(terms.sum(0), 2 * terms[::2].sum(0), rtol=1e-8, atol=1e-12):
        raise Unknown("an integral does not settle")
    return terms.sum(0)  # type: ignore[no-any-return]


def _shown(scope: Scope, node: sp.Basic) -> Array:
    values = []
    for part in node.args[::-1]:
        try:
            values.append(scope.value(part.args[0] if link(part) == "=" else part))
        except Unknown:
            if part is node.args[0] and not values:
                raise
    if len(values) == 2 and not scope.trace.is_simulated and not nodes(node, "Within"):
        rounding = 1e-3 if kind(node.args[0]) == "Decimal" else 1e-7
        gap, size = ar.floats(ar.subtract(*values)), np.abs(ar.floats(values[0]))
        is_exact = all(map(ar.is_precise, values)) and kind(node.args[0]) != "Decimal"
        if (np.abs(gap) > (1e-12 * size + 1e-40 if is_exact else rounding * (1 + size))).any():
            raise Wrong("a number is written in a form that has another value")
    return values[0]


def _cases(scope: Scope, pairs: list[tuple[sp.Basic, sp.Basic]]) -> Array:
    (value, condition), *rest = pairs
    holds = truth(scope, condition)
    if holds.all():
        return scope.value(value)
    otherwise = _cases(scope, rest) if rest else np.array([np.nan])
    return ar.choose(holds, scope.value(value), otherwise) if holds.any() else otherwise


def comparisons(node: sp.Basic) -> list[tuple[sp.Basic, str, sp.Basic]]:
    """The links of a relation or of a chain of them. There are none in any other condition."""
    if node.is_Relational:
        return [(node.lhs, _SPELLED.get(node.rel_op, node.rel_op), node.rhs)]
    if link(node) in SIGNS_OF and all(mark.name in SIGNS_OF for mark in node.args[1::2]):
        return [(a, mark.name, b) for a, mark, b in zip(node.args[::2], node.args[1::2], node.args[2::2])]
    return []


def truth(scope: Scope, node: sp.Basic) -> Array:
    """A vector in a comparison stands for each of its coordinates."""
    parts = node.args[::2] if link(node) else node.args
    if node in (sp.true, sp.false):
        return np.array([bool(node)])
    if kind(node) in ("And", "Listing", "Row") or link(node) == "and":
        return reduce(np.logical_and, (truth(scope, part) for part in parts), np.array([True]))
    if kind(node) == "Or" or link(node) == "or":
        return reduce(np.logical_or, (truth(scope, part) for part in parts))
    if kind(node) == "Not" or (kind(node) in ("Call", "Product") and word(node.args[0]) == "not"):
        return ~truth(scope, node.args[-1])
    if kind(node) == "ITE":
        return np.where(*(truth(scope, part) for part in parts))
    if link(node) == "∈":
        return reduce(
            np.logical_and, (lies_in(scope, scope.value(each), parts[1]) for each in items(parts[0]))
        )
    if not (links := comparisons(node)):
        raise Unknown("a condition cannot be evaluated")
    holds = np.array([True])
    for left, mark, right in links:
        met = np.isin(ar.order(scope.value(left), scope.value(right)), SIGNS_OF[mark])
        holds = holds & (met.any(-1, keepdims=True) if mark == "≠" else met.all(-1, keepdims=True))
    return holds


def elements(scope: Scope, braces: sp.Basic) -> Array:
    """The members of a listed set, as rows."""
    if len(braces.args) == 3 and word(braces.args[1]) == "…":
        first, last = (ar.whole(scope.value(end)) for end in braces.args[::2])
        return replace(scope, shape=()).counting("k", first, last).names["k"]
    return np.array(ar.alike(*(scope.value(part).reshape(-1) for part in braces.args)))


def lies_in(scope: Scope, value: Array, domain: sp.Basic) -> Array:
    if kind(domain) == "Power":
        return lies_in(scope, value, domain.args[0])
    if word(domain) == "R":
        return np.array([True])
    if kind(domain) == "Span":
        low, high = (ar.order(value, scope.value(end)) for end in domain.args[:2])
        opening, closing = domain.args[2].name
        inside = ((low > 0) | (low == 0) & (opening == "[")) & ((high < 0) | (high == 0) & (closing == "]"))
    elif kind(domain) == "Braces":
        rows = elements(scope, domain)
        equal = [ar.order(value, row) == 0 for row in rows]
        inside = np.any(
            [each.all(-1, keepdims=True) if rows.shape[1] > 1 else each for each in equal], axis=0
        )
    else:
        raise Unknown("a set cannot be evaluated")
    return inside.all(-1, keepdims=True)  # type: ignore[no-any-return]


def degree(scope: Scope, node: sp.Basic, moves: Callable[[sp.Basic], bool]) -> int:
    """0 for what does not move, 1 for what is affine in what moves, and more for anything else."""
    name = kind(node)
    if moves(node):
        return 1
    if node.is_Symbol and node.name in scope.definitions:
        return degree(scope, scope.definitions[node.name].right, moves)
    parts = [degree(scope, part, moves) for part in node.args]
    if not any(parts):
        return 0
    if name in ("Product", "Mul", "Inner"):
        return sum(parts)
    is_linear = name in ("Terms", "Add", "Row", "Listing", "Total", "Sum", "Shown", "Indexed", "IndexedBase")
    if is_linear or (name == "Over" and not parts[1]) or (name == "Call" and word(node.args[0]) == "sum"):
        return max(parts)
    return 2


def _within(scope: Scope, node: sp.Basic) -> Array:
    scope.trace.has_ends = True
    return scope.value(node.args[scope.end])


def _constant(_: Scope, node: sp.Basic) -> Array:
    return np.array([ball(node, BITS)], dtype=object)


MEANINGS: Mapping[str, Meaning] = MappingProxyType(
    {
        **dict.fromkeys(("Pi", "Exp1", "EulerGamma", "ComplexRootOf", "Float"), _constant),
        **dict.fromkeys(("Infinity", "NegativeInfinity", "NaN"), lambda _, node: np.array([float(node)])),
        **dict.fromkeys(("Peak", "MaxOver"), _peak),
        **dict.fromkeys(("Hat", "Overline"), _defined),
        "Symbol": _symbol,
        "Indexed": _indexed,
        "Sub": _sub,
        "Call": _call,
        "Total": _total,
        "Sum": _sum,
        "Summation": _summation,
        "Integral": _integral,
        "Shown": _shown,
        "Within": _within,
        "Cases": lambda scope, node: _cases(scope, [node.args[:2], (node.args[2], sp.true)]),
        "Piecewise": lambda scope, node: _cases(scope, [pair.args for pair in node.args]),
        "sign": lambda scope, node: ar.order(scope.value(node.args[0]), ar.ZERO),
    }
)
