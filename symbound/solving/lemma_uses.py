"""Find the uses of lemmas that bound a quantity: match a side, and choose the other values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Protocol

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.lemma_notation import Written, notation_of
from symbound.derivation.steps import Form, Instance, Lemma, Prose
from symbound.lemmas.lemma_catalogue import all_lemmas
from symbound.solving import claim_shapes as shape
from symbound.solving.lemma_filling import Filler
from symbound.solving.lemma_matching import Matcher, Values


class Circumstances(Protocol):
    """What is known where a lemma is to be used."""

    @property
    def constants(self) -> Mapping[str, sp.Expr]:
        """The constants whose signs are known."""

    def completed(self, written: Written, values: Values) -> Iterator[Values]:
        """Propose values for the variables that only the premises have, such as a Lipschitz constant."""

    def are_equal(self, first: sp.Basic, second: sp.Basic) -> bool:
        """Whether two formulas differ only in how they are written."""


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


def uses(direction: Direction, node: sp.Basic, known: Circumstances) -> Iterator[Use]:
    """Yield the uses of a formula that start from this node. Their premises are yet to be checked."""
    if shape.kind_of(direction.start) != shape.kind_of(node):
        return
    written = notation_of(direction.form)
    for matched in _matches(direction.start, node, written, known):
        for values in known.completed(written, matched):
            filler = Filler(values, known.constants)
            yield Use(direction, tuple(values.items()), filler(direction.end), filler)


def _matches(pattern: sp.Basic, node: sp.Basic, written: Written, known: Circumstances) -> Iterator[Values]:
    names = [name for name in written.classes if pattern.has(nt.Script(name))]
    if pattern.has(*shape.BINDERS) and written.variables.keys() == set(names):
        # There are many ways to write a supremum or a mean, and only its class is to be found.
        for classes in product(shape.classes_in(node), repeat=len(names)):
            if known.are_equal(Filler(values := dict(zip(names, classes)))(pattern), node):
                yield values
    else:
        yield from Matcher(written)(pattern, node, {})
