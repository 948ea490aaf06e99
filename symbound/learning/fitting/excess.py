"""The public question: how far is a predictor from the optimal one, and how much is due to the class?"""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.arrays import Transposed
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import EVALUATION, Derivation, Equation, Given, Lemma, Proof, Prose, Step, say
from symbound.errors import InputError, UnsupportedError
from symbound.learning.fitting.best import BEST_WEIGHTS, best_in_class
from symbound.learning.fitting.erm import erm
from symbound.learning.fitting.family import CLASS
from symbound.learning.fitting.fit import COST, FUNCTION, WEIGHTS, readable, vector
from symbound.learning.fitting.measuring import between
from symbound.learning.fitting.members import (
    NOT_IN_THE_CLASS,
    Chosen,
    chosen,
    constants_of,
    formula_in,
    weights_of,
)
from symbound.learning.fitting.reporting import in_plain_inputs, written_formula
from symbound.learning.fitting.squares import simplest
from symbound.learning.fitting.task import default_cost
from symbound.learning.fitting.world import Best, World
from symbound.learning.optimal.predictor import optimal_predictor
from symbound.model.classes import FunctionClass, as_class
from symbound.model.distributions.distribution import as_distribution
from symbound.model.labels import coding_givens, labels_of, recoded, spelled
from symbound.model.sample import Sample, as_sample
from symbound.model.statement import source_words
from symbound.numerics.effort import Effort

EXCESS_SPLIT = Lemma(
    "excess-risk-split",
    "Split the excess risk",
    "C(f) - C(f*) is the approximation error, inf C over the class less C(f*), plus the estimation error, "
    "C(f) less that infimum. Neither is negative.",
    ("f is in the class",),
)
PYTHAGORAS = Lemma(
    "excess-quadratic",
    "Compare the weights",
    "If w* solves the normal equations Gw = b, the expected squared cost at w passes that at w* by "
    "(w - w*)'G(w - w*).",
)
_OWN, _OPTIMAL = st.Risk(COST, FUNCTION), st.Risk(COST, st.Star(FUNCTION))
_LEAST = st.Extremum("inf", st.Risk(COST, sp.Symbol("g")), nt.Chain(sp.Symbol("g"), "∈", CLASS))
_APPROXIMATION, _ESTIMATION = (
    nt.Terms(_LEAST, nt.Product(-1, _OPTIMAL)),
    nt.Terms(_OWN, nt.Product(-1, _LEAST)),
)


def excess_risk(
    hypotheses: FunctionClass,
    distribution: Any,
    *,
    predictor: Any = None,
    sample: Any = None,
    cost: Any = None,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """C(f) - C(f*), split into the approximation error of the class and the estimation error of f.

    f is `predictor` (a formula, a dict of parameters, or a result of `erm`) or else the empirical risk
    minimiser on `sample`. With neither, the value is the approximation error alone.

    The parts are the Results `.bayes`, `.approximation` and `.estimation`, and `.best_formula`, the best
    hypothesis of the class. The last two are None where there is no such thing.
    """
    hypotheses, distribution = as_class(hypotheses), as_distribution(distribution)
    if predictor is not None and sample is not None:
        raise InputError("Give either a predictor or a sample to fit one on, not both.")
    sample = None if sample is None else as_sample(sample)
    cost = default_cost([hypotheses], Sample.symbolic("n", dimension=distribution._dimension), cost)
    is_member = isinstance(predictor, Result) and hypotheses._as_data().items() <= predictor.problem.items()
    predictor = formula_in(predictor) if isinstance(predictor, Result) else predictor
    effort = Effort.of("auto", limits.TOL, limits.ATOL, timeout)
    world = World.of(
        hypotheses, distribution, cost, sample._constants if sample else constants_of(predictor), effort
    )
    if sample:
        predictor, is_member = formula_in(_fit_on(sample, world, timeout)), True
    own = None if predictor is None else chosen(world, predictor, is_member)
    least = Proof(_LEAST)
    best = best_in_class(world, least)
    try:
        bayes = optimal_predictor(distribution, cost=cost, constants=world.stated, method="enclosure")
    except UnsupportedError as error:
        cause = str(error).partition(". ")[0].rstrip(".")
        raise UnsupportedError(f"The optimal cost was not found. {cause}. Choose another cost.") from None
    optimal = nt.within(*(world.adopted(end) for end in (bayes.value, bayes.lower, bayes.upper)))
    approximation = _difference(
        _APPROXIMATION, least.current, optimal, "the optimal cost from the least cost in the class"
    )
    shared = [*bayes.derivation.steps, *least.steps, *approximation.steps]
    estimation = None if own is None else _estimation(world, own, best, least.current)
    givens = _givens(world, own, sample, bayes)
    question = {
        "ask": "excess-risk",
        "class": hypotheses,
        "distribution": distribution,
        "cost": cost,
        "sample": sample,
    }
    question |= {
        "predictor": own.data if own and not sample else None,
        "timeout": effort.options(timeout)["timeout"],
    }
    remarks = (*_remarks(world, best), *best.remarks)

    def result(title: str, steps: Sequence[Step], words: Sequence[Prose] = (), **fields: Any) -> Result:
        derivation = Derivation(title, givens, tuple(steps), (*words, *remarks))
        return result_of(derivation, question, world.setting.own_symbols, **fields)

    parts = {
        "bayes": bayes,
        "approximation": result("Approximation error", shared),
        "estimation": estimation and result("Estimation error", [*least.steps, *estimation.steps]),
        "best_formula": None if best.formula is None else in_plain_inputs(best.formula, world.setting),
    }
    if estimation is None:
        return result("Approximation error", shared, parts=parts)
    total = Proof(nt.Terms(_OWN, nt.Product(-1, _OPTIMAL)))
    reason = say(
        "Add and subtract the least cost in the class. The first bracket is the approximation error, which "
        "no amount of data removes. The second is the estimation error of {}.",
        FUNCTION,
    )
    assumed = [] if own and own.is_member else [say("{} is in the class", FUNCTION)]
    total.equals(nt.Terms(nt.Row(_APPROXIMATION), nt.Row(_ESTIMATION)), EXCESS_SPLIT, reason, assumed=assumed)
    total.steps += [*shared, *estimation.steps]
    _, low, high = map(sp.Add, nt.ends(approximation.current), nt.ends(estimation.current))
    total.equals(
        _shown(_shortest(low) if low == high else between(low, high)), EVALUATION, say("Add the two errors.")
    )
    return result("Excess risk", total.steps, parts=parts)


def _fit_on(sample: Sample, world: World, timeout: float | None) -> Result:
    """The sample's labels are read as those of the distribution are."""
    if sample.dimension != len(world.inputs):
        raise InputError(
            f"Wrong dimension: the points of the distribution have {len(world.inputs)} coordinate(s)."
        )
    if world.cost._is_classification and (
        unknown := set(labels_of(sample)) - set(world.population.labels or ())
    ):
        raise InputError(f"The distribution never gives the label {spelled(unknown)}. Make the labels agree.")
    return erm(world.family.hypotheses, recoded(sample, world.coding), cost=world.cost, timeout=timeout)


def _shortest(value: sp.Expr) -> sp.Expr:
    if value.has(sp.Piecewise, sp.Min, sp.Max):
        return value
    return min(value, sp.expand(value), simplest(value), key=sp.count_ops)


def _shown(value: sp.Expr) -> sp.Expr:
    return readable(value) if value.is_Rational else value


def _difference(
    subject: sp.Expr, larger: sp.Expr, smaller: sp.Expr, words: str, proof: Proof | None = None
) -> Proof:
    (_, a, b), (_, c, d) = nt.ends(larger), nt.ends(smaller)
    proof = proof or Proof(subject)
    proof.current = subject
    if a == b and c == d:
        value = _shortest(a - c)
    elif (a - d).is_number:
        value = between(a - d if b < c else sp.Max(a - d, 0), b - c)
    else:
        value = nt.Within(nt.plain(larger) - nt.plain(smaller), a - d, b - c)
    proof.equals(_shown(value), EVALUATION, say("Subtract {}.", words))
    return proof


def _estimation(world: World, own: Chosen, best: Best, least: sp.Expr) -> Proof:
    case = world.family.cases[0] if best.gram else None
    if case and best.gram and (found := weights_of(case, own.formula)):
        gaps = [w - best.point[symbol] for symbol, w in zip(case.parameters, found[0])]
        value = sp.Add(
            *(g * (gaps[j] * gaps[k]) for j, row in enumerate(best.gram) for k, g in enumerate(row))
        )
        proof, gap = Proof(_ESTIMATION), nt.Row(nt.Terms(WEIGHTS, nt.Product(-1, BEST_WEIGHTS)))
        reason = say(
            "The predictor has the weights {}. The gradient is zero at {}, so only the square is left.",
            WEIGHTS,
            BEST_WEIGHTS,
        )
        equations = [Equation(WEIGHTS, vector(found[0]))]
        proof.equals(
            nt.Product(Transposed(gap), sp.Symbol("G"), gap), PYTHAGORAS, reason, equations=equations
        )
        proof.equals(
            _shown(_shortest(value) if value.is_number else value), EVALUATION, say("Put in the weights.")
        )
        return proof
    world.write_cost(own.formula, proof := Proof(_OWN))
    _difference(
        _ESTIMATION, proof.current, least, "the least cost in the class from that of the predictor", proof
    )
    if world.population.facts.positive(-nt.ends(proof.current)[2]):
        raise InputError(NOT_IN_THE_CLASS)
    return proof


def _givens(world: World, own: Chosen | None, sample: Sample | None, bayes: Result) -> tuple[Given, ...]:
    givens = [*world.family.givens, *world.population.givens(), *coding_givens(world.coding)]
    as_given = say("The steps that find the optimal predictor use the labels as they were given.")
    givens += [Given("Notation", as_given)] * bool(world.coding)
    givens += [given for given in bayes.derivation.givens if given.label == "Assumed"]
    if own:
        words = (
            say(
                "The empirical risk minimiser on the given sample of {} points{}.",
                sample.size or 0,
                source_words(sample),
            )
            if sample
            else ()
        )
        givens.append(Given("Predictor", words, written_formula(FUNCTION, own.formula, world.setting)))
    return tuple(dict.fromkeys(givens))


def _remarks(world: World, best: Best) -> list[Prose]:
    if best.formula is None:
        return []
    name = st.Sub(st.Star(FUNCTION), CLASS)
    return [
        say("The best hypothesis of the class is {}.", written_formula(name, best.formula, world.setting))
    ]
