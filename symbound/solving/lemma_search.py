"""Search for chains of lemmas that bound a formula. `prove` and `rademacher_bound` both use this."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.numerics.deadline import Deadline
from symbound.numerics.functions import FUNCTIONS, Primitive
from symbound.solving import claim_shapes as shape
from symbound.solving.circumstances import Circumstances
from symbound.solving.lemma_filling import tidied
from symbound.solving.lemma_uses import Use, directions

_RISING = (nt.Terms, nt.Row, nt.Root, nt.Largest, nt.Smallest, st.Log)
_MAY_CIRCLE = ("Complexity", "Rabs", "size", "VC", "MaxOf", "Growth", "Mean")


@dataclass(frozen=True)
class Move:
    """One use of a lemma, on a part of the line before it."""

    use: Use
    line: sp.Basic
    is_detour: bool


@dataclass(frozen=True)
class Path:
    start: sp.Basic
    moves: tuple[Move, ...] = ()

    @property
    def end(self) -> sp.Basic:
        return self.moves[-1].line if self.moves else self.start

    @property
    def is_exact(self) -> bool:
        return all(move.use.direction.side == 0 for move in self.moves)

    def then(self, moves: Iterable[Move]) -> "Path":
        return Path(self.start, (*self.moves, *moves))


@dataclass
class PathSearch:
    known: Circumstances
    kinds: frozenset[str]  # of the quantities that a lemma may bring in
    is_wanted: Callable[[sp.Expr, bool], bool]  # whether a chain may end so, or may inside a mean
    deadline: Deadline
    _found: dict[tuple[sp.Basic, int, int, bool], list[Path]] = field(default_factory=dict)

    def paths(self, node: sp.Basic, side: int, detours: int, is_inside: bool = False) -> list[Path]:
        """Return chains to upper bounds if `side` is 1, lower ones if it is -1, and else equal formulas.

        A detour is a lemma that does not take a class apart, as from R(F) to Rabs(F). Only so many nest.
        """
        key = node, side, detours, is_inside
        if key not in self._found:
            self._found[key] = self._best([Path(node)], is_inside)
            if shape.kinds_in(node) and not self.deadline.has_passed:
                starts = self._by_parts(node, side, detours, is_inside)
                whole = [
                    Path(node),
                    *(
                        path
                        for path in starts
                        if path.moves and (shape.kind_of(node) or isinstance(node, st.Log))
                    ),
                ]
                longer = [each for path in whole for each in self._by_lemmas(path, side, detours, is_inside)]
                self._found[key] = self._best([Path(node), *starts, *longer], is_inside)
        return self._found[key]

    def _by_lemmas(self, path: Path, side: int, detours: int, is_inside: bool) -> Iterator[Path]:
        node, known = path.end, self.known
        detours -= any(move.is_detour for move in path.moves)  # or the parts could circle for ever
        allowed, own = self.kinds | shape.kinds_in(node), _longest_class(node)
        reached = set()
        for direction in directions():
            if direction.side not in (0, side) or not shape.kinds_in(direction.end) <= allowed:
                continue
            for use in known.uses(direction, node):
                longest = _longest_class(use.result)
                is_new = any(each not in known.classes for each in shape.classes_in(use.result))
                left = detours - (longest >= own and shape.kind_of(node) in _MAY_CIRCLE)
                end = known.term(use.result)
                if left < 0 or (longest > own and is_new) or end is None or end in reached:
                    continue
                if end == known.term(node) and shape.kind_of(node) not in (
                    "Expectation",
                    "ExpectedComplexity",
                    "Rbm",
                ):
                    continue
                if (rests := self.paths(use.result, side, left, is_inside)) and known.allows(use):
                    reached.add(end)
                    yield from (
                        path.then((Move(use, use.result, left < detours), *rest.moves)) for rest in rests
                    )

    def _by_parts(self, node: sp.Basic, side: int, detours: int, is_inside: bool) -> list[Path]:
        """Bound the parts one after another. Only the lines are tidied, so the parts keep their places."""
        found = [(Path(node), list(node.args))]
        for index, part in enumerate(node.args):
            if not shape.kinds_in(part) or (shape.kind_of(node) and not _is_body(node, index)):
                continue
            inner = self.paths(
                part,
                side and side * self._trend(node, index),
                detours,
                is_inside or bool(shape.kind_of(node)),
            )
            longer = []
            for (path, parts), own in ((pair, own) for pair in found for own in inner):
                lines = ([*parts[:index], move.line, *parts[index + 1 :]] for move in own.moves)
                moves = [replace(move, line=tidied(node, line)) for move, line in zip(own.moves, lines)]
                longer.append((path.then(moves), [*parts[:index], own.end, *parts[index + 1 :]]))
            found = sorted(longer, key=lambda pair: len(pair[0].moves))[: 2 * limits.PROOF_ROUTES]
        return [path for path, _ in found]

    def _trend(self, node: sp.Basic, index: int) -> int:
        """1 if the node rises with this part, -1 if it falls, and 0 if that is not known."""
        sign, part = self.known.sign, node.args[index]
        others = [each for k, each in enumerate(node.args) if k != index]
        if isinstance(node, _RISING) or shape.kind_of(node):
            return 1
        if isinstance(node, nt.Product):
            return sign(nt.product(*others))
        if isinstance(node, nt.Over):
            return sign(others[0]) * (-abs(sign(part)) if index else 1)
        if isinstance(node, nt.Bars):
            return sign(part)
        if isinstance(node, nt.Power):
            return sign(nt.Terms(others[0], -1)) if index else sign(others[0]) * (sign(part) > 0)
        function = (
            FUNCTIONS.get(node.args[0].args[0].name)
            if shape.is_arithmetic(node) and isinstance(node, nt.Call)
            else None
        )
        if isinstance(function, Primitive):
            return function.direction * (sign(part) if function.is_even else 1)
        return int(function is not None)

    def _best(self, paths: Iterable[Path], is_inside: bool) -> list[Path]:
        """Keep the shortest chain to each wanted end."""
        kept: dict[tuple[sp.Expr, bool], Path] = {}
        for path in sorted(paths, key=lambda each: (len(each.moves), not each.is_exact)):
            if (end := self.known.term(path.end)) is not None and self.is_wanted(end, is_inside):
                # Inside a mean, one that is written another way may meet another lemma.
                kept.setdefault((path.end if is_inside else end, path.is_exact), path)
        return list(kept.values())[: limits.PROOF_ROUTES]


def _is_body(quantity: sp.Basic, index: int) -> bool:
    if isinstance(quantity, st.Extremum | nt.Binomials):
        return index == 1
    return index == 0 and isinstance(quantity, nt.Sup | nt.Mean | st.Expectation)


def _longest_class(formula: sp.Basic) -> int:
    return max((sum(1 for _ in sp.preorder_traversal(each)) for each in shape.classes_in(formula)), default=0)
