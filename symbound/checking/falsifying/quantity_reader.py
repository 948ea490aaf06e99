"""Find the quantities in a claim, check how each is used, and replace it by a name."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import sympy as sp

from symbound.checking.falsifying.claim_syntax import (
    check_condition,
    check_number,
    is_coordinate,
    is_function_name,
    is_point_name,
    with_calls,
    with_holes,
)
from symbound.checking.falsifying.class_expressions import (
    OPERATIONS,
    SingleFunction,
    free_names,
    has_hull,
    read_term,
)
from symbound.checking.falsifying.quantities import (
    GHOST,
    OF_CLASSES,
    OVER_POINTS,
    RANDOM,
    SAMPLE,
    SIGNS,
    Nested,
    Quantity,
)
from symbound.derivation.claim_notation import ClaimWriter, bound_members
from symbound.errors import argument
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.to_sympy import RESERVED, Reader
from symbound.model.class_tree import FunctionClass, hole
from symbound.model.declaration import check_calls

# How each nested quantity is typed, and how many arguments it has.
_USES = {
    "Esigma": ("Esigma(sup(mean(sigma*f), f in F))", 1),
    "E": ("E(R(F))", 1),
    "P": ("P(R(F) > t)", 1),
    "Rn": ("Rn(F)", 1),
    "risk": ("risk(u(x))", 1),
    "ghost": ("mean(f - ghost(f))", 1),
    "erm": ("risk(erm(F))", 1),
    "mean": ("mean(u(x))", 1),
    "prod": ("prod(u(x))", 1),
    "growth": ("growth(H, 2*n)", 2),
    "cover": ("cover(F, t)", 2),
    "binomials": ("binomials(n, d)", 2),
}
_BINDERS = ("sup", "inf", "max", "min", "sum", "every")
_NEVER_IN_A_CLASS = frozenset({*OF_CLASSES, *_USES, "sup", "inf", "every"})


@dataclass(frozen=True)
class _Scope:
    """What the quantities around a formula have bound."""

    names: frozenset[str] = frozenset()  # members, and SIGNS
    summed: frozenset[str] = frozenset()  # the members that are known only on the sample
    point: str = ""  # "sample", "risk" or "ghost", in a formula that is taken at a point


@dataclass
class Quantities:
    """The quantities of a claim, each under a placeholder name. Those that are written alike share a name."""

    classes: Collection[str]
    found: dict[str, Quantity | Nested] = field(default_factory=dict)

    @property
    def plain(self) -> list[Quantity]:
        return [each for each in self.found.values() if isinstance(each, Quantity)]

    def nested(self, name: str) -> Nested:
        quantity = self.found[name]
        assert isinstance(quantity, Nested)
        return quantity

    def lift(self, node: Node, bars: bool = True) -> Node:
        """Replace each quantity in the tree by its placeholder name. With `bars`, |F| means the size of F."""
        return with_holes(node, lambda part: self._name(part, _Scope(), bars))

    def within(self, formula: Node) -> Mapping[str, Quantity | Nested]:
        """Return the quantities whose placeholder names occur in the formula."""
        return {name: self.found[name] for name in formula.names() if name in self.found}

    def needs(self, *formulas: Node) -> frozenset[str]:
        """Return all on which the quantities in the formulas depend."""
        return frozenset(need for f in formulas for each in self.within(f).values() for need in each.needs)

    def erms(self, quantity: Nested) -> dict[str, Nested]:
        """Return the uses of erm at the points over which the quantity runs, by their placeholder names."""
        found: dict[str, Nested] = {}
        for name, inner in self.within(quantity.formulas[0]).items():
            if isinstance(inner, Nested) and inner.function in ("erm", "ghost"):
                found |= {name: inner} if inner.function == "erm" else self.erms(inner)
        return found

    def written(self, formula: Node, writer: ClaimWriter | None = None) -> sp.Expr:
        forms = {sp.Symbol(name): each.written() for name, each in self.within(formula).items()}
        return (writer or ClaimWriter(self.classes))(with_calls(formula)).xreplace(forms)

    def _writer(self, scope: _Scope) -> ClaimWriter:
        writer = ClaimWriter(self.classes, scope.names - {SIGNS}, SIGNS in scope.names)
        return replace(writer, is_indexed=scope.point != "risk")

    def _name(self, node: Node, scope: _Scope, bars: bool = True) -> str | None:
        if node.kind not in ("call", "every") or (quantity := self._read(node, scope, bars)) is None:
            return None
        key = quantity.written(), quantity.needs
        known = (name for name, other in self.found.items() if (other.written(), other.needs) == key)
        name = next(known, hole(len(self.found)))
        self.found.setdefault(name, quantity)
        return name

    def _read(self, node: Node, scope: _Scope, bars: bool) -> Quantity | Nested | None:
        function, is_single = node.text, len(node.children) == 1
        if _is_barred(node) and self._writer(scope).holds_class(node.children[0]):
            if any(map(self._is_quantity, node.walk())):
                return None
            if not bars:
                raise node.place.error(
                    "In a premise, write size(...) for the number of members, or abs(...) for their values."
                )
            return self._plain("size", node, scope)
        if function in OF_CLASSES:
            return self._plain(function, node, scope)
        if function in ("sup", "inf", "every") or (function in _BINDERS and bound_members(node)):
            return self._over_members(node, scope)
        if function in _USES and len(node.children) != _USES[function][1]:
            example, count = _USES[function]
            raise node.place.error(f"{function} takes {count} argument{'s' * (count > 1)}, as in {example}.")
        if function in OVER_POINTS and is_single:
            return self._over_points(node, scope)
        return self._nested(node, scope) if function in _USES else None

    def _is_quantity(self, node: Node) -> bool:
        """Whether the node is surely a quantity. sum(x) may be over the coordinates of a point."""
        if node.kind not in ("call", "every"):
            return False
        if _is_either(node):
            return any(
                part.text in self.classes or part.text in OPERATIONS or is_function_name(part.text)
                for part in node.walk()
            )
        return node.text in _NEVER_IN_A_CLASS or bool(bound_members(node))

    def _class(self, node: Node, scope: _Scope) -> FunctionClass:
        for part in node.walk():
            if part.operation in ("erm", "ghost"):
                raise part.place.error(f"{part.text} cannot stand inside a class, which is fixed in advance.")
            if self._is_quantity(part):
                raise part.place.error(
                    "A quantity cannot stand inside a class. Name it in a premise, as in ",
                    argument("premises", "'r = maxnorm(G, 2)'"),
                    ", and use that name.",
                )
        for name in scope.names.intersection(free_names(node)):
            raise node.names()[name].place.error(f"'{name}' varies here, so it cannot stand inside a class.")
        return read_term(node, self.classes)

    def _plain(self, function: str, node: Node, scope: _Scope) -> Quantity:
        operand, *rest = node.children
        if len(rest) > (1 if function == "maxnorm" else 0):
            raise node.place.error(f"{function} takes one class. To join two, write union(F, G) or F + G.")
        term = self._class(operand, scope)
        if has_hull(term) and function in ("size", "VC"):
            raise node.place.error("A hull has infinitely many members. Leave the hull out here.")
        if function in ("sum", "mean", "prod") and not isinstance(term, SingleFunction):
            raise node.place.error(
                f"{function} takes a formula in the point. For a class, use maxnorm(F, 1), "
                f"or sup({function}(f), f in F)."
            )
        order = _order(rest[0]) if rest else sp.Integer(2)
        return Quantity(function, term, node, ClaimWriter(self.classes), order)

    def _over_points(self, node: Node, scope: _Scope) -> Quantity | Nested | None:
        function, (operand,) = node.text, node.children
        if _is_either(node) and scope.point and any(map(is_coordinate, operand.names())):
            raise node.place.error(
                "This may be over the points or over the coordinates. Use mean(...) or norm(x, p) here."
            )
        is_plain = scope.names.isdisjoint(free_names(operand)) and not any(
            self._is_quantity(part) or (_is_either(part) and any(map(is_function_name, operand.names())))
            for part in operand.walk()
        )
        is_class = self._writer(scope).holds_class(operand)
        is_fixed = is_plain and not is_class and not any(map(is_point_name, operand.names()))
        if is_fixed and function in ("max", "min"):
            return None
        if is_plain or is_class:
            return self._plain(function, node, scope)
        return self._made(node, scope, [operand], replace(scope, point="sample"), adds={SAMPLE})

    def _over_members(self, node: Node, scope: _Scope) -> Nested:
        function, members = node.text, bound_members(node)
        subjects = [each.children[0] for each in node.children[1:] if each.children]
        if not members or len(members) != len(node.children) - 1 or any(s.kind != "name" for s in subjects):
            body = "f <= g" if function == "every" else "mean(f*g)"
            raise node.place.error(
                f"Give each member a name of its own and a class, as in {function}({body}, f in F, g in G)."
            )
        for subject in subjects:
            name = subject.text
            if name in (*scope.names, *self.classes, *RESERVED, SIGNS) or is_point_name(name):
                raise subject.place.error(f"'{name}' already has a meaning here. Call the member f, g or h.")
        ranges = {name: self._class(each, scope) for name, each in members.items()}
        if function == "sum" and any(map(has_hull, ranges.values())):
            raise node.place.error("A hull has infinitely many members. Leave the hull out here.")
        summed = scope.summed.union(members if function == "sum" else ())
        inner = _Scope(scope.names.union(members), summed, "sample" if function == "every" else "")
        adds = {SAMPLE} if function in ("sum", "every") else set()
        return replace(self._made(node, scope, node.children[:1], inner, adds, members), ranges=ranges)

    def _nested(self, node: Node, scope: _Scope) -> Nested:
        function, (first, *rest) = node.text, node.children
        outside = replace(scope, point="")
        for name in scope.summed.intersection(free_names(node)) if function in RANDOM else ():
            raise node.place.error(
                f"A sum is over the vectors of predictions on the sample, so '{name}' is known only there. "
                f"Take {function}(...) out of the sum."
            )
        if function in ("erm", "ghost") and not scope.point:
            raise node.place.error(f"This changes from point to point. Write it as in {_USES[function][0]}.")
        match function:
            case "Rn":
                inner = replace(node, text="R")
                return replace(self._made(node, scope, [inner], outside, binds={SAMPLE}), function="E")
            case "E" | "P":
                return self._made(node, scope, [first], outside, binds={SAMPLE, GHOST})
            case "Esigma":
                inside = replace(outside, names=scope.names | {SIGNS})
                return self._made(node, scope, [first], inside, binds={SIGNS})
            case "risk":
                return self._made(node, scope, [first], replace(scope, point="risk"))
            case "ghost":
                if scope.point != "sample":
                    raise node.place.error(f"ghost needs a point of the sample, so not inside {scope.point}.")
                return self._made(node, scope, [first], replace(scope, point="ghost"), adds={GHOST})
            case "binomials":
                return self._made(node, scope, node.children, outside)
        made = self._made(node, scope, rest, outside, adds=() if function == "growth" else {SAMPLE})
        return replace(made, term=self._class(first, scope))

    def _made(
        self,
        node: Node,
        scope: _Scope,
        operands: Iterable[Node],
        inner: _Scope,
        adds: Iterable[str] = (),
        binds: Iterable[str] = (),
    ) -> Nested:
        """Read the operands in the `inner` scope. The quantity needs what they do, unless it binds it."""
        formulas = tuple(self._formula(each, inner, node.text in ("P", "every")) for each in operands)
        used = inner.names & {name for formula in formulas for name in formula.names()}
        needs = (self.needs(*formulas) | used).union(adds).difference(binds)
        return Nested(node.text, node, self._writer(scope), self._writer(inner), formulas, needs)

    def _formula(self, node: Node, scope: _Scope, is_condition: bool) -> Node:
        formula = with_holes(node, lambda part: self._name(part, scope))
        for part in (part for part in formula.walk() if part.kind == "call"):
            if part.text in OPERATIONS:
                raise part.place.error("This is a class, and a number is needed here. Put it inside R(...).")
        check_calls([formula])
        for name, use in formula.names().items():
            if name in self.classes:
                raise use.place.error(
                    f"'{name}' is a class, and a number is needed here. Write R({name}), "
                    f"or name a member, as in sup(mean(f), f in {name})."
                )
            if not scope.point and (name in scope.names or is_point_name(name)):
                raise use.place.error(
                    f"'{name}' changes from point to point. Write sum(...) or mean(...) around it."
                )
            if scope.point == "risk" and name == SIGNS and name in scope.names:
                raise use.place.error("Only the points of the sample have signs, and risk takes a new point.")
            if scope.point == "ghost" and name in self.found and self.found[name].function != "erm":
                raise use.place.error(
                    "ghost takes a formula in the point. Write mean(ghost(f)) and the like."
                )
        has_vector = any(map(is_coordinate, formula.names())) and not formula.has("members")
        if not has_vector or is_condition != (formula.kind in CONDITIONS):
            (check_condition if is_condition else check_number)(formula)
        return formula


def _is_either(node: Node) -> bool:
    """Whether the call may be over the points, or over the coordinates of one point."""
    return node.operation in ("max", "min", "sum") and len(node.children) == 1


def _is_barred(node: Node) -> bool:
    return node.text == "abs" and node.place.text.startswith(("|", r"\lvert", r"\vert", r"\left"))


def _order(node: Node) -> sp.Expr:
    order = None if node.names().keys() - {"inf"} else Reader({}).extended(node)
    if order is None or not (order is sp.oo or (order.is_Rational and order >= 1)):
        raise node.place.error("The p of maxnorm must be a number from 1 on, or inf.")
    return order
