"""The generator of lemma tests: it passes true statements, and refuses false and empty ones."""

import ast
from pathlib import Path

import pytest

from tests.formulas.alterations import alterations, unnoticed
from tests.formulas.brute_force import Evaluator
from tests.formulas.statements import Statement
from tests.formulas.trials import Refuted, Vacuous, check_statement
from tests.formulas.vectors import Vector
from tests.formulas.worlds import World

ON_A_SAMPLE = World(2, None, {"y": [1, -1]}, {"F": [(0, 0), (1, 0), (1, 1)]}, {}, {})
# The first point has mass 3/4. The members are the indicators of the two points.
RANDOM = World(2, [3 / 4, 1 / 4], {}, {"F": [(1, 0), (0, 1)]}, {}, {})
IN_SPACE = World(
    2, None, {"x": [Vector((1, 0, 0)), Vector((1, 2, 0))]}, {}, {}, {}, {"v": Vector((2, -1, 2))}, 3
)
DEVIATION = "sup(risk(f) - mean(f), f in F)"
BOUNDED = "F in [a, b]; 0 < delta < 1"


@pytest.mark.parametrize(
    ("world", "formula", "value"),
    [
        (ON_A_SAMPLE, "R(F)", 3 / 8),
        (ON_A_SAMPLE, "Rabs(F)", 3 / 4),
        (ON_A_SAMPLE, "size(F - F)", 7),
        (ON_A_SAMPLE, "size(compose(f - f, F))", 1),
        (ON_A_SAMPLE, "VC(F) + 10*VC(union(F, (1 - y)/2))", 21),
        (ON_A_SAMPLE, "cover(F, 0.7) + 10*cover(F, 0.71)", 13),
        (ON_A_SAMPLE, "maxnorm(F, 1) + 10*min(y*F)", -8),
        (ON_A_SAMPLE, "sum(sum(f*y), f in F)", 1),
        (ON_A_SAMPLE, "sup(w*(1 - w), w in [0, 0.9])", 1 / 4),
        (ON_A_SAMPLE, "inf(4/w + w, w in (0, inf))", 4),
        (ON_A_SAMPLE, "sup(w, w in R)", float("inf")),
        (ON_A_SAMPLE, "binomials(5, 2.5) + sum(k^2, k, 1, 3)", 30),
        (ON_A_SAMPLE, "inf(w, abs(w - 5) <= 2)", 3),
        (IN_SPACE, "norm(v, 1) + 10*norm(v) + 100*norm(-v/2, inf)", 135),
        (IN_SPACE, "dot(v, mean(x)) + Esigma(norm(sum(sigma*x), 1))", 4),
        (IN_SPACE, "sup(dot(w, v), norm(w - v, 2) <= 2)", 15),
        (IN_SPACE, "inf(norm(w - v, 2)^2, norm(w, inf) <= 1)", 2),
        (IN_SPACE, "sup(dot(w, v) - dot(w, w), norm(w, 1) <= 9)", 9 / 4),
        (IN_SPACE, "sup(dot(w, v), norm(w, 1/2) <= 3)", 6),
        (RANDOM, "Rn(F)", 10 / 16 * 1 / 4 + 6 / 16 * 1 / 4),
        (RANDOM, "growth(F, 0) + 10*growth(F, 5)", 21),
        (RANDOM, "E(risk(erm(F)))", 9 / 16 * 1 / 4 + 7 / 16 * 3 / 4),
        (RANDOM, f"P({DEVIATION} > 1/4)", 1 / 16),
        (RANDOM, "sup(E(mean((ghost(f) - f)^2)), f in F)", 3 / 8),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_value_that_was_worked_out_by_hand(world, formula, value):
    statement = Statement.read(formula)
    evaluator = Evaluator(statement, world)
    assert evaluator.value(statement.claim, evaluator.top) == pytest.approx(value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        ("sup(w*v, w in [l, u]) = max(l*v, u*v)", "sup(w*v, w in [l, u]) = u*v", "l <= u"),
        ("sup(w*v - w^2, w in R) = v^2/4", "sup(w*v - w^2, w in [-1, 1]) = v^2/4", ""),
        (
            "Esigma(abs(sum(sigma))) = n*binomial(n - 1, floor((n - 1)/2))/2^(n - 1)",
            "Esigma(abs(sum(sigma))) = n*binomial(n, floor(n/2))/2^n",
            "",
        ),
        ("binomial(n, k) <= n^k", "binomial(n, k) <= n", "k in {0..n}"),
        (
            f"P({DEVIATION} > (b - a)*sqrt(log(size(F)/delta)/(2*n))) <= delta",
            f"P({DEVIATION} > (b - a)*sqrt(log(size(F)/delta)/(2*n))/3) <= delta",
            f"{BOUNDED}; size(F) <= 1",
        ),
        (
            f"P({DEVIATION} > 2*Rn(F) + (b - a)*sqrt(log(1/delta)/(2*n))) <= delta",
            f"P({DEVIATION} > 2*Rn(F)) <= delta",
            BOUNDED,
        ),
        ("R(F) <= R(G)", "size(F) <= size(G)", "subset(F, hull(G))"),
        ("R(G) = 2*R(F)", "R(G) = R(F)", "G = 2*F"),
        ("dot(a, b) <= r*norm(b, inf)", "dot(a, b) <= r*norm(b, inf)/2", "norm(a, 1) <= r"),
        ("norm(v, 1) <= sqrt(3)*norm(v, 2)", "norm(v, 1) <= sqrt(2)*norm(v, 2)", ""),
        ("norm(E(mean(u(x)))) <= risk(norm(u(x)))", "norm(E(mean(u(x)))) = risk(norm(u(x)))", ""),
        ("mean(x*y) <= c", "mean(x*y) <= c/2", "x in [-c, c]; y in {-1, 1}"),
    ],
)
def test_true_statements_pass_and_false_ones_fail(true, false, given):
    check_statement(Statement.read(true, given))
    with pytest.raises(Refuted):
        check_statement(Statement.read(false, given))


@pytest.mark.parametrize(
    ("claim", "given", "failure"),
    [
        ("R(union(F, G)) <= R(F) + R(G)", "0 in F", Refuted),
        ("R(F) < Rabs(F)", "", Refuted),
        ("log(a) <= a", "a >= 0", Refuted),
        ("n = 1", "n < 1", Vacuous),
        ("R(F) = 1", "size(F) < 1", Vacuous),
        ("sup(w, abs(w) <= b) = b", "", Refuted),
        ("sup(w, w >= 0) <= 9999", "", NotImplementedError),
        ("median(x) <= max(x)", "", NotImplementedError),
    ],
)
def test_a_faulty_statement_does_not_pass(claim, given, failure):
    with pytest.raises(failure):
        check_statement(Statement.read(claim, given))


def test_only_the_numbers_with_room_to_spare_go_unnoticed():
    statement = Statement.read("max(a, 2*b) <= 2*b + 0", "a <= 1*b; b >= 0")
    assert list(alterations(statement)) == ["side", "2", "2'", "0", "given 1", "given 0"]
    assert unnoticed(statement) == ["given 1"]


def test_the_oracle_shares_only_the_parser_with_the_package():
    sources = (path.read_text(encoding="utf-8") for path in (Path(__file__).parent / "formulas").glob("*.py"))
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    imports = {ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)}
    assert {line for line in imports if "symbound" in line} == {
        "from symbound.language.claim_grammar import parse_claim, parse_premises"
    }
