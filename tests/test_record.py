"""Each problem of records/ still gives the page that `verify` confirmed when it was recorded."""

import pytest

from tests import record
from tests.citations import badly_bound
from tests.seeding import SCALE

RECORD = {problem: digests for file in record.FILES for problem, digests in record.entries(file).items()}


@pytest.mark.parametrize("problem", RECORD, ids=record.digest)
def test_page(problem):
    page = record.Page(problem)
    changes = page.changes(RECORD[problem])
    assert not changes, (
        f"{problem}\n{page}\nChanged: {', '.join(changes)}. If that is meant, run python -m tests.record"
    )
    assert badly_bound(page.outcome) == []
    if SCALE > 1:
        assert page.doubt() is None
