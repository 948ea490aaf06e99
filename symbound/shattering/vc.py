"""The VC dimension, proved by a shattered set and an upper bound."""

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Proof, listed, say
from symbound.lemmas.counting_lemmas import VC_DIMENSION
from symbound.model.class_tree import FunctionClass
from symbound.model.setting import SIZE
from symbound.numerics.effort import Effort, Guarantee
from symbound.shattering.class_goals import (
    Finding,
    VCDimension,
)
from symbound.shattering.classifier_problem import (
    CLASS,
    domain_givens,
    setting_without_points,
)
from symbound.shattering.labeling_tables import labeling_table
from symbound.solving.context import Context
from symbound.solving.planner import method, solve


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
    effort, setting = Effort.of(timeout=timeout), setting_without_points(hypotheses, dimension)
    context, proof = Context(setting, effort), Proof(nt.Call(nt.Mark("VC"), CLASS))
    reason = say(
        "A set is shattered if for every labeling of it there is some hypothesis that gives it. So a lower "
        "bound needs some set and every labeling. An upper bound needs every set, and for each of them some "
        "labeling."
    )
    shattered = nt.Chain(nt.Growth(CLASS, SIZE), "=", nt.Power(2, SIZE))
    reason += say(" Here {} is the most labelings of any {} points.", nt.Growth(CLASS, SIZE), SIZE)
    proof.equals(nt.Product(nt.Mark("sup"), nt.Braces(nt.Chain(SIZE, ":", shattered))), VC_DIMENSION, reason)
    found = solve(VCDimension(context, hypotheses, proof))
    givens = (*context.givens, *domain_givens(setting))
    return result_of(
        Derivation("VC dimension", givens, tuple(proof.steps), found.remarks),
        {"ask": "vc", "class": hypotheses, "dimension": dimension, "timeout": timeout},
        setting.own_symbols,
        witness=found.witness,
    )


@method(VCDimension, Guarantee.ENCLOSURE, rank=10)
def vc_by_search(goal: VCDimension) -> Finding | None:
    """Search for a large shattered set, and for a reason why none is larger."""
    if (halves := goal.halves) is None:
        return None
    shattered, upper = halves.both
    table = (
        labeling_table(shattered.found, halves.classifier.outputs, goal.setting) if shattered.found else None
    )
    words = [say("Take the points {}.", halves.written(shattered.points)), shattered.how]
    if shattered.found:
        place = "table" if table else "result's witness"
        words.append(say("The {} has a hypothesis for each of the {} labelings.", place, shattered.count))
    why = listed([sentence for sentence in words if sentence], " ")
    goal.conclude(sp.Integer(len(shattered.points)), why, upper, table)
    caveat = say("No theorem applies and the solver gave no refutation, so larger sets may be shattered too.")
    return Finding(halves.witness(shattered), () if upper else (caveat,))
