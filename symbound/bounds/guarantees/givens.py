"""The statement of the problem at the top of a bound's derivation."""

from collections.abc import Iterator

import sympy as sp

from symbound.bounds.guarantees.case import Case
from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, Prose, say
from symbound.model.classes import FiniteClass
from symbound.model.setting import SIZE
from symbound.model.statement import constant_givens, setting_givens
from symbound.model.written import written_clauses
from symbound.suprema.rewriting import CLASS


def case_givens(case: Case) -> Iterator[Given]:
    """Yield the lines that state the class, the data and the cost."""
    if case.hypotheses is None:
        kind = " of classifiers" if case.is_zero_one and case.margin is None else ""
        yield Given("Class", say("Any class {}{}.", CLASS, kind))
    elif isinstance(case.hypotheses, FiniteClass):
        rows = len(case.hypotheses._grid.cells)
        yield Given("Class", say("{} holds the {} hypotheses whose predictions were listed.", CLASS, rows))
    else:
        yield from case.context.givens
    if case.distribution:
        yield case.distribution._given()
    if case.observed and case.sample:
        yield from setting_givens(case.observed.setting)
    else:
        yield Given("Sample", _any_sample(case))
        yield from constant_givens(case.setting)
    if (name := case.own_symbols.get(SIZE, SIZE)).name != SIZE.name:
        yield Given("Size", say("In the lines below, {} stands for {}.", SIZE, name))
    yield from case.loss.givens() if case.loss else ()
    if case.cost and case.margin is None:
        yield case.cost._given()


def _any_sample(case: Case) -> Prose:
    size = SIZE if case.size == SIZE else nt.Chain(SIZE, "=", case.size)
    clauses = case.setting.sample._support if case.setting.sample and not case.distribution else ()
    where = say(", with {}", written_clauses(clauses)) if clauses else ()
    return say("{} labelled points {}{}.", size, nt.Row(*sp.symbols("x y")), where)
