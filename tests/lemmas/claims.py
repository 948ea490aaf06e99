"""The working that confirms a counterexample."""

from itertools import product

import symbound as sb
from tests import classifier_oracle as oracle
from tests.lemmas import drawing as some
from tests.lemmas.drawing import exact
from tests.lemmas.ledger import valid


@valid("list-members", "listed-complexity", "listed-quantity")
def a_claim_that_fails_by_a_known_amount(draw):
    first, second = {tuple(some.signs(draw, 3)) for _ in range(5)}, some.vectors(draw, 2, 3)
    sums = {tuple(a + b for a, b in zip(f, g)) for f, g in product(first, second)}
    truth = oracle.rademacher(sums, "standard") + len(first) + oracle.vc_dimension(first)
    values = {"F": sb.FiniteClass(sorted(first)), "G": sb.FiniteClass(second)}
    yield exact(sb.falsify("R(F + G) + size(F) + VC(F) <= 0", values=values).counterexample, truth)
