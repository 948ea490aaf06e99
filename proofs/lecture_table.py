"""What is wrong with the lecture's table

The lecture's table for that example has the values 2.5, 1.5, 2.5 and 1.5. They cannot all be right: with
each line the class holds its negative, so opposite sign vectors must score alike. Marking the table row by
row shows three wrong values, and one row whose value is right but whose weights do not reach it.
"""

import symbound as sb

result = sb.empirical_rademacher(sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]"), [1, 2])
table = [
    {"signs": "--", "w0": 1, "w1": -1, "value": 2.5},
    {"signs": "-+", "w0": 1, "w1": 1, "value": 1.5},
    {"signs": "+-", "w0": 1, "w1": -1, "value": 2.5},
    {"signs": "++", "w0": 1, "w1": 1, "value": 1.5},
]
report = sb.grade(result, table)
first_row = sb.supremum(sb.classes.polynomials(1), [1, 2], signs=[-1, -1])

assert [row.value_correct for row in report.rows] == [True, False, False, False]
assert [row.maximiser for row in report.rows] == [False, True, True, True]
assert first_row.witness == {"w0": -1, "w1": -1}
assert sb.grade(result, "2").correct is False
print(first_row, report, sep="\n")
