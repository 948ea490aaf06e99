"""A claim and its premises as the page states them, which is also what the kernel reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import COVER, SAMPLE, ClaimWriter, class_symbol
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, listed, say
from symbound.language.claim_grammar import parse_claim, parse_premises

INSTEAD = "Proved instead"  # the label of what was proved, where the claim is open
OPEN, FALLS_SHORT = "An open claim", say("That falls short of the claim.")
_SPARE_LETTERS = ("F", "G", "H", *(f"F{k}" for k in range(1, 100)))


@dataclass(frozen=True)
class StatedClaim:
    claim: sp.Basic
    premises: tuple[sp.Basic, ...]
    letters: dict[str, str]  # for each class. Only a capital, with or without digits, is kept as it is

    @classmethod
    def of(cls, claim: str, premises: str, classes: Sequence[str]) -> "StatedClaim":
        trees = [parse_claim(claim), *parse_premises(premises)]
        spare = (each for each in _SPARE_LETTERS if not any(each in tree.names() for tree in trees))
        is_kept = [
            isinstance(symbol := class_symbol(name), nt.Script) and symbol not in (SAMPLE, COVER)
            for name in classes
        ]
        letters = {name: name if kept else next(spare) for name, kept in zip(classes, is_kept)}
        writer, (tree, *clauses) = (
            ClaimWriter(tuple(letters.values())),
            (each.renamed(letters) for each in trees),
        )
        return cls(writer(tree), tuple(dict.fromkeys(map(writer.premise, clauses))), letters)

    def givens(self) -> Iterator[Given]:
        yield Given("Claim", (), self.claim)
        if self.premises:
            yield Given("Premises", say("{}.", listed([(each,) for each in self.premises])))
        if renamed := [
            say("{} is {}", nt.Script(new), old) for old, new in self.letters.items() if new != old
        ]:
            yield Given("Names", say("{}.", listed(renamed)))


def comparisons_in(claim: sp.Basic) -> Iterator[tuple[sp.Basic, str, sp.Basic]]:
    """Yield the single comparisons of a chain, or of several that are joined by `and`."""
    sides, marks = claim.args[::2], [mark.name for mark in claim.args[1::2]]
    if marks[0] == "and":
        yield from (each for part in sides for each in comparisons_in(part))
    else:
        yield from zip(sides, marks, sides[1:])


def known_facts(known: Mapping[str, Result]) -> list[sp.Basic]:
    """State what each result says of the complexity of the class with that letter."""
    facts = []
    for letter, result in known.items():
        subject, last = nt.Complexity(nt.Script(letter)), result.derivation[-1].right
        if result.kind == "enclosure":
            facts.append(nt.Chain(result.lower, "≤", subject, "≤", result.upper))
        else:
            facts.append(nt.Chain(subject, "=" if result.kind == "exact" else "≤", last))
    return facts
