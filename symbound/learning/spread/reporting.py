"""Turn findings into results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp

from symbound.derivation.derivation import Derivation
from symbound.derivation.result import Result, marked_as_estimate, result_of
from symbound.derivation.steps import Given, Prose
from symbound.learning.spread.findings import UNDEFINED, Finding
from symbound.model.distributions.simulating import (
    rounded,
)


@dataclass
class FindingReport:
    """What the results of one question have in common."""

    givens: Sequence[Given]
    question: Mapping[str, Any]
    own_symbols: Mapping[sp.Symbol, sp.Symbol]
    remarks: list[Prose] = field(default_factory=list)

    def result(self, title: str, finding: Finding, **fields: Any) -> Result:
        steps = tuple(dict.fromkeys((*finding.lead, *finding.steps)))
        remarks = tuple(dict.fromkeys((*finding.remarks, *self.remarks)))
        derivation = Derivation(title, tuple(self.givens), steps, remarks, fields.pop("summary", None))
        if finding.error is not None:
            fields["parts"] = {**fields.get("parts", {}), "standard_error": rounded(finding.error, 2)}
        result = result_of(derivation, self.question, self.own_symbols, **fields)
        if finding.is_estimate:
            return marked_as_estimate(result)
        return replace(result, lower=-sp.oo, upper=sp.oo) if finding.value == UNDEFINED else result
