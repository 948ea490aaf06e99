"""Present labelings in a result: as a table, and as its witness."""

from collections.abc import Sequence

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import Prose, Table
from symbound.model.setting import Setting
from symbound.shattering.labeling_masks import Labelings, bits


def labeling_table(found: Labelings, outputs: Sequence[sp.Expr], setting: Setting) -> Table | None:
    """Tabulate each labeling with parameters that give it, or return None if that would not fit a page."""
    if len(found.witnesses) > limits.SHOWN_TERMS or found.size > limits.SHOWN_LABELS:
        return None
    masks = found.in_order()
    points = [found.witnesses[mask]() for mask in masks]
    symbols = list(points[0]) if len(points[0]) <= limits.SHOWN_LABELS else []
    labels = [nt.Signed(output) if tuple(outputs) == (-1, 1) else output for output in outputs]
    header: list[Prose] = [(nt.Call(AuxiliarySymbol("h"), INPUT[i]),) for i in range(1, found.size + 1)]
    rows = (
        (
            *(labels[bit] for bit in bits(mask, found.size)),
            *(setting.shown(point[symbol]) for symbol in symbols),
        )
        for mask, point in zip(masks, points)
    )
    return Table((*header, *((symbol,) for symbol in symbols)), tuple(rows))


def listed_witnesses(found: Labelings, outputs: Sequence[sp.Expr], setting: Setting) -> tuple[object, ...]:
    """The witness that gives each labeling with parameter values for it."""
    return tuple(
        {
            "labeling": tuple(outputs[bit] for bit in bits(mask, found.size)),
            "parameters": {setting.declared_names[w]: value for w, value in found.witnesses[mask]().items()},
        }
        for mask in found.in_order()
    )


def without_parameters(rows: Sequence[tuple[sp.Expr, ...]]) -> tuple[dict[str, object], ...]:
    """The witness for labelings that no parameter values stand behind."""
    return tuple({"labeling": row, "parameters": {}} for row in rows)
