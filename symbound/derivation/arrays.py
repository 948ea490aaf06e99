"""The notation of matrices."""

from typing import TYPE_CHECKING

from symbound.derivation import notation as nt
from symbound.derivation.notation import Notation
from symbound.derivation.statistics import Star

if TYPE_CHECKING:
    from symbound.derivation.pen import Pen


class Array(Notation):
    """Array(*rows), where each row is a `Row`."""

    def layout(self, pen: "Pen") -> str:
        rows = [[pen.script(cell) for cell in row.args] for row in self.args]
        if not pen.latex:
            return pen.bracket("[]", pen.breakable(";\n".join(", ".join(row) for row in rows).split("\n")))
        body = r" \\ ".join(" & ".join(row) for row in rows)
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


class Transposed(Notation):
    def layout(self, pen: "Pen") -> str:
        matrix = nt.Row(self.args[0]) if isinstance(self.args[0], Star) else self.args[0]
        return pen(matrix, nt.ATOM) + pen.pick(r"^{\top}", "ᵀ")
