"""Lemmas, steps, and the content of a derivation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict, Unpack, overload

import sympy as sp

from symbound.derivation.notation import Within
from symbound.derivation.notation.basic_nodes import as_basic

Prose = tuple[str | sp.Basic, ...]
"""Words with formulas among them. The words are always escaped, so they may hold a user's text."""


def say(template: str, *fillers: str | int | sp.Basic | Prose) -> Prose:
    """Build prose by putting a filler into each {}. The template must not be a user's text."""
    first, *texts = template.split("{}")
    parts: list[str | sp.Basic] = [first]
    for filler, text in zip(fillers, texts, strict=True):
        parts += (
            filler if isinstance(filler, tuple) else [f"{filler:,}" if isinstance(filler, int) else filler]
        )
        parts.append(text)
    return tuple(part for part in parts if part != "")


def listed(items: Sequence[Prose], separator: str = "; ") -> Prose:
    """Join pieces of prose with a separator."""
    return tuple(part for item in items for part in (separator, *item))[1:]


@dataclass(frozen=True)
class Link:
    """One line in the proof of a lemma. It continues the chain if it begins with a relation."""

    formula: str
    lemma: str  # the name of the lemma that it uses
    why: str
    at: str = ""  # the values of that lemma's variables, as in "F = 2*G; c = 1/2". A | starts another use


@dataclass(frozen=True)
class Form:
    """One way to state a lemma: a claim and its premises, in the language that docs/prove.md describes."""

    claim: str
    given: str = ""
    why: str = (
        ""  # the reason on the page, in which {F} stands for the value of F. Without it, no search uses it
    )
    proof: tuple[Link, ...] = ()
    every: str = ""  # a name in the premises, which must hold for all its values. A number is then positive


@dataclass(frozen=True)
class Lemma:
    """A named fact that justifies a step."""

    name: str
    title: str
    statement: str
    premises: tuple[str, ...] = ()
    # How a sentence names it, as in "Use the margin bound", where the title will not do. It is not saved.
    called: str = field(default="", compare=False)
    forms: tuple[Form, ...] = field(default=(), compare=False)
    # Whether the kernel knows it as a rule of its own, so that a step needs no values for its variables.
    is_rule: bool = field(default=False, compare=False)
    # The statement that an earlier release saved, since `verify` takes any other for a forgery.
    formerly: str = field(default="", compare=False)


Instance = tuple[tuple[str, sp.Basic], ...]
"""The value of each variable of a lemma, by name."""


@dataclass(frozen=True)
class Equation:
    """An equation shown beside a step: a definition that the step introduces, or a value that it uses."""

    left: sp.Basic
    right: sp.Basic


@dataclass(frozen=True)
class Table:
    header: tuple[Prose, ...]
    rows: tuple[tuple[sp.Basic | str, ...], ...]  # a string is words, and is escaped


@dataclass(frozen=True)
class Step:
    """left `relation` right, by `lemma`. The relation is =, ≤, ≥, or ≈ for an enclosure."""

    left: sp.Basic
    relation: str
    right: sp.Basic
    lemma: Lemma
    reason: Prose
    checked: tuple[Prose, ...] = ()
    assumed: tuple[Prose, ...] = ()
    equations: tuple[Equation, ...] = ()
    table: Table | None = None
    bindings: tuple[Instance, ...] = ()  # one for each use of the lemma

    def __post_init__(self) -> None:
        # A rule is used once, with no values. A saved lemma is never marked as one, so its step stays as is.
        if self.lemma.is_rule and not self.bindings:
            object.__setattr__(self, "bindings", ((),))


@dataclass(frozen=True)
class Given:
    """One line of the problem statement: a label, and words, a formula or both."""

    label: str
    words: Prose = ()
    formula: sp.Basic | None = None

    @property
    def is_assumption(self) -> bool:
        """Whether this line lists conditions that the answer needs, and that the user did not declare."""
        return self.label == "Assumed"


@dataclass(frozen=True)
class DerivationContent(Sequence[Step]):
    """What a `Derivation` holds, which is all that the printers read.

    It is a sequence of steps. A step whose left side is an earlier right side continues that chain.
    """

    title: str
    givens: tuple[Given, ...]
    steps: tuple[Step, ...]
    remarks: tuple[Prose, ...] = ()
    summary: Table | None = None  # shown after the remarks

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        return self.steps[index]

    def __len__(self) -> int:
        return len(self.steps)

    def conclusions(self) -> Iterator[tuple[sp.Basic, str, Step]]:
        """Yield (subject, relation, step) for each step.

        The subject is the start of the step's chain, and the relation holds between it and the step's right
        side.
        """
        begun: dict[sp.Basic, tuple[sp.Basic, str]] = {}
        for step in self.steps:
            subject, so_far = begun.get(step.left, (step.left, "="))
            if {so_far, step.relation} == {"≤", "≥"}:
                subject, so_far = step.left, "="
            relation = max(so_far, step.relation, key="=≈≤≥".index)
            if step.right != subject:
                begun[step.right] = subject, relation
            yield subject, relation, step


def at(**values: sp.Basic | int) -> Instance:
    """Give values to the variables of a lemma."""
    return tuple((name, as_basic(value)) for name, value in values.items())


def renamed(item: Any, names: Mapping[sp.Basic, sp.Basic]) -> Any:
    """Substitute names in every formula of a step, a given, prose or a mapping of values."""
    return mapped(item, lambda formula: formula.xreplace(names)) if names else item


def mapped(item: Any, change: Callable[[sp.Basic], Any]) -> Any:
    """Apply `change` to every formula in the item, however deeply it is nested."""
    if isinstance(item, dict):
        return {key: mapped(value, change) for key, value in item.items()}
    if isinstance(item, tuple):
        return tuple(mapped(value, change) for value in item)
    if isinstance(item, DerivationContent | Step | Given | Equation | Table):
        return replace(item, **mapped(vars(item), change))
    return change(item) if isinstance(item, sp.Basic) else item


class Details(TypedDict, total=False):
    """The optional parts of a step."""

    checked: Sequence[Prose]
    assumed: Sequence[Prose]
    equations: Sequence[Equation]
    table: Table | None
    bindings: Sequence[Instance]


class Proof:
    """A derivation being written. Each step starts from where the last one ended."""

    def __init__(self, subject: sp.Basic) -> None:
        self.current = subject
        self.steps: list[Step] = []

    def equals(self, right: sp.Basic, lemma: Lemma, reason: Prose, **details: Unpack[Details]) -> None:
        self.advance("≈" if right.has(Within) else "=", right, lemma, reason, **details)

    def at_most(self, right: sp.Basic, lemma: Lemma, reason: Prose, **details: Unpack[Details]) -> None:
        self.advance("≤", right, lemma, reason, **details)

    def advance(
        self,
        relation: str,
        right: sp.Basic,
        lemma: Lemma,
        reason: Prose,
        *,
        checked: Sequence[Prose] = (),
        assumed: Sequence[Prose] = (),
        equations: Sequence[Equation] = (),
        table: Table | None = None,
        bindings: Sequence[Instance] = (),
    ) -> None:
        """Add a step from the current expression to `right`, and continue from `right`."""
        details = tuple(checked), tuple(assumed), tuple(equations), table, tuple(bindings)
        self.steps.append(Step(self.current, relation, right, lemma, reason, *details))
        self.current = right

    def restate(self, right: sp.Basic) -> None:
        """Replace the right side of the last step by another form of it."""
        self.steps[-1] = replace(self.steps[-1], right=right)
        self.current = right

    def bounds(
        self, relation: str, right: sp.Basic, lemma: Lemma, reason: Prose, **details: Unpack[Details]
    ) -> None:
        """Add a step that bounds the current expression. The next step starts from the same expression."""
        start = self.current
        self.advance(relation, right, lemma, reason, **details)
        self.current = start
