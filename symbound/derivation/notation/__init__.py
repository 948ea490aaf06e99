"""Expression nodes that print as a teacher would write them, which sympy does not reorder or simplify.

Each node defines its layout and, where it has one, its plain sympy value.
"""

from symbound.derivation.notation.arithmetic_nodes import (
    Bars,
    Binomial,
    Binomials,
    Ceiling,
    Floor,
    Over,
    Power,
    Product,
    Root,
    Terms,
    Total,
    average,
    combination,
    product,
    terms,
)
from symbound.derivation.notation.base_pen import ATOM, PRODUCT, RELATION, SUM
from symbound.derivation.notation.basic_nodes import (
    Decimal,
    Mark,
    Notation,
    Script,
    Shown,
    Signed,
    Within,
    ends,
    plain,
    within,
)
from symbound.derivation.notation.complexity_nodes import (
    Complexity,
    Growth,
    MaxOf,
    Mean,
    Peak,
    Restriction,
    Sup,
)
from symbound.derivation.notation.formula_printer import Pen
from symbound.derivation.notation.list_nodes import (
    Braces,
    Call,
    Cases,
    Chain,
    Inner,
    Largest,
    Listing,
    Norm,
    Row,
    Smallest,
    Span,
    joined,
    row,
)

# A node prints through `Pen`, and `Pen` builds nodes, so the two are joined here, above both.
Notation.pen_class = Pen

__all__ = [
    "ATOM", "PRODUCT", "RELATION", "SUM", "Bars", "Binomial", "Binomials", "Braces", "Call", "Cases",
    "Ceiling", "Chain", "Complexity", "Decimal", "Floor", "Growth", "Inner", "Largest", "Listing", "Mark",
    "MaxOf", "Mean", "Norm", "Notation", "Over", "Peak", "Power", "Product", "Restriction", "Root", "Row",
    "Script", "Shown", "Signed", "Smallest", "Span", "Sup", "Terms", "Total", "Within", "average",
    "combination", "ends", "joined", "plain", "product", "row", "terms", "within",
]  # fmt: skip
