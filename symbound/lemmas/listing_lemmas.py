"""Counterexamples."""

from symbound.derivation.steps import Lemma

LIST_MEMBERS = Lemma(
    "list-members",
    "List the members",
    "On a sample, an operation on classes gives one vector of predictions for each choice of their members.",
)
LISTED_COMPLEXITY = Lemma(
    "listed-complexity",
    "Average over the sign vectors",
    "The complexity of finitely many vectors is the mean, over all sign vectors, of the best scaled sum.",
)
READ_OFF = Lemma(
    "listed-quantity",
    "Read off",
    "The size, the extreme values, the largest norm and the VC dimension of finitely many vectors are found "
    "by going through them.",
)
