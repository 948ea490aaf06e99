"""Write the proof of a lemma as steps, at the values of one use."""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from symbound.derivation.claim_notation import MEMBERS
from symbound.derivation.lemma_notation import notation_of, written_line
from symbound.derivation.name_clashes import free_name
from symbound.derivation.steps import Lemma, Step
from symbound.lemmas.lemma_catalogue import all_lemmas
from symbound.solving.lemma_filling import Filler, function_of
from symbound.solving.lemma_uses import Use

_LETTERS = {"f": "fpq", "g": "gqp", "h": "hpq", "t": "tsz", "u": "uvw", "lambda": ("lambda", "theta", "tau")}


def proof_of(use: Use, taken: frozenset[str]) -> list[Step]:
    """Write the proof of a lemma at these values. `taken` are the names that mean something else already."""
    letters: dict[sp.Basic, sp.Basic] = {}
    for letter, choices in _LETTERS.items():
        name = free_name(choices, taken | {each.name for each in letters.values()})
        letters[sp.Symbol(letter)] = sp.Symbol(name, positive=True) if letter == "lambda" else sp.Symbol(name)
    filler, steps = replace(use.filler, letters=letters), []
    line: sp.Basic = sp.S.Zero
    for link in use.direction.form.proof:
        goes_on = link.formula[0] in "<=>"
        left, mark, right = written_line("0 " * goes_on + link.formula).args
        left, line, lemma = line if goes_on else filler(left), filler(right), all_lemmas()[link.lemma]
        if left != line:
            bindings = tuple(tuple(_values(text, lemma, filler)) for text in link.at.split("|"))
            steps.append(Step(left, mark.name, line, lemma, filler.prose(link.why), bindings=bindings))
    return steps


def _values(text: str, lemma: Lemma, filler: Filler) -> Iterator[tuple[str, sp.Basic]]:
    pairs = {name.strip(): value for name, value in (each.split("=", 1) for each in text.split(";") if each)}
    written = next(
        (each for each in map(notation_of, lemma.forms) if each.variables.keys() == pairs.keys()), None
    )
    for name, formula in pairs.items():
        assert written is not None, (lemma.name, text)
        if name in written.classes:
            yield name, filler(written_line(f"R({formula})")).args[0]
        else:
            members = [filler(sp.Symbol(each)) for each in written.variables[name] if each in MEMBERS]
            yield name, function_of(members, filler(written_line(formula)))
