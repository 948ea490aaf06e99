"""Build kernels and steps from text, with no search."""

import sympy as sp

from symbound.derivation.claim_notation import ClaimWriter
from symbound.derivation.steps import Step
from symbound.kernel.step_rules import Kernel
from symbound.kernel.term_reader import Reader
from symbound.kernel.terms import Unreadable
from symbound.language.claim_grammar import parse_claim, parse_premises
from symbound.lemmas.lemma_catalogue import all_lemmas
from symbound.solving.lemma_filling import function_of

CLASSES = ("F", "G", "H")


def rows(table):
    """Split a table into lines, and each line at its @ signs."""
    return [tuple(cell.strip() for cell in line.split("@")) for line in table.splitlines() if line.strip()]


def written(text, members=()):
    return ClaimWriter(CLASSES, frozenset(members), has_signs=True)(parse_claim(text))


def kernel_of(premises="", subject="0 = 0", dimension=None):
    writer = ClaimWriter(CLASSES)
    return Kernel.assuming(
        list(map(writer.premise, parse_premises(premises))),
        written(subject),
        Reader(dimension=dimension, has_parameters=True),
    )


def shows(claim, premises="", dimension=None):
    """Whether the kernel's own laws show the claim, where it is defined."""
    try:
        return kernel_of(premises, claim, dimension).concludes(written(claim))
    except Unreadable:
        return False


def values_of(text):
    """Read "F = 2*G; c = 1/2; a = f g: mean(f*g)"."""
    for name, value in (map(str.strip, each.split("=", 1)) for each in text.split(";") if each.strip()):
        names, _, formula = value.rpartition(":")
        if name in CLASSES:
            yield name, written(f"R({formula})").args[0]
        else:
            yield name, function_of(list(map(sp.Symbol, names.split())), written(formula, names.split()))


def step(formula, lemma, values=""):
    left, mark, right = written(formula).args
    bindings = tuple(tuple(values_of(each)) for each in values.split("|"))
    return Step(left, mark.name, right, all_lemmas()[lemma], (), bindings=bindings)
