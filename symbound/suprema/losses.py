"""The 0-1 loss of a class with two outputs, which is affine in the prediction."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import LABEL, POINT
from symbound.derivation.steps import Lemma
from symbound.errors import InputError, UnsupportedError
from symbound.model.classes import FunctionClass
from symbound.model.classifier import output_pair
from symbound.model.setting import Setting
from symbound.shattering.subject import NOT_A_CLASSIFIER, output_values

ZERO_ONE_LOSS_CLASS = Lemma(
    "zero-one-loss-class",
    "The 0-1 loss",
    "For predictions h and labels y in {-1, +1}, the 0-1 loss is (1 - y h)/2. So the loss class has half the "
    "complexity of the class.",
    ("predictions and labels take the same two values",),
)


def zero_one_terms(hypotheses: FunctionClass, setting: Setting) -> tuple[sp.Expr, sp.Expr]:
    """(offset, slope), in the label, with loss = offset + slope·prediction."""
    if setting.count is None:
        raise UnsupportedError(
            "A loss class needs a sample with labels. Under the standard convention, its complexity is half "
            "that of a ±1 class."
        )
    labels, outputs = set(setting.values(LABEL[POINT])), output_values(hypotheses, setting)
    pair = output_pair(list(outputs | labels), setting.facts)
    if len(outputs) > 2:
        raise InputError(NOT_A_CLASSIFIER)
    if pair is None:
        shown = [nt.Braces(*sorted(values, key=sp.default_sort_key)) for values in (outputs, labels)]
        raise InputError(
            f"The class predicts {shown[0]}, but the labels are {shown[1]}. Recode the labels, or set "
            "outputs= to match them."
        )
    middle, radius = (pair[0] + pair[1]) / 2, (pair[1] - pair[0]) / 2
    slope = sp.expand(-(LABEL[POINT] - middle) / (2 * radius**2))
    return sp.expand(sp.S.Half - middle * slope), slope
