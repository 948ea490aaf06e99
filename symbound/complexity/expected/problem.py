"""A class, a distribution and a sample size: what every rule for the expected complexity starts from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.indices import COORDINATE, INPUT, LABEL, POINT
from symbound.derivation.letters import free_name
from symbound.derivation.steps import Given, Lemma, Proof, Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.model.class_tree import FunctionClass
from symbound.model.classes import AllFunctions, FiniteClass, HypothesisClass, KernelClass
from symbound.model.distributions.distribution import Distribution
from symbound.model.distributions.joint import Network, Outcomes
from symbound.model.distributions.laws import Law
from symbound.model.distributions.samples import (
    sample_of,
)
from symbound.model.distributions.support import holds_surely
from symbound.model.labels import coding_givens
from symbound.model.sample import Sample
from symbound.model.setting import SIZE, Setting
from symbound.model.statement import constant_givens
from symbound.numerics.effort import Effort
from symbound.suprema.conventions import Convention
from symbound.suprema.losses import loss_coding
from symbound.suprema.objective import Objective
from symbound.suprema.rewriting import CLASS

DEFINITION = Lemma(
    "expected-rademacher",
    "Definition",
    "The Rademacher complexity R_n is the expectation of the empirical one over samples of n independent "
    "points from the distribution.",
    ("n >= 1",),
)
SAMPLE = nt.Script("D")


@dataclass
class Solution:
    """What a rule returns: the proof of R_n, and `givens` that state the class and what was assumed."""

    proof: Proof
    givens: Sequence[Given]
    asymptotic: sp.Expr | None = None
    remarks: list[Prose] = field(default_factory=list)
    confidence: sp.Expr = sp.S.One


class Problem:
    """One question about R_n, with the facts about its class and distribution that the rules share."""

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
        self.hypotheses, self.distribution, self.size = hypotheses, distribution, size
        self.size_name, self.convention, self.effort = size_name, convention, effort
        self.count = int(size) if size.is_Integer else None
        self.support = distribution._support()
        _check_kinds(hypotheses)
        self.setting = Setting(hypotheses, self.support, size)
        self.facts = self.setting.facts
        self.joint = distribution._joint(self.setting)
        self.factor = convention.factor(size)
        self.variables = list(self.joint.inputs)  # the random variables that the class uses
        if hypotheses._uses_label:
            if self.joint.label is None:
                raise InputError(
                    "The class uses the label y as a number, but the distribution has "
                    + ("words for labels. Use numbers." if distribution._has_label else "no y. Add one.")
                )
            self.variables.append(self.joint.label)

    @cached_property
    def outcomes(self) -> Outcomes | None:
        """The possible points, with their labels if the class uses those."""
        return self.joint.outcomes(self.variables) if isinstance(self.setting.dimension, int) else None

    @cached_property
    def on_any_sample(self) -> Objective | None:
        """The supremum on n symbolic points, if it has a closed form that assumes nothing of them."""
        try:
            objective = Objective(self.hypotheses, self.support, self.convention, self.effort)
            return objective if self.discharge(objective.setting) else None
        except UnsupportedError:
            return None

    @cached_property
    def mentions_size(self) -> bool:
        """Whether the definition of the class uses n."""
        return any("n" in node.names() for each in self.hypotheses._walk() for node in each._formulas())

    def letter(self, name: str, **assumptions: bool) -> sp.Symbol:
        """A helper symbol, primed if the problem uses its name."""
        return sp.Symbol(free_name([name], {*self.setting.names, self.size_name}), **assumptions)

    def as_line(self, feature: sp.Expr) -> tuple[Law, sp.Expr, sp.Expr] | None:
        """Return (law, slope, level) if the feature is slope·t + level for one random variable t.

        The law of t must not depend on other variables.
        """
        if not isinstance(joint := self.joint, Network):
            return None
        formula = joint.in_drawn_variables(self.in_variables(feature))
        variables = joint.variables_in([formula])
        if len(variables) != 1 or (law := joint.law(variables[0])) is None:
            return None
        line = formula.as_poly(variables[0])
        return (law, line.nth(1), line.nth(0)) if line is not None and line.degree() == 1 else None

    def without_label_sign(self, features: Sequence[sp.Expr]) -> list[sp.Expr] | None:
        """Return the features without the factor y, if the label y is ±1 and multiplies each."""
        label, y = self.joint.label, LABEL[POINT]
        if label is None or not all(feature.has(y) for feature in features):
            return None
        if not set(self.joint.values(label) or [0]) <= {sp.S.One, sp.S.NegativeOne}:
            return None
        plus, minus = ([f.xreplace({y: sp.Integer(side)}) for f in features] for side in (1, -1))
        return plus if all(sp.expand(a + b) == 0 for a, b in zip(plus, minus)) else None

    def in_variables(self, formula: sp.Basic) -> sp.Basic:
        """Rewrite a formula in the i-th point as a formula in the distribution's random variables."""
        names = dict(zip(self.setting.coordinates(len(self.joint.inputs)), self.joint.inputs))
        if not isinstance(self.setting.dimension, int):
            names[INPUT[POINT, COORDINATE]] = self.joint.inputs[0]  # all coordinates have the same law
            if formula.has(LABEL[POINT]) and formula.has(COORDINATE) and self._label_uses_input:
                raise UnsupportedError(
                    "The label depends on x1, so the coordinates are not alike. Give the dimension as a "
                    "number."
                )
        if self.joint.label is not None:
            names[LABEL[POINT]] = self.joint.label
        if not formula.atoms(sp.Indexed) <= names.keys():
            raise UnsupportedError(
                "No exact rule applies to a formula in several points or coordinates at once."
            )
        return formula.xreplace({**names, SIZE: self.size})

    @property
    def _label_uses_input(self) -> bool:
        joint = self.joint
        return isinstance(joint, Network) and joint.inputs[0] in joint.ancestors(filter(None, [joint.label]))

    def discharge(self, setting: Setting) -> bool:
        """Whether all that the setting assumed of the points holds with probability 1.

        If so, those assumptions are removed from the setting.
        """
        about_points = [condition for condition in setting.knowledge.assumed if condition.has(sp.Indexed)]
        if not all(holds_surely(self.in_variables(condition), self.joint) for condition in about_points):
            return False
        setting.knowledge.assumed[:] = [c for c in setting.knowledge.assumed if c not in about_points]
        return True

    def sample_of(self, rows: Sequence[Sequence[sp.Expr]]) -> Sample:
        """Build a sample from rows of values of `variables`."""
        return sample_of(self.distribution, rows, len(self.joint.inputs))

    def begin(self) -> Proof:
        """Start a proof with the definition of R_n."""
        proof = Proof(st.ExpectedComplexity(CLASS, self.size))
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
        size = SIZE if self.count is None else nt.Chain(SIZE, "=", self.size)
        words = say("{} holds {} point{} from this distribution", SAMPLE, size, "s" * (self.count != 1))
        if (name := self.distribution._source.dimension_name) and isinstance(self.setting.dimension, int):
            words += say(
                ", with {} as the class requires", nt.Chain(sp.Symbol(name), "=", self.setting.dimension)
            )
        return (
            *(given for given in givens if given.label in ("Class", "Combined class")),
            self.declared._given(),
            *coding_givens(self.coding),
            Given("Sample", words + say(".")),
            *(given for given in constant_givens(self.setting) if given.label != "Assumed"),
            *(given for given in givens if given.label == "Assumed"),
            self.convention.given(),
        )


def givens_of(objective: Objective) -> tuple[Given, ...]:
    return objective.derivation("", Proof(CLASS)).givens


def _check_kinds(hypotheses: FunctionClass) -> None:
    for leaf in hypotheses._leaves():
        if isinstance(leaf, FiniteClass):
            raise InputError(
                "A listed class predicts on one fixed sample, so it has no expected complexity. Type its "
                "formula, as in HypothesisClass('x >= t', where='t in {0, 1, 2}')."
            )
        if not isinstance(leaf, HypothesisClass | KernelClass | AllFunctions):
            raise UnsupportedError(
                "An expected complexity needs a class whose suprema can be found. Type its formula, or ask "
                "for rademacher_bound."
            )
