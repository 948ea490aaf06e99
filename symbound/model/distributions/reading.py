"""Read a law from its syntax tree."""

import difflib
from dataclasses import fields

import sympy as sp

from symbound import mentions
from symbound.language.meaning import Reader
from symbound.language.syntax import Node
from symbound.model.distributions.laws import FAMILIES, Defined, Integers, Law, Mixture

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
