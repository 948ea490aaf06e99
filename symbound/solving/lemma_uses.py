"""The ways in which a search may use the lemmas."""

from dataclasses import dataclass
from functools import cache

import sympy as sp

from symbound.derivation.lemma_notation import notation_of
from symbound.derivation.steps import Form, Instance, Lemma, Prose
from symbound.lemmas.lemma_catalogue import all_lemmas
from symbound.solving import claim_shapes as shape
from symbound.solving.lemma_filling import Filler


@dataclass(frozen=True)
class Direction:
    """A formula of a lemma, read from one side. `side` is 1 if that gives more, -1 if less, and else 0."""

    lemma: Lemma
    form: Form
    start: sp.Basic
    end: sp.Basic
    side: int


@dataclass(frozen=True)
class Use:
    direction: Direction
    instance: Instance
    result: sp.Basic
    filler: Filler

    @property
    def reason(self) -> Prose:
        return self.filler.prose(self.direction.form.why)


@cache
def directions() -> tuple[Direction, ...]:
    """Every way to use a lemma in a search. Equations come first, and are read from the left."""
    found = []
    for lemma in all_lemmas().values():
        for form in (form for form in lemma.forms if form.why):
            left, mark, right = notation_of(form).claim.args
            found.append(Direction(lemma, form, left, right, int(mark.name == "≤")))
            if mark.name == "≤" and shape.kind_of(right):
                found.append(Direction(lemma, form, right, left, -1))
    return tuple(sorted(found, key=lambda each: (abs(each.side), bool(each.form.given))))
