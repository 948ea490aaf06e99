"""The labelings that a class can give a sample."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT
from symbound.derivation.letters import Letter
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Derivation, Given, Lemma, Proof, listed, renamed, say
from symbound.errors import InputError, TooLargeError
from symbound.model.class_tree import FunctionClass, as_class
from symbound.model.classes import AllFunctions, FiniteClass
from symbound.model.columns import arranged
from symbound.model.sample import SampleLike
from symbound.model.setting import Setting
from symbound.model.statement import all_functions_given, finite_given, setting_givens
from symbound.model.value_sets import finite_values
from symbound.numerics.deadline import Deadline
from symbound.shattering.lemmas import ALL_FUNCTIONS
from symbound.shattering.search import find_labelings
from symbound.shattering.showing import labeling_table, listed_witnesses
from symbound.shattering.subject import CLASS, Subject

LABELINGS = Lemma(
    "labelings",
    "Definition",
    "The labelings of a sample are the distinct vectors (h(x_1), ..., h(x_n)) for h in the class.",
)
DISTINCT_ROWS = Lemma(
    "distinct-rows", "Count the rows", "The labelings of a listed class are its distinct rows."
)
_Listing = tuple[tuple[Given, ...], tuple[dict[str, Any], ...]]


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
    deadline = Deadline.after(timeout)
    sample = None if sample is None else arranged(sample, hypotheses)
    setting = Setting(as_class(hypotheses), sample)
    if setting.count is None or not isinstance(setting.dimension, int):
        raise InputError("Labelings need points. For the most on any n points, ask for the growth function.")
    h = Letter("h")
    vector = nt.Row(*(nt.Call(h, INPUT[i]) for i in range(1, min(setting.count, 2) + 1)))
    if setting.count > 2:
        vector = nt.Row(vector.args[0], nt.Mark("…"), nt.Call(h, INPUT[setting.count]))
    proof = Proof(nt.Bars(nt.Restriction(CLASS)))
    reason = say("Hypotheses that agree on every point of the sample count once.")
    proof.equals(nt.Bars(nt.Braces(nt.Chain(vector, ":", nt.Chain(h, "∈", CLASS)))), LABELINGS, reason)
    if isinstance(hypotheses, FiniteClass):
        givens, witness = _of_rows(hypotheses, setting, proof)
    elif isinstance(hypotheses, AllFunctions):
        givens, witness = _of_all_functions(hypotheses, setting, proof)
    else:
        givens, witness = _of_classifier(Subject.of(hypotheses, setting, setting.dimension), proof, deadline)
    result = result_of(
        Derivation("Labelings", (*givens, *setting_givens(setting)), tuple(proof.steps)),
        {"ask": "labelings", "class": hypotheses, "sample": sample, "timeout": timeout},
        setting.own_symbols,
    )
    # It may hold millions of labels, and no sum whose index could clash, so it is not searched for one.
    return replace(result, witness=renamed(witness, setting.own_symbols))


def _check_listing(count: int, size: int) -> None:
    if count * size > limits.LISTED_LABELS:
        raise TooLargeError(
            f"The list of labelings would hold more than {limits.LISTED_LABELS:,} labels. Use fewer points, "
            "or ask for the complexity or the growth function, which need no list."
        )


def _of_classifier(subject: Subject, proof: Proof, deadline: Deadline) -> _Listing:
    setting, classifier = subject.setting, subject.classifier
    found = find_labelings(classifier, setting.points(classifier.inputs), setting.facts, deadline)
    _check_listing(len(found.witnesses), found.size)
    table = labeling_table(found, classifier.outputs, setting)
    reason = listed([reason for _, reason in found.methods], " ")
    reason += say(" The table gives each labeling, with parameters that produce it.") if table else ()
    count = sp.Integer(len(found.witnesses))
    if found.doubtful:
        reason += say(" Another {} could be neither found nor ruled out.", len(found.doubtful))
    right = nt.within(count, count, count + len(found.doubtful))
    proof.equals(right, found.methods[-1][0], reason, table=table)
    return subject.givens, tuple(listed_witnesses(found, classifier.outputs, setting))


def _of_rows(finite: FiniteClass, setting: Setting, proof: Proof) -> _Listing:
    rows = setting.rows(finite._grid)
    if not all(value.is_Rational for row in rows for value in row):
        raise InputError("Counting labelings needs predictions that are rational numbers.")
    proof.equals(
        sp.Integer(len(rows)), DISTINCT_ROWS, say("The class is listed, so count its distinct rows.")
    )
    return (finite_given(CLASS, rows),), _without_parameters(rows)


def _of_all_functions(functions: AllFunctions, setting: Setting, proof: Proof) -> _Listing:
    values, groups = finite_values(functions, setting), setting.equal_points()
    _check_listing(len(values) ** min(len(groups), 64), setting.count or 0)
    reason = say(
        "Each of the {} distinct points gets any of {} values, and equal points get the same.",
        len(groups),
        len(values),
    )
    proof.equals(
        nt.Shown(nt.Power(len(values), len(groups)), sp.Integer(len(values) ** len(groups))),
        ALL_FUNCTIONS,
        reason,
    )
    group_of = {index: number for number, group in enumerate(groups) for index in group}
    rows = [
        tuple(choice[group_of[i]] for i in range(len(group_of)))
        for choice in product(values, repeat=len(groups))
    ]
    return (all_functions_given(CLASS, functions),), _without_parameters(rows)


def _without_parameters(rows: Sequence[tuple[sp.Expr, ...]]) -> tuple[dict[str, Any], ...]:
    return tuple({"labeling": row, "parameters": {}} for row in rows)
