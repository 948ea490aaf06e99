"""Random formulas in random spellings have their plain value, and random text is read or refused."""

import random
from fractions import Fraction

import pytest
import sympy as sp

import symbound as sb
from symbound.language.parser import parse_clauses, parse_formula, parse_laws, parse_list
from symbound.language.text_names import names_in_text, with_values
from symbound.language.to_sympy import Reader
from symbound.language.unparse import plain
from tests.seeding import SEED, scaled

ROUNDS = scaled(300)
NAMES = {
    "x": (Fraction(3, 2), ["x", "𝑥", r"\mathbf{x}"]),
    "w1": (Fraction(-2), ["w1", "w_1", "w₁", "w_{1}"]),
    "theta": (Fraction(5), ["θ", r"\theta ", "𝜃"]),
}
WORDS = r"""
w x w1 w_1x B a T 2 0 .5 1e3 inf n + - − * · / ^ ² ⁻¹ ᵀ ₂ _ ( ) ( ) , [ ] { } \{ \} | | || ‖ \| <= ≥ < > =
⟨ ⟩ in ∈ R ℝ ; .. ± ~ : abs( norm( dot( log( sin exp √ ½ \frac \sqrt \left \right \top \mathbf $ or not
f(x)= Normal( Uniform 𝑤 θ \ ⌊ ⌋
"""
PIECES = WORDS.split()


def spelled(chance, depth):
    """Some text with its value. Operands are bracketed, but factors stand side by side as they fall."""
    if depth == 0:
        number = chance.randint(1, 12)
        value, texts = chance.choice([*NAMES.values(), (Fraction(number), [str(number)])])
        return chance.choice(texts), value
    (a, p), (b, q) = (spelled(chance, chance.randrange(depth)) for _ in range(2))
    left, right = (
        text if len(text) <= 2 else chance.choice(["({})", r"\left({}\right)"]).format(text)
        for text in (a, b)
    )
    forms = [
        (f"{a} + {b}", p + q),
        (f"{a} − {right}", p - q),
        (f"{left} {right}", p * q),
        (f"{left}·{right}", p * q),
        (f"{left}({b})", p * q),
        (f"{left}² {right}", p**2 * q),
        (f"{left}^{{2}}{right}", p**2 * q),
        (f"|{a}|", abs(p)),
        (f"{left}|{b}|", p * abs(q)),
        (f"|{a}|{right}", abs(p) * q),
        (rf"\lvert {a}\rvert", abs(p)),
        (rf"\max\{{{a}, {b}\}}", max(p, q)),
    ]
    if q:
        forms += [(rf"\frac{{{a}}}{{{b}}}", p / q), (f"{left}/{right}", p / q), (f"{left} {right}⁻¹", p / q)]
    return chance.choice(forms)


def shape(node):
    return node.kind, node.text, tuple(map(shape, node.children))


@pytest.mark.slow
def test_a_spelling_has_its_value_or_is_refused():
    chance, read = random.Random(2 * SEED), 0
    values = {name: sp.Rational(value) for name, (value, _) in NAMES.items()}
    for _ in range(ROUNDS):
        text, value = spelled(chance, 4)
        try:
            node = parse_formula(text)
            found = Reader(values).scalar(node)
        except sb.SymboundError:
            continue
        read += 1
        assert found == value, text
        assert shape(parse_formula(plain(node))) == shape(node), text
        assert shape(parse_formula(node.place.text)) == shape(node), text
    assert read > ROUNDS / 2


def mangled(chance, text):
    for _ in range(chance.randint(0, 3)):
        start = chance.randint(0, len(text))
        new = chance.choice(
            [*PIECES, "", " ", chr(chance.choice([128, 0x2300, 0x1D800]) - chance.randint(1, 128))]
        )
        text = text[:start] + new + text[start + chance.randint(0, 2) :]
    return text


def noise(chance, sound):
    row = "".join(chance.choice(PIECES) + chance.choice(["", " "]) for _ in range(chance.randint(1, 7)))
    return chance.choice([row, mangled(chance, sound), mangled(chance, sound)])


def ask(texts):
    hypotheses = sb.HypothesisClass(texts["formula"], texts["where"])
    return sb.supremum(hypotheses, texts["points"], [1, -1])


@pytest.mark.slow
def test_any_text_is_read_or_refused():
    chance, answered = random.Random(2 * SEED + 1), 0
    sound = {"formula": r"\frac{w}{2} x² + |x|", "where": "w ∈ [−1, 2B]", "points": "1, ½"}
    uses = [
        parse_formula,
        parse_clauses,
        parse_laws,
        parse_list,
        names_in_text,
        sb.Distribution,
        sb.Cost,
        sb.KernelClass,
        lambda text: with_values(text, {"w": "-1"}),
    ]
    for _ in range(ROUNDS):
        role = chance.choice(list(sound))
        text = noise(chance, chance.choice([sound[role]] * 3 + ["x ~ Normal(0, 1)²; y = 2x₁", "2|f − y|"]))
        for use in [*uses, lambda text, role=role: ask(sound | {role: text})]:
            try:
                answered += isinstance(use(text), sb.Result)
            except sb.SymboundError as error:
                assert str(error), text
    assert answered > ROUNDS / 10
