"""The goal of finding an expected complexity. Its methods stand in the modules of this package."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import sympy as sp

from symbound import mentions
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Given, Proof, Prose, say
from symbound.errors import ClassMention, InputError, SymboundError, UnsupportedError
from symbound.lemmas.sample_lemmas import DEFINITION
from symbound.model.class_tree import FunctionClass
from symbound.model.distributions.distribution import Distribution
from symbound.model.distributions.joint import Joint, Outcomes
from symbound.model.distributions.population import Population
from symbound.model.distributions.simulation_options import give_values
from symbound.model.function_classes import AllFunctions, FiniteClass, HypothesisClass, KernelClass
from symbound.model.labels import coding_givens
from symbound.model.problem_statement import constant_givens
from symbound.model.setting import SIZE, Setting, mentions_size
from symbound.numerics.effort import Effort
from symbound.solving.context import Context
from symbound.solving.planner import Goal
from symbound.suprema.conventions import Convention
from symbound.suprema.loss_classes import loss_coding
from symbound.suprema.objective import Objective
from symbound.suprema.rewrites import CLASS

SAMPLE = nt.Script("D")


@dataclass
class Solution:
    """What a rule returns: the proof of R_n, and `givens` that state the class and what was assumed."""

    proof: Proof
    givens: Sequence[Given]
    asymptotic: sp.Expr | None = None
    remarks: list[Prose] = field(default_factory=list)
    confidence: sp.Expr = sp.S.One


class ExpectedRademacher(Goal[Solution]):
    """R_n, the mean of the empirical complexity over the samples of a distribution."""

    def __init__(
        self,
        hypotheses: FunctionClass,
        distribution: Distribution,
        size: sp.Expr,
        size_name: str,
        convention: Convention,
        effort: Effort,
    ) -> None:
        """`size` is a number, or else the symbol SIZE, which the user calls `size_name`."""
        self.declared = distribution
        self.coding = loss_coding(hypotheses, distribution._support(), distribution._labels() or ())
        distribution = distribution._recoded(self.coding)
        self.hypotheses, self.size_name, self.convention = hypotheses, size_name, convention
        self.support, self.factor = distribution._support(), convention.factor(size)
        _check_kinds(hypotheses)
        setting = Setting(hypotheses, self.support, size)
        population = Population(distribution, setting)
        self.context = Context(setting, effort, population).reserving([size_name])
        self._check_dimension()
        self.variables = list(self.joint.inputs)  # the random variables that the class uses
        if hypotheses._uses_label:
            self.variables.append(population.numeric_label("The class uses the label y as a number"))

    @property
    def joint(self) -> Joint:
        return self.context.population.joint

    def _check_dimension(self) -> None:
        """The class of all functions fixes no dimension, but it sees how often points repeat."""
        name = self.declared._source.dimension_name
        is_free = any(isinstance(leaf, AllFunctions) for leaf in self.hypotheses._leaves())
        if name and is_free and not any(map(self.joint.is_atomless, self.joint.inputs)):
            raise UnsupportedError(
                f"How often points repeat matters, and depends on the dimension: {give_values([name])}."
            )

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> SymboundError:
        names = self.context.open_names
        if self.effort.may_estimate and not names:
            return obstacles[-1]  # that of the simulation, which is tried last
        # An obstacle may advise a simulation, which symbols rule out.
        if obstacles and not (names and obstacles[0].advises("method")):
            return obstacles[0]
        is_asked = self.effort.method == "monte-carlo"
        lead = "" if is_asked else "No exact rule applies to this class and distribution. "
        if names:
            return UnsupportedError(
                f"{lead}Simulation needs numbers: {give_values(names)}, or ask for ",
                mentions.RADEMACHER_BOUND,
                ".",
            )
        return UnsupportedError(lead, mentions.ALLOW_SIMULATION)

    @cached_property
    def outcomes(self) -> Outcomes | None:
        """The possible points, with their labels if the class uses those."""
        return self.joint.outcomes(self.variables) if isinstance(self.setting.dimension, int) else None

    @cached_property
    def on_any_sample(self) -> Objective | None:
        """The supremum on n symbolic points, if it has a closed form that assumes nothing of them."""
        try:
            objective = Objective(self.hypotheses, self.support, self.convention, self.effort)
            return objective if self.context.population.discharge(objective.setting) else None
        except UnsupportedError:
            return None

    @cached_property
    def mentions_size(self) -> bool:
        """Whether the definition of the class uses n."""
        return mentions_size(self.hypotheses)

    def begin(self) -> Proof:
        """Start a proof with the definition of R_n."""
        proof = Proof(st.ExpectedComplexity(CLASS, self.context.size))
        reason = say(
            "Average the empirical Rademacher complexity over the sample {}, which is random too.", SAMPLE
        )
        proof.equals(st.Expectation(nt.Complexity(CLASS), SAMPLE), DEFINITION, reason)
        return proof

    def statement(self, givens: Iterable[Given]) -> tuple[Given, ...]:
        """Return the statement of the problem.

        Its lines on the class and on assumptions come from `givens`, the statement of a question about one
        sample.
        """
        givens = list(dict.fromkeys(givens))
        size = SIZE if self.context.count is None else nt.Chain(SIZE, "=", self.context.size)
        words = say(
            "{} holds {} point{} from this distribution", SAMPLE, size, "s" * (self.context.count != 1)
        )
        name = self.declared._source.dimension_name
        has_formula = not all(isinstance(leaf, AllFunctions) for leaf in self.hypotheses._leaves())
        if name and has_formula and isinstance(self.setting.dimension, int):
            words += say(
                ", with {} as the class requires", nt.Chain(sp.Symbol(name), "=", self.setting.dimension)
            )
        return (
            *(given for given in givens if given.label in ("Class", "Combined class")),
            self.declared._given(),
            *coding_givens(self.coding),
            Given("Sample", words + say(".")),
            *(given for given in constant_givens(self.setting) if not given.is_assumption),
            *(given for given in givens if given.is_assumption),
            self.convention.given(),
        )


def _check_kinds(hypotheses: FunctionClass) -> None:
    for leaf in hypotheses._leaves():
        if isinstance(leaf, FiniteClass):
            raise InputError(
                "A listed class predicts on one fixed sample, so it has no expected complexity. Type its "
                "formula, as in ",
                ClassMention("x >= t", "t in {0, 1, 2}"),
                ".",
            )
        if not isinstance(leaf, HypothesisClass | KernelClass | AllFunctions):
            raise UnsupportedError(
                "An expected complexity needs a class whose suprema can be found. Type its formula, or ask "
                "for ",
                mentions.RADEMACHER_BOUND,
                ".",
            )
