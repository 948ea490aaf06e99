"""Expression nodes that print as a teacher would write them, which sympy does not reorder or simplify.

Each node defines its layout and, where it has one, its plain sympy value.
"""

from symbound.derivation.notation.arithmetic import (
    Bars,
    Binomial,
    Floor,
    Over,
    Power,
    Product,
    Root,
    Terms,
    Total,
    combination,
    product,
    terms,
)
from symbound.derivation.notation.base import (
    ATOM,
    PRODUCT,
    RELATION,
    SUM,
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
from symbound.derivation.notation.complexity import Complexity, Growth, MaxOf, Mean, Peak, Restriction, Sup
from symbound.derivation.notation.lists import (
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

__all__ = [
    "ATOM", "PRODUCT", "RELATION", "SUM", "Bars", "Binomial", "Braces", "Call", "Cases", "Chain",
    "Complexity", "Decimal", "Floor", "Growth", "Inner", "Largest", "Listing", "Mark", "MaxOf", "Mean",
    "Norm", "Notation", "Over", "Peak", "Power", "Product", "Restriction", "Root", "Row", "Script", "Shown",
    "Signed", "Smallest", "Span", "Sup", "Terms", "Total", "Within", "combination", "ends", "joined",
    "plain", "product", "row", "terms", "within",
]  # fmt: skip
