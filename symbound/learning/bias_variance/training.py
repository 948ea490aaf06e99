"""What all goals about a fit to a random dataset share: the class, the penalty and the fitting itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import LABEL, plain_point
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, Prose, say
from symbound.errors import ClassMention, InputError, UnsupportedError
from symbound.learning.bias_variance.finding import DATASET, FITTED
from symbound.learning.bias_variance.linear_features import Linear
from symbound.learning.fitting.erm import computed_fit
from symbound.learning.fitting.family import family_of
from symbound.learning.integration.formula_display import readable_formula
from symbound.model.class_tree import as_class
from symbound.model.constants import Constants
from symbound.model.costs import Cost
from symbound.model.distributions.distribution import as_distribution
from symbound.model.distributions.joint import Joint
from symbound.model.distributions.population import Population
from symbound.model.function_classes import FiniteClass, HypothesisClass
from symbound.model.instance import Instance, instantiate
from symbound.model.losses import BoundLoss, bind_loss
from symbound.model.numeric_arguments import Arguments
from symbound.model.problem_statement import class_given, constant_givens
from symbound.model.recognition.factors import recognise
from symbound.model.separation import linear_form
from symbound.model.sets.parameter_set import Factor
from symbound.model.setting import SIZE, Setting
from symbound.numerics.effort import Effort
from symbound.shattering.classifier_problem import outputs_of
from symbound.solving.context import Context
from symbound.solving.planner import Answer, Goal
from symbound.suprema.rewrites import CLASS


def read_size(n: object) -> tuple[sp.Expr, dict[sp.Symbol, sp.Symbol]]:
    """Parse the dataset size n. Also returns the caller's own symbol for it, if one was passed."""
    arguments = Arguments()
    size = arguments.size(n)
    if not size.is_Integer and size != SIZE:
        raise InputError('n must be a whole number from 1 on, or "n".', keys=["n"])
    return size, arguments.own_symbols


def dataset_given(size: sp.Expr, *more: str | sp.Basic) -> Given:
    count = nt.Chain(SIZE, "=", size) if size.is_Integer else SIZE
    words = say("{} holds {} point{} from this distribution.", DATASET, count, "s" * (size != 1))
    return Given("Dataset", words + more)


def _loss(cost: Cost, hypotheses: HypothesisClass, population: Population) -> BoundLoss:
    """Bind the cost to all labels of the distribution, since a small dataset may hold only one of them."""
    if not (cost._is_classification and population.distribution._has_label and population.rows):
        return bind_loss(cost, None)
    labels = population.kinds or {label for labels in population.rows.values() for label in labels}
    return bind_loss(cost, outputs_of(hypotheses, population.setting.twin()), labels)


@dataclass(eq=False)
class Training(Goal[Answer]):
    """A goal that concerns the hypothesis that `erm` fits to a random dataset.

    Formulas are in the distribution's variables until they are passed to `shown`.
    """

    context: Context
    hypotheses: HypothesisClass
    instance: Instance
    ridge: sp.Expr
    ridge_data: Any  # as it was typed
    penalise_bias: bool
    own_symbols: dict[sp.Symbol, sp.Symbol]

    @classmethod
    def of(
        cls,
        hypotheses: object,
        distribution: object,
        n: object,
        cost: Cost,
        ridge: object,
        penalise_bias: bool,
        effort: Effort,
    ) -> Self:
        """Check a question's arguments, and pose the goal."""
        found = as_class(hypotheses)
        if not isinstance(found, HypothesisClass):
            raise (InputError if isinstance(found, FiniteClass) else UnsupportedError)(
                "Fitting to random datasets needs a class with one formula. Type it, as in ",
                ClassMention("w0 + w1*x", "w0, w1 in R"),
                ".",
            )
        law = as_distribution(distribution)
        if not isinstance(penalise_bias, bool):
            raise InputError("penalise_bias is True or False.", keys=["penalise_bias"])
        (size, own_size), penalty = read_size(n), Arguments()
        names = set() if ridge is None else {s.name for s in penalty.nonnegative(ridge, "ridge").free_symbols}
        constants = cost._constants | Constants().including(names, names, ridge)
        setting = Setting(found, law._support(), size, constants)
        if not isinstance(setting.dimension, int):
            raise UnsupportedError("Give the dimension of x as a number, as in 'x ~ Normal(0, 1)^5'.")
        weight = Arguments({**setting.symbols, "n": size}).nonnegative(0 if ridge is None else ridge, "ridge")
        instance = instantiate(found._declaration, setting, setting.dimension)
        if instance.formula.has(LABEL):
            raise InputError("A predictor cannot use the label y. Take it out of the class's formula.")
        population = Population(law, setting)
        if not population.discharge(setting):
            raise InputError(
                "The class may be undefined at inputs that the distribution gives. Narrow the law of x, "
                "or correct the formula."
            )
        loss, reserved = _loss(cost, found, population), frozenset(map(str, instance.parameters))
        context = Context(setting, effort, population, loss, reserved=reserved)
        own_symbols = setting.own_symbols | own_size
        return cls(context, found, instance, weight, penalty.texts.get("ridge"), penalise_bias, own_symbols)

    @property
    def joint(self) -> Joint:
        return self.context.population.joint

    @property
    def inputs(self) -> tuple[sp.Symbol, ...]:
        return self.joint.inputs

    @property
    def parameters(self) -> tuple[sp.Symbol, ...]:
        return self.instance.parameters

    @cached_property
    def formula(self) -> sp.Expr:
        return self.context.population.in_variables(self.instance.formula)

    @cached_property
    def plain(self) -> dict[sp.Symbol, sp.Symbol]:
        """The name of each input on the page: x, or x1, x2, ..."""
        return dict(zip(self.inputs, plain_point(len(self.inputs))))

    @cached_property
    def _real(self) -> dict[sp.Symbol, sp.Symbol]:
        return {v: sp.Symbol(str(self.plain.get(v, "y")), real=True) for v in (*self.plain, self.joint.label)}

    @cached_property
    def factors(self) -> list[Factor]:
        """The parameter set, as a product of simpler sets."""
        return recognise(self.parameters, self.instance.constraints, self.setting.knowledge)

    @cached_property
    def linear(self) -> Linear | None:
        if not self.parameters or (form := linear_form(self.instance.formula, self.parameters)) is None:
            return None
        (features, offset), moved = form, self.context.population.in_variables
        return Linear(moved(offset), self.parameters, tuple(map(moved, features)))

    @property
    def free(self) -> Linear | None:
        """The class as a linear one, if its weights have no constraints."""
        return None if self.instance.constraints else self.linear

    @property
    def ordinary(self) -> Linear | None:
        """The class as a linear one, if the fit has neither constraints nor a penalty."""
        return None if self.penalised else self.free

    @property
    def form(self) -> Linear:
        """The class as a linear one, where it is already known to be that."""
        assert self.linear is not None
        return self.linear

    @cached_property
    def penalised(self) -> list[sp.Symbol]:
        """The parameters in the ridge penalty, as `erm` picks them."""
        if self.ridge == 0:
            return []
        cases = family_of(self.hypotheses, self.setting.twin(), penalises_bias=self.penalise_bias).cases
        return [w for w in self.parameters if any(w in case.penalised for case in cases)]

    @cached_property
    def ridges(self) -> list[sp.Expr]:
        """The factor of each parameter's square in the penalty."""
        return [self.ridge * int(weight in self.penalised) for weight in self.parameters]

    def shown(self, formula: sp.Expr) -> sp.Expr:
        """Format a formula in the plain symbols x, or x1, x2, ..., and y."""
        names = self.plain | {self.joint.label: sp.Symbol("y")}
        if not formula.has(sp.Piecewise):
            return formula.xreplace(names)
        return nt.Shown(readable_formula(formula.xreplace(self._real)), formula.xreplace(names))

    def briefly(self, formula: sp.Expr) -> sp.Expr:
        """Format a formula for a table cell. A classifier is shown as its condition."""
        if formula.is_Piecewise and [case.expr for case in formula.args] == [1, -1]:
            return readable_formula(formula.args[0].cond.xreplace(self._real))
        return self.shown(formula)

    def fit(self, rows: Sequence[Sequence[Any]]) -> Result:
        """Fit the class to one dataset. Each row is a point followed by its label.

        What the fit assumes of the constants joins the givens.
        """
        fit = computed_fit(
            self.hypotheses,
            self.context.population.sample_of(rows),
            cost=self.context.loss.cost,
            ridge=self.ridge_data,
            penalise_bias=self.penalise_bias,
        )
        stated = [given.words for given in fit.derivation.givens if given.is_assumption]
        stated += [say("It is assumed that {}.", each) for step in fit.derivation for each in step.assumed]
        self.context.givens.extend(Given("Assumed", words) for words in stated)
        return fit

    def formula_of(self, fit: Result) -> sp.Expr:
        """The fit's formula, in the distribution's variables and the setting's symbols."""
        if fit.formula is None:
            raise UnsupportedError(
                "On some datasets no hypothesis has the least cost, which is only approached. Give the "
                "parameters closed and bounded ranges."
            )
        names = {**self.setting.symbols, **{symbol.name: x for x, symbol in self.plain.items()}}
        return fit.formula.xreplace({symbol: names[symbol.name] for symbol in fit.formula.free_symbols})

    def givens(self) -> list[Given]:
        fitted: Prose = say(" {} is the hypothesis with the least mean cost on it", FITTED)
        if self.penalised:
            squares = nt.terms(*(nt.Power(w, 2) for w in self.penalised))
            fitted += say(", once the penalty {} is added", nt.product(self.ridge, squares))
        return [
            class_given(CLASS, self.hypotheses._declaration, self.instance),
            self.context.population.distribution._given(),
            *self.context.loss.givens(),
            self.context.loss.given._given(),
            dataset_given(self.context.size, *fitted, "."),
            *constant_givens(self.setting),
            *dict.fromkeys(self.context.givens),
        ]

    def question(self, ask: str, **more: Any) -> dict[str, Any]:
        return {
            "ask": ask,
            "class": self.hypotheses,
            "distribution": self.context.population.distribution,
            "n": self.context.count or "n",
            "ridge": self.ridge_data,
            "penalise_bias": self.penalise_bias or None,
            **more,
            **self.effort.keys("method", "draws", "rng", "timeout"),
        }
