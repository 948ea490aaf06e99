"""Whether a case meets the premises, and whether the claim fails in it."""

from symbound.checking.falsifying.calculator import Undecided
from symbound.checking.falsifying.claim import Link
from symbound.checking.falsifying.claim_premises import Comparison, Inclusion, Premise
from symbound.checking.falsifying.listed_quantities import distinct
from symbound.checking.falsifying.trial import Trial
from symbound.model.function_classes import FiniteClass
from symbound.numerics.fold import ALLOWED_SIGNS


def meets(trial: Trial, premise: Premise) -> bool:
    """Whether the trial's case satisfies the premise."""
    if isinstance(premise, Comparison):
        return trial.calculator(premise.formula).truth(premise.formula)
    if isinstance(premise, Inclusion):
        inner, outer = trial.rows(premise.inner), trial.rows(premise.outer)
        return set(inner) <= set(outer) or len(distinct(outer + inner)) == len(distinct(outer))
    for index in range(trial.case.size):
        values = trial.at(index)
        if premise.subject in trial.claim.classes:
            cells = {row[index] for row in trial.members(premise.subject)}
            scopes = [values | {premise.subject: cell} for cell in cells]
        else:
            scopes = [values]
        if not all(trial.state.at_point(premise.formula, scope) for scope in scopes):
            return False
    return True


def is_admissible(trial: Trial) -> bool:
    """Whether the case satisfies all premises, and its hypotheses agree at equal points."""
    return _are_functions(trial) and all(meets(trial, premise) for premise in trial.claim.premises)


def _are_functions(trial: Trial) -> bool:
    """Whether every listed member has one value at points that are equal."""
    points, bound = trial.case.points, trial.claim.bindings.classes
    if len(set(points)) == len(points):
        return True
    leaves = [leaf for each in bound.values() for leaf in each._leaves() if isinstance(leaf, FiniteClass)]
    rows = [leaf._grid.exact(row, trial.scope) for leaf in leaves for row in leaf._grid.cells]
    rows += [row for members in trial.case.classes.values() for row in members]
    return all(len(set(zip(points, row))) == len(set(points)) for row in rows)


def failing_link(trial: Trial) -> Link | None:
    """Return a comparison that is certainly false, or None if all are true. Otherwise raise NoVerdict."""
    calculator, doubt = trial.calculator(trial.claim.formula), None
    sides = [(calculator(link.left), calculator(link.right)) for link in trial.claim.links]
    for link, (left, right) in zip(trial.claim.links, sides):
        try:
            if calculator.order(left, right) not in ALLOWED_SIGNS[link.operator]:
                for side in (side for side in (left, right) if side.free_symbols):
                    calculator.bounds(side)  # raises unless the side has an enclosure to print
                return link
        except Undecided as error:
            doubt = error
    if doubt:
        raise doubt
    return None
