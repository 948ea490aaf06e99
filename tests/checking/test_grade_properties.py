"""Random formulas in several spellings, with floats as the oracle."""

import math
import random

import pytest
import sympy as sp

import symbound as sb
from symbound.derivation.notation.formula_printer import Pen
from tests.seeding import SEED, scaled, seeds

# In Python, on a keyboard and in LaTeX. Each keeps positive values positive.
FORMS = [
    ("({} + {})", "({} + {})", r"\left({} + {}\right)"),
    ("({} * {})", "(({})({}))", r"({} \cdot {})"),
    ("({} / {})", "({} ÷ {})", r"\frac{{{}}}{{{}}}"),
    ("sqrt({} + {})", "√({} + {})", r"\sqrt{{{} + {}}}"),
    ("log(1 + {} + {})", "ln(1 + {} + {})", r"\ln\left(1 + {} + {}\right)"),
    ("({}**2 + {})", "(({})² + {})", r"(({})^2 + {})"),
    ("(abs({} - {}) + 1)", "(|({}) − ({})| + 1)", r"(\lvert {} - {} \rvert + 1)"),
    ("max({}, {})", "max({}, {})", r"\max\{{{}, {}\}}"),
    ("(exp(-1/(1 + {})) * {})", "(e^(-1/(1 + {})) × {})", r"(e^{{-\frac{{1}}{{1 + {}}}}} \times {})"),
]
SOUP = r"""1 2 0 .5 10^9 B a e pi inf ( ) { } [ ] | ‖ + - * / ^ _ ! % , = <= ≈ $ & \\ sqrt √ ln log2 max min
    C Sum \frac \binom \sqrt \sum \left \right \choose \lfloor \rfloor ² ½ i if otherwise and
    even norm binomial tan \begin{cases} \end{cases} Gamma asin \text{ ; _{i=1}^{3}""".split()  # noqa: SIM905


def formula(draw, depth, leaves):
    if depth == 0:
        return (draw.choice([*leaves, *"1237"]),) * 3
    left, right = (formula(draw, draw.randrange(depth), leaves) for _ in range(2))
    return tuple(form.format(*pair) for form, *pair in zip(draw.choice(FORMS), left, right))


def worth(text):
    return sb.supremum(sb.FiniteClass([[text]], constants="a > 0; B > 0"), signs=[1])


def in_floats(text, **values):
    return eval(text, {**vars(math), **values})  # noqa: S307


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(15))
def test_every_spelling_of_a_formula_is_right_and_a_perturbed_one_is_wrong(seed):
    draw = random.Random(seed)
    python, keyboard, latex = formula(draw, 3, "aB" if seed % 3 else "")
    result = worth(python)
    printed = [str(result.value), sp.latex(result.value), *(Pen(tex).inline(result.value) for tex in (0, 1))]
    for answer in (python, keyboard, latex, *printed):
        assert sb.grade(result, answer, timeout=None).correct is True, answer
    for answer in (f"{keyboard} + 10^-{draw.randint(1, 300)}", rf"\frac{{1001}}{{1000}}({latex})"):
        assert sb.grade(result, answer, timeout=None).correct is False, answer
    if seed % 3 == 0:
        assert sb.grade(result, f"{in_floats(python):.2e}").correct is True
        assert sb.grade(result, in_floats(python) * 1.006).correct is False


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(4))
def test_two_formulas_agree_only_where_floats_say_so(seed):
    draw = random.Random(seed)
    truth = formula(draw, 1, "aB")[0]
    result, grid = worth(truth), [{"a": a, "B": b} for a in (0.01, 0.7, 2.5, 90) for b in (0.02, 1.3, 5, 70)]
    for python, keyboard, _ in (formula(draw, 1, "aB") for _ in range(12)):
        agrees = all(math.isclose(in_floats(truth, **at), in_floats(python, **at)) for at in grid)
        assert sb.grade(result, keyboard, timeout=None).correct is agrees, (truth, keyboard)


@pytest.mark.slow
def test_no_text_raises():
    draw, result = random.Random(SEED), sb.invert("a*eps >= B", "eps")
    texts = [
        draw.choice(("", " ")).join(draw.choices(SOUP, k=draw.randint(1, 7))) for _ in range(scaled(1000))
    ]
    verdicts = {sb.grade(result, text, timeout=None).verdict for text in texts}
    assert {"wrong", "unreadable"} <= verdicts
