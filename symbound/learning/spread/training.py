"""A class, a distribution and a dataset size, with the means to fit the class to one dataset."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import LABEL
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.learning.fitting.erm import erm
from symbound.learning.fitting.family import family_of
from symbound.learning.integration.showing import readable
from symbound.learning.spread.findings import DATASET, FITTED
from symbound.learning.spread.linear import Linear
from symbound.model.arguments import Arguments
from symbound.model.class_tree import as_class
from symbound.model.classes import FiniteClass, HypothesisClass
from symbound.model.constants import Constants
from symbound.model.costs import Cost
from symbound.model.distributions.distribution import as_distribution
from symbound.model.distributions.samples import (
    sample_of,
)
from symbound.model.distributions.support import holds_surely
from symbound.model.instance import instantiate
from symbound.model.labels import Coding, coding_givens
from symbound.model.recognition.factors import recognise
from symbound.model.sets.base import Factor
from symbound.model.setting import SIZE, Setting
from symbound.model.statement import class_given, constant_givens
from symbound.numerics.effort import Effort
from symbound.suprema.rewriting import CLASS


def read_size(n: object) -> tuple[sp.Expr, dict[sp.Symbol, sp.Symbol]]:
    """Parse the dataset size n. Also returns the caller's own symbol for it, if one was passed."""
    arguments = Arguments()
    size = arguments.size(n)
    if not size.is_Integer and size != SIZE:
        raise InputError('n must be a whole number from 1 on, or "n".')
    return size, arguments.own_symbols


def dataset_given(size: sp.Expr, *more: str | sp.Basic) -> Given:
    count = nt.Chain(SIZE, "=", size) if size.is_Integer else SIZE
    words = say("{} holds {} point{} from this distribution.", DATASET, count, "s" * (size != 1))
    return Given("Dataset", words + more)


class Training:
    """A class, a cost, a distribution and a dataset size.

    `assumed` and `coding` are filled in as datasets are listed and fitted.
    """

    def __init__(
        self,
        hypotheses: object,
        distribution: object,
        n: object,
        cost: Cost,
        ridge: object,
        penalise_bias: bool,
        effort: Effort,
    ) -> None:
        found = as_class(hypotheses)
        if not isinstance(found, HypothesisClass):
            raise (InputError if isinstance(found, FiniteClass) else UnsupportedError)(
                "Fitting to random datasets needs a class with one formula. Type it, as in "
                "HypothesisClass('w0 + w1*x', where='w0, w1 in R')."
            )
        self.hypotheses, self.distribution, self.cost = found, as_distribution(distribution), cost
        if not isinstance(penalise_bias, bool):
            raise InputError("penalise_bias is True or False.")
        self.penalise_bias, self.effort = penalise_bias, effort
        self.assumed: dict[Prose, None] = {}  # what the fits so far have assumed about the constants
        self.coding: Coding = {}
        self.size, own_size = read_size(n)
        self.count = int(self.size) if self.size.is_Integer else None
        penalty = Arguments()
        names = set() if ridge is None else {s.name for s in penalty.nonnegative(ridge, "ridge").free_symbols}
        constants = cost._constants | Constants().including(names, names, ridge)
        self.setting = setting = Setting(found, self.distribution._support(), self.size, constants)
        if not isinstance(setting.dimension, int):
            raise UnsupportedError("Give the dimension of x as a number, as in 'x ~ Normal(0, 1)^5'.")
        self.own_symbols = setting.own_symbols | own_size
        self.ridge_data = penalty.texts.get("ridge")
        self.ridge = sp.S.Zero
        if ridge is not None:
            self.ridge = Arguments({**setting.symbols, "n": self.size}).nonnegative(ridge, "ridge")
        self.joint = self.distribution._joint(setting)
        self.instance = instantiate(found._declaration, setting, setting.dimension)
        if self.instance.formula.has(LABEL):
            raise InputError("A predictor cannot use the label y. Take it out of the class's formula.")
        self._variables = dict(zip(setting.coordinates(setting.dimension), self.joint.inputs))
        self.formula = self.instance.formula.xreplace(self._variables)
        several = len(self.joint.inputs) > 1
        self.plain = {x: sp.Symbol(f"x{j}" if several else "x") for j, x in enumerate(self.joint.inputs, 1)}
        self._real = {
            v: sp.Symbol(str(self.plain.get(v, "y")), real=True) for v in (*self.plain, self.joint.label)
        }
        self._check_defined()

    def _check_defined(self) -> None:
        """Raise unless the class's formula is defined with probability 1."""
        assumed = self.setting.knowledge.assumed
        for condition in [each for each in assumed if each.has(sp.Indexed)]:
            assumed.remove(condition)
            if not holds_surely(condition.xreplace(self._variables), self.joint):
                raise InputError(
                    "The class may be undefined at inputs that the distribution gives. Narrow the law of x, "
                    "or correct the formula."
                )

    @cached_property
    def factors(self) -> list[Factor]:
        """The parameter set, as a product of simpler sets."""
        return recognise(self.instance.parameters, self.instance.constraints, self.setting.knowledge)

    @cached_property
    def linear(self) -> Linear | None:
        return Linear.of(self.formula, self.instance.parameters)

    @property
    def is_free_and_linear(self) -> bool:
        return self.linear is not None and not self.instance.constraints

    @cached_property
    def penalised(self) -> list[sp.Symbol]:
        """The parameters in the ridge penalty, as `erm` picks them."""
        if self.ridge == 0:
            return []
        cases = family_of(self.hypotheses, self.setting.twin(), penalises_bias=self.penalise_bias).cases
        return [w for w in self.instance.parameters if any(w in case.penalised for case in cases)]

    def shown(self, formula: sp.Expr) -> sp.Expr:
        """Format a formula in the plain symbols x, or x1, x2, ..., and y."""
        names = self.plain | {self.joint.label: sp.Symbol("y")}
        if not formula.has(sp.Piecewise):
            return formula.xreplace(names)
        return nt.Shown(readable(formula.xreplace(self._real)), formula.xreplace(names))

    def briefly(self, formula: sp.Expr) -> sp.Expr:
        """Format a formula for a table cell. A classifier is shown as its condition."""
        if formula.is_Piecewise and [case.expr for case in formula.args] == [1, -1]:
            return readable(formula.args[0].cond.xreplace(self._real))
        return self.shown(formula)

    def fit(self, rows: Sequence[Sequence[Any]]) -> Result:
        """Fit the class to one dataset. Each row is a point followed by its label."""
        fit = erm(
            self.hypotheses,
            sample_of(self.distribution, rows, len(self.joint.inputs)),
            cost=self.cost._recoded(self.coding),
            ridge=self.ridge_data,
            penalise_bias=self.penalise_bias,
        )
        self.assumed |= {given.words: None for given in fit.derivation.givens if given.label == "Assumed"}
        self.assumed |= {
            say("It is assumed that {}.", each): None for step in fit.derivation for each in step.assumed
        }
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
            self.distribution._given(),
            *coding_givens(self.coding),
            self.cost._given(),
            dataset_given(self.size, *fitted, "."),
            *constant_givens(self.setting),
            *(Given("Assumed", words) for words in self.assumed),
        ]

    def question(self, ask: str, **more: Any) -> dict[str, Any]:
        return {
            "ask": ask,
            "class": self.hypotheses,
            "distribution": self.distribution,
            "n": self.count or "n",
            "ridge": self.ridge_data,
            "penalise_bias": self.penalise_bias or None,
            **more,
            **self.effort.keys("method", "draws", "rng", "timeout"),
        }
