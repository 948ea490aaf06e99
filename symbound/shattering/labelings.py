"""The labelings that a class can give a sample."""

from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.indices import INPUT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Proof, listed, renamed, say
from symbound.errors import InputError
from symbound.lemmas.counting_lemmas import LABELINGS
from symbound.model.class_tree import FunctionClass, as_class
from symbound.model.column_order import with_ordered_columns
from symbound.model.problem_statement import setting_givens
from symbound.model.sample import SampleLike
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort, Guarantee
from symbound.shattering.class_goals import (
    Finding,
    LabelingCount,
)
from symbound.shattering.classifier_problem import CLASS, classifier_of
from symbound.shattering.labeling_search import find_labelings
from symbound.shattering.labeling_tables import labeling_table, listed_witnesses
from symbound.solving.context import Context
from symbound.solving.planner import method, solve


def labelings(
    hypotheses: FunctionClass, sample: SampleLike | None = None, *, timeout: float | None = limits.SECONDS
) -> Result:
    """The labelings that classifiers can give a sample.

    They are the distinct vectors (h(x_1), ..., h(x_n)) for h in the class.

    Parameters
    ----------
    hypotheses, sample
        The class and the points. A `FiniteClass` needs no points.
    timeout
        The seconds for searches, or None for no limit.

    Returns
    -------
    Result
        The value is their number. The witness lists them, each as
        {"labeling": labels, "parameters": values that give them}.

    Examples
    --------
    >>> import symbound as sb
    >>> r = sb.labelings(sb.classes.thresholds(), [1, 2])
    >>> r.value, sorted(each["labeling"] for each in r.witness)
    (3, [(-1, -1), (-1, 1), (1, 1)])
    """
    effort = Effort.of(timeout=timeout)
    sample = None if sample is None else with_ordered_columns(sample, hypotheses)
    setting = Setting(as_class(hypotheses), sample)
    if setting.count is None or not isinstance(setting.dimension, int):
        raise InputError("Labelings need points. For the most on any n points, ask for the growth function.")
    h = AuxiliarySymbol("h")
    vector = nt.Row(*(nt.Call(h, INPUT[i]) for i in range(1, min(setting.count, 2) + 1)))
    if setting.count > 2:
        vector = nt.Row(vector.args[0], nt.Mark("…"), nt.Call(h, INPUT[setting.count]))
    proof = Proof(nt.Bars(nt.Restriction(CLASS)))
    reason = say("Hypotheses that agree on every point of the sample count once.")
    proof.equals(nt.Bars(nt.Braces(nt.Chain(vector, ":", nt.Chain(h, "∈", CLASS)))), LABELINGS, reason)
    context = Context(setting, effort)
    found = solve(LabelingCount(context, hypotheses, proof))
    result = result_of(
        Derivation("Labelings", (*context.givens, *setting_givens(setting)), tuple(proof.steps)),
        {"ask": "labelings", "class": hypotheses, "sample": sample, "timeout": timeout},
        setting.own_symbols,
    )
    # It may hold millions of labels, and no sum whose index could clash, so it is not searched for one.
    return replace(result, witness=renamed(found.witness, setting.own_symbols))


@method(LabelingCount, Guarantee.ENCLOSURE, rank=10)
def labelings_by_search(goal: LabelingCount) -> Finding | None:
    """List the labelings of a formula. The count is exact unless some could not be decided."""
    setting = goal.setting
    if not goal.is_formula:
        return None
    classifier = classifier_of(goal.hypotheses, setting, int(setting.dimension), goal.context.givens)
    found = find_labelings(classifier, setting.points(classifier.inputs), goal.context)
    goal.check_listing(len(found.witnesses))
    table = labeling_table(found, classifier.outputs, setting)
    reason = listed([reason for _, reason in found.methods], " ")
    reason += say(" The table gives each labeling, with parameters that produce it.") if table else ()
    count = sp.Integer(len(found.witnesses))
    if found.doubtful:
        reason += say(" Another {} could be neither found nor ruled out.", len(found.doubtful))
    right = nt.within(count, count, count + len(found.doubtful))
    goal.proof.equals(right, found.methods[-1][0], reason, table=table)
    return Finding(listed_witnesses(found, classifier.outputs, setting))
