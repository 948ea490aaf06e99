"""The lecture's table for lines on x = 1, 2 has three wrong values, and one row with the wrong weights."""

import symbound as sb

result = sb.empirical_rademacher(sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]"), [1, 2])
table = [
    {"signs": "--", "w0": 1, "w1": -1, "value": 2.5},
    {"signs": "-+", "w0": 1, "w1": 1, "value": 1.5},
    {"signs": "+-", "w0": 1, "w1": -1, "value": 2.5},
    {"signs": "++", "w0": 1, "w1": 1, "value": 1.5},
]
report = sb.grade(result, table)

assert [row.value_correct for row in report.rows] == [True, False, False, False]
assert [row.maximiser for row in report.rows] == [False, True, True, True]
assert sb.grade(result, "2").correct is False
print(result, report, sep="\n")
