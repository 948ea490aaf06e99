"""Read a distribution given as text: its laws, variables and constants, and the order of drawing."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import sympy as sp

from symbound import limits, mentions
from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, listed, say
from symbound.derivation.typed_notation import written_clauses
from symbound.errors import InputError
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.to_sympy import RESERVED, Reader, Value
from symbound.model.constants import factor_names, half_width_names
from symbound.model.declaration import coordinate_name, coordinate_of
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.distributions.law_checks import Conditions
from symbound.model.distributions.laws import FAMILIES, Defined, Integers, Law, Mixture
from symbound.model.instance import check_coordinates
from symbound.numerics.facts import Facts
from symbound.numerics.piecewise import choice

_LAWS = ", ".join(family.usage for family in FAMILIES.values()) + ", Uniform{1..9} or {-1: 0.2, 1: 0.8}"


def read_law(node: Node, reader: Reader) -> Law:
    if node.kind == "call":
        return _family(node, reader)
    if node.kind == "masses":
        return _finite(node.children[::2], list(map(reader.scalar, node.children[1::2])), reader)
    if node.kind == "uniform":
        items = node.children[0].children
        if node.children[0].kind == "integers":
            return Integers(*map(reader.scalar, items))
        return _finite(items, [sp.Rational(1, len(items))] * len(items), reader)
    if node.kind == "add":
        weights, parts = zip(*(_weighted(term, reader) for term in node.children))
        return Mixture(weights, parts)
    if node.kind == "power":
        raise node.place.error(
            "A power goes on the whole law, as in (0.5*Normal(-1, 1) + 0.5*Normal(1, 1))^2. For a mixture of "
            "vectors, draw the component first: 'z ~ Uniform{-1, 1}; x ~ Normal(z, 1)^2'."
        )
    raise node.place.error(
        f"Expected a law: {_LAWS}. To scale or shift a variable, use '=', as in 'x = 2*z; z ~ Normal(0, 1)'."
    )


def _family(call: Node, reader: Reader) -> Law:
    family = FAMILIES.get(call.text)
    if family is None:
        near = difflib.get_close_matches(call.text.capitalize(), FAMILIES, 1)
        hint = f"Did you mean {FAMILIES[near[0]].usage}?" if near else f"Use {_LAWS}."
        raise call.place.error(f"Unknown law '{call.text}'. {hint}")
    if len(call.children) != len(fields(family)):  # type: ignore[arg-type]
        raise call.place.error(f"Wrong number of arguments. Write {family.usage}.")
    return family(*map(reader.scalar, call.children))


def _finite(items: tuple[Node, ...], probabilities: list[sp.Expr], reader: Reader) -> Law:
    values: dict[sp.Expr, None] = {}
    for item in items:
        if item.kind == "tuple":
            raise item.place.error(
                "The values of a law are numbers. List vectors with ", mentions.DISTRIBUTION_TABLE, "."
            )
        if (value := reader.scalar(item)) in values:
            raise item.place.error("This value is listed twice. List it once, with its whole probability.")
        values[value] = None
    return Mixture(tuple(probabilities), tuple(map(Defined, values)))


def _weighted(term: Node, reader: Reader) -> tuple[sp.Expr, Law]:
    factors = list(term.children) if term.kind == "multiply" else []
    laws = [factor for factor in factors if factor.kind != "invert"][-1:]
    if not laws:
        raise term.place.error(
            "A sum of laws is a mixture, and each term needs its probability, as in "
            "'0.3*Normal(-1, 1) + 0.7*Normal(1, 1)'. To add variables, name them and use '='."
        )
    law = read_law(laws[0], reader)
    return sp.Mul(*(reader.scalar(factor) for factor in factors if factor is not laws[0])), law


@dataclass(frozen=True)
class Clauses:
    """The parsed clauses of a distribution, each of which defines variables."""

    nodes: tuple[Node, ...]
    dimension: int = 1  # the number of coordinates that stand in for a symbolic number of them

    @cached_property
    def _by_name(self) -> dict[str, Node]:
        found: dict[str, Node] = {}
        for clause in self.nodes:
            for node in clause.children[0].children or clause.children[:1]:
                name = node.text
                if name in RESERVED:
                    raise node.place.error(f"'{name}' is reserved. Choose another name.")
                if name in found or coordinate_of(name)[0] in found or _coordinates(name, found):
                    raise node.place.error(
                        f"'{name}' is defined twice, or beside its own coordinates. Keep one."
                    )
                found[name] = clause
        indices = sorted(coordinate_of(name)[1] for name in _coordinates("x", found))
        if "x" not in found and not indices:
            raise InputError("The distribution does not define x. Add a clause such as 'x ~ Uniform(0, 1)'.")
        if missing := set(range(1, len(indices) + 1)).difference(indices):
            raise InputError(
                f"The distribution defines x{indices[-1]} but not x{min(missing)}. Add its clause."
            )
        return found

    def _owners(self, name: str) -> list[str]:
        """The defined names that a used name refers to."""
        for own in (name, coordinate_of(name)[0]):
            if own in self._by_name:
                return [own]
        return _coordinates("x", self._by_name) if name == "x" else []

    @cached_property
    def _order(self) -> list[str]:
        needs = {
            name: [own for used in _split(clause)[0].names() for own in self._owners(used)]
            for name, clause in self._by_name.items()
        }
        try:
            return list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            raise InputError(
                f"The definitions go round in a cycle: {' needs '.join(reversed(error.args[1]))}. "
                "Give one of them a law of its own."
            ) from None

    @property
    def dimension_name(self) -> str | None:
        copies = _split(self._by_name["x"])[1] if "x" in self._by_name else None
        return copies.text if copies and copies.kind == "name" else None

    @property
    def has_label(self) -> bool:
        return "y" in self._by_name

    def is_variable(self, name: str) -> bool:
        return bool(self._owners(name)) or name == self.dimension_name

    def constant_names(self) -> set[str]:
        used = {name: node for clause in self.nodes for name, node in _split(clause)[0].names().items()}
        for name, node in used.items():
            if name == self.dimension_name:
                raise node.place.error(f"'{name}' is the dimension. Give this parameter a name of its own.")
            if (name == "y" or coordinate_of(name)[0] == "x") and not self._owners(name):
                raise node.place.error(f"'{name}' is used but not defined. Add a clause for it.")
        return {name for name in used if not self._owners(name)}

    def positive_names(self) -> Iterator[str]:
        """Yield the names that are positive by default: scales, rates and half-widths."""
        for node in (node for clause in self.nodes for node in clause.walk() if node.kind == "call"):
            if node.text == "Uniform" and len(node.children) == 2:
                yield from half_width_names(*node.children)
            elif node.text in ("Normal", "Exponential"):
                yield from factor_names(node.children[-1])

    def joint(
        self, symbols: Mapping[str, sp.Expr], facts: Facts, check: Conditions | None = None
    ) -> BayesianNetwork:
        scope: dict[str, Value] = dict(symbols)
        laws: dict[sp.Symbol, Law] = {}
        coordinates = sorted(_coordinates("x", self._by_name), key=coordinate_of)
        for name in self._order:
            body, reader = _split(self._by_name[name])[0], Reader(scope)
            self._check_uses(body, scope)
            own = self._laws(name, reader)
            if check:
                earlier = BayesianNetwork(dict(laws), (), None, check.facts)
                for requirement in reader.requirements:
                    check.check_defined(requirement, earlier)
                check.check_law(own[0], earlier, body.place)
            if len(own) > 1 and (name == "y" or name in coordinates):
                raise body.place.error(f"Wrong dimension: {name} must be a number, not a vector.")
            names = [coordinate_name(name, k) for k in range(1, len(own) + 1)]
            vector = tuple(sp.Dummy(each, real=True) for each in (names if len(own) > 1 else [name]))
            laws |= zip(vector, own)
            scope |= {**dict(zip(names, vector)), name: vector}
            if coordinates and scope.keys() >= set(coordinates):
                scope["x"] = tuple(scope[each][0] for each in coordinates)
        return BayesianNetwork(laws, scope["x"], scope["y"][0] if self.has_label else None, facts)

    def _check_uses(self, body: Node, scope: dict[str, Value]) -> None:
        for name, node in body.names().items():
            if self.dimension_name and coordinate_of(name)[0] == "x" and name != "x1":
                raise node.place.error(
                    "With a symbolic dimension, other clauses can use only x1. Give it as a number."
                )
        check_coordinates(body, scope)

    def _laws(self, name: str, reader: Reader) -> list[Law]:
        """Read the law of each coordinate of a variable."""
        body, copies = _split(self._by_name[name])
        if self._by_name[name].kind == "defined":
            if body.kind in CONDITIONS:
                return [Defined(choice(reader.condition(body), 1, -1))]
            if law := next((node for node in body.walk() if _is_law(node)), None):
                raise law.place.error(
                    "A law cannot stand in a formula. Give it a name and '~', as in "
                    "'y = x + e; e ~ Normal(0, 1)'. A mixture takes '~' too, as in "
                    "'x ~ z*Normal(0, 1) + (1 - z)*Uniform(0, 1)'."
                )
            return list(map(Defined, reader.vector(body)))
        if copies is None:
            return [read_law(body, reader)]
        if name == "x" and self.dimension_name and copies.text not in RESERVED:
            return [read_law(body, reader)] * self.dimension
        if (
            copies.kind != "number"
            or not copies.text.isdigit()
            or not 1 <= float(copies.text) <= limits.DIMENSION
        ):
            raise copies.place.error(
                f"A dimension must be a whole number from 1 to {limits.DIMENSION:,} or, for x, a name."
            )
        return [read_law(body, reader)] * int(copies.text)

    def given(self) -> Given:
        parts = [node for clause in self.nodes for node in clause.walk()]
        calls = {node.text for node in parts if node.kind == "call"}
        notes = [say("The points are drawn independently.")]
        if "Normal" in calls:
            notes.append(say("A normal law is given by its mean and its standard deviation."))
        if "Exponential" in calls:
            notes.append(say("An exponential law is given by its rate."))
        if any(_split(clause)[1] for clause in self.nodes):
            notes.append(say("A power of a law has that many independent coordinates."))
        if any(clause.kind == "follows" and _split(clause)[0].kind == "add" for clause in self.nodes):
            notes.append(say("A weighted sum of laws is their mixture."))
        if any(node.kind == "masses" for node in parts):
            notes.append(say("In braces, each value is followed by its probability."))
        if any(clause.children[1].kind in CONDITIONS for clause in self.nodes):
            notes.append(
                say("A condition is {} where it holds, and {} elsewhere.", nt.Signed(1), nt.Signed(-1))
            )
        return Given("Distribution", listed(notes, " "), written_clauses(self.nodes))


def _is_law(node: Node) -> bool:
    return node.kind in ("uniform", "masses") or (node.kind == "call" and node.text in FAMILIES)


def _coordinates(vector: str, names: Mapping[str, Node]) -> list[str]:
    return [name for name in names if name != vector and coordinate_of(name)[0] == vector]


def _split(clause: Node) -> tuple[Node, Node | None]:
    """Return a clause's law or formula, and the number of independent copies if one is given."""
    body = clause.children[1]
    if clause.kind == "follows" and body.kind == "power":
        return body.children[0], body.children[1]
    return body, None
