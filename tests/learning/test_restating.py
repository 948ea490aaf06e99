"""Each question on data repeats the classes as they were understood, and says which data it used."""

import re

import pytest

import symbound as sb

H = sb.HypothesisClass
# As they might be pasted, with what the text and the LaTeX must then hold, apart from spacing.
LINES = H("w₀ + w₁ x", "|w₀| ≤ 2; |w₁| ≤ 2"), "w0+w1·x", "w_{0}+w_{1}x"
PARABOLAS = H("c x²", "c ∈ [0, 1]"), "c·x^2", "cx^{2}"
UNION = LINES[0] | H("c x²", "c ∈ [0, 1]"), "F1∪F2", r"\mathcal{F}_{1}\cup\mathcal{F}_{2}"
PREDICTOR = "2x²", "2·x^2", "2x^{2}"
BOTH = [LINES[0], PARABOLAS[0]]
QUESTIONS = {
    "erm": (lambda data: sb.erm(LINES[0], data), [LINES]),
    "erm of a union": (lambda data: sb.erm(UNION[0], data), [LINES, PARABOLAS, UNION]),
    "the cost of a fit": (lambda data: sb.erm(LINES[0], data, ridge=1).cost, [LINES]),
    "empirical_cost": (lambda data: sb.empirical_cost(PREDICTOR[0], data, cost="squared"), [PREDICTOR]),
    "excess_risk": (lambda data: sb.excess_risk(LINES[0], "x ~ Uniform{0, 1}; y = x", sample=data), [LINES]),
    "cross_validate": (lambda data: sb.cross_validate(BOTH, data, k=2), [LINES, PARABOLAS]),
    "select_class": (lambda data: sb.select_class(BOTH, data), [LINES, PARABOLAS]),
    "compare_classes": (lambda data: sb.compare_classes(BOTH, data), [LINES, PARABOLAS]),
    "compare_selection": (lambda data: sb.compare_selection(BOTH, data, k=2), [LINES, PARABOLAS]),
}


def squeezed(output):
    return re.sub(r"\\,|\\allowbreak|\\-|\s", "", output)


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_format_states_the_classes_and_the_data_once(name, tmp_path):
    path = tmp_path / "crops.csv"
    path.write_text("plot,rain,harvest\n7,0,0.5\n8,1,1\n9,2,3\n10,3,2\n")
    data = sb.Sample.read(path, inputs=["rain"], label="harvest", where="x in [0, 3]; y in [0, 3]")
    ask, declared = QUESTIONS[name]
    result = ask(data)
    text, latex, markdown = map(squeezed, (result.to_text(), result.to_latex(), result.to_markdown()))
    for _, in_text, in_latex in declared:
        assert in_text in text and in_latex in latex and in_latex in markdown
    for output in (text, latex, markdown):
        assert re.search(r"4\$?points", output) and "plot" not in output
        for words in ("allrowsofcrops.csv", "inputisthecolumnrain", "labelisthecolumnharvest"):
            assert output.count(words) == 1
