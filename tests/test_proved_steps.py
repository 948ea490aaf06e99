"""A step that `verify` once proved stays proved.

A weaker kernel, or a wrong value in a step's bindings, changes no verdict, since the step is then tested
with numbers. Each line of proved_steps.txt holds the least number of proved steps, a tab, and a problem.
"""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import symbound as sb
from tests.record import digest

LINES = Path(__file__).with_name("proved_steps.txt").read_text("utf-8").splitlines()
LEAST = {problem: int(count) for count, problem in (line.split("\t") for line in LINES)}


@pytest.mark.parametrize("problem", LEAST, ids=digest)
def test_the_kernel_proves_as_many_steps(problem):
    report = sb.verify(replace(sb.ask(json.loads(problem)), alternatives=()), timeout=None)
    by_kernel = [check for check in report.steps if check.status == "proved" and "kernel" in check.reason]
    assert report.ok and len(by_kernel) >= LEAST[problem], f"{problem}\n{report}"
