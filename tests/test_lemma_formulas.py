"""Each formula of each lemma holds by brute force. `-k NAME` tests one lemma. See docs/testing.md."""

import pytest

from symbound.lemmas.lemma_catalogue import all_lemmas
from tests.formulas.alterations import unnoticed
from tests.formulas.statements import Statement
from tests.formulas.trials import check_statement
from tests.lemmas.not_tight import NOT_TIGHT

FORMS = [
    pytest.param(name, form, id=f"{name}-{k}")
    for name, lemma in sorted(all_lemmas().items())
    for k, form in enumerate(lemma.forms)
]


@pytest.mark.parametrize(("name", "form"), FORMS)
def test_holds(name, form):
    check_statement(Statement.read(form.claim, form.given, form.every))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "form"), FORMS)
def test_tight(name, form):
    """Each altered number makes the test above fail, unless not_tight.py says why it does not."""
    excused = [label for labels in NOT_TIGHT.get((name, form.claim), {}) for label in labels.split(", ")]
    assert sorted(unnoticed(Statement.read(form.claim, form.given, form.every))) == sorted(excused)


def test_each_excuse_has_a_formula_and_a_reason():
    assert set(NOT_TIGHT) <= {(name, form.claim) for name, form in (each.values for each in FORMS)}
    assert all(reasons and all(map(str.strip, reasons.values())) for reasons in NOT_TIGHT.values())
