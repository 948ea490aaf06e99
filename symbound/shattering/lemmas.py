"""Lemmas that several parts of this package cite."""

from symbound.derivation.steps import Lemma

SOLVER = Lemma(
    "solver",
    "Ask a solver",
    "Whether polynomial conditions can hold together over the reals is decidable. The solver Z3 gives "
    "values that meet them, or refutes them; a refutation is taken on trust.",
    ("the conditions are polynomial, or built from polynomials by abs, max, min, quotients and roots",),
)
SHATTERED_SET = Lemma(
    "shattered-set",
    "Some set is shattered",
    "If there is some set of d points such that, for every labeling of it, some hypothesis gives that "
    "labeling, then the VC dimension is at least d.",
)
SAUER_SHELAH = Lemma(
    "sauer-shelah",
    "Sauer's lemma",
    "A class of VC dimension at most d has at most C(n, 0) + ... + C(n, d) labelings of any n points.",
    ("the VC dimension is at most d",),
)
ALL_FUNCTIONS = Lemma(
    "all-functions",
    "Any values at all",
    "The class of all functions into a set gives each distinct point any value of the set, independently.",
)
GROWTH_LINE = Lemma(
    "growth-line",
    "Count the changes of label",
    "A labeling of n points on a line is fixed by its first label and the gaps at which the label changes. "
    "So C(n - 1, c) labelings begin with a given label and change c times.",
    ("the class compares one feature with parameters that can be placed in any order that it allows",),
)
BOTH_HALVES = Lemma(
    "both-halves", "Put the halves together", "A quantity lies between a lower and an upper bound on it."
)
