"""Write chains of lemmas, and the proofs of lemmas, as steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy as sp

from symbound.checking.proving.chain_search import Path
from symbound.derivation.claim_notation import MEMBERS
from symbound.derivation.lemma_notation import notation_of, written_line
from symbound.derivation.name_clashes import free_name
from symbound.derivation.steps import Lemma, Step, listed
from symbound.lemmas.lemma_catalogue import all_lemmas
from symbound.solving.lemma_filling import Filler, function_of
from symbound.solving.lemma_uses import Use

_LETTERS = {"f": "fpq", "g": "gqp", "h": "hpq", "t": "tsz", "u": "uvw", "lambda": ("lambda", "theta", "tau")}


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


def merged(steps: Sequence[Step]) -> list[Step]:
    """Join neighbours that use the same equation."""
    found: list[Step] = []
    for step in steps:
        last = found[-1] if found else None
        if (
            last
            and (last.lemma, last.relation, last.right) == (step.lemma, step.relation, step.left)
            and step.relation == "="
        ):
            reasons = list(dict.fromkeys((last.reason, step.reason)))
            is_repeated = any(last.reason[k:] == step.reason for k in range(len(last.reason)))
            reason = last.reason if is_repeated else listed(reasons, " ")
            found[-1] = replace(last, right=step.right, reason=reason, bindings=last.bindings + step.bindings)
        else:
            found.append(step)
    return found


def proof_of(use: Use, taken: frozenset[str]) -> list[Step]:
    """Write the proof of a lemma at these values. `taken` are the names that mean something else already."""
    letters: dict[sp.Basic, sp.Basic] = {}
    for letter, choices in _LETTERS.items():
        name = free_name(choices, taken | {each.name for each in letters.values()})
        letters[sp.Symbol(letter)] = sp.Symbol(name, positive=True) if letter == "lambda" else sp.Symbol(name)
    filler, steps = replace(use.filler, letters=letters), []
    line: sp.Basic = sp.S.Zero
    for link in use.direction.form.proof:
        goes_on = link.formula[0] in "<=>"
        left, mark, right = written_line("0 " * goes_on + link.formula).args
        left, line, lemma = line if goes_on else filler(left), filler(right), all_lemmas()[link.lemma]
        if left != line:
            bindings = tuple(tuple(_values(text, lemma, filler)) for text in link.at.split("|"))
            steps.append(Step(left, mark.name, line, lemma, filler.prose(link.why), bindings=bindings))
    return steps


def _values(text: str, lemma: Lemma, filler: Filler) -> Iterator[tuple[str, sp.Basic]]:
    pairs = {name.strip(): value for name, value in (each.split("=", 1) for each in text.split(";") if each)}
    written = next(
        (each for each in map(notation_of, lemma.forms) if each.variables.keys() == pairs.keys()), None
    )
    for name, formula in pairs.items():
        assert written is not None, (lemma.name, text)
        if name in written.classes:
            yield name, filler(written_line(f"R({formula})")).args[0]
        else:
            members = [filler(sp.Symbol(each)) for each in written.variables[name] if each in MEMBERS]
            yield name, function_of(members, filler(written_line(formula)))
