import pytest

from symbound import limits


@pytest.fixture(autouse=True)
def brief_comparison(monkeypatch):
    """No chain depends on the value that is shown beside it, and that takes most of the time."""
    monkeypatch.setattr(limits, "SLACK_SECONDS", 0.1)
