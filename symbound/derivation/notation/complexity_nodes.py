"""The notation of suprema and complexities."""

from symbound.derivation.notation.arithmetic_nodes import Bars
from symbound.derivation.notation.base_pen import ATOM, PRODUCT, BasePen
from symbound.derivation.notation.basic_nodes import Mark, Notation, Script
from symbound.derivation.notation.list_nodes import Listing, Norm, Row


class Peak(Notation):
    """Peak(term, index, last): the largest term for index = 1..last."""

    binding = PRODUCT

    def layout(self, pen: BasePen) -> str:
        return pen(Mark("max")) + pen.subscript(self.args[1]) + " " + pen.operand(self.args[0], PRODUCT)


class Sup(Notation):
    """Sup(body, variables, domain): a supremum. If the domain is long, only the variables are printed."""

    binding = PRODUCT

    def layout(self, pen: BasePen) -> str:
        body, variables, domain = self.args
        fits = len(pen.as_text(domain)) <= 24
        under = domain if fits else variables
        if not fits and len(variables.args) > 4:
            under = Listing(variables.args[0], Mark("…"), variables.args[-1])
        return pen.pick(r"\sup", "sup") + pen.subscript(under) + " " + pen.operand(body, PRODUCT)


class Mean(Notation):
    """The expectation over the Rademacher signs."""

    def layout(self, pen: BasePen) -> str:
        body = pen(self.args[0])
        is_enclosed = isinstance(self.args[0], Bars | Norm)
        return pen.pick(r"\mathbb{E}_\sigma ", "E_σ") + (body if is_enclosed else pen.bracket("[]", body))


class Complexity(Notation):
    """The empirical Rademacher complexity of a class on the sample."""

    def layout(self, pen: BasePen) -> str:
        letter = pen.style.complexity(pen.latex)
        hatted = pen.pick(rf"\hat{{{letter}}}", letter + "\u0302")
        return hatted + pen.subscript(Script("D")) + pen(Row(self.args[0]))


class MaxOf(Notation):
    """MaxOf(body, domain): the maximum over a domain."""

    binding = PRODUCT
    layout = Peak.layout


class Restriction(Notation):
    """The set of a class's labelings of the sample."""

    def layout(self, pen: BasePen) -> str:
        return pen(self.args[0], ATOM) + pen(Row(Script("D")))


class Growth(Notation):
    """Growth(class, n): the growth function."""

    def layout(self, pen: BasePen) -> str:
        return pen.pick(r"\Pi", "Π") + pen.subscript(self.args[0]) + pen(Row(self.args[1]))
