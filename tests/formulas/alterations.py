"""Small changes to the numbers of a statement, and whether its generated test notices them."""

from dataclasses import replace
from functools import cache

from tests.formulas.premises import build
from tests.formulas.trials import CASES, Refuted, check_claim

COUNTS = ("n", "size", "VC", "cover", "growth")


def number(like, value):
    return replace(like, kind="number", children=(), text=repr(value))


def with_child(node, k, child):
    return replace(node, children=(*node.children[:k], child, *node.children[k + 1 :]))


def altered_numbers(node, is_whole=False):
    """Yield, for each number from left to right, its text and the trees in which it is lower and higher.

    It changes by a tenth of itself, or 0 by 0.1. An exponent, or a bound on a count, changes by 1.
    """
    if node.kind == "number":
        value = float(node.text)
        change = 1 if is_whole and value.is_integer() else value / 10 or 0.1
        yield node.text, [number(node, value - change), number(node, value + change)]
    is_count = node.kind == "compare" and any(side.text in COUNTS for side in node.children)
    for k, child in enumerate(node.children):
        for text, pair in altered_numbers(child, is_count or (node.kind == "power" and k == 1)):
            yield text, [with_child(node, k, each) for each in pair]


def scaled_side(claim):
    """The claim with its last side times 0.9 and times 1.1. Against a side of 0, that changes nothing."""
    if claim.kind != "compare" or any(side.text == "0" for side in claim.children):
        return []
    side = claim.children[-1]
    products = (replace(side, kind="multiply", text="", children=(number(side, c), side)) for c in (0.9, 1.1))
    return [with_child(claim, len(claim.children) - 1, product) for product in products]


def alterations(statement):
    """Map a label to a pair of statements: "side", "2" for the first 2, "2'" for the second, and so on."""
    found = {}

    def add(label, pair):
        while label in found:
            label += "'"
        found[label] = pair

    if pair := scaled_side(statement.claim):
        add("side", [replace(statement, claim=claim) for claim in pair])
    for text, pair in altered_numbers(statement.claim):
        add(text, [replace(statement, claim=claim) for claim in pair])
    before = statement.premises
    for k, premise in enumerate(before):
        for text, pair in altered_numbers(premise):
            add(
                f"given {text}",
                [replace(statement, premises=(*before[:k], p, *before[k + 1 :])) for p in pair],
            )
    return found


def unnoticed(statement):
    """The labels of the alterations that the generated test lets pass, under the default profile.

    In an inequality or a premise, one direction only weakens the statement, so the other must be refuted. In
    an equation, both must be.
    """
    shared_world = cache(lambda seed: build(statement, seed))

    def refutes(altered, seed):
        world = shared_world(seed) if altered.premises is statement.premises else build(altered, seed)
        try:
            if world:
                check_claim(altered, world)
        except Refuted:
            return True
        return False

    def is_noticed(pair):
        if statement.claim.text == "=" and pair[0].premises is statement.premises:
            return all(any(refutes(altered, seed) for seed in range(CASES)) for altered in pair)
        return any(refutes(altered, seed) for seed in range(CASES) for altered in pair)

    return [label for label, pair in alterations(statement).items() if not is_noticed(pair)]
