"""Each formula of each lemma holds by brute force. `-k NAME` tests one lemma. See docs/testing.md."""

import pytest

from symbound.lemmas.lemma_catalogue import all_lemmas
from tests.formulas.statements import Statement
from tests.formulas.trials import check_statement

FORMS = [
    pytest.param(name, form, id=f"{name}-{k}")
    for name, lemma in sorted(all_lemmas().items())
    for k, form in enumerate(lemma.forms)
]


@pytest.mark.parametrize(("name", "form"), FORMS)
def test_holds(name, form):
    check_statement(Statement.read(form.claim, form.given, form.every))
