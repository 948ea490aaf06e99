"""Loss classes: how they read the labels, and the 0-1 loss, which is affine in the prediction."""

from collections.abc import Collection, Iterator

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import LABEL, POINT
from symbound.errors import InputError, UnsupportedError, argument
from symbound.model.class_tree import FunctionClass, ZeroOneLoss
from symbound.model.classifier import output_pair
from symbound.model.costs import Cost
from symbound.model.label_coding import labels_to_code
from symbound.model.labels import SIGNS, Coding, Outcome, distinct_labels, spelled
from symbound.model.losses import bind_loss
from symbound.model.sample import Sample
from symbound.model.setting import Setting
from symbound.shattering.classifier_problem import NOT_A_CLASSIFIER, output_values, outputs_of


def loss_coding(
    hypotheses: FunctionClass, sample: Sample | None, labels: Collection[Outcome] | None = None
) -> Coding:
    """Return the coding of the labels that the losses in a class use. The default labels are the sample's."""
    if sample is None or not any(
        part._margin_loss or isinstance(part, ZeroOneLoss) for part in hypotheses._walk()
    ):
        return {}
    first, *others = _codings(hypotheses, sample, labels)
    if any(other != first for other in others):
        shown = spelled(labels or distinct_labels(sample))
        raise InputError(f"The parts of this class read the labels {shown} differently. Recode them.")
    return first


def _codings(
    hypotheses: FunctionClass, sample: Sample, labels: Collection[Outcome] | None
) -> Iterator[Coding]:
    """Yield a coding for each place where the class uses the label."""
    if hypotheses._composed_from:
        inner, as_sign = hypotheses._composed_from
        if as_sign:  # all margin costs read the labels alike
            yield bind_loss(Cost("hinge"), SIGNS, sample if labels is None else labels).coding
        elif as_sign is not None:
            yield {}
        yield from _codings(inner, sample, labels)
        return
    if isinstance(hypotheses, ZeroOneLoss):
        (part,), cost = hypotheses._parts, Cost("zero_one")
        outputs = outputs_of(part, Setting(part, sample))
        kinds = labels_to_code(cost, sample) if labels is None else labels
        yield bind_loss(cost, outputs, kinds).coding if outputs and len(kinds) <= 2 else {}
    elif hypotheses._reads_label:
        yield {}
    yield from (coding for part in hypotheses._parts for coding in _codings(part, sample, labels))


def zero_one_terms(
    hypotheses: FunctionClass, setting: Setting
) -> tuple[sp.Expr, sp.Expr, tuple[sp.Expr, sp.Expr]]:
    """Return (offset, slope, the two labels), where 0-1 loss = offset + slope·prediction at each label."""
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
            f"The class predicts {shown[0]}, but the labels are {shown[1]}. Recode the labels, or set ",
            argument("outputs"),
            " to match them.",
        )
    middle, radius = (pair[0] + pair[1]) / 2, (pair[1] - pair[0]) / 2
    slope = sp.expand(-(LABEL[POINT] - middle) / (2 * radius**2))
    return sp.expand(sp.S.Half - middle * slope), slope, pair
