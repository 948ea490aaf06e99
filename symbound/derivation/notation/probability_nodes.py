"""The notation of probability and of bounds."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.notation import Notation
from symbound.derivation.notation.base_pen import BasePen


def _is_short(part: sp.Basic) -> bool:
    return bool(part.is_Atom or isinstance(part, nt.Decimal))


class Log(Notation):
    def layout(self, pen: BasePen) -> str:
        inside = self.args[0]
        if pen.latex and (inside.is_Symbol or (inside.is_Integer and len(pen(inside)) < 10)):
            return rf"\log {pen(inside)}"
        if pen.latex and isinstance(inside, nt.Over) and all(map(_is_short, inside.args)):
            top, bottom = inside.args
            if not any(part.is_Rational and part.q > 1 for part in inside.args):
                return rf"\log({pen(top)}/{pen(bottom)})"
        return pen(nt.Call(nt.Mark("log"), inside))

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.log(parts[0])


class Exp(Notation):
    def layout(self, pen: BasePen) -> str:
        return pen(nt.Call(nt.Mark("exp"), self.args[0]))

    def meaning(self, *parts: sp.Basic) -> sp.Basic:
        return sp.exp(parts[0])


class Hat(Notation):
    def layout(self, pen: BasePen) -> str:
        letter = pen(pen.style.risk_letter(self.args[0]))
        return pen.pick(rf"\hat{{{letter}}}", letter + "\u0302")


class Overline(Notation):
    def layout(self, pen: BasePen) -> str:
        return pen.pick(rf"\bar{{{pen(self.args[0])}}}", pen(self.args[0]) + "\u0304")


class Star(Notation):
    is_raised = True

    def layout(self, pen: BasePen) -> str:
        return pen(self.args[0], nt.ATOM) + pen.pick("^{*}", "*")


class Sub(Notation):
    """Sub(base, subscript): a symbol with a subscript."""

    def layout(self, pen: BasePen) -> str:
        base = pen(self.args[0])
        return (f"{{{base}}}" if pen.latex and "_" in base else base) + pen.subscript(self.args[1])


class Risk(Notation):
    """Risk(letter, predictor): the expected cost."""

    def layout(self, pen: BasePen) -> str:
        return pen(nt.Call(pen.style.risk_letter(self.args[0]), *self.args[1:]))


class EmpiricalRisk(Notation):
    """EmpiricalRisk(letter, predictor): the mean cost on the sample."""

    def layout(self, pen: BasePen) -> str:
        return pen(nt.Call(Hat(self.args[0]), self.args[1]))


class ExpectedComplexity(Notation):
    """ExpectedComplexity(class, n): the Rademacher complexity R_n."""

    def layout(self, pen: BasePen) -> str:
        return pen.style.complexity(pen.latex) + pen.subscript(self.args[1]) + pen(nt.Row(self.args[0]))


class Expectation(Notation):
    """Expectation(body), or Expectation(body, what it is taken over)."""

    def layout(self, pen: BasePen) -> str:
        body, *over = self.args
        return pen.pick(r"\mathbb{E}", "E") + "".join(map(pen.subscript, over)) + pen.bracket("[]", pen(body))


class Probability(Notation):
    def layout(self, pen: BasePen) -> str:
        return pen.pick(r"\mathbb{P}", "P") + pen(nt.Row(self.args[0]))


class Integral(Notation):
    """Integral(body, variable, low, high): a definite integral."""

    binding = nt.PRODUCT

    def layout(self, pen: BasePen) -> str:
        body, variable, low, high = self.args
        ends = pen.script(low), pen.script(high)
        sign = pen.pick(r"\int_{%s}^{%s}", "∫_{%s..%s}") % ends
        return f"{sign} {pen.operand(body, nt.PRODUCT)}" + pen.pick(r"\,d", " d") + pen(variable)


class Summation(Notation):
    """Summation(term, condition): the sum over whatever meets the condition."""

    binding = nt.PRODUCT

    def layout(self, pen: BasePen) -> str:
        term, condition = self.args
        return pen.pick(r"\sum", "Σ") + pen.subscript(condition) + " " + pen.operand(term, nt.PRODUCT)


class Extremum(Notation):
    """Extremum(mark, body, condition), for inf, min and argmin."""

    binding = nt.PRODUCT

    def layout(self, pen: BasePen) -> str:
        mark, body, condition = self.args
        return pen(nt.Mark(mark)) + pen.subscript(condition) + " " + pen.operand(body, nt.PRODUCT)
