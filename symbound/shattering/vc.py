"""The VC dimension, proved by a shattered set and an upper bound."""

from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import COORDINATE, INPUT, POINT
from symbound.derivation.letters import Letter
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Derivation, Given, Lemma, Proof, Prose, Table, listed, say
from symbound.errors import InputError
from symbound.model.class_tree import FunctionClass
from symbound.model.classes import AllFunctions, FiniteClass
from symbound.model.setting import SIZE, Setting
from symbound.model.statement import all_functions_given, finite_given
from symbound.model.value_sets import finite_values
from symbound.numerics.deadline import Deadline
from symbound.shattering.any_dimension import Form, form_in_any_dimension
from symbound.shattering.ceilings import Ceiling, ceiling, extreme_points_ceiling, vector_space_ceiling
from symbound.shattering.halves import Halves
from symbound.shattering.lemmas import ALL_FUNCTIONS, SHATTERED_SET
from symbound.shattering.listed import EVERY_SUBSET, best_subset
from symbound.shattering.showing import labeling_table, listed_witnesses
from symbound.shattering.subject import (
    CLASS,
    NOT_A_CLASSIFIER,
    Subject,
    domain_givens,
    setting_without_points,
)

VC_DIMENSION = Lemma(
    "vc-dimension",
    "Definition",
    "A set is shattered if every labeling of it is given by some hypothesis. The VC dimension is the "
    "largest size of a shattered set.",
)
BOTH_HALVES = Lemma(
    "both-halves", "Put the halves together", "A quantity lies between a lower and an upper bound on it."
)
VC_SINE = Lemma(
    "vc-sine",
    "Sets of every size are shattered",
    "The signs of sin(2^i t) for i = 0, 1, 2, ... are the binary digits of t/(2π), so they can be anything.",
    ("the frequency can be any small positive number",),
)
_SOME_SET = (
    "Some set of {} is shattered: for every labeling of it, some hypothesis gives that labeling. "
    "One such set is enough. "
)


def vc_dimension(
    hypotheses: FunctionClass, *, dimension: int | None = None, timeout: float | None = limits.SECONDS
) -> Result:
    """The VC dimension, with a shattered set.

    That is the size of the largest set on which the class gives every labeling.

    Parameters
    ----------
    hypotheses
        A class of classifiers with two outputs.
    dimension
        That of the points, where the class leaves it open.
    timeout
        The seconds for searches, or None for no limit.

    Returns
    -------
    Result
        The witness is {"points": a shattered set, "labelings": a hypothesis for each labeling}. If no
        upper bound meets the size of that set, the result is an enclosure or a lower bound.

    Examples
    --------
    >>> import symbound as sb
    >>> sb.vc_dimension(sb.classes.intervals()).value
    2
    >>> sb.vc_dimension(sb.classes.half_spaces()).value
    d + 1
    """
    deadline, setting = Deadline.after(timeout), setting_without_points(hypotheses, dimension)
    proof = Proof(nt.Call(nt.Mark("VC"), CLASS))
    reason = say(
        "A set is shattered if for every labeling of it there is some hypothesis that gives it. So a lower "
        "bound needs some set and every labeling. An upper bound needs every set, and for each of them some "
        "labeling."
    )
    shattered = nt.Chain(nt.Growth(CLASS, SIZE), "=", nt.Power(2, SIZE))
    reason += say(" Here {} is the most labelings of any {} points.", nt.Growth(CLASS, SIZE), SIZE)
    proof.equals(nt.Product(nt.Mark("sup"), nt.Braces(nt.Chain(SIZE, ":", shattered))), VC_DIMENSION, reason)
    witness: dict[str, Any] | None = None
    remarks: list[Prose] = []
    if isinstance(hypotheses, AllFunctions):
        if len(finite_values(hypotheses, setting)) != 2:
            raise InputError(NOT_A_CLASSIFIER)
        givens: tuple[Given, ...] = (all_functions_given(CLASS, hypotheses),)
        proof.equals(
            sp.oo,
            ALL_FUNCTIONS,
            say("Every labeling of every set of distinct points is a function in the class."),
        )
    elif isinstance(hypotheses, FiniteClass):
        givens, witness = _of_rows(hypotheses, setting, proof)
    elif isinstance(setting.dimension, int):
        halves = Halves(Subject.of(hypotheses, setting, setting.dimension), deadline)
        givens, witness = halves.subject.givens, _of_classifier(halves, proof, remarks)
    else:
        form, givens = form_in_any_dimension(hypotheses, setting, deadline)
        _in_any_dimension(form, setting.dimension, proof)
    return result_of(
        Derivation("VC dimension", (*givens, *domain_givens(setting)), tuple(proof.steps), tuple(remarks)),
        {"ask": "vc", "class": hypotheses, "dimension": dimension, "timeout": timeout},
        setting.own_symbols,
        witness=witness,
    )


def _conclude(
    proof: Proof, lower: sp.Expr, why: Prose, upper: Ceiling | None, table: Table | None = None
) -> None:
    """Add the lower bound from a shattered set and, if there is one, the upper bound."""
    size = say("{} {}", lower, "point" if lower == 1 else "points")
    proof.bounds(
        "≥",
        lower,
        SHATTERED_SET,
        say(_SOME_SET, size) + why if lower != 0 else say("The empty set is always shattered."),
        table=table,
    )
    if upper:
        proof.bounds("≤", upper.value, upper.lemma, upper.reason)
        reason = say(
            "The two bounds meet."
            if lower == upper.value
            else "The two bounds do not meet, so the answer lies between them."
        )
        proof.equals(nt.within(lower, lower, upper.value), BOTH_HALVES, reason)


def _of_classifier(halves: Halves, proof: Proof, remarks: list[Prose]) -> dict[str, Any] | None:
    subject = halves.subject
    if halves.is_sine:
        i, a, t = POINT, Letter("a"), Letter("t")
        reason = say(
            "Take points {} for {}, with {} so large that the angle {} at {} can be anywhere in {}. The "
            "angle at {} is {}, and its sine is positive when binary digit {} of {} is 0. So for every "
            "labeling, some choice of digits gives it.",
            nt.Chain(INPUT[i], "=", nt.Product(nt.Power(2, i - 1), a)),
            nt.Chain(i, "=", nt.Listing(1, nt.Mark("…"), SIZE)),
            nt.Bars(a),
            t,
            INPUT[1],
            nt.Span(0, 2 * sp.pi, "()"),
            INPUT[i],
            nt.Product(nt.Power(2, i - 1), t),
            i,
            nt.Over(t, 2 * sp.pi),
        )
        proof.equals(sp.oo, VC_SINE, reason)
        return None
    shattered, upper = halves.both
    outputs, setting = subject.classifier.outputs, subject.setting
    table = labeling_table(shattered.found, outputs, setting) if shattered.found else None
    words = [say("Take the points {}.", subject.written(shattered.points)), shattered.how]
    if shattered.found:
        place = "table" if table else "result's witness"
        words.append(say("The {} has a hypothesis for each of the {} labelings.", place, shattered.count))
    why = listed([sentence for sentence in words if sentence], " ")
    _conclude(proof, sp.Integer(len(shattered.points)), why, upper, table)
    if upper is None:
        remarks.append(
            say("No theorem applies and the solver gave no refutation, so larger sets may be shattered too.")
        )
    labelings = shattered.found and tuple(listed_witnesses(shattered.found, outputs, setting))
    return {"points": subject.plain(shattered.points), "labelings": labelings}


def _of_rows(finite: FiniteClass, setting: Setting, proof: Proof) -> tuple[tuple[Given, ...], dict[str, Any]]:
    rows = setting.rows(finite._grid)
    chosen: tuple[int, ...] = ()
    for size in range(1, len(rows[0]) + 1):
        count, subset = best_subset(rows, size)
        if count < 2**size:
            break
        chosen = subset
    why = (
        say("The rows show every labeling on the points {}.", nt.Listing(*(INPUT[k + 1] for k in chosen)))
        if chosen
        else ()
    )
    _conclude(
        proof,
        sp.Integer(len(chosen)),
        why,
        ceiling(len(chosen), EVERY_SUBSET, say("Every subset of that size was tried.")),
    )
    shown = {tuple(row[k] for k in chosen): row for row in rows}
    labelings = tuple({"labeling": labels, "parameters": {"f": row}} for labels, row in shown.items())
    return (finite_given(CLASS, rows),), {
        "points": tuple(sp.Integer(k + 1) for k in chosen),
        "labelings": labelings,
    }


def _in_any_dimension(form: Form, d: sp.Symbol, proof: Proof) -> None:
    """Prove the VC dimension of boxes or half-spaces in a symbolic dimension d."""
    e, first, dots, last = (
        sp.IndexedBase(Letter("e"))[COORDINATE],
        INPUT[POINT, 1],
        nt.Mark("…"),
        INPUT[POINT, d],
    )
    if form.kind == "box":
        why = say(
            "Take the unit vectors {} and their negatives. Let the box reach along each half-axis to {} if "
            "that point is to be positive, and to {} if not.",
            e,
            sp.Integer(2),
            sp.S.Half,
        )
        upper = extreme_points_ceiling(2 * d, nt.Listing(-first, first, dots, -last, last), is_opposite=False)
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
        upper = vector_space_ceiling(d + 1, nt.Listing(1, first, dots, last))
    else:
        why = say(
            "Take the unit vectors {}. The sign of weight {} sets the label of {} and of no other.",
            e,
            COORDINATE,
            e,
        )
        upper = vector_space_ceiling(d, nt.Listing(first, dots, last))
    _conclude(proof, upper.value, why, upper)
