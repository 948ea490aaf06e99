"""Whether a case meets the premises, and whether the claim fails in it."""

from symbound.checking.falsifying.calculator import NoVerdict, Unanswered, Undecided, Undefined
from symbound.checking.falsifying.claim import Link
from symbound.checking.falsifying.claim_premises import Comparison, Inclusion, Premise
from symbound.checking.falsifying.class_expressions import SingleFunction
from symbound.checking.falsifying.listed_quantities import distinct
from symbound.checking.falsifying.trial import Trial
from symbound.errors import Words
from symbound.model.function_classes import FiniteClass
from symbound.numerics.fold import ALLOWED_SIGNS


def meets(trial: Trial, premise: Premise) -> bool:
    """Whether the trial's case satisfies the premise."""
    if isinstance(premise, Comparison):
        formula = premise.formula
        return all(each.calculator(formula).truth(formula) for each in trial.for_each_sample(formula))
    if isinstance(premise, Inclusion) and trial.case.families:
        return _is_surely_included(trial, premise)
    if isinstance(premise, Inclusion):
        inner, outer = trial.rows(premise.inner), trial.rows(premise.outer)
        return set(inner) <= set(outer) or len(distinct(outer + inner)) == len(distinct(outer))
    for index in range(trial.case.width):
        values = trial.at(index)
        if premise.subject in trial.claim.classes:
            cells = {row[index] for row in trial.members(premise.subject)}
            scopes = [values | {premise.subject: cell} for cell in cells]
        else:
            scopes = [values]
        if not all(trial.state.at_point(premise.formula, scope) for scope in scopes):
            return False
    return True


def _is_surely_included(trial: Trial, premise: Inclusion) -> bool:
    """Whether an inclusion between known families holds. False also where that is not known."""
    inner, outer = map(trial.case.families.get, premise.names)
    if outer is None:
        return False
    if isinstance(premise.inner, SingleFunction):
        return outer.has_constant(trial.rows(premise.inner)[0][0])
    if premise.is_symmetry:
        return outer.is_symmetric
    return inner is not None and outer.includes(inner)


def is_admissible(trial: Trial) -> bool:
    """Whether the case satisfies all premises, and its hypotheses agree at equal points."""
    return _are_functions(trial) and all(meets(trial, premise) for premise in trial.claim.premises)


def _are_functions(trial: Trial) -> bool:
    """Whether every listed member has one value at points that are equal."""
    case, points, bound = trial.case, trial.case.points, trial.claim.bindings.classes
    if len(set(points)) == len(points):
        return True
    labelled = list(zip(points, case.labels or points))
    if case.masses and len(set(labelled)) < case.width:
        return False
    if any(len(set(zip(labelled, row))) > len(set(labelled)) for row in case.functions.values()):
        return False
    leaves = [leaf for each in bound.values() for leaf in each._leaves() if isinstance(leaf, FiniteClass)]
    rows = [leaf._grid.exact(row, trial.scope) for leaf in leaves for row in leaf._grid.cells]
    rows += [row for members in trial.case.classes.values() for row in members]
    return all(len(set(zip(points, row))) == len(set(points)) for row in rows)


def refuting(trial: Trial) -> Trial | None:
    """Return the trial, with a sample on which the claim certainly fails, or None if it holds on all."""
    found = next(filter(failing_link, trial.for_each_sample(trial.claim.formula)), None)
    if found and trial.nested.is_tied:
        raise Undecided("The claim fails only if a tie between members is broken in one way.")
    return found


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


def judge(trial: Trial) -> tuple[Trial | None, str, Words]:
    """Return the trial if it refutes the claim, its outcome, and the reason if there is no verdict."""
    try:
        if not is_admissible(trial):
            return None, "rejected", ""
    except NoVerdict as error:
        return None, "rejected", error.args
    try:
        found = refuting(trial)
    except NoVerdict as error:
        outcome = {Undefined: "undefined", Unanswered: "unanswered"}.get(type(error), "undecided")
        return None, outcome, error.args
    return found, "refuted" if found else "held", ""
