"""The lines that state the problem: the class, the sample, the constants and the convention."""

from collections.abc import Iterator

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.steps import Given, Prose, listed, say
from symbound.model.sample import Sample
from symbound.model.setting import SIZE, Setting
from symbound.model.written import written, written_clauses
from symbound.suprema.conventions import Convention

_SHOWN_POINTS = 12
_SHOWN_COLUMNS = 12


def setting_givens(setting: Setting) -> Iterator[Given]:
    if setting.sample is not None:
        yield _sample(setting, setting.sample)
    constants = setting.constants
    conditions = [nt.Chain(sp.Symbol(name), ">", 0) for name in constants.positive_by_default]
    conditions += map(written, constants.clauses)
    described = {*constants.radii, *(name for clause in constants.clauses for name in clause.names())}
    if real := sorted(constants.names - described):
        conditions.append(nt.Chain(nt.Listing(*map(sp.Symbol, real)), "∈", nt.Mark("R")))
    if conditions:
        yield Given("Constants", say("{}.", listed([(condition,) for condition in conditions])))
    if assumed := list(dict.fromkeys(setting.knowledge.assumed)):
        yield Given("Assumed", say("The answer holds where {}.", nt.Listing(*assumed)))


def convention_given(convention: Convention) -> Given:
    absolute = "the absolute value of the sum" if convention.is_absolute else "no absolute value"
    name = "Bartlett-Mendelson" if convention.numerator == 2 else convention.name.capitalize()
    return Given(
        "Convention",
        say(
            '{} ("{}"): the factor {}, and {}.',
            name,
            convention.name,
            nt.Over(convention.numerator, SIZE),
            absolute,
        )
        if convention.numerator == 2
        else say("The {} one: the factor {}, and {}.", convention.name, nt.Over(1, SIZE), absolute),
    )


def _sample(setting: Setting, sample: Sample) -> Given:
    space = nt.Mark("R") if setting.dimension == 1 else nt.Power(nt.Mark("R"), setting.dimension)
    size = setting.count
    if size is None:
        words = say("Any {} points {}", SIZE, nt.Chain(INPUT[POINT], "∈", space))
    else:
        words = say("{} point{} in {}", nt.Chain(SIZE, "=", size), "s" * (size > 1), space)
    words += say(", with {}", written_clauses(sample._support)) if sample._support else ()
    words += (*_source(sample), ".")
    if setting.dimension != 1:
        words += say(" Coordinate {} of point {} is {}.", sp.Symbol("j"), POINT, INPUT[POINT, sp.Symbol("j")])
    if size is None:
        return Given("Sample", words)
    few = size <= _SHOWN_POINTS
    points = [
        *map(setting.point, range(size if few else 2)),
        *(() if few else (nt.Mark("…"), setting.point(size - 1))),
    ]
    if labels := setting.labels_used():
        words += say(" The labels are {}.", nt.Chain(sp.Symbol("y"), "=", nt.Row(*labels)))
    return Given("Sample", words, nt.Chain(nt.Script("D"), "=", nt.Row(*points)))


def _source(sample: Sample) -> Prose:
    source = sample._source
    if not source:
        return ()
    names = [str(name) for name in source["inputs"]]
    columns = ", ".join(names if len(names) <= _SHOWN_COLUMNS else [*names[:3], "…", names[-1]])
    label = f" The label is the column {source['label']}" if source.get("label") else ""
    return say(
        ": all rows of {}. The inputs are the column{} {}{}",
        str(source["file"]),
        "s" * (len(names) > 1),
        columns,
        label and "." + label,
    )
