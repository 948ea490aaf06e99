"""Half-spaces and boxes in a symbolic dimension d.

A declaration that names no coordinate treats all of them alike, so its form is read in two
dimensions and in three.
"""

from dataclasses import dataclass

import sympy as sp

from symbound.derivation.steps import Given
from symbound.errors import UnsupportedError
from symbound.language.numbers import substitute
from symbound.model.class_tree import FunctionClass
from symbound.model.classes import HypothesisClass
from symbound.model.dimensions import probing
from symbound.model.recognition.constraints import Relation
from symbound.model.setting import Setting
from symbound.numerics.deadline import Deadline
from symbound.numerics.polyhedra import unit_vector
from symbound.shattering.ceilings import threshold_features
from symbound.shattering.comparisons import is_order
from symbound.shattering.halfspaces import LinearTest
from symbound.shattering.halves import Halves
from symbound.shattering.subject import Subject

_NO_FORMULA = "No formula in the dimension is known for this class. Fix it with dimension=."


@dataclass(frozen=True)
class Form:
    """The kind of a classifier in any dimension: half-spaces with or without a bias, or boxes."""

    kind: str  # "affine", "central" or "box"
    is_strict: bool = False


def form_in_any_dimension(
    hypotheses: FunctionClass, setting: Setting, deadline: Deadline
) -> tuple[Form, tuple[Given, ...]]:
    """Recognise half-spaces or boxes in a symbolic dimension, and refuse any other class."""
    declarations = [leaf._declaration for leaf in hypotheses._leaves() if isinstance(leaf, HypothesisClass)]
    if any(declaration.names_coordinates for declaration in declarations):
        raise UnsupportedError(_NO_FORMULA)
    with probing(declarations):
        subjects = [Subject.of(hypotheses, setting, 2), Subject.of(hypotheses, setting.twin(), 3)]
        forms = {_form(Halves(subject, deadline)) for subject in subjects}
    if len(forms) > 1 or (form := forms.pop()) is None or _margins(subjects[0]) != _margins(subjects[1]):
        raise UnsupportedError(_NO_FORMULA)
    return form, subjects[0].givens


def _margins(subject: Subject) -> set[str]:
    """Return the values of the constraints and features at the origin.

    They must be the same in every dimension, which fails for norm(w - 1) <= 2.
    """
    (branch,) = subject.branches
    origin = dict.fromkeys((*branch.parameters, *subject.inputs), sp.S.Zero)
    test = LinearTest.of(branch)
    parts = [*(Relation.of(c).excess for c in branch.constraints), *(test.features if test else ())]
    return {str(substitute(part, origin)) for part in parts}


def _form(halves: Halves) -> Form | None:
    subject = halves.subject
    if subject.domain is not sp.true or len(subject.branches) != 1:
        return None
    if linear := halves.linear:
        has_bias = linear.spans(sp.S.One)
        is_plain = (
            all(map(linear.spans, [*subject.inputs, linear.test.offset]))
            and len(linear.basis) == subject.dimension + has_bias
            # Features that mix the coordinates, such as x - sum(x)/4, can be dependent for one d alone.
            and all(len(feature.atoms(sp.Indexed)) <= 1 for feature in linear.test.features)
        )
        return Form("affine" if has_bias else "central", linear.test.strict) if is_plain else None
    (branch,) = subject.branches
    sides = {side * x for x in subject.inputs for side in (1, -1)}
    is_conjunction = isinstance(branch.condition, sp.And) and len(branch.condition.args) == len(sides) == len(
        branch.parameters
    )
    if not is_conjunction or set(threshold_features(branch) or ()) != sides:
        return None
    if any(len(side.free_symbols.intersection(branch.parameters)) > 1 for side in branch.condition.args):
        return None
    cross = [
        dict(zip(subject.inputs, unit_vector(k, subject.dimension, side)))
        for k in range(subject.dimension)
        for side in (sp.S.One, -sp.S.One)
    ]
    found = (
        halves.label(cross) if all(is_order(c, set(branch.parameters)) for c in branch.constraints) else None
    )
    return Form("box") if found and found.count == 2 ** len(cross) else None
