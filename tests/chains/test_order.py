"""A page is the same in every run, or two students with one variant would get different solutions."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import symbound as sb
hypotheses = sb.HypothesisClass("dot(w, x) + dot(v, x^2) + b", "norm(w, 2) <= 1; norm(v, 1) <= 2; |b| <= 1")
print(sb.rademacher_bound(hypotheses, sb.Sample.symbolic("n", where="norm(x, 2) <= 1")).to_json())
"""


@pytest.mark.slow
def test_the_parts_of_a_linear_class_keep_their_order(root):
    def page(seed):
        return subprocess.check_output(
            [sys.executable, "-c", PROGRAM], cwd=root, env={**os.environ, "PYTHONHASHSEED": seed}
        )

    assert len(set(map(page, "0123"))) == 1
