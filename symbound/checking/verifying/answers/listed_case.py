"""Work out a typed claim from the definitions, in the finite case that a counterexample gives."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, combinations_with_replacement, product
from typing import Any

import sympy as sp

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.evaluation.truth_values import truth
from symbound.checking.verifying.problems.verified_problem import notation_of
from symbound.derivation.claim_notation import bound_members, is_fixed_function
from symbound.derivation.typed_notation import written
from symbound.language.syntax import CONDITIONS, Node

OVER_POINTS = ("sum", "mean", "prod", "max", "min")
OF_A_CLASS = ("R", "Rabs", "Rbm", "size", "VC", "maxnorm", "cover", "growth")
NESTED = ("sup", "inf", "every", "Esigma", "E", "P", "Rn", "risk", "prod", "cover", "growth", "binomials")
_BUILT = ("union", "hull", "conv", "compose")
_Member = tuple[Any, ...]  # a number for each column
_WALK = "binomial({0} - 1, floor(({0} - 1)/2))*2^(1 - {0})*{0}"
# With the values -1 and 1: the complexity, the size, the VC dimension, and how often a member can be 1.
_FAMILIES = {
    "all functions": ("1", "2^n", "n", "n"),
    "two constants": (_WALK.format("n") + "/n", "2", "1", "n"),
    "one function": ("0", "1", "0", "0"),
    "thresholds": (f"({_WALK.format('n')} + {_WALK.format('(n + 1)')} - 1)/n", "n + 1", "1", "n"),
    "singletons": ("2*(1 - 2^(-n))/n", "n + 1", "1", "1"),
}


@dataclass(frozen=True)
class ListedCase:
    """Works out a claim as typed, on the witness's columns: its sample, or its distribution's support."""

    scope: Scope
    size: int
    columns: Sequence[Mapping[str, Array]]  # x, y and the fixed functions
    classes: Mapping[str, Sequence[_Member]]
    families: Mapping[str, Sequence[Any]]
    masses: Sequence[Array]
    sample: Sequence[int]
    ghost: Sequence[int] = ()
    signs: Sequence[int] = ()
    members: Mapping[str, _Member] = field(default_factory=dict)
    tie: int = 0  # which of the best members erm takes

    def value(self, node: Node, index: int | None = None, column: int | None = None) -> Array:
        """Evaluate a formula, perhaps at a point. A condition gives 1 or 0."""
        names = dict(self.columns[column]) if column is not None else {}
        names |= {k: _array(row[column]) for k, row in self.members.items() if column is not None}
        names |= {"sigma": ar.number(self.signs[index])} if self.signs and index is not None else {}

        def filled(part: Node) -> Node:
            if (found := self._quantity(part, index, column)) is None:
                return replace(part, children=tuple(map(filled, part.children)))
            names[name := f"quantity {len(names)}"] = found
            return Node("name", part.place, text=name)

        form, inner = written(filled(node)), self.scope.bound(names | {"n": ar.number(self.size)})
        is_condition = node.kind in CONDITIONS and node.kind != "every"
        return ar.number(int(truth(inner, form).all())) if is_condition else inner.value(form)

    def _quantity(self, node: Node, index: int | None, column: int | None) -> Array | None:
        if node.kind not in ("call", "every"):
            return None
        name, first = node.text, node.children[0]
        if is_fixed_function(node):
            return self.columns[column or 0][f"{name}(x)"]
        if members := bound_members(node):
            lists = [self.rows(each, self.sample if name == "sum" else None) for each in members.values()]
            chosen = [
                replace(self, members={**self.members, **dict(zip(members, k))}) for k in product(*lists)
            ]
            if name == "every":
                return ar.smallest(
                    *(each.value(first, *at) for each in chosen for at in enumerate(self.sample))
                )
            return _joined(name, [each.value(first) for each in chosen])
        if name == "abs" and node.place.text[0] in "|\\" and self.is_class(first):
            name = "size"
        if name in OF_A_CLASS or (
            name in ("max", "min") and len(node.children) == 1 and self.is_class(first)
        ):
            return self._of_class(name, first, [self.value(each) for each in node.children[1:]])
        if name in OVER_POINTS and len(node.children) == 1:
            if column is not None and name != "mean" and "x" in first.names() and not _has_function(first):
                return None  # over the coordinates
            return _joined(name, [self.value(first, *at) for at in enumerate(self.sample)])
        match name:
            case "risk":
                return ar.add(
                    *(ar.multiply(p, self.value(first, None, k)) for k, p in enumerate(self.masses))
                )
            case "ghost" if index is not None:
                return self.value(first, index, self.ghost[index])
            case "erm" if column is not None:
                totals = {row: sum(row[k] for k in self.sample) for row in self.rows(first)}
                best = [row for row, total in totals.items() if total == min(totals.values())]
                return _array(best[self.tie % len(best)][column])
            case "Esigma":
                return _joined("mean", [replace(self, signs=each).value(first) for each in self._signs()])
            case "E" | "P" | "Rn":
                body = replace(node, text="R") if name == "Rn" else first
                return ar.add(
                    *(ar.multiply(p, each.value(body)) for each, p in self.draws(body.has("ghost")))
                )
            case "binomials":
                return ar.binomials(self.value(first), ar.floor(self.value(node.children[1])))
        return None

    def _signs(self) -> list[tuple[int, ...]]:
        if self.size > 12:
            raise Unknown("there are too many sign vectors to list")
        return list(product((-1, 1), repeat=self.size))

    def draws(self, has_ghost: bool = False) -> Iterator[tuple["ListedCase", Array]]:
        """Yield each sample with its probability. The order of its points matters only if signs are given."""
        atoms = list(product(range(len(self.masses)), repeat=1 + has_ghost))
        for drawn in (
            product(atoms, repeat=self.size)
            if self.signs
            else combinations_with_replacement(atoms, self.size)
        ):
            orders = math.factorial(self.size) // math.prod(map(math.factorial, Counter(drawn).values()))
            factors = [
                ar.number(1 if self.signs else orders),
                *(self.masses[k] for atom in drawn for k in atom),
            ]
            yield (
                replace(self, sample=[k[0] for k in drawn], ghost=[k[-1] for k in drawn]),
                ar.multiply(*factors),
            )

    def is_class(self, node: Node) -> bool:
        """Whether a class stands in the expression, other than inside a quantity."""
        is_reduced = node.operation in OVER_POINTS and (len(node.children) == 1 or bound_members(node))
        if is_reduced or node.operation in (*OF_A_CLASS, *NESTED, "erm"):
            return False
        is_named = node.kind == "name" and node.text in (*self.classes, *self.families)
        return is_named or node.operation in _BUILT or any(map(self.is_class, node.children))

    def rows(self, node: Node, only_on: Sequence[int] | None = None) -> list[_Member]:
        """Return the members of a class expression, or one for each vector of predictions on some columns."""
        if only_on is not None:
            return list({tuple(row[k] for k in only_on): row for row in self.rows(node)}.values())
        if node.kind == "name" and node.text in self.classes:
            return list(self.classes[node.text])
        if node.text in self.families:
            raise Unknown("a class with a closed form cannot be listed")
        if node.operation in ("union", "hull", "conv"):
            return list(dict.fromkeys(row for part in node.children for row in self.rows(part)))
        parts: dict[str, Node] = {}

        def opened(part: Node) -> Node:
            if part.operation not in _BUILT and not (part.kind == "name" and self.is_class(part)):
                return replace(part, children=tuple(map(opened, part.children)))
            parts[name := f"member {len(parts)}"] = part
            return Node("name", part.place, text=name)

        if node.operation == "compose":
            formula, parts = node.children[0], dict(zip("fgh", node.children[1:]))
        else:
            formula = opened(node)
        chosen = (
            replace(self, members=dict(zip(parts, k))) for k in product(*map(self.rows, parts.values()))
        )
        rows = (tuple(_exact(k.value(formula, None, j)) for j in range(len(self.columns))) for k in chosen)
        return list(dict.fromkeys(rows))

    def _of_class(self, name: str, node: Node, rest: list[Array]) -> Array:
        if node.kind == "name" and node.text in self.families:
            return self._of_family(name, self.families[node.text], rest)
        members = self.rows(node)
        rows = list({tuple(row[k] for k in self.sample) for row in members})

        def count(columns: Sequence[int]) -> int:
            return len({tuple(row[k] for k in columns) for row in members})

        match name:
            case "size":
                return ar.number(len(rows))
            case "VC":
                subsets = (
                    s for k in range(len(rows).bit_length()) for s in combinations(set(self.sample), k)
                )
                return ar.number(max(len(subset) for subset in subsets if count(subset) == 2 ** len(subset)))
            case "growth":
                width = len(self.columns)
                return ar.number(max(map(count, combinations(range(width), min(ar.whole(rest[0]), width)))))
            case "cover":
                reach = _exact(ar.multiply(rest[0], rest[0])) * self.size
                near = [{f for f in rows if sum((a - b) ** 2 for a, b in zip(f, g)) <= reach} for g in rows]
                covers = (s for k in range(1, len(rows) + 1) for s in combinations(near, k))
                return ar.number(next(len(s) for s in covers if len(set().union(*s)) == len(rows)))
            case "maxnorm":
                return ar.largest(*(ar.norm(ar.stack(map(_array, row)), (*rest, ar.TWO)[0]) for row in rows))
            case "max" | "min":
                return _joined(name, [_array(cell) for row in rows for cell in row])
        scores = [[sum(s * cell for s, cell in zip(signs, row)) for row in rows] for signs in self._signs()]
        total = sum(max(each if name == "R" else map(abs, each)) for each in scores)
        return _array(total * (2 if name == "Rbm" else 1) / (self.size * len(scores)))

    def _of_family(self, name: str, family: Sequence[Any], rest: list[Array]) -> Array:
        shape, low, high = family[0], self.scope.value(family[1]), self.scope.value(family[-1])
        inner = self.scope.bound({"n": ar.number(self.size), "a": low, "b": high, "p": (*rest, ar.TWO)[0]})
        unit, size, dimension, often = _FAMILIES[shape]
        is_symmetric = shape == "all functions" and family[1] == -family[-1]
        absolute = (
            f"max(abs(a), abs(b))*{_FAMILIES['two constants'][0]}"
            if size in ("1", "2")
            else "b" * is_symmetric
        )
        norm = f"max(n*abs(a)^p, (n - {often})*abs(a)^p + {often}*abs(b)^p)^(1/p)"
        text = {
            "R": f"(b - a)/2*({unit})",
            "Rabs": absolute,
            "Rbm": absolute and f"2*{absolute}",
            "size": size,
            "VC": dimension,
            "max": "b",
            "min": "a",
            "maxnorm": "max(abs(a), abs(b))" if rest and math.isinf(ar.floats(rest[0]).item()) else norm,
        }.get(name)
        if not text:
            raise Unknown("no closed form is known for this class")
        return inner.value(notation_of(text))

    def meets(self, premise: Node) -> bool:
        """Whether a premise holds: at every point, for every member, and on every sample."""
        first, last = premise.children[0], premise.children[-1]
        if last.kind == "members" and premise.kind == "member":
            return self._is_included(first, last.children[0])
        if premise.operation == "=" and self.is_class(first) and self.is_class(last):
            return self._is_included(first, last) and self._is_included(last, first)
        names = [name for name in premise.names() if name in (*self.classes, *self.families)]
        if self.is_class(premise):
            family = self.families.get(names[0], ())
            rows = [(_exact(self.scope.value(each)),) for each in family[1:]] or self.classes[names[0]]
            cases = [replace(self, members={names[0]: row}, classes={}, families={}) for row in rows]
        elif _is_pointwise(premise):
            cases = [self]
        else:
            return all(
                each.value(premise).item() for each, _ in (self.draws() if self.masses else [(self, 1)])
            )
        return all(each.value(premise, None, k).item() for each in cases for k in range(len(self.columns)))

    def _is_included(self, inner: Node, outer: Node) -> bool:
        if (family := self.families.get(outer.text)) is None:
            return set(self.rows(inner)) <= set(self.rows(outer))
        shape, *values = family
        if inner.kind == "negate" and inner.children[0].text == outer.text:
            return shape not in ("thresholds", "singletons") and values[0] == -values[-1]
        if other := self.families.get(inner.text):
            return tuple(other) == tuple(family) or (
                shape == "all functions" and set(other[1:]) <= set(values)
            )
        constants = values[:1] if shape == "singletons" else values
        return self.rows(inner)[0][0] in [_exact(self.scope.value(each)) for each in constants]


def _has_function(node: Node) -> bool:
    return any(map(is_fixed_function, node.walk()))


def _is_pointwise(node: Node) -> bool:
    """Whether x, y or a fixed function stands in the formula, other than inside a quantity."""
    if node.operation in (*OF_A_CLASS, *NESTED, "mean") or bound_members(node):
        return False
    if node.operation in OVER_POINTS and len(node.children) == 1:
        return node.children[0].text == "x"
    is_point = node.kind == "name" and re.fullmatch("y|x[0-9]*", node.text) is not None
    return is_point or any(map(_is_pointwise, node.children))


def _array(number: Any) -> Array:
    return ar.number(int(number.p), int(number.q))


def _exact(value: Array) -> Any:
    if not ar.is_exact(value):
        raise Unknown("a class has values that are not rational")
    return value.item()


def _joined(name: str, values: list[Array]) -> Array:
    if name in ("sup", "max", "inf", "min"):
        return (ar.largest if name in ("sup", "max") else ar.smallest)(*values)
    if name == "prod":
        return ar.multiply(*values)
    return ar.divide(ar.add(*values), ar.number(len(values) if name == "mean" else 1))


def listed_case(scope: Scope, witness: Mapping[str, Any]) -> ListedCase:
    source, size = witness.get("distribution", witness), int(witness["n"])
    masses = [scope.value(each) for each in source.get("probabilities", ())]
    if masses and (min(map(_exact, masses)) <= 0 or sum(map(_exact, masses)) != 1):
        raise Wrong("the probabilities are not those of a distribution")
    width = 1 if "families" in witness else len(masses) or size
    given = {"x": [sp.Tuple(*k) for k in source["points"]], "y": source["y"], **source.get("functions", {})}
    if any(
        len(row) != width
        for rows in (filter(None, given.values()), *source["classes"].values())
        for row in rows
    ):
        raise Wrong("a list of values does not have one entry for each point")
    columns = [{name: scope.value(row[k]) for name, row in given.items() if row} for k in range(width)]
    classes = {
        name: [tuple(_exact(scope.value(cell)) for cell in row) for row in rows]
        for name, rows in source["classes"].items()
    }
    sample = [int(k) for k in witness["sample"]] if masses else range(width)
    if masses and sample and len(sample) != size:
        raise Wrong("the sample does not have n points")
    return ListedCase(
        scope, size, columns, classes, witness.get("families", {}), masses, sample or [0] * size
    )
