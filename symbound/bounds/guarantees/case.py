"""What is known when a bound is asked for: the class, the data, the cost and the numbers."""

import re
from functools import cached_property
from math import isfinite
from typing import Any

import sympy as sp

from symbound.bounds.cost_range import read_cost_range
from symbound.bounds.guarantees.declared import class_of_predictors, distribution_for, exact_cost, samples_of
from symbound.bounds.guarantees.labelling import coding_in_bound
from symbound.bounds.guarantees.request import Request
from symbound.complexity.chains.route import ChainSearch, Part
from symbound.complexity.chains.structure import take_apart
from symbound.derivation.letters import free_name
from symbound.derivation.result import Result
from symbound.errors import InputError
from symbound.model.arguments import Arguments
from symbound.model.classes import FiniteClass
from symbound.model.coding import as_fitted
from symbound.model.columns import arranged
from symbound.model.constants import Constants
from symbound.model.costs import Cost, as_cost
from symbound.model.described import AbstractClass
from symbound.model.labels import has_range_of_labels, recoded
from symbound.model.setting import SIZE, Setting
from symbound.numerics.effort import Effort
from symbound.numerics.facts import Facts
from symbound.shattering.capacity import Capacity
from symbound.shattering.subject import outputs_of
from symbound.solving.context import Context

_DRAWS = 100


class Case:
    """The arguments of a bound, read and checked, with what all theorems need to know of them.

    `support` is the setting of any sample that could be drawn, and `observed` is that of the given sample.
    """

    def __init__(self, request: Request) -> None:
        self.request, self.arguments = request, Arguments()
        self.memo: dict[str, Any] = {}  # computed values that several theorems share
        self.hypotheses = None if request.hypotheses is None else class_of_predictors(request.hypotheses)
        self.distribution = distribution_for(request)
        self.given_sample = (
            None if request.sample is None else arranged(request.sample, self.hypotheses, request.predictor)
        )
        sample, anywhere = samples_of(self.given_sample, self.distribution)
        self.size = self._size()
        self.effort = Effort.of(
            timeout=request.timeout, draws=request.draws, default_draws=_DRAWS, rng=request.rng
        )
        cost = None if request.cost is None else as_cost(request.cost)
        more = Constants()
        for part in (self.hypotheses, sample, anywhere, self.distribution, cost):
            if part:
                more |= part._constants
        listed = self.hypotheses if isinstance(self.hypotheses, FiniteClass) else None
        # A listed class is known only on the sample, so elsewhere only its size counts.
        described = AbstractClass(size=len(listed._grid.cells)) if listed else self.hypotheses
        self.described = described or AbstractClass(growth="2^n")
        self.support = Setting(self.described, anywhere, self.size, more)
        self.part: Part = take_apart(self.described, self.search(self.support))
        self.outputs = (
            outputs_of(listed, Setting(listed, None)) if listed else outputs_of(self.described, self.support)
        )

        self._read_numbers()
        self._check_own_symbols()
        if self.hypotheses is None and cost and cost._name != "zero_one":
            raise InputError(
                "Without a class, nothing is known of the predictions, and so of this cost's range. Give the "
                "class, or cost_range= in place of the cost."
            )
        is_counted = self.cost_range is None and (self.outputs or self.margin is not None)
        cost = Cost("zero_one") if cost is None and is_counted else cost
        self.given_cost = cost and as_fitted(cost, request.predictor)
        has_margin = self.margin is not None
        self.coding = coding_in_bound(
            self.given_cost, self.outputs, has_margin, sample, anywhere, self.distribution
        )
        self.cost = self.given_cost and self.given_cost._recoded(self.coding)
        self.sample = sample and (recoded(sample, self.coding) if sample._labels else sample)
        is_observed = sample or (listed and self.size == listed._grid.cells.shape[1])
        self.observed = Setting(listed or self.described, self.sample, more=more) if is_observed else None

    def search(self, setting: Setting) -> ChainSearch:
        return ChainSearch(Context(setting, Effort.of(timeout=self.request.timeout)), self.request.growth)

    def _size(self) -> sp.Expr:
        known = self.given_sample and self.given_sample.size
        if self.request.n is None:
            if known is None and isinstance(self.hypotheses, FiniteClass):
                return sp.Integer(self.hypotheses._grid.cells.shape[1])
            return SIZE if known is None else sp.Integer(known)
        size = self.arguments.size(self.request.n)
        if known is not None and size != known:
            raise InputError(f"The sample has {known:,} points, which is not n. Leave n out.")
        if size.is_Symbol:  # the derivation says n, and the answer has the caller's name for it
            self.arguments.own_symbols = {SIZE: self.arguments.own_symbols.get(size, size)}
            self.arguments.symbols[size.name] = SIZE
        return SIZE if size.is_Symbol else size

    def _read_numbers(self) -> None:
        request, arguments = self.request, self.arguments
        shared = {**self.support.symbols}
        if isinstance(dimension := self.support.dimension, sp.Symbol):
            shared[dimension.name] = dimension
        if clash := arguments.symbols.keys() & shared.keys():
            raise InputError(f"'{min(clash)}' is a constant already. Call the sample size n.")
        arguments.symbols |= shared | {"n": self.size}
        self.delta = arguments.chance(request.delta)
        self.cost_range = (
            None if request.cost_range is None else read_cost_range(request.cost_range, arguments)
        )
        if self.cost_range and not isinstance(self.described, AbstractClass):
            raise InputError(
                "cost_range is for a class without a formula. For this class, name the cost, and its range "
                "is worked out from the declared support."
            )
        self.margin = None if request.margin is None else arguments.positive(request.margin, "margin")
        self.kl = None if request.kl is None else arguments.nonnegative(request.kl, "kl")
        self.prior = None if request.prior is None else arguments.positive(request.prior, "prior")
        if self.prior is not None:
            arguments.require(sp.Le(self.prior, 1, evaluate=False), "prior is a weight, at most 1.")
        cost, complexity = request.empirical_cost, request.complexity
        cost = exact_cost(cost) if isinstance(cost, Result) else cost
        self.stated_cost = None if cost is None else arguments.real(cost, "empirical_cost")
        is_number = complexity is not None and not isinstance(complexity, Result)
        self.stated_complexity = arguments.nonnegative(complexity, "complexity") if is_number else None

    def _check_own_symbols(self) -> None:
        for ours, theirs in self.arguments.own_symbols.items():
            if any(theirs.assumptions0.get(key, holds) != holds for key, holds in ours.assumptions0.items()):
                raise InputError(
                    f"The assumptions of the symbol {theirs.name} do not fit its use here. Leave them out."
                )

    @property
    def facts(self) -> Facts:
        return self.support.facts.given(self.arguments.assumed)

    @cached_property
    def capacity(self) -> Capacity:
        return Capacity(self.described, self.support, self.request.timeout)

    @property
    def is_zero_one(self) -> bool:
        return self.cost is not None and self.cost._name == "zero_one"

    @cached_property
    def has_open_labels(self) -> bool:
        """Whether the support bounds the label, but does not list its values."""
        return not self.distribution and bool(
            self.support.sample and has_range_of_labels(self.support.sample)
        )

    @cached_property
    def depends_on_size(self) -> bool:
        """Whether n occurs in a declaration or an argument, and not just in the theorem."""
        is_typed = not isinstance(self.described, AbstractClass)
        parts = (self.described if is_typed else None, self.distribution, self.support.sample)
        data = [item for part in parts if part for item in part._as_data().items() if item[0] != "n"]
        data += [item for item in self.arguments.texts.items() if item[0] not in ("n", "empirical_cost")]
        return bool(re.search(r"\bn\b", str(data)))

    def letter(self, *names: str) -> sp.Symbol:
        """Return a symbol for the derivation, with a name that the user has not taken."""
        return sp.Symbol(free_name(names, {*self.arguments.symbols, *self.support.names}))

    @property
    def margin_letter(self) -> sp.Symbol:
        return self.margin if self.margin is not None and self.margin.is_Symbol else self.letter("rho")

    def alike(self, value: sp.Expr) -> sp.Expr:
        """Rewrite a value from another result in this case's symbols of the same names."""
        known = self.arguments.symbols
        return value.xreplace({s: known[s.name] for s in value.atoms(sp.Symbol) if s.name in known})

    @property
    def own_symbols(self) -> dict[sp.Symbol, sp.Symbol]:
        return self.support.own_symbols | self.arguments.own_symbols

    def question(self, ask: str) -> dict[str, Any]:
        """Return the question as plain data, to be stored with its result."""
        request, given = self.request, self.given_sample
        sample = given._support_only() if given and given._is_arbitrary else given
        question: dict[str, Any] = {
            "ask": ask,
            "class": self.hypotheses,
            "sample": sample,
            "distribution": self.distribution,
        }
        is_named = request.cost is not None or (self.given_cost and self.given_cost._coding)
        question |= {"cost": self.given_cost if is_named else None, **self.arguments.texts}
        if given and given._is_arbitrary:
            question["n"] = given.size
        if isinstance(request.complexity, Result):
            question["complexity"] = request.complexity.problem
        options = {name: getattr(request, name) for name in ("two_sided", "growth", "form", "method")}
        timeout = float(request.timeout) if request.timeout and isfinite(request.timeout) else None
        draws = request.draws and self.effort.draws
        return question | options | {"draws": draws, "rng": self.effort.seed, "timeout": timeout}
