"""The notation that a course may choose: the letters for risk, sample and sample size."""

from dataclasses import dataclass

import sympy as sp

_RISKS = (sp.Symbol("C"), sp.Symbol("L"))


@dataclass(frozen=True)
class Style:
    risk: str | None = None  # by default C, or L beside a constant C
    size: str = "n"
    sample: str = "D"
    elides: bool = True  # whether the middle of a long list is left out

    def name(self, name: str) -> str:
        """Return a symbol's printed name. n and the chosen size letter swap, so that they never clash."""
        return {"n": self.size, self.size: "n"}.get(name, name)

    def risk_letter(self, letter: sp.Basic) -> sp.Basic:
        return sp.Symbol(self.risk) if self.risk and letter in _RISKS else letter

    def complexity(self, latex: bool) -> str:
        """Return the letter for Rademacher complexity: R, or a Fraktur R if R is the risk."""
        return "R" if self.risk != "R" else r"\mathfrak{R}" if latex else "ℜ"
