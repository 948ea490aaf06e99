"""The steps that compute a nested quantity of a counterexample, with a table of its terms."""

from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import TypeAlias

import sympy as sp

from symbound import limits
from symbound.checking.falsifying.claim_statement import support_point, written_rows, written_sample
from symbound.checking.falsifying.listed_quantities import restricted
from symbound.checking.falsifying.nested_values import Place, Term
from symbound.checking.falsifying.quantities import GHOST, SAMPLE, SIGNS, Nested, Quantity
from symbound.checking.falsifying.quantity_steps import combination, quantity_steps, with_value
from symbound.checking.falsifying.trial import Trial
from symbound.derivation import notation as nt
from symbound.derivation.steps import Proof, Prose, Step, Table, listed, say
from symbound.language.syntax import Node
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.listing_lemmas import READ_OFF
from symbound.lemmas.sample_lemmas import MULTISETS
from symbound.lemmas.sign_lemmas import ENUMERATION

_TABLE_ROWS = 40
_Cell: TypeAlias = sp.Basic | str
_Heading: TypeAlias = Prose | Quantity | Nested


def formula_steps(trial: Trial, formulas: Sequence[Node]) -> list[Step]:
    """Return the steps that compute each quantity in the formulas once, the inner ones first."""
    quantities = dict.fromkeys(each for formula in formulas for each in _in_order(trial, formula))
    return [
        step
        for each in quantities
        for step in (quantity_steps(trial, each) if isinstance(each, Quantity) else _steps(trial, each))
    ]


def _in_order(trial: Trial, formula: Node, has_sample: bool = True) -> Iterator[Quantity | Nested]:
    """Yield the quantities in the formula that have one value in this case."""
    for quantity in trial.claim.quantities.within(formula).values():
        if quantity.function == "every":
            continue
        for inner in quantity.formulas if isinstance(quantity, Nested) else ():
            yield from _in_order(trial, inner, has_sample and quantity.function not in ("E", "P"))
        if quantity.needs <= ({SAMPLE} if has_sample else set()) and quantity.function != "erm":
            yield quantity


def _steps(trial: Trial, quantity: Nested) -> list[Step]:
    proof, value, place = Proof(quantity.written()), trial.measure(quantity).value, trial.place
    if quantity.function == "binomials":
        proof.equals(value, EVALUATION, say("Add up the binomial coefficients."))
    elif quantity.function == "cover":
        reason = say(
            "Each member is within root-mean-square distance {} of one of {}, and no fewer members will do.",
            trial.nested.number(quantity.formulas[0], place),
            written_rows(trial.nested.cover(quantity, place)),
        )
        proof.equals(value, READ_OFF, reason)
    elif quantity.function == "growth":
        subset, rows = trial.nested.growth(quantity, place)
        reason = say(
            "The class is defined on the support alone, and a repeated point adds nothing. On {} it has "
            "the vectors {}, and no other choice of points gives more.",
            written_sample(subset),
            written_rows(rows),
        )
        proof.equals(value, READ_OFF, reason)
    else:
        terms = trial.nested.terms(quantity, place)
        table, legend = _table(trial, quantity, terms)
        lemma = {"E": MULTISETS, "P": MULTISETS, "Esigma": ENUMERATION}.get(quantity.function, EVALUATION)
        reason = say(_lead(trial, quantity)) + legend
        proof.equals(with_value(_combination(quantity, terms, value), value), lemma, reason, table=table)
    return proof.steps


def _lead(trial: Trial, quantity: Nested) -> str:
    if quantity.ranges:
        once = ", and count those that agree on the sample once" * (quantity.function == "sum")
        return f"Go through the members{once}."
    match quantity.function:
        case "Esigma":
            return "Go through the sign vectors, which are equally likely."
        case "risk":
            return "Go through the points of the support, and weight each by its probability."
        case "E" | "P":
            order = " A sample stands for all orders of its points." * (trial.case.size > 1)
            if quantity.function == "P":
                return f"Add up the probabilities of the samples for which the event happens.{order}"
            return f"Go through the samples, and weight each by its probability.{order}"
    return "Go through the points of the sample."


def _combination(quantity: Nested, terms: Sequence[Term], value: sp.Expr) -> sp.Expr:
    function = quantity.function
    if function == "P":
        parts = [term.weight for term in terms if term.value]
    elif function in ("E", "Esigma", "risk"):
        pairs = [(term.value, term.weight) for term in terms]
        if len(pairs) > 4:
            totals: Counter[sp.Expr] = Counter()
            for each, weight in pairs:
                totals[each] += weight
            pairs = list(totals.items())
        parts = [each if weight == 1 else nt.Product(weight, nt.Shown(each, each)) for each, weight in pairs]
    else:
        parts = [term.value for term in terms]
    if not 0 < len(parts) <= limits.SHOWN_TERMS:
        return value
    return combination({"sup": "max", "inf": "min"}.get(function, function), tuple(parts))


def _table(trial: Trial, quantity: Nested, terms: Sequence[Term]) -> tuple[Table | None, Prose]:
    """Return a table with a row for each term, and the words that explain its columns."""
    if len(terms) > _TABLE_ROWS:
        return None, ()
    (formula,) = quantity.formulas
    rows = [_which(trial, quantity, term) | dict(_parts(trial, formula, [term.place])) for term in terms]
    # A part with a step of its own needs no column, and one that is the whole term is the last column.
    skipped = [*_in_order(trial, formula, quantity.function not in ("E", "P"))]
    skipped += trial.claim.quantities.within(formula).values() if formula.kind == "name" else ()
    keys = [
        key for key in rows[0] if key not in skipped or (isinstance(key, Nested) and key.function == "erm")
    ]
    free = (sp.Symbol(each) for each in ascii_uppercase if each not in "DEFGHNPR")
    taken = {name[0] for name in trial.claim.names}
    parts = [key for key in keys if not isinstance(key, tuple)]
    letters = dict(zip(parts, (letter for letter in free if letter.name not in taken)))
    keys = [key for key in keys if isinstance(key, tuple) or key in letters]
    last = "happens" if quantity.function == "P" else "value"
    header = (*(key if isinstance(key, tuple) else (letters[key],) for key in keys), say(last))
    values = [("yes" if term.value else "no") if quantity.function == "P" else term.value for term in terms]
    table = Table(header, tuple((*(row[key] for key in keys), value) for row, value in zip(rows, values)))
    term = trial.claim.quantities.written(formula, quantity.inner_writer)
    legend = say(" The value is that of {}.", term) if quantity.function != "P" else ()
    if letters:
        named = [say("{} for {}", letter, _heading(key)) for key, letter in letters.items()]
        legend += say(" Write {}.", listed(named, ", "))
        if any(isinstance(rows[0][key], nt.Listing) for key in letters):
            legend += say(" A list has one entry for each member, in the order of the class.")
    return table, legend


def _heading(part: Quantity | Nested) -> Prose:
    if isinstance(part, Nested) and part.function == "erm":
        return say("the members of {} with the least mean", part.writer.as_class(part.typed.children[0]))
    return (part.written(),)


def _which(trial: Trial, quantity: Nested, term: Term) -> dict[_Heading, _Cell]:
    """Return the cells that say which term a row is about, by their headings."""
    place = term.place
    if quantity.ranges:
        shown = place.sample if quantity.function == "sum" else range(trial.case.width)
        rows = restricted([place.members[name] for name in quantity.ranges], shown)
        return {say("member {}", sp.Symbol(name)): nt.row(row) for name, row in zip(quantity.ranges, rows)}
    if quantity.function == "Esigma":
        return {say("signs"): nt.row(tuple(map(nt.Signed, place.signs)))}
    cells: dict[_Heading, _Cell] = {}
    if term.column is not None:
        cells[say("point")] = support_point(term.column) if trial.case.masses else sp.Integer(term.column + 1)
    else:
        cells[say("sample")] = written_sample(place.sample)
        if place.ghost:
            cells[say("second sample")] = written_sample(place.ghost)
    if quantity.function in ("E", "P", "risk"):
        cells[say("probability")] = term.weight
    return cells


def _parts(trial: Trial, formula: Node, places: list[Place]) -> Iterator[tuple[Quantity | Nested, _Cell]]:
    """Yield the quantities inside a term with their values. Under a supremum there is one for each member."""
    nested = trial.nested
    for part in trial.claim.quantities.within(formula).values():
        if isinstance(part, Nested) and part.function == "erm":
            best = list(map(nt.row, nested.best(part, places[0])))
            yield part, nt.joined("or", best) if best[1:] else best[0]
            continue
        if isinstance(part, Nested) and (part.ranges or part.is_over_points or part.function == "ghost"):
            inner = [k for place in places for k, _ in nested.places(part, place)] if part.ranges else places
            if len(inner) <= 4:
                yield from _parts(trial, part.formulas[0], inner)
        if part.function != "ghost":
            is_single = part.needs <= {SAMPLE, GHOST, SIGNS} or len(places) == 1
            values = [nested.value(part, place) for place in (places[:1] if is_single else places)]
            yield part, values[0] if is_single else nt.Listing(*values)
