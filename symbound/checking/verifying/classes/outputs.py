"""Find the two values that a classifier predicts."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.classes.combined import Combined, Mapped
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown
from symbound.checking.verifying.evaluation.node_inspection import kind, mark_name, nodes
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.derivation import notation as nt
from symbound.derivation.steps import Given
from symbound.model.labels import SIGNS

ZERO_AND_ONE = (sp.S.Zero, sp.S.One)
_SWITCHES = {"sign": SIGNS, "indicator": ZERO_AND_ONE}
_MOST_SWITCHES, _TRIED = 4, 32


def predicted(scope: Scope, family: fa.Family) -> list[sp.Expr]:
    """Return the one or two values that a class predicts, in order. Empty if it may have more."""
    return scope.world.remembered(("predicted", family), lambda: _predicted(scope, family))


def output_pair(scope: Scope, family: fa.Family) -> tuple[Array, Array] | None:
    """Return a classifier's two outputs, whether it is a condition or a formula with two values."""
    if stated := family.outputs(scope):
        return stated
    ends = [scope.value(end) for end in predicted(scope.world.scope(), family)]
    return (ends[0], ends[1]) if len(ends) == 2 else None


def _predicted(scope: Scope, family: fa.Family) -> list[sp.Expr]:
    with suppress(Unknown):
        if len(values := _values(scope, family)) <= 2 and np.isfinite(list(values)).all():
            return [sp.Rational(value).limit_denominator(10**9) for value in sorted(values)]
    return []


def _values(scope: Scope, family: fa.Family) -> set[float]:
    if pair := family.outputs(scope):
        return {ar.floats(end).item() for end in pair}
    if isinstance(family, Combined) and family.operation == "union":
        return {value for part in family.parts for value in _values(scope, part)}
    if isinstance(family, Mapped) and len(family.parts) == 1:
        ((name, inner),) = family.parts.items()
        mapped = (scope.bound({name: np.array([k])}).value(family.formula) for k in _values(scope, inner))
        return {ar.floats(value).item() for value in mapped}
    if not isinstance(family, fa.Formula):
        raise Unknown("the predictions are not plain from the class's form")
    switches = [k for k in dict.fromkeys(nodes(family.formula, "Call")) if mark_name(k.args[0]) in _SWITCHES]
    if len(switches) > _MOST_SWITCHES or kind(family.formula) == "Cases":
        raise Unknown("the formula has too many cases")
    region, values = family.region(scope), set[float]()
    names = region.names(region.cloud(_TRIED))
    x = scope.world.random(16).normal(size=(_TRIED, scope.world.dimension))
    # Each switch is set both ways, since no point that is tried need fall on each side of it.
    for setting in product(*(_SWITCHES[str(mark_name(k.args[0]))] for k in switches)):
        fixed = replace(family, formula=family.formula.xreplace(dict(zip(switches, setting))))
        values.update(ar.floats(fixed.predict(scope, names, x)).ravel().tolist())
    return values


def stated_coding(givens: Iterable[Given]) -> dict[sp.Basic | str, sp.Expr]:
    """Return the number that the derivation says it reads each label as."""
    return {
        nt.plain(label) if isinstance(label, sp.Basic) else f"word {index}": nt.plain(part)
        for given in givens
        if given.label == "Labels"
        for index, (label, before, part) in enumerate(zip(given.words, given.words[1:], given.words[2:]))
        if isinstance(before, str) and before.endswith("is read as ") and isinstance(part, sp.Basic)
    }
