"""The steps that compute one quantity of a counterexample."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase

import sympy as sp

from symbound import limits
from symbound.checking.falsifying import listed_quantities
from symbound.checking.falsifying.claim_statement import bound_name, leaf_given, named_leaves, written_rows
from symbound.checking.falsifying.class_expressions import (
    ClassVariable,
    Mapped,
    SingleFunction,
    has_hull,
    variable_name,
    written_set,
    written_term,
)
from symbound.checking.falsifying.quantities import CONVENTIONS, OVER_POINTS, Quantity
from symbound.checking.falsifying.trial import Measurement, Trial
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import class_symbol
from symbound.derivation.indices import INPUT, POINT, SIGMA
from symbound.derivation.steps import Equation, Proof, Prose, Step, Table, at, renamed, say
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.calculus_lemmas import CONVEX_HULL
from symbound.lemmas.listing_lemmas import LIST_MEMBERS, LISTED_COMPLEXITY, READ_OFF
from symbound.model.class_tree import FunctionClass, Hull, Union
from symbound.model.function_classes import FiniteClass
from symbound.model.problem_statement import name_classes
from symbound.model.setting import SIZE
from symbound.suprema.conventions import convention_named
from symbound.suprema.rewrites import CLASS, FUNCTION


def quantity_steps(trial: Trial, quantity: Quantity) -> list[Step]:
    """Return the steps that compute the quantity in this trial."""
    trial = trial.on(trial.case.sample)
    measured = trial.measure(quantity)
    if measured.result is not None:
        return _borrowed(trial, quantity, measured)
    proof = Proof(quantity.written())
    if formula := measured.formula:
        proof.equals(formula.form, formula.lemma, formula.reason, bindings=formula.bindings)
        if formula.form.has(SIZE):
            ends = (
                [sp.Float(end) for end in (measured.bounds.low, measured.bounds.high)]
                if measured.bounds
                else ()
            )
            value = nt.Within(measured.value, *ends) if ends else measured.value
            proof.equals(value, EVALUATION, say("Put in {}.", nt.Chain(SIZE, "=", trial.case.size)))
        return proof.steps
    if quantity.function in OVER_POINTS and isinstance(quantity.term, SingleFunction):
        form = combination(quantity.function, measured.rows[0])
        proof.equals(with_value(form, measured.value), EVALUATION, say("Put in the points."))
        return proof.steps
    _list_members(trial, quantity, measured.rows, proof)
    if quantity.function in CONVENTIONS:
        _average(quantity, measured, proof)
    else:
        form, reason = _read_off(quantity, measured)
        proof.equals(with_value(form, measured.value), READ_OFF, reason)
    return proof.steps


def with_value(form: sp.Expr, value: sp.Expr) -> sp.Expr:
    """Show a formula as "formula = value", unless it is the value already."""
    return value if form == value else nt.Shown(nt.Chain(form, "=", value), value)


def combination(function: str, values: tuple[sp.Expr, ...]) -> sp.Expr:
    """Write the values joined as the function joins them. Any other function adds them."""
    if len(values) == 1:
        return values[0]
    if function in ("max", "min"):
        return (nt.Largest if function == "max" else nt.Smallest)(*values)
    if function == "prod":
        return nt.Product(*(nt.Shown(value, value) for value in values))
    return nt.Over(nt.Terms(*values), len(values)) if function == "mean" else nt.Terms(*values)


def _list_members(trial: Trial, quantity: Quantity, rows: listed_quantities.Rows, proof: Proof) -> None:
    term, bound = quantity.term, trial.claim.bindings.classes

    def is_stated(part: FunctionClass) -> bool:
        if not isinstance(part, ClassVariable) or trial.claim.is_random:
            return False
        hypotheses = bound.get(part.node.text)
        return hypotheses is None or (isinstance(hypotheses, FiniteClass) and not hypotheses._constants.names)

    if is_stated(term) or proof.current == quantity.written(written_rows(rows)):
        return
    parts, forms = [], {}
    for part in _inside_out(term):
        function = part.node if isinstance(part, SingleFunction) else None
        if is_stated(part) or isinstance(part, Hull) or (function and not function.names()):
            continue
        parts.append(part)
        if part is not term and not (function and function.kind == "name"):
            members = trial.rows(part)
            forms[written_term(part, hulls=False)] = nt.row(members[0]) if function else written_rows(members)
    reason = tuple(_on_listing(set(map(type, parts)), has_hull(term)))
    equations = [Equation(form, members) for form, members in forms.items()]
    lemma = CONVEX_HULL if has_hull(term) and quantity.function in CONVENTIONS else LIST_MEMBERS
    hulls = (part for part in _inside_out(term) if isinstance(part, Hull) and lemma is CONVEX_HULL)
    uses = [at(F=written_set(hull._parts[0], hulls=False)) for hull in hulls]
    proof.equals(quantity.written(written_rows(rows)), lemma, reason, equations=equations, bindings=uses)


def _on_listing(kinds: set[type[FunctionClass]], is_hull: bool) -> Iterator[str]:
    if ClassVariable in kinds or kinds == {SingleFunction}:
        yield "List the predictions that the class can make on the sample. "
    if Union in kinds:
        yield "A union holds the members of each of its parts. "
    if Mapped in kinds:
        yield "Apply the formula at each point, for every choice of members. "
    if is_hull:
        yield "No weighted mean of members does better than the best of them, so a hull adds nothing. "
    yield "Equal vectors count once."


def _inside_out(term: FunctionClass) -> Iterator[FunctionClass]:
    for part in term._parts:
        yield from _inside_out(part)
    yield term


def _average(quantity: Quantity, measured: Measurement, proof: Proof) -> None:
    rows, convention = measured.rows, convention_named(CONVENTIONS[quantity.function])
    size, choices = len(rows[0]), listed_quantities.best_choices(rows, convention.is_absolute)
    factor = convention.factor(sp.Integer(size))
    suprema = [sp.expand_mul(nt.plain(factor) * choice.score(rows), deep=False) for choice in choices]
    total = nt.Total(nt.Product(SIGMA[POINT], nt.Call(FUNCTION, INPUT[POINT])), POINT, size)
    score = nt.product(factor, nt.Bars(total) if convention.is_absolute else total)
    reason = say(
        "The {} sign vectors are equally likely. For each, take the member of {} with the largest {}.",
        len(choices),
        (written_term(quantity.term),) if variable_name(quantity.term) else "this list",
        score,
    )
    table = None
    if size <= limits.TABLE_POINTS:
        header = (*((SIGMA[i],) for i in range(1, size + 1)), say("best member"), say("supremum"))
        lines = ((*map(nt.Signed, c.signs), nt.row(rows[c.row]), value) for c, value in zip(choices, suprema))
        table, summands = Table(header, tuple(lines)), [nt.Row(v) if v.is_Add else v for v in suprema]
    else:
        tally = sorted(Counter(suprema).items(), key=lambda item: float(item[0]))
        summands = [nt.Product(k, v) for v, k in tally]
        if len(tally) <= limits.SHOWN_TERMS:
            table = Table((say("supremum"), say("sign vectors")), tuple((v, sp.Integer(k)) for v, k in tally))
    mean = nt.Product(nt.Over(1, len(choices)), nt.Terms(*summands))
    proof.equals(with_value(mean, measured.value), LISTED_COMPLEXITY, reason, table=table)


def _read_off(quantity: Quantity, measured: Measurement) -> tuple[sp.Expr, Prose]:
    rows, function = measured.rows, quantity.function
    if function == "size":
        return measured.value, say("Count the different vectors of predictions.")
    if function == "maxnorm":
        norms = tuple(listed_quantities.norm(row, quantity.order) for row in rows)
        return combination("max", norms), say("Take the norm of each member's vector of predictions.")
    if function != "VC":
        values = tuple(dict.fromkeys(value for row in rows for value in row))
        return combination(function, values), say("Go through all predictions of all members.")
    if not (subset := listed_quantities.shattered(rows)):
        return measured.value, say("The class is defined on the sample alone, and no point gets both labels.")
    return measured.value, say(
        "The class is defined on the sample alone. The set {} gets every labeling, and no larger set does.",
        nt.Braces(*(INPUT[index + 1] for index in subset)),
    )


def _borrowed(trial: Trial, quantity: Quantity, measured: Measurement) -> list[Step]:
    """Return the steps of the question that computed the quantity, renamed to the claim's own class names."""
    assert measured.result is not None and measured.declared is not None
    steps, members = measured.result.derivation.steps, written_term(quantity.term)
    known = {id(declared): form for declared, form in measured.names if _is_name(form)}
    for declared, form in measured.names:
        for name in (name for name in trial.claim.bindings.classes if class_symbol(name) == form):
            known |= {id(leaf.hypotheses): leaf.name for leaf in named_leaves(bound_name(name, declared))}
    letter = next(
        each
        for each in ascii_uppercase
        if each not in "BCDE" and all(n[0] != each for n in trial.claim.names)
    )
    names, note = {steps[0].left: quantity.written(), CLASS: members}, say("")
    whole = name_classes(measured.declared, CLASS)
    for index, leaf in enumerate(named_leaves(whole) if whole.parts else (), 1):
        names[leaf.name] = known.get(id(leaf.hypotheses), nt.Script(f"{letter}{index}"))
        if id(leaf.hypotheses) not in known:
            given = leaf_given(names[leaf.name], leaf.hypotheses)
            note += say(" Write {}.", given.formula) if given.formula is not None else (" ", *given.words)
    first, *rest = renamed(steps, names)
    return [replace(first, reason=first.reason + note), *rest]


def _is_name(form: sp.Expr) -> bool:
    return isinstance(form, nt.Script | nt.Braces | sp.Symbol)
