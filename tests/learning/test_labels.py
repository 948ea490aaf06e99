"""Every question reads two kinds of label by one rule, and a fit remembers its reading."""

import itertools
import json
from fractions import Fraction

import pytest
from matplotlib.figure import Figure

import symbound as sb
from symbound import plots
from symbound.errors import InputError

H, CUTS = sb.HypothesisClass, sb.classes.thresholds()
SLOPES = H("w*x", "w in [-1, 1]")
KINDS = [(1, 2), (0, 1), (-1, 1), (2, 7), (-1, 0), ("cat", "dog"), ("no", "yes")]


def labelled(points, sides, kinds, **options):
    return sb.Sample(points, y=[kinds[side] for side in sides], **options)


def again(result):
    """The same question, asked from its saved problem."""
    return sb.ask(json.loads(result.to_json())["problem"])


@pytest.mark.parametrize("kinds", KINDS)
@pytest.mark.parametrize("outputs", [None, (0, 1), (2, 5)])
def test_a_fit_reads_a_part_of_its_sample_as_it_read_the_whole(kinds, outputs):
    fit = sb.erm(H("x >= t", "t in R", outputs=outputs), labelled([1, 2, 3, 4], [0, 0, 1, 1], kinds))
    for predictor in (fit, sb.Result.from_json(fit.to_json())):
        for points, side, truth in (([1, 2], 0, 0), ([3, 4], 1, 0), ([1, 4], 0, Fraction(1, 2)), ([1], 1, 1)):
            found = sb.empirical_cost(predictor, labelled(points, [side] * len(points), kinds))
            assert found.value == again(found).value == truth


@pytest.mark.slow
@pytest.mark.parametrize("kinds", KINDS)
def test_every_use_of_a_fit_remembers(kinds):
    data, low = labelled([1, 2, 3, 4], [0, 0, 1, 1], kinds), labelled([1, 2], [0, 0], kinds)
    fit, only_low = sb.erm(CUTS, data), sb.Distribution.table({(1, kinds[0]): 0.75, (4, kinds[0]): 0.25})
    assert sb.expected_cost(fit, only_low).value == Fraction(1, 4)
    assert sb.expected_empirical_cost(fit, only_low, 3).value == Fraction(1, 4)
    assert sb.excess_risk(CUTS, only_low, predictor=fit).value == Fraction(1, 4)
    bound = sb.generalization_bound(CUTS, sample=low, predictor=fit)
    assert bound.terms["empirical cost"] == again(bound).terms["empirical cost"] == 0
    assert sb.empirical_cost(sb.cross_validate([CUTS], data, k=2), low).value == 0


@pytest.mark.parametrize("kinds", KINDS)
def test_a_margin_cost_and_a_table_remember(kinds):
    data, low = labelled([-2, -1, 1, 2], [0, 0, 1, 1], kinds), labelled([-2, 3], [0, 0], kinds)
    assert sb.empirical_cost(sb.erm(SLOPES, data, cost="hinge"), low, cost="hinge").value == 2
    for names in (kinds, (-1, 1)):
        table = sb.Cost.table([[0, 1], [10, 0]], labels=names)
        assert sb.empirical_cost(sb.erm(CUTS, data, cost=table), low, cost=table).value == 5


@pytest.mark.parametrize("kinds", KINDS[:2])
def test_a_class_that_was_chosen_by_its_margin_remembers(kinds):
    data = labelled([-1, 1], [0, 1], kinds, where="x in [-1, 1]")
    chosen = sb.select_class([H("w*x", "w in {-1, 1}")], data, margin=1)
    assert chosen.training_costs == (0,)
    assert sb.empirical_cost(chosen, labelled([-1], [0], kinds), cost="hinge").value == 0


def test_a_constant_fit_remembers_which_label_it_predicts():
    fit = sb.erm(H("c", "c in {-1, 1}"), sb.Sample([1, 2, 3], y=[1, 2, 2]))
    assert (fit.formula, fit.value) == (1, Fraction(1, 3))
    assert sb.empirical_cost(fit, sb.Sample([1, 2, 3], y=[1, 2, 2])).value == Fraction(1, 3)


def test_an_optimal_predictor_remembers():
    best = sb.optimal_predictor(sb.Distribution.table({(0, 1): 0.5, (1, 2): 0.5}), cost="hinge")
    assert sb.empirical_cost(best, sb.Sample([0], y=[1]), cost="hinge").value == 0
    three = sb.optimal_predictor(sb.Distribution.table({(0, -1): 0.4, (0, 0): 0.1, (1, 1): 0.5}))
    assert sb.empirical_cost(three, sb.Sample([0, 1], y=[0, 1])).value == Fraction(1, 2)


def test_a_fit_that_was_saved_without_its_coding_still_knows_its_labels():
    saved = json.loads(sb.erm(CUTS, sb.Sample([1, 2, 3, 4], y=[1, 1, 2, 2])).to_json())
    del saved["parts"]["coding"]
    assert sb.empirical_cost(sb.Result.from_json(json.dumps(saved)), sb.Sample([1, 2], y=[1, 1])).value == 0


@pytest.mark.parametrize(
    ("fitted", "tested"),
    [((1, 2), (0, 1)), ((-1, 1), (1, 2)), (("cat", "dog"), ("dog", "fox")), (("cat", "dog"), ("cat", "fox"))],
)
def test_labels_that_clash_with_the_fit_are_refused(fitted, tested):
    with pytest.raises(InputError, match="was fitted to the labels"):
        sb.empirical_cost(sb.erm(CUTS, sb.Sample([1, 2], y=fitted)), sb.Sample([1, 2], y=tested))


def test_customary_labels_go_with_any_fit():
    fit = sb.erm(CUTS, sb.Sample([1, 2], y=["cat", "dog"]))
    assert sb.empirical_cost(fit, sb.Sample([1, 2], y=[0, 1])).value == 0
    assert sb.expected_cost(fit, "x ~ Uniform(0, 3); y = x > 3/2").value == 0


def test_a_support_names_the_label_that_did_not_occur():
    for support in ("y in {1, 2}", "y in {1..2}"):
        ones = sb.Sample([1, 2], y=[1, 1], where=support)
        assert sb.empirical_cost("x >= 5", ones).value == 0
        assert sb.erm(SLOPES, ones, cost="hinge").parameters == {"w": -1}


@pytest.mark.slow
def test_a_label_of_probability_zero_is_still_one_of_two():
    for law in (
        "x ~ Bernoulli(0); y = 1 + x",
        "x = 0; y ~ {1: 1, 2: 0}",
        "x ~ {0: 1}; y = 1 + indicator(x > 0)",
        "x ~ 0*Uniform(0, 1) + 1*{0: 1}; y = 1 + indicator(x > 0)",
        sb.Distribution.table({(0, 1): 1, (0, 2): 0}),
    ):
        assert sb.expected_cost("x >= 0", law).value == 1
    law = "x ~ Uniform{1..4}; y ~ Uniform{1..2}"
    chosen = sb.select_class([CUTS], sb.Sample([1, 2], y=[1, 1]), distribution=law)
    assert chosen.training_costs == (0,) and chosen.parameters["t"] > 2


def test_a_classifier_that_comes_out_constant_is_still_one():
    for predictor in ("sign(0*x)", "0*x >= 0"):
        assert sb.empirical_cost(predictor, sb.Sample([1, 2, 3], y=[1, 2, 2])).value == Fraction(1, 3)
    anywhere = sb.Sample.symbolic(2, where="x in [0, 1]; y in {0, 1}")
    assert (
        sb.generalization_bound(H("0*w*x", "w in [0, 1]"), sample=anywhere, cost="hinge").theorem
        == "lipschitz-regression"
    )


def test_a_constant_is_no_word():
    with pytest.raises(InputError, match="b is a constant"):
        sb.empirical_cost("x >= 1", sb.Sample([0, 1], y=[1, "b"], constants="b < 0"))


@pytest.mark.slow
def test_a_figure_codes_the_labels_once():
    def heights(kinds):
        found = sb.empirical_rademacher(
            H("w*x", "w in [0, 2]").loss_class("hinge"), labelled([1, 2, 3], [0, 0, 1], kinds)
        )
        return [list(line.get_ydata()) for line in plots.complexity(found, ax=Figure().subplots()).lines]

    assert heights((1, 2)) == heights(("cat", "dog")) == heights((-1, 1))


def complexity(rows):
    signs = list(itertools.product((-1, 1), repeat=len(rows[0])))
    best = (max(sum(s * v for s, v in zip(each, row)) for row in rows) for each in signs)
    return Fraction(sum(best), len(signs) * len(rows[0]))


@pytest.mark.slow
@pytest.mark.parametrize("kinds", KINDS)
def test_a_loss_class_reads_labels_as_a_fit_does(kinds):
    points, signs = [1, 2, 3], [-1, 1, -1]
    data, few = labelled(points, [0, 1, 0], kinds), H("w*x", "w in {-1, 0, 2}")
    hinges = [[max(0, 1 - y * w * x) for x, y in zip(points, signs)] for w in (-1, 0, 2)]
    errors = [[int((1 if x >= t else -1) != y) for x, y in zip(points, signs)] for t in (1, 2, 3, 4)]
    for losses, rows in (
        (few.loss_class("hinge"), hinges),
        ((few | few).loss_class("hinge") | 0 * few, [*hinges, [0, 0, 0]]),
        (few.loss_class("hinge").compose("min(f, 1)"), [[min(v, 1) for v in row] for row in hinges]),
        (CUTS.loss_class(), errors),
    ):
        found = sb.empirical_rademacher(losses, data)
        assert found.value == again(found).value == complexity(rows)
        assert found.problem["y"] == [kinds[0], kinds[1], kinds[0]]
        assert sb.supremum(losses, data, [1, 1, 1]).value == Fraction(max(map(sum, rows)), 3)
        assert sb.rademacher_bound(losses, data).value >= found.value


@pytest.mark.slow
@pytest.mark.parametrize("losses", [SLOPES.loss_class("hinge"), CUTS.loss_class()])
def test_a_loss_class_reads_declared_labels(losses):
    def text(low, high):
        return f"x ~ Uniform{{1, 2}}; y ~ {{{low}: 1/3, {high}: 2/3}}"

    table = sb.Distribution.table({(x, y): p for x in (1, 2) for y, p in (("no", "1/6"), ("yes", "1/3"))})
    for ask in (sb.expected_rademacher, lambda F, P, n: sb.rademacher_bound(F, distribution=P, n=n)):
        assert len({ask(losses, P, 2).value for P in (text(-1, 1), text(0, 1), text(3, 8), table)}) == 1
    supports = (sb.Sample.symbolic("n", where=f"x in [0, 1]; y in {each}") for each in ("{-1, 1}", "{3, 8}"))
    assert len({sb.rademacher_bound(losses, each).value for each in supports}) == 1


def test_a_word_among_the_labels_of_a_table_is_no_constant():
    with pytest.raises(InputError, match="needs numbers"):
        sb.expected_empirical_cost(H("w*x", "w in R"), sb.Distribution.table({(0, 0): 0.5, (1, "M"): 0.5}), 2)


def test_a_typed_cost_takes_labels_as_numbers():
    data, typed = sb.Sample([1], y=[0]), SLOPES.loss_class("max(0, 1 - y*f)")
    assert sb.empirical_rademacher(typed, data).value == 0
    assert sb.empirical_rademacher(SLOPES.loss_class("hinge"), data).value == 1
    with pytest.raises(InputError, match="read the labels 0 differently"):
        sb.empirical_rademacher(typed + SLOPES.loss_class("hinge"), data)
