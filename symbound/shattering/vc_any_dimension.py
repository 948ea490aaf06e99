"""The growth function and VC dimension of half-spaces and boxes in a symbolic dimension d."""

from dataclasses import dataclass

import sympy as sp

from symbound import mentions
from symbound.derivation import notation as nt
from symbound.derivation.indices import COORDINATE, INPUT, POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import say
from symbound.errors import InputError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.language.to_sympy import Reader
from symbound.model.declaration import Declaration
from symbound.model.function_classes import HypothesisClass
from symbound.model.probes import in_two_dimensions
from symbound.model.recognition.constraints import Relation
from symbound.model.setting import Setting
from symbound.numerics.effort import Guarantee
from symbound.numerics.functions import VECTOR_FUNCTIONS
from symbound.numerics.polyhedra import unit_vector
from symbound.shattering.class_goals import ClassGoal, Finding, GrowthFunction, VCDimension
from symbound.shattering.classifier_problem import ClassifierProblem
from symbound.shattering.comparisons import is_order
from symbound.shattering.growth_formulas import count_half_spaces
from symbound.shattering.halfspaces import LinearTest
from symbound.shattering.vc_search import VCSearch
from symbound.shattering.vc_upper_bounds import extreme_points_bound, threshold_features, vector_space_bound
from symbound.solving.context import Context
from symbound.solving.planner import method

_NO_FORMULA = ("No formula in the dimension is known for this class. Fix it with ", mentions.DIMENSION, ".")


@dataclass(frozen=True)
class ClassifierKind:
    """The kind of a classifier in any dimension: half-spaces with or without a bias, or boxes."""

    kind: str  # "affine", "central" or "box"
    is_strict: bool = False


@method(GrowthFunction, Guarantee.EXACT, rank=30)
def growth_in_any_dimension(goal: GrowthFunction) -> Finding | None:
    if (form := _form_in_any_dimension(goal)) is None:
        return None
    d = goal.setting.dimension
    if form.kind == "box":
        goal.bound_by_sauer(2 * d)
    else:
        count_half_spaces(form.kind, d + int(form.kind == "affine"), form.is_strict, goal.size, goal.proof)
    return Finding()


@method(VCDimension, Guarantee.EXACT, rank=30)
def vc_in_any_dimension(goal: VCDimension) -> Finding | None:
    if (form := _form_in_any_dimension(goal)) is None:
        return None
    d = goal.setting.dimension
    e = sp.IndexedBase(AuxiliarySymbol("e"))[COORDINATE]
    first, dots, last = INPUT[POINT, 1], nt.Mark("…"), INPUT[POINT, d]
    if form.kind == "box":
        why = say(
            "Take the unit vectors {} and their negatives. Let the box reach along each half-axis to {} if "
            "that point is to be positive, and to {} if not.",
            e,
            sp.Integer(2),
            sp.S.Half,
        )
        upper = extreme_points_bound(2 * d, nt.Listing(-first, first, dots, -last, last), is_opposite=False)
    elif form.kind == "affine":
        why = say(
            "Take the origin and the unit vectors {}. The bias sets the value at the origin to {} or {}, "
            "and then weight {} sets the value at {} without moving any other.",
            e,
            nt.Signed(1),
            nt.Signed(-1),
            COORDINATE,
            e,
        )
        upper = vector_space_bound(d + 1, nt.Listing(1, first, dots, last))
    else:
        why = say(
            "Take the unit vectors {}. The sign of weight {} sets the label of {} and of no other.",
            e,
            COORDINATE,
            e,
        )
        upper = vector_space_bound(d, nt.Listing(first, dots, last))
    goal.conclude(upper.value, why, upper)
    return Finding()


def _form_in_any_dimension(goal: ClassGoal) -> ClassifierKind | None:
    """Recognise half-spaces or boxes, and refuse any other formula. None unless the dimension is a symbol."""
    hypotheses = goal.hypotheses
    if not goal.is_formula or isinstance(goal.setting.dimension, int):
        return None
    declarations = [leaf._declaration for leaf in hypotheses._leaves() if isinstance(leaf, HypothesisClass)]
    if any(each.names_coordinates or _counts_coordinates(each) for each in declarations):
        raise UnsupportedError(_NO_FORMULA)

    def read(setting: Setting, dimension: int) -> tuple[VCSearch, ClassifierKind | None]:
        halves = VCSearch.of(hypotheses, Context(setting, goal.effort), dimension)
        return halves, _form(halves)

    (first, form), (second, other) = in_two_dimensions(read, goal.setting, declarations, first=2)
    if form is None or form != other or _probed_values(first) != _probed_values(second):
        raise UnsupportedError(_NO_FORMULA)
    goal.context.givens.extend(first.context.givens)
    return form


def _counts_coordinates(declaration: Declaration) -> bool:
    """Whether a further coordinate that is 0 throughout may change a sum over the coordinates."""
    trees = (declaration.formula, *declaration.constraints)
    for total in (node for tree in trees for node in tree.walk() if node.operation in VECTOR_FUNCTIONS):
        values = {
            name: sp.S.Zero
            if declaration.is_input(name) or name in declaration.vectors
            else sp.Symbol(name, positive=True)
            for name in total.names().keys() - {"inf", "pi"}
        }
        try:
            if Reader(values).scalar(total) != 0:
                return True
        except InputError:
            return True
    return False


def _probed_values(subject: ClassifierProblem) -> set[str]:
    """Return the values of the constraints at the origin, and of the features there and at (1, ..., 1).

    They must be the same in every dimension, which fails for norm(w - 1) <= 2.
    """
    (branch,) = subject.branches
    origin = dict.fromkeys(branch.parameters, sp.S.Zero)
    places = [origin | dict.fromkeys(subject.inputs, value) for value in (sp.S.Zero, sp.S.One)]
    test = LinearTest.of(branch)
    parts = [*(Relation.of(c).excess for c in branch.constraints), *(test.features if test else ())]
    return {str([substitute(part, place) for place in places]) for part in parts}


def _form(halves: VCSearch) -> ClassifierKind | None:
    if halves.domain is not sp.true or len(halves.branches) != 1:
        return None
    if linear := halves.linear:
        has_bias = linear.spans(sp.S.One)
        is_plain = (
            all(map(linear.spans, [*halves.inputs, linear.test.offset]))
            and len(linear.basis) == halves.dimension + has_bias
            # Features that mix the coordinates, such as x - sum(x)/4, can be dependent for one d alone.
            and all(len(feature.atoms(sp.Indexed)) <= 1 for feature in linear.test.features)
        )
        return ClassifierKind("affine" if has_bias else "central", linear.test.strict) if is_plain else None
    (branch,) = halves.branches
    sides = {side * x for x in halves.inputs for side in (1, -1)}
    parts, parameters = sp.And.make_args(branch.condition), set(branch.parameters)
    if not len(parts) == len(sides) == len(parameters) or set(threshold_features(branch) or ()) != sides:
        return None
    if any(len(part.free_symbols & parameters) > 1 for part in parts):
        return None
    cross = [
        dict(zip(halves.inputs, unit_vector(k, halves.dimension, side)))
        for k in range(halves.dimension)
        for side in (sp.S.One, -sp.S.One)
    ]
    # The range of a new parameter stands for a formula in one coordinate's own parameters.
    declared = [c for c in branch.constraints if len(c.free_symbols) > 1 or not c.has(sp.Dummy)]
    found = halves.label(cross) if all(is_order(c, parameters) for c in declared) else None
    return ClassifierKind("box") if found and found.count == 2 ** len(cross) else None
