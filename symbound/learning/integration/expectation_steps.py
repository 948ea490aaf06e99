"""Write the steps of a proof that compute an expectation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Lemma, Proof, Prose, Table, listed, say
from symbound.learning.integration.expectation import Mean, Part
from symbound.learning.integration.formula_display import DisplayNames, readable_formula
from symbound.learning.integration.iterated_means import Laws, Stage, density
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.cost_lemmas import (
    ANTIDERIVATIVE,
    CERTIFIED_INTEGRAL,
    DENSITY,
    MOMENTS,
    NORMAL_COMBINATION,
    TOTAL_EXPECTATION,
)
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.distributions.laws import Defined

SHOWN_OUTCOMES = 16
_SHOWN_PARTS = 4
_SHOWN_PIECES = 6


@dataclass(frozen=True)
class _Move:
    """One step for one part of the expectation. Steps with the same lemma are shown together."""

    lemma: Lemma
    reason: Prose
    form: sp.Expr
    closing: Prose = ()  # said once, however many parts move together


def _names_for(mean: Mean) -> DisplayNames:
    laws = mean.joint.laws if isinstance(mean.joint, BayesianNetwork) else {}
    parameters = [parameter for law in laws.values() for parameter in law.parameters]
    names = DisplayNames.beside([mean.formula, *parameters], mean.joint.inputs)
    names.plain(sp.Tuple(*laws))
    return names


def write_steps(proof: Proof, mean: Mean) -> None:
    """Add the steps from the expectation, in whatever form the proof has it, to its value."""
    names, parts, begun = _names_for(mean), mean.parts, len(proof.steps)
    if not parts:
        proof.equals(mean.value, MOMENTS, say("Average over one variable at a time, the last first."))
    elif len(parts) <= _SHOWN_PARTS and any(part.laws for part in parts):
        _side_by_side(proof, mean, names)
    elif len(parts) > 1:
        _by_table(proof, mean, names)
    if len(proof.steps) == begun or proof.current not in (mean.value, shown_answer(mean.value)):
        proof.equals(shown_answer(mean.value), EVALUATION, say("Collect the terms."))


def shown_answer(value: sp.Expr) -> sp.Expr:
    """The value as a last step shows it: any cases are displayed in readable form."""
    return nt.Shown(readable_formula(value), value) if value.has(sp.Piecewise) else value


def write_sum(
    proof: Proof, terms: Sequence[sp.Expr], total: sp.Expr, reason: Prose, table: Table | None = None
) -> None:
    """Add the steps that sum over outcomes. If there are several `terms`, they are shown before the total."""
    if len(terms) > 1:
        proof.equals(nt.terms(*terms), TOTAL_EXPECTATION, reason, table=table)
        proof.equals(shown_answer(total), EVALUATION, say("Add up."))
    else:
        proof.equals(shown_answer(total), TOTAL_EXPECTATION, reason, table=table)


def _by_table(proof: Proof, mean: Mean, names: DisplayNames) -> None:
    parts, drawn = mean.parts, mean.parts[0].branches[0].drawn
    is_listed = not any(part.laws for part in parts)
    terms = [nt.product(names(part.weight), names(part.value)) for part in parts]
    table = None
    if drawn and len(parts) <= SHOWN_OUTCOMES and all(_is_one_outcome(part) for part in parts):
        header = (*((names(s),) for s in drawn), say("probability"), say("value" if is_listed else "mean"))
        rows = [[*map(p.branches[0].values.__getitem__, drawn), p.weight, p.value] for p in parts]
        table = Table(header, tuple(tuple(map(names, row)) for row in rows))
    reason = say("Weigh each of the {} outcomes by its probability.", len(parts))
    if not is_listed:
        reason += say(" In each, integrate against the densities of the other variables.")
    is_short = mean.is_exact and sum(term != 0 for term in terms) > 1 and len(parts) <= SHOWN_OUTCOMES
    proof.equals(
        nt.terms(*terms) if is_short else shown_answer(mean.value), TOTAL_EXPECTATION, reason, table=table
    )


def _is_one_outcome(part: Part) -> bool:
    first = part.branches[0]
    return len(part.branches) == 1 and bool(first.drawn) and part.weight == first.weight


def _side_by_side(proof: Proof, mean: Mean, names: DisplayNames) -> None:
    parts = mean.parts
    forms = [_mean_of(part.formula, part.laws, part, len(parts) > 1, names) for part in parts]

    def whole() -> sp.Expr:
        return nt.terms(*(nt.product(names(part.weight), form) for part, form in zip(parts, forms)))

    definitions = _definitions(mean, names)
    if len(parts) > 1 or len(parts[0].branches) > 1:
        drawn = parts[0].branches[0].drawn
        over = (
            say("the values of {}", nt.Listing(*map(names, drawn))) if drawn else "the parts of the mixture"
        )
        reason = say("Sum over {}, each with its probability.", over)
        proof.equals(whole(), TOTAL_EXPECTATION, _sentences([definitions, reason]))
    elif definitions:
        proof.equals(whole(), EVALUATION, definitions)
    queues = [list(_moves(part, len(parts) > 1, names)) for part in parts]
    while any(queues):
        lemma = max(queues, key=len)[0].lemma
        moves = {k: queue.pop(0) for k, queue in enumerate(queues) if queue and queue[0].lemma == lemma}
        forms = [moves[k].form if k in moves else form for k, form in enumerate(forms)]
        sentences = [*(move.reason for move in moves.values()), *(move.closing for move in moves.values())]
        is_last = not any(queues) and (len(parts) == 1 or not mean.is_exact)
        proof.equals(shown_answer(mean.value) if is_last else whole(), lemma, _sentences(sentences))


def _sentences(each: list[Prose]) -> Prose:
    return listed([sentence for sentence in dict.fromkeys(each) if sentence], " ")


def _definitions(mean: Mean, names: DisplayNames) -> Prose:
    if not isinstance(joint := mean.joint, BayesianNetwork):
        return ()
    used = joint.ancestors(joint.variables_in([mean.formula]))
    defined = [symbol for symbol in used if isinstance(joint.laws[symbol], Defined)]
    return say("Put in the definition of {}.", nt.Listing(*map(names, defined))) if defined else ()


def _event(part: Part, names: DisplayNames) -> sp.Expr:
    """The values of the discrete variables in a part that is a single outcome, as in "y = 1"."""
    (branch,) = part.branches
    return nt.Listing(*(nt.Chain(names(s), "=", names(branch.values[s])) for s in branch.drawn or ()))


def _mean_of(
    formula: sp.Expr, laws: Laws, part: Part, is_one_of_several: bool, names: DisplayNames
) -> sp.Expr:
    body = names(formula)
    if not laws:
        return body
    if not is_one_of_several:
        return st.Expectation(body)
    if _is_one_outcome(part):
        return st.Expectation(nt.Chain(body, "|", _event(part, names)))
    return st.Expectation(body, nt.Listing(*(names.law(*each) for each in laws.items())))


def _moves(part: Part, is_one_of_several: bool, names: DisplayNames) -> Iterator[_Move]:
    formula, laws = part.formula, part.laws
    lead = (
        say("Given {},", _event(part, names)) if is_one_of_several and _is_one_outcome(part) else say("Here")
    )
    for stage in part.stages:
        form = _mean_of(stage.formula, stage.laws, part, is_one_of_several, names)
        known = nt.Listing(*(names.law(*each) for each in stage.variables.items()))
        if stage.method == "integral":
            yield from _integration(stage, say("{} {}.", lead, known), form, names)
        elif stage.method == "moments":
            yield _Move(MOMENTS, say("{} {}{}.", lead, known, _moments(formula, stage, names)), form)
        else:
            assert stage.definition is not None
            left, right = stage.definition
            reason = say("{} write {}, so that {}.", lead, nt.Chain(names(left), "=", names(right)), known)
            closing: Prose = ()
            if stage.method == "pool" and _outside_functions(formula) & right.free_symbols & laws.keys():
                closing = say("Whatever else is normal is averaged out given that.")
            yield _Move(NORMAL_COMBINATION, reason, form, closing)
        formula, laws = stage.formula, stage.laws
    if isinstance(part.value, nt.Within):
        ((symbol, law),) = laws.items()
        body = nt.product(names(formula), names(density(law, symbol)))
        form = st.Integral(body, names(symbol), *map(names, law.ends()[0]))
        yield _Move(
            DENSITY, say("{} {}.", lead, names.law(symbol, law)), form, say("Integrate against the density.")
        )
        reason = say(
            "No closed form was found. Ball arithmetic bounds the error of the quadrature and the tails."
        )
        yield _Move(CERTIFIED_INTEGRAL, reason, part.value)


def _outside_functions(formula: sp.Expr) -> set[sp.Symbol]:
    """The symbols that occur outside of all functions."""
    hidden = {part: sp.Dummy() for part in formula.atoms(sp.Function, sp.Max, sp.Min)}
    return set(formula.xreplace(hidden).free_symbols)


def _moments(formula: sp.Expr, stage: Stage, names: DisplayNames) -> Prose:
    if len(stage.variables) > 1:
        return say(", independently")
    ((symbol, law),) = stage.variables.items()
    polynomial = formula.as_poly(symbol)
    orders: Sequence[int] = range(1, int(sp.degree(polynomial)) + 1)
    if len(orders) > limits.SHOWN_TERMS:  # only those that occur
        orders = sorted(k for (k,) in polynomial.monoms() if k)
    moments = (
        nt.Chain(st.Expectation(names(symbol**k)), "=", names(sp.expand(law.moment(k)))) for k in orders
    )
    return say(", so that {}", nt.Listing(*moments)) if orders else ()


def _integration(stage: Stage, lead: Prose, form: sp.Expr, names: DisplayNames) -> Iterator[_Move]:
    ((symbol, law),) = stage.variables.items()
    if not 0 < len(stage.pieces) <= _SHOWN_PIECES:
        closing = say("Integrate against the density, piece by piece, in each order that the ends can have.")
        yield _Move(ANTIDERIVATIVE, lead, form, closing)
        return
    weight = density(law, symbol)
    integrals = nt.terms(
        *(
            st.Integral(
                nt.product(names(p.formula), names(weight)), names(symbol), names(p.low), names(p.high)
            )
            for p in stage.pieces
        )
    )
    is_split = [(p.low, p.high) for p in stage.pieces] != law.ends()
    where = ", over the stretches where the formula is smooth and not 0" if is_split else ""
    closing = say("Integrate against the density{}.", where)
    yield _Move(DENSITY, lead, st.Expectation(integrals) if stage.laws else integrals, closing)
    closing = say("Evaluate an antiderivative at the ends.")
    if stage.formula.has(sp.erfc):
        t, u = AuxiliarySymbol("t"), AuxiliarySymbol("u")
        tail = nt.Product(nt.Over(2, sp.sqrt(sp.pi)), st.Integral(sp.exp(-(u**2)), u, t, sp.oo))
        closing += say(" A normal tail is written with {}.", nt.Chain(sp.erfc(t), "=", tail))
    yield _Move(ANTIDERIVATIVE, (), form, closing)
