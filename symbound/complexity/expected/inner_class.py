"""Remove an outer 0-1 loss or convex hull from a class. On any sample, these only scale the complexity."""

from dataclasses import dataclass, replace

import sympy as sp

from symbound.complexity.expected.expected_problem import SAMPLE, ExpectedRademacher
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Given, Proof, at, say
from symbound.lemmas.calculus_lemmas import CONVEX_HULL, ZERO_ONE_LOSS_CLASS
from symbound.model.class_tree import Hull, ZeroOneLoss
from symbound.model.function_classes import AllFunctions
from symbound.model.members import as_formulas
from symbound.model.problem_statement import (
    Named,
    all_functions_given,
    combined_givens,
    constant_givens,
    name_classes,
)
from symbound.model.setting import Setting
from symbound.shattering.classifier_problem import two_valued
from symbound.suprema.rewrites import CLASS


@dataclass(frozen=True)
class InnerClass:
    """The class inside an outer hull or 0-1 loss, or the whole class if `wrapper` is None."""

    problem: ExpectedRademacher
    named: Named
    wrapper: type | None

    @classmethod
    def of(cls, problem: ExpectedRademacher) -> "InnerClass":
        whole = name_classes(problem.hypotheses, CLASS)
        wrappers = (Hull,) if problem.convention.is_absolute else (Hull, ZeroOneLoss)
        if isinstance(whole.hypotheses, wrappers):
            return cls(problem, whole.parts[0], type(whole.hypotheses))
        return cls(problem, replace(whole, name=CLASS), None)

    def weight(self, outputs: tuple[sp.Expr, ...] | None) -> sp.Expr | None:
        """Return the complexity of the whole class over that of the core, or None if it is not known.

        `outputs` are the core's outputs in increasing order, if it has just two.
        """
        if self.wrapper is not ZeroOneLoss:
            return sp.S.One
        joint = self.problem.joint
        labels = joint.label and joint.values(joint.label)
        return 1 / (outputs[1] - outputs[0]) if outputs and labels and set(labels) <= set(outputs) else None

    def begin(self, weight: sp.Expr) -> Proof:
        """Start the proof, up to R_n = weight·E[R̂(core)]."""
        proof = self.problem.begin()
        after = nt.product(weight, st.Expectation(nt.Complexity(self.named.name), SAMPLE))
        if self.wrapper is Hull:
            reason = say(
                "A signed sum is linear in the function, so no weighted mean beats the best function."
            )
            proof.equals(after, CONVEX_HULL, reason, bindings=[at(F=self.named.name)])
        elif self.wrapper is ZeroOneLoss:
            reason = say(
                "At each point the loss is a constant, plus or minus {} times the prediction. The constant "
                "adds a signed sum of mean 0, and a fixed sign does not change the law of a random one.",
                weight,
            )
            checked = [say("predictions and labels take the same two values")]
            use = at(**two_valued(self.named.name, self.named.hypotheses, self.problem.setting))
            proof.equals(after, ZERO_ONE_LOSS_CLASS, reason, checked=checked, bindings=[use])
        return proof

    def givens(self, setting: Setting) -> list[Given]:
        """Return the lines that state the class, and what `setting` has assumed in reading it."""
        found: list[Given] = []
        if isinstance(self.named.hypotheses, AllFunctions):
            found.append(all_functions_given(self.named.name, self.named.hypotheses))
        else:
            as_formulas(self.named, self.problem.setting.twin(), found)
        whole = name_classes(self.problem.hypotheses, CLASS)
        return [*found, *combined_givens(whole, CLASS), *constant_givens(setting)]
