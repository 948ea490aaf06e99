"""The notation of matrices."""

from symbound.derivation.notation import Notation
from symbound.derivation.notation.base_pen import BasePen


class Array(Notation):
    """A matrix: Array(*rows), where each row is a `Row`."""

    def layout(self, pen: BasePen) -> str:
        rows = [[pen.script(cell) for cell in row.args] for row in self.args]
        if not pen.latex:
            *earlier, last = (", ".join(row) for row in rows)
            return pen.bracket("[]", pen.breakable([*(row + ";" for row in earlier), last]))
        body = r" \\ ".join(" & ".join(row) for row in rows)
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


class Transposed(Notation):
    is_raised = True

    def layout(self, pen: BasePen) -> str:
        return pen.base(self.args[0]) + pen.pick(r"^{\top}", "ᵀ")
