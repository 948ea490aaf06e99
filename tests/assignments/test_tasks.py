"""A student must be able to reach the key's answer from the handout alone."""

import csv
import math

import pytest

import symbound as sb

CUTS = 'class = "x >= t"\nwhere = "t in R"\n'


def problem(keys):
    return f"[[problem]]\n{keys}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "words", "growth"),
    [
        (CUTS, "from the class itself", 201),
        ("vc_dimension = 2", r"\binom{k}{i}", 1 + 200 + math.comb(200, 2)),
    ],
)
def test_a_vc_bound_says_what_stands_for_the_growth_function(build, key_rows, keys, words, growth):
    files = build(problem(f'ask = "bound"\ntheorem = "vc-vapnik"\nn = 100\n{keys}'))
    assert words in files["a.md"]
    assert float(key_rows(files)[0]["decimal"]) == pytest.approx(math.sqrt(0.08 * math.log(80 * growth)))


@pytest.mark.slow
def test_a_comparison_says_how_delta_is_shared(build, key_rows):
    files = build(problem('ask = "compare"\nsize = 64\nn = 200\nempirical_cost = 0'))
    assert r"with $\frac{\delta}{2}$ in place of" in files["a.md"]
    assert float(key_rows(files)[0]["decimal"]) == pytest.approx(math.log(64 / 0.025) / 200)


@pytest.mark.slow
def test_only_the_part_that_is_marked_is_asked_for(build):
    keys = 'ask = "bias-variance"\nclass = "c"\nwhere = "c in R"\nn = 2\nanswer = "variance"\n'
    handout = build(problem(keys + 'distribution = "x ~ Uniform(0, 1); y = x"'))["a.md"]
    assert "Find the variance." in handout and "add them up" not in handout


@pytest.mark.slow
def test_the_folds_of_a_long_sample_are_listed(build):
    keys = f'ask = "cross-validate"\ndegrees = "0..0"\npoints = {[*range(44)]}\ny = {[0, 1] * 22}\n'
    files = build(problem(keys + f"folds = {[0] * 41 + [1] * 3}"))
    assert "42, 43, 44" in files["a.md"] and "Tell the students" not in build.notes


@pytest.mark.slow
def test_the_author_hears_that_ties_between_fits_matter(build):
    keys = 'ask = "cross-validate"\nclasses = [{ class = "x >= t", where = "t in R" }]\nk = 2\n'
    keys += "points = [1, 2, 3, 4]\ny = [0, 1, 0, 1]\n"
    build(problem(keys))
    assert "equally good classifiers" in build.notes
    build(problem(keys + 'text = "Put a threshold midway."'))
    assert "equally good" not in build.notes


@pytest.mark.slow
def test_a_choice_among_classes_does_not_name_the_winner_by_its_theorem(build):
    keys = 'ask = "select-class"\nclasses = [{ size = 10 }, { vc_dimension = 2 }]\nn = 5000\n'
    first, second = (
        build(problem(keys + f"empirical_costs = {costs}"))["a.md"].partition("Choose")[2]
        for costs in ([0.1, 0.4], [0.4, 0.1])
    )
    assert first == second and "union bound" in first and "VC bound" in first


@pytest.mark.slow
def test_a_dimension_that_the_answer_holds_is_introduced(build, key_rows):
    keys = 'ask = "rademacher-bound"\nclass = "dot(w, x)"\nn = "n"\nsupport = "norm(x, inf) <= 1"\n'
    files = build(problem(keys + 'where = "norm(w, 1) <= 1"'))
    assert "2*d" in key_rows(files)[0]["answer"] and r"points in $\mathbb{R}^{d}$" in files["a.md"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("growth", "words", "count"),
    [("best", "from the class itself", 101), ("exponential", "VC dimension", 100 * math.e)],
)
def test_massarts_lemma_says_what_stands_for_the_growth_function(build, key_rows, growth, words, count):
    files = build(problem(f'ask = "bound"\nn = 100\ngrowth = "{growth}"\n{CUTS}'))
    assert "Massart" in files["a.md"] and words in files["a.md"]
    gap = math.sqrt(math.log(count) / 50) + math.sqrt(math.log(20) / 200)
    assert float(key_rows(files)[0]["decimal"]) == pytest.approx(gap)


def test_feedback_speaks_in_the_notation_of_the_sheet(tmp_path):
    (path := tmp_path / "a.toml").write_text('notation.size = "m"\n' + problem(f'ask = "growth"\n{CUTS}'))
    sb.sheet(path, formats="markdown")
    (answers := tmp_path / "answers.csv").write_text("student,problem,answer\nA,1,m + 1\nB,1,m + 2\n")
    right, wrong = csv.DictReader(sb.grade(tmp_path / "a-key.csv", answers).to_csv().splitlines())
    assert "m = " in str(wrong) and "n = " not in str(wrong) and "m = " not in str(right)


@pytest.mark.slow
def test_a_sheet_asks_for_what_can_be_known_of_a_constant(build, key_rows, tmp_path):
    def complexity(formula, where):
        return problem(f'ask = "rademacher"\nclass = "{formula}"\nwhere = "{where}"\npoints = [0, 1]\n')

    files = build(
        complexity("exp(-(x - c)^2)", "c in [-B, B]")
        + complexity("a*exp(-(x - c)^2)", "a in [0, B]; c in [0, 2]")
        + complexity("max(0, 1 - abs(x - c))", "c in [-B, B]")
    )
    wide, narrow, exact = files["a.md"].split("Find the empirical")[1:]
    assert "a lower and an upper bound in terms of $B$" in wide
    assert "A formula in $B$ with numerical coefficients" in narrow
    assert "will do" not in exact
    assert "numerical answer" not in files["a.md"]
    answers = ["B/2", key_rows(files)[1]["answer"], key_rows(files)[2]["answer"]]
    with (tmp_path / "answers.csv").open("w", newline="") as file:
        rows = (("a", k, answer) for k, answer in enumerate(answers, 1))
        csv.writer(file).writerows([("student", "problem", "answer"), *rows])
    marks = sb.grade(tmp_path / "out" / "a-key.csv", tmp_path / "answers.csv").to_csv()
    assert [row["verdict"] for row in csv.DictReader(marks.splitlines())] == [
        "undecided",
        "correct",
        "correct",
    ]
