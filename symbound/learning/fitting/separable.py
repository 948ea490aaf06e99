"""Find a linear classifier with a given labeling by linear programming, without listing the others."""

from collections.abc import Sequence

import numpy as np

from symbound.language.numbers import from_python, substitute
from symbound.learning.fitting.task import BestFit
from symbound.model.classifier import Classifier, Point
from symbound.model.recognition.constraints import Relation
from symbound.model.separating import linear_form
from symbound.numerics.interrupts import interruptible
from symbound.numerics.piecewise import choice


def separating(task: BestFit, classifier: Classifier, gains: Sequence[int]) -> Point | None:
    """Find parameters for which the condition holds exactly at the points whose gain is negative.

    None means that none were found, not that none exist.
    """
    from scipy.optimize import linprog

    condition, parameters = classifier.condition, classifier.parameters
    is_plain = condition.is_Relational and condition.rel_op not in ("==", "!=") and parameters
    if (
        not is_plain
        or classifier.constraints
        or classifier.requirements
        or task.has_symbols(condition)
        or 0 in gains
    ):
        return None
    if (form := linear_form(Relation.of(condition).excess, parameters)) is None:
        return None
    features, offset = form
    wanted = np.array([gain < 0 for gain in gains])
    columns = [task.bounds(each).low for each in (*features, offset)]
    rows = np.where(wanted, 1, -1)[:, None] * np.column_stack(columns)
    if not np.isfinite(rows).all():
        return None
    # The last variable scales the offset, so that a margin of 1 can be asked for.
    free = [(None, None)] * len(parameters)
    found = interruptible(linprog)(-rows.sum(axis=0), rows, -np.ones(len(rows)), bounds=[*free, (1, None)])
    for digits in (2, 4, 8, 17) if found.success else ():
        point = {w: from_python(float(f"{v / found.x[-1]:.{digits}g}")) for w, v in zip(parameters, found.x)}
        flags = task.bounds(choice(substitute(condition, point), 1, 0))
        if (flags.low == wanted).all() and (flags.high == wanted).all():
            return point
    return None
