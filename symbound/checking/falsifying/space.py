"""Whether a claim needs points and labels, and the dimension of the points."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from symbound import limits
from symbound.checking.falsifying.bindings import Bindings
from symbound.checking.falsifying.claim_syntax import is_coordinate
from symbound.errors import InputError
from symbound.language.syntax import Node
from symbound.model.class_tree import FunctionClass
from symbound.model.declaration import coordinate_of, in_vector_position
from symbound.model.dimensions import dimension_asked_by
from symbound.model.function_classes import FiniteClass, HypothesisClass, KernelClass


@dataclass(frozen=True)
class Space:
    """What a claim needs of its sample. `dimension_names` are names for the dimension, such as d."""

    has_points: bool
    has_labels: bool
    dimension: int | None  # None where it is drawn
    least_dimension: int
    dimension_names: tuple[str, ...]


def space_of(trees: Sequence[Node], bindings: Bindings, measured: Collection[str]) -> Space:
    """Work out whether the claim needs points and labels, and in which dimension.

    A `measured` name is compared with a quantity, as d is in `d = VC(H)`, and so does not name the dimension.
    """
    names = {name for tree in trees for name in tree.names()}
    sample = bindings.sample
    has_labels = "y" in names or any(each._uses_label for each in bindings.classes.values())
    formulas = [leaf for leaf in bindings.leaves if not isinstance(leaf, FiniteClass)]
    coordinates = [coordinate_of(name)[1] for name in names if is_coordinate(name)]
    if not (formulas or coordinates or (sample and sample.size)):
        return Space(False, has_labels, 1, 1, ())
    powers = [node.children[1].text for tree in trees for node in tree.walk() if node.kind == "product"]
    asked = [dimension_asked_by(leaf, None) for leaf in formulas if _reads_points(leaf)]
    stated = {int(power) for power in powers if power.isdigit()}
    stated |= {sample.dimension} if sample and sample.dimension else set()
    if len(stated) > 1 or not all(1 <= size <= limits.DIMENSION for size in stated):
        raise InputError(
            f"The points need one dimension, from 1 to {limits.DIMENSION:,}, but have {sorted(stated)}."
        )
    fixed = [size for size in asked if isinstance(size, int)]
    symbols = [
        *(power for power in powers if not power.isdigit()),
        *(str(s) for s in asked if s not in fixed),
    ]
    if "n" in symbols:
        raise InputError("The dimension of the points cannot be n. Call it d, with the premise 'd = n'.")
    is_vector = (
        bool(symbols)
        or "d" in names - set(measured)
        or any("x" in in_vector_position(_inside_sums(tree)) for tree in trees)
    )
    least = max([1, *coordinates, *fixed])
    if least > limits.DIMENSION:
        raise InputError(f"The points may have {limits.DIMENSION:,} coordinates.")
    typed = {name for name in symbols if name in powers or name not in measured}
    typed |= set() if "d" in measured else {"d"}
    is_drawn = is_vector and not fixed and not stated
    dimension = None if is_drawn else min(stated, default=least)
    return Space(True, has_labels, dimension, least, tuple(sorted(typed - bindings.constants.names)))


def _inside_sums(node: Node) -> Node:
    """Return the tree without its calls of `sum`, which run over the points and do not make x a vector."""
    kind = "tuple" if node.kind == "call" and node.text == "sum" else node.kind
    return Node(kind, node.place, tuple(map(_inside_sums, node.children)), node.text)


def _reads_points(leaf: FunctionClass) -> bool:
    if not isinstance(leaf, HypothesisClass):
        return isinstance(leaf, KernelClass)
    return any(map(leaf._declaration.is_input, leaf._declaration.formula.names().keys() - {"y"}))
