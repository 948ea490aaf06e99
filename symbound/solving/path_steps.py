"""Write a chain of lemmas as steps."""

from collections.abc import Sequence
from dataclasses import replace

from symbound.derivation.steps import Step, listed
from symbound.solving.lemma_search import Path


def steps_of(path: Path, is_backward: bool = False) -> list[Step]:
    """Write a chain. A backward one was found from the larger side, and is written towards it."""
    lines = [path.start, *(move.line for move in path.moves)]
    steps = []
    for move, before in zip(path.moves, lines):
        direction = move.use.direction
        left, right = (move.line, before) if is_backward else (before, move.line)
        relation = "≤" if direction.side else "="
        steps.append(
            Step(left, relation, right, direction.lemma, move.use.reason, bindings=(move.use.instance,))
        )
    return steps[::-1] if is_backward else steps


def merged(steps: Sequence[Step], relations: str = "=") -> list[Step]:
    """Join neighbours that use the same lemma, and have one of these relations."""
    found: list[Step] = []
    for step in steps:
        last = found[-1] if found else None
        if (
            last
            and (last.lemma, last.relation, last.right) == (step.lemma, step.relation, step.left)
            and step.relation in relations
        ):
            reasons = list(dict.fromkeys((last.reason, step.reason)))
            is_repeated = any(last.reason[k:] == step.reason for k in range(len(last.reason)))
            reason = last.reason if is_repeated else listed(reasons, " ")
            found[-1] = replace(last, right=step.right, reason=reason, bindings=last.bindings + step.bindings)
        else:
            found.append(step)
    return found
