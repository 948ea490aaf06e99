"""Calls that mypy must accept, and some that it must refuse. It is checked by mypy, and never run."""

from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import assert_type

import numpy as np
import sympy as sp

import symbound as sb

B, x, w = sp.symbols("B x w")
lines = sb.HypothesisClass("w0 + w1*x", where=["w0 in [-1, 1]", "w1 in [-1, 1]"])
cuts = sb.HypothesisClass(x >= w, "w in R", outputs=(0, 1))
sample = sb.Sample(np.zeros((3, 1)), y=["cat", "dog", "cat"], where="x in [0, 1]")

sb.empirical_rademacher(2 * lines | Fraction(1, 2) * lines, [1, 2.5, "a", Decimal("0.1"), B])
sb.empirical_rademacher(lines, range(5), rng=np.random.default_rng())
sb.empirical_rademacher(lines, [(1, 0), (0, "a")], rng=None)
sb.empirical_rademacher(sb.FiniteClass([np.ones(2), np.zeros(2)]))
sb.empirical_rademacher(sb.BlackBoxClass(lambda points, signs: signs), "1, 2")
sb.supremum(lines, np.arange(2), signs=np.array([1, -1]))
sb.generalization_bound(cuts, n=np.int64(100), empirical_cost=np.float32(0.1), delta="delta")
sb.generalization_bound(cuts, sample=sample, predictor=sb.erm(cuts, sample), cost={(1, -1): 10})
sb.generalization_bound(lines, sample=sample, predictor={"w0": 1, "w1": "1/2"})
sb.holdout_bound(losses=np.ones(4), cost_range=(0, "M"))
sb.expected_cost({0: -1, "x > 0": 1}, sb.Distribution.table({(0, 1): 0.5, (1, "cat"): "1/2"}))
sb.optimal_predictor(
    "x ~ Uniform(0, 1); y = x", actions=range(3), cost=sb.Cost.table(np.eye(2), labels=[0, 1])
)
sb.cross_validate([lines, cuts], sample, folds=[([0], [1]), ([1], [0])], ridge=np.ones(2))
sb.select_class((lines, cuts), n=10, empirical_costs=np.zeros(2), weights=["1/2", 0.25])
sb.falsify("R(F) <= B", values={"F": lines, "B": 2, "sample": [1, 2]})
judgement = sb.prove("R(F) <= B", premises=["B > 2"], values={"F": lines, "sample": [1, 2]})
sb.verify(judgement)
assert_type(judgement.proof, sb.Result | None)
assert_type(sb.grade(judgement, "true").correct, bool | None)
sb.sheet(Path("a1.toml"), "out", formats=["latex"])

result = sb.erm(lines, sb.Sample.read(Path("data.csv"), ["a", 2], label="y"))
assert_type(sb.grade(result, "1/2").correct, bool | None)
sb.grade(Path("key.csv"), Path("answers.csv"))
rows = sb.grade(result, [{"signs": "++", "value": 1}]).rows
sb.plots.plot(result, path=Path("figure.pdf"), sizes=range(1, 9))

# mypy --strict reports an ignore that is not needed, so each of these must be an error.
sb.empirical_rademacher("w*x", [1])  # type: ignore[arg-type]
sb.empirical_rademacher(lines, lines)  # type: ignore[arg-type]
sb.empirical_rademacher(lines, [1], rng="seed")  # type: ignore[arg-type]
sb.expected_cost(lambda x: x, "x ~ Uniform(0, 1)")  # type: ignore[arg-type]
sb.expected_rademacher(lines, sample, 3)  # type: ignore[arg-type]
sb.generalization_bound(cuts, n=[100])  # type: ignore[arg-type]
