"""Check the steps of a derivation in turn. A proof rests on this package, and on the lemmas that it cites."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import sympy as sp

from symbound.derivation.claim_notation import RANDOM_NODES
from symbound.derivation.lemma_notation import notation_of
from symbound.derivation.steps import Lemma, Step
from symbound.kernel import terms as t
from symbound.kernel.inference import Knowledge
from symbound.kernel.lemma_instances import Instantiated, Misfit, arbitrary_name, instantiated
from symbound.kernel.term_reader import Reader
from symbound.kernel.terms import Term
from symbound.lemmas.lemma_catalogue import all_lemmas

_FROM_EARLIER_STEPS = (
    "combining",
    "evaluation",
    "algebra",
    "three-terms",
    "both-halves",
    "every-sample",
    "enumeration",
    "pieces",
)


class WrongLemma(Exception):
    """The step is no use of the lemma that it cites, whether or not it is true."""


class NotShown(Exception):
    """The kernel cannot confirm the step. It may still be true."""


@dataclass
class Kernel:
    """The premises of a problem, and what its steps so far have shown."""

    reader: Reader
    premises: Knowledge
    names: frozenset[str]  # those that the problem speaks of. Any other is arbitrary
    is_random: bool  # whether the premises hold for every sample, and not only for one
    is_defined: Callable[[], bool]  # whether the premises alone show that the subject is defined
    chains: Mapping[Term, tuple[Term, str]] = field(default_factory=dict)  # how each line was reached
    conclusions: tuple[Term, ...] = ()

    @classmethod
    def assuming(
        cls, premises: Sequence[sp.Basic], subject: sp.Basic, reader: Reader | None = None
    ) -> "Kernel":
        """Start from premises, and from the subject being defined."""
        everything = sp.Tuple(subject, *premises)
        names = frozenset(each.name for each in (t.N, *everything.atoms(sp.Symbol)))
        constants = dict((reader := reader or Reader()).constants)
        known, is_defined = _known(
            premises, subject, replace(reader, constants=constants, needs=[]), Knowledge()
        )
        for symbol in sp.ordered(set().union(*map(t.free, known.facts)) - {*t.HIDDEN, t.N}):
            for sign, operator in (("positive", ">"), ("nonnegative", "≥")):
                if (
                    type(symbol) is sp.Symbol
                    and symbol.name not in constants
                    and known.proves(t.holds(symbol, operator, sp.S.Zero))
                ):
                    constants[symbol.name] = sp.Symbol(symbol.name, **{sign: True})
        known, _ = _known(
            premises, subject, replace(reader, constants=constants, needs=[]), replace(known, facts=())
        )
        return cls(
            replace(reader, constants=constants, needs=[]), known, names, _is_random(everything), is_defined
        )

    def with_positive(self, steps: Sequence[Step]) -> "Kernel":
        """Let each new name that the steps call positive stand for an arbitrary positive number."""
        symbols = {each for step in steps for each in sp.Tuple(step.left, step.right).atoms(sp.Symbol)}
        new = {
            each.name: sp.Symbol(each.name, positive=True)
            for each in symbols
            if each.is_positive and each.name not in self.names
        }
        return replace(self, reader=replace(self.reader, constants={**new, **self.reader.constants}))

    @property
    def shown(self) -> Knowledge:
        """The premises, and what the steps so far say."""
        return self._general(self.premises.given(*self.conclusions))

    @property
    def is_absurd(self) -> bool:
        """Whether the premises are shown to contradict each other."""
        return any(
            self.premises.proves(t.Not.of(fact))
            for fact in self.premises.facts
            if not isinstance(fact, t.Included)
        )

    @property
    def may_be_undefined(self) -> bool:
        return not self.is_defined()

    def concludes(self, claim: sp.Basic) -> bool:
        """Whether the steps so far show the claim."""
        return self.shown.proves(self.reader.statement(claim))

    def check(self, step: Step) -> None:
        """Raise `WrongLemma`, `NotShown` or `Unreadable`, unless the step follows from its lemma."""
        try:
            self.derive(step)
        finally:  # a later step is judged on its own, as if this one held
            self.record(step.left, step.relation, step.right)

    def derive(
        self, step: Step, facts: Sequence[Term] = (), rewrite: Callable[[Term], Term] = lambda term: term
    ) -> None:
        """Check a step, with more facts. `rewrite` may put each statement in an equivalent form."""
        lemma, reader = cited(step), replace(self.reader, needs=[])
        given = [dict(values) for values in step.bindings if values or not lemma.is_rule]
        given = given or [{}] * any(
            not notation_of(form).variables for form in lemma.forms if not lemma.is_rule
        )
        if lemma.is_rule and not _has_operators_of(lemma, step):
            raise NotShown(f"the step has nothing that {lemma.name} is about")
        if not self.is_random and _is_random(sp.Tuple(step.left, step.right)):
            raise NotShown("the premises are about one sample, and this step is about all")
        left, right = reader(step.left), reader(step.right)
        uses = [use for values in given for use in self._uses(lemma, values, sp.Tuple(left, right, *facts))]
        if given and not uses:
            raise NotShown(f"with the values that the step gives, {lemma.name} does not apply to it")
        if not self.shown.proves(t.All(*reader.needs)):
            raise NotShown("a side may be undefined")
        goal = t.holds(left, step.relation, right)
        for use in uses:
            goal = _rewritten(goal, use)
        is_open = lemma.name in _FROM_EARLIER_STEPS or not (lemma.forms or lemma.is_rule)
        known = self.premises.given(*facts, *(rewrite(use.claim) for use in uses))
        known = known.given(*map(rewrite, self.conclusions)) if is_open else known
        if not self._general(known).proves(rewrite(goal)):
            raise NotShown(f"the step does not follow from {lemma.name}")

    def _uses(self, lemma: Lemma, values: Mapping[str, sp.Basic], sides: sp.Basic) -> Iterator[Instantiated]:
        """Yield the instances of the lemma that bear on the step, and whose premises hold."""
        for form in lemma.forms:
            try:
                use, arbitrary = instantiated(form, values, self.reader), arbitrary_name(form, values)
            except Misfit:
                continue
            if arbitrary is not None and arbitrary.name in {*self.names, *self.reader.meanings}:
                continue
            if notation_of(form).is_random and not self.is_random:
                continue
            own = {part for part in t.parts_of(use.claim) if t.is_quantity(part)}
            if own and not own & sides.atoms(t.Operator) and not self._generic([use.claim]):
                continue
            sources = (self.premises, self.shown)[: 1 + bool(self.conclusions)]
            if any(known.proves(premises) for known in sources for premises in use.premises()):
                yield use

    def _generic(self, facts: Iterable[Term]) -> frozenset[Term]:
        """The named functions in these facts of which no premise speaks."""
        named = {each for fact in facts for each in t.free(fact) if each.name.endswith("(x)")}
        return frozenset(named.difference(*map(t.free, self.premises.facts)))

    def _general(self, known: Knowledge) -> Knowledge:
        return replace(known, generic=self._generic(known.facts))

    def record(self, left: sp.Basic, relation: str, right: sp.Basic) -> None:
        """Take a step as shown, and with it what its chain says so far."""
        start, end = self.reader(left), self.reader(right)
        subject, so_far = self.chains.get(start, (start, relation))
        if not any({so_far, relation} <= {"=", *way} for way in ("<≤", ">≥")):
            subject, so_far = start, relation
        so_far = so_far if relation == "=" else relation
        self.chains = {**self.chains, end: (subject, so_far)}
        self.conclusions += t.holds(subject, so_far, end), t.holds(start, relation, end)


def cited(step: Step) -> Lemma:
    """Return symbound's own record of the step's lemma, if the step quotes it truly and has its variables."""
    lemma = all_lemmas().get(step.lemma.name)
    if lemma is None:
        raise WrongLemma(f"symbound has no lemma {step.lemma.name[:40]!r}")
    if step.lemma.statement not in (lemma.statement, lemma.formerly or lemma.statement):
        raise WrongLemma(f"that is not what {lemma.name} says")
    allowed = [notation_of(form).variables.keys() for form in lemma.forms] + [{}.keys()] * lemma.is_rule
    if any(dict(values).keys() not in allowed for values in step.bindings):
        raise WrongLemma(f"the values that the step gives fit no formula of {lemma.name}")
    return lemma


def _known(
    premises: Sequence[sp.Basic], subject: sp.Basic, reader: Reader, known: Knowledge
) -> tuple[Knowledge, Callable[[], bool]]:
    """Add the premises that can be read, and that the subject is defined. Also return a test of the last."""
    for premise in premises:
        with suppress(t.Unreadable):
            own = replace(reader, needs=[])
            known = known.given(own.statement(premise), *own.needs)
    replace(reader, is_one_of_many=_is_random(sp.Tuple(subject, *premises))).statement(subject)
    return known.given(*reader.needs), lambda: known.proves(t.All(*reader.needs))


def _is_random(formula: sp.Basic) -> bool:
    return bool(formula.has(*RANDOM_NODES))


def _has_operators_of(rule: Lemma, step: Step) -> bool:
    """Whether the step has each kind of mean or supremum that one of the rule's formulas has."""

    def kinds(formula: sp.Basic) -> set[str]:
        names = {type(part).__name__ for part in sp.preorder_traversal(formula)}
        same = {"Extremum": "Sup", "MaxOf": "Sup", "ExpectedComplexity": "Expectation"}
        return {same.get(name, name) for name in names} & {"Sup", "Mean", "Expectation"}

    own = kinds(sp.Tuple(step.left, step.right))
    return not rule.forms or any(kinds(notation_of(form).claim) <= own for form in rule.forms)


def _rewritten(goal: Term, use: Instantiated) -> Term:
    """Replace the left side of an equation by its right side, wherever it stands in the goal."""
    if not (isinstance(use.claim, t.Holds) and use.claim.args[0].name == "="):
        return goal
    for part in sp.Mul.make_args(use.left):
        if t.is_quantity(part) and (use.left / part).is_nonzero and t.POINT not in t.free(part):
            value = t.times(use.left - use.claim.args[1], part / use.left)
            return goal if value.has(part) else t.put(goal, {part: value})
    return goal
