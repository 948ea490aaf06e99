"""What the notation of the other questions means to the kernel. Each value was worked out by hand."""

from dataclasses import replace

import pytest
import sympy as sp
from sympy.core.symbol import Str

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import SAMPLE
from symbound.derivation.indices import INPUT, LABEL, POINT, SIGMA
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.matrix_nodes import Transposed
from symbound.kernel import terms as t
from symbound.kernel.inference import Knowledge
from symbound.kernel.problems.problem_reader import ProblemReader
from symbound.kernel.problems.quantified import Infinity
from symbound.kernel.problems.written_out import SignOf
from tests.kernel.typed_steps import written

a, b, f, g, h, n, v, w, x, y = sp.symbols("a b f g h n v w x y")
A, B = sp.symbols("a b", real=True)
F, G, REALS, SIGNS = nt.Script("F"), nt.Script("G"), nt.Mark("R"), nt.Mark("sigma")
S, HALF, UNIT = sp.S, sp.S.Half, nt.Span(0, 1, "[]")
NAMED = t.Named(F.args[0])


def read(node, **scope):
    return ProblemReader(**scope)(node)


def shows(left, mark, right, *premises, **scope):
    """Whether the claim is shown to be defined and to hold."""
    reader = ProblemReader(**scope)
    goal = reader.statement(nt.Chain(left, mark, right))
    known = Knowledge().given(*reader.facts, *map(reader.statement, premises))
    return known.proves(t.All(*reader.needs, goal))


def is_unknown(term):
    return isinstance(term, t.Opaque) and term.args[0].name.startswith("#")


def within(name, values):
    return nt.Chain(name, "∈", values)


def odd(*parts):
    """A quantity that the kernel does not know."""
    return nt.Call(nt.Mark("KL"), 0, *parts)


# Names, numbers and unknowns


def test_a_definition_is_read_once():
    hat = st.Hat(a)
    assert read(hat, defined={hat: nt.Terms(b, 1)}) == B + 1
    assert is_unknown(read(hat, defined={hat: nt.Terms(hat, 1)}) - 1)


def test_a_function_of_the_signs_is_read_at_the_opposite_ones():
    own, opposite = nt.Call(g, SIGNS), nt.Call(g, nt.Product(-1, SIGNS))
    defined = {own: nt.Terms(SIGMA[1], 3)}
    assert read(own, defined=defined) == 3 + SignOf(S.One)
    assert read(opposite, defined=defined) == 3 - SignOf(S.One)
    assert is_unknown(read(opposite)) and is_unknown(read(nt.Call(g, 7), defined=defined))


def test_a_float_is_the_number_that_it_holds():
    assert read(sp.Float(0.375)) == S(3) / 8 and read(sp.Float(0.1)) != S(1) / 10


def test_infinities_are_read_only_on_request_and_do_not_cancel():
    reader = ProblemReader(reads_infinity=True)
    assert isinstance(first := reader(sp.oo), Infinity) and reader(sp.oo) != first
    assert reader(a) == A


def test_a_bound_name_hides_a_constant():
    constants = {"a": S(2), "x1": S(5)}
    assert read(a, constants=constants) == 2 and read(sp.Symbol("x1"), constants=constants) == 5
    assert read(a, constants=constants, variables={"a": S(3)}) == 3
    assert read(a, constants=constants, meanings={"a": lambda *_: S(4)}) == 4
    assert read(INPUT[POINT, 1], constants=constants) == t.AtPoint("x1", real=True)


def test_a_sum_has_as_many_terms_as_there_are_points():
    assert read(nt.Total(a, POINT, n), constants={"n": S(3)}) == 3 * A
    assert read(nt.Total(a, POINT, n)) == t.N * A
    assert is_unknown(read(nt.Total(a, POINT, b))) and is_unknown(read(nt.Total(a, b, n)))


@pytest.mark.slow
@pytest.mark.parametrize(("index", "low", "high"), [(0, "-1.5321", "-1.5320"), (2, "1.8793", "1.8794")])
def test_a_root_solves_its_equation_and_lies_in_its_place(index, low, high):
    root = sp.CRootOf(x**3 - 3 * x - 1, index)  # 2·cos(140°) and 2·cos(20°)
    low, high, cube = sp.Rational(low), sp.Rational(high), nt.Power(root, 3)
    assert shows(root, ">", low) and shows(root, "<", high)
    assert not shows(root, "<", low) and not shows(root, ">", high)
    assert shows(cube, "=", nt.Terms(nt.Product(3, root), 1)) and not shows(cube, "=", nt.Product(3, root))
    assert not t.free(read(root))


@pytest.mark.parametrize(
    ("node", "moving"),
    [
        (odd(a), set()),
        (odd(w), {B}),
        (odd(g), {B}),
        (odd(SIGMA[1]), {t.SIGNS, t.POINT}),
        (odd(SIGNS), {t.SIGNS, t.POINT}),
        (odd(x), {t.POINT, t.PLACE}),
        (odd(y), {t.POINT, t.PLACE}),
        (odd(sp.Symbol("x2")), {t.POINT, t.PLACE}),
        (odd(POINT), {t.POINT, t.PLACE}),
        (odd(v), {B, t.SIGNS, t.POINT, t.PLACE}),
        (odd(st.Hat(a)), {B, t.SIGNS, t.POINT, t.PLACE}),
    ],
    ids=range(11),
)
def test_an_unknown_depends_on_all_that_it_may(node, moving):
    variables = {"w": B, "g2": B}
    value = read(node, variables=variables, meanings={"v": lambda *_: S.One}, defined={st.Hat(a): S.One})
    assert t.free(value) & {B, *t.HIDDEN} == {t.SAMPLE, *moving}


def test_an_unknown_changes_with_what_its_names_stand_for():
    reader, hat = ProblemReader(), st.Hat(a)
    one, two = (replace(reader, defined={hat: S(k), st.Hat(b): S.One}) for k in (1, 2))
    assert reader(odd(a)) == reader(odd(a)) == one(odd(a)) != reader(odd(b))
    assert one(odd(hat)) != two(odd(hat))
    one, two = (replace(reader, meanings={"a": lambda *_, k=k: k}) for k in (1, 2))
    assert one(odd(a)) != two(odd(a))


@pytest.mark.parametrize(
    ("node", "scope"),
    [
        (sp.oo, {}),
        (odd(a), {"is_class": True}),
        (odd(a), {"coordinate": 1}),
        (sp.Piecewise((1, a > 0)), {}),
        (SIGMA[1, 2], {}),
        (SIGMA[a], {}),
        (SIGMA[1], {"sign": t.Sign() * A}),
        (INPUT[1], {}),
        (sp.IndexedBase("h")[POINT], {"variables": {"h": A}}),
        (Transposed(w), {}),
        (Transposed(nt.Terms(w, a)), {"variables": {"w": B}}),
        (nt.Smallest(nt.Chain(n, ":", n >= 2)), {}),
        (nt.Smallest(n), {"count": "n"}),
        (nt.Smallest(nt.Chain(n, ":", nt.Chain(nt.Complexity(F), "≤", 1))), {"count": "n"}),
    ],
    ids=range(14),
)
def test_what_has_no_meaning_is_refused(node, scope):
    with pytest.raises(t.Unreadable):
        read(node, **scope)


def test_an_enclosure_is_one_number_between_its_ends():
    some = nt.Within(2, 1, 3)
    assert shows(some, "≥", 1) and shows(some, "≤", 3) and shows(some, "=", some)
    assert not shows(some, ">", 1) and not shows(some, "<", 3) and not shows(some, "=", nt.Within(2, 1, 4))
    assert shows(nt.Within(1, 1, 1), "=", 1)
    assert not shows(nt.Within(2, 3, 1), "=", 9)


def test_functions_with_another_spelling():
    assert read(sp.erfc(a)) == 1 - sp.erf(A) and read(sp.erf(a)) == sp.erf(A)
    assert read(Transposed(w), variables={"w": B}) == B
    assert read(Transposed(w), meanings={"w": lambda *_: B}) == B


@pytest.mark.parametrize(
    ("base", "exponent", "is_defined"),
    [
        (nt.Terms(nt.Power(a - b, 2), nt.Power(a + 1, 2)), HALF, True),
        (nt.Power(a - b, 2), HALF, True),
        (nt.Terms(nt.Power(a - b, 2), nt.Power(a + 1, 3)), HALF, False),
        (nt.Terms(nt.Power(a - b, 2), a), HALF, False),
        (nt.Power(a - b, 2), -HALF, False),
    ],
    ids=range(5),
)
def test_a_sum_of_squares_has_a_root(base, exponent, is_defined):
    (reader := ProblemReader())(nt.Power(base, exponent))
    assert (not reader.needs) == is_defined


def test_a_number_shown_as_an_equation_needs_it_to_hold():
    assert shows(nt.Shown(nt.Chain(nt.Terms(1, 1), "=", 2), 9), "=", 2)
    assert not shows(nt.Shown(nt.Chain(nt.Terms(1, 2), "=", 2), 2), "=", 2)
    assert read(nt.Shown(nt.Chain(a, "=", b, "=", 5), 9)) == 5 and read(nt.Shown(nt.Terms(1, 2), 9)) == 3


# Labelings and complexities


def labelings(*points, members=F):
    row = nt.Row(*(nt.Mark("…") if k is ... else nt.Call(h, INPUT[k]) for k in points))
    return nt.Bars(nt.Braces(nt.Chain(row, ":", within(h, members))))


@pytest.mark.parametrize(
    ("size", "points", "are_all"),
    [
        (1, [1], True),
        (3, [1, 2, 3], True),
        (9, [1, ..., 9], True),
        (100, [1, ..., 100], True),
        (3, [1, 3], False),
        (3, [1, 2, 3, 4], False),
        (9, [2, ..., 9], False),
        (9, [1, ..., 8], False),
        (100, [*range(1, 64), 100], False),
    ],
    ids=range(9),
)
def test_the_labelings_are_counted_only_on_all_points(size, points, are_all):
    if are_all:
        assert read(labelings(*points), constants={"n": S(size)}) == t.Count(Str("size"), NAMED)
    else:
        with pytest.raises(t.Unreadable):
            read(labelings(*points), constants={"n": S(size)})


def test_the_growth_function_and_the_dimension_by_their_definitions():
    count, dimension = nt.Bars(nt.Restriction(F)), read(nt.Call(nt.Mark("VC"), F))
    assert read(nt.Sup(count, SAMPLE, nt.Chain(nt.Bars(SAMPLE), "=", a))) == t.Growth(Str("growth"), NAMED, A)
    assert is_unknown(read(nt.Sup(count, SAMPLE, nt.Chain(nt.Bars(SAMPLE), "≥", a))))
    assert not t.free(dimension) and dimension != read(nt.Call(nt.Mark("VC"), G))
    for base, factors in ((2, ()), (3, ()), (2, (5,))):
        sizes = nt.Braces(nt.Chain(n, ":", nt.Chain(nt.Growth(F, n), "=", nt.Power(base, n))))
        assert (read(nt.Product(nt.Mark("sup"), sizes, *factors)) == dimension) == (base == 2 and not factors)


@pytest.mark.parametrize(
    ("convention", "score", "complexity"),
    [
        ((1, t.Complexity), "sup(sum(sigma*f)/n, f in F)", "R(F)"),
        ((2, t.AbsoluteComplexity), "sup(abs(2*sum(sigma*f)/n), f in F)", "Rbm(F)"),
    ],
)
def test_the_score_and_the_complexity_follow_the_convention(convention, score, complexity):
    assert read(nt.Call(nt.Mark("S"), SIGNS), complexity=convention) == read(written(score))
    assert read(nt.Complexity(F), complexity=convention) == read(written(complexity))


def test_a_label_is_a_member_only_of_a_class_of_signs():
    body, signed = nt.Total(sp.IndexedBase("h")[POINT], POINT, n), {"classifiers": frozenset({F})}
    truth = read(written("sup(sum(f), f in F)"))
    assert read(nt.MaxOf(body, within(h, nt.Restriction(F))), **signed) == truth
    assert is_unknown(read(nt.MaxOf(body, within(h, nt.Restriction(G))), **signed))
    assert read(nt.MaxOf(body, within(h, F)), **signed) == truth
    assert read(nt.MaxOf(body, within(h, G)), **signed).atoms(t.Opaque)


def test_a_plain_mean_is_over_the_sample_and_the_signs_only_where_the_question_says_so():
    body, truth = written("max(sigma*y)"), read(written("E(Esigma(max(sigma*y)))"))
    for over in ((), (nt.Listing(SAMPLE, SIGNS),)):
        assert read(st.Expectation(body, *over), is_over_samples=True) == truth
        assert is_unknown(read(st.Expectation(body, *over)))
    assert read(st.Expectation(body, SAMPLE), is_over_samples=True) == read(written("E(max(sigma*y))"))


# Suprema


PAIRS = within(nt.Row(v, w), nt.Braces(nt.Row(1, 5), nt.Row(2, 1)))
FEW = within(w, nt.Braces(-3, 1, 2))


@pytest.mark.parametrize(
    ("body", "conditions", "value"),
    [
        (w**2, [FEW], 9),
        (w**2, [FEW, nt.Chain(w, ">", 0)], 4),
        (w**2, [nt.Chain(w, ">", 1), nt.Chain(w, "≠", 7), FEW], 4),
        (w**2, [nt.Chain(w, "=", a)], A**2),
        (w, [within(w, nt.Braces(a, b))], t.Top.of(A, B)),
        (3 * v - w, [PAIRS], 5),
        (3 * v - w, [nt.Chain(nt.Row(v, w), "=", nt.Row(1, 5))], -2),
        (v * w, [FEW, within(v, nt.Braces(-1, 1))], 3),
    ],
    ids=range(8),
)
def test_a_supremum_over_listed_values(body, conditions, value):
    names = nt.Listing(*sorted(body.free_symbols, key=str))
    assert read(nt.Sup(body, names, nt.Listing(*conditions))) == value


@pytest.mark.parametrize(
    "others",
    [[nt.Chain(w, ">", 5)], [nt.Chain(w, ">", a)], [nt.Chain(v, "≤", w)]],
    ids=["none is allowed", "it depends on a constant", "it is linked"],
)
def test_a_supremum_over_values_that_may_not_be_allowed_is_unknown(others):
    names = nt.Listing(w, *{v} & others[0].free_symbols)
    assert is_unknown(read(nt.Sup(w, names, nt.Listing(FEW, *others))))


@pytest.mark.parametrize(
    "clause",
    [
        within(w, UNIT),
        within(w, nt.Braces(F)),
        within(w, nt.Braces(1, nt.Mark("…"), 4)),
        within(nt.Row(v, w), nt.Braces(nt.Row(1, 2), nt.Row(1, 2, 3))),
        within(nt.Row(v, 1), nt.Braces(nt.Row(1, 2))),
        nt.Chain(w, "=", w**2),
        nt.Chain(w, "≤", 1),
        nt.Chain(2 * w, "=", 1),
    ],
    ids=range(8),
)
def test_these_conditions_list_no_values(clause):
    assert ProblemReader().listed_values(clause) == []


def test_a_supremum_with_one_parameter_held():
    node = nt.Sup(v * w, nt.Listing(v, w), nt.Listing(within(v, UNIT), nt.Chain(w, "≤", a)))
    value, condition = ProblemReader().sup_at(node, {"w": S(3)})
    assert value == 3 * read(nt.Sup(v, v, within(v, UNIT))) and condition == t.holds(S(3), "≤", A)


def test_statements_about_pairs():
    premise = PAIRS.xreplace({v: a, w: b})
    assert shows(a + b, "≥", 3, premise) and not shows(a + b, ">", 3, premise)
    assert shows(a, "≤", 2, premise) and not shows(a + b, "<", 6, premise)
    assert shows(nt.Row(1, 2), "=", nt.Row(1, 2)) and shows(nt.Row(1), "=", nt.Row(1))
    assert not shows(nt.Row(1, 2), "=", nt.Row(1, 3)) and not shows(nt.Row(1, 2), "=", nt.Row(2, 2))


@pytest.mark.parametrize(
    ("name", "body", "declared", "ranges"),
    [
        (w, w, [within(w, UNIT)], UNIT),
        (v, v, [within(w, REALS)], REALS),
        (v, v, [within(w, UNIT)], None),
        (v, v, [within(w, REALS), nt.Chain(w, "≥", 0)], None),
        (v, v, [], None),
        (v, v * w, [within(w, REALS)], None),
        (v, nt.Product(v, st.Sub(f, SAMPLE)), [within(w, REALS)], None),
    ],
    ids=range(7),
)
def test_a_least_value_over_the_parameters_has_the_declared_ranges(name, body, declared, ranges):
    found = read(st.Extremum("min", body, name), parameter_ranges=nt.Listing(*declared))
    assert found == -read(nt.Sup(-body, name, within(name, ranges))) if ranges else is_unknown(found)


def test_extrema_over_the_points():
    assert read(st.Extremum("max", LABEL[POINT], POINT)) == t.Peak(t.AtPoint("y", real=True))
    assert is_unknown(read(st.Extremum("argmin", LABEL[POINT], POINT)))


@pytest.mark.parametrize(
    ("condition", "least"),
    [
        (nt.Chain(n, "≥", S(7) / 2), 4),
        (nt.Chain(n, "≥", -5), 1),
        (nt.Chain(n, ">", 4), None),
        (nt.Chain(nt.Product(2, n), "≥", 4), None),
        (nt.Chain(n, "≥", nt.Terms(4, n, -n)), None),
    ],
    ids=range(5),
)
def test_the_least_count_above_a_number(condition, least):
    node = nt.Smallest(nt.Chain(n, ":", condition))
    assert [k for k in (0, 1, 4) if shows(node, "=", k, count="n")] == [least] * bool(least)


def test_the_least_count_is_positive_and_meets_its_condition():
    node = nt.Smallest(nt.Chain(n, ":", nt.Chain(n**2, "≥", a)))
    assert shows(node, "≥", 1, count="n") and not shows(node, "≥", 2, count="n")
    assert shows(node, "≥", S(3) / 2, a > 3, count="n") and read(nt.Smallest(2, 3), count="n") == 2


# Cases and integrals


def test_each_case_need_be_defined_only_where_it_applies():
    root, other = nt.Root(a), nt.Root(-a)
    assert shows(nt.Cases(root, a >= 0, other), "≥", 0) and not shows(nt.Cases(other, a >= 0, 1), "≥", 0)
    assert not shows(nt.Cases(1, a >= 0, root), "≥", 0)
    (reader := ProblemReader(is_class=True))(nt.Cases(F, a >= 0, 0))
    assert len(reader.ranges) == 1


def test_what_is_known_of_a_case_holds_only_where_it_applies():
    some = nt.Within(1, 1, 2)
    assert shows(nt.Cases(some, a >= 0, 1), "≥", 1) and not shows(nt.Cases(some, a >= 0, 1), ">", 1)
    assert is_unknown(read(nt.Sup(nt.Cases(some, w >= 0, 1), w, within(w, REALS))))
    assert isinstance(read(nt.Sup(nt.Cases(2, w >= 0, 1), w, within(w, REALS))), t.Sup)


@pytest.mark.parametrize(("place", "value"), [(-1, 5), (0, 6), (1, 7)])
def test_the_first_piece_that_applies_counts(place, value):
    assert read(sp.Piecewise((5, a < 0), (6, a < 1), (7, True)), constants={"a": S(place)}) == value


def test_an_integral_needs_its_ends_in_order():
    assert read(st.Integral(a * w**2, w, 1, 4)) == 21 * A
    assert read(st.Integral(sp.exp(-w), w, 0, sp.oo)) == 1 == read(st.Integral(sp.exp(w), w, -sp.oo, 0))
    assert is_unknown(read(st.Integral(w, w, 4, 1))) and is_unknown(read(st.Integral(w, w, 0, a)))
