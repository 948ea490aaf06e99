"""The supremum over a class with two outputs: the best of its labelings."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA, MaxOver
from symbound.derivation.steps import Lemma, listed, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.model.classifier import Classifier
from symbound.model.sets.finite import SUPPORT_FINITE
from symbound.model.sets.interval import Interval
from symbound.numerics.evaluation import constant_bounds
from symbound.numerics.facts import Facts
from symbound.numerics.intervals import Bounds
from symbound.numerics.polyhedra import Vector
from symbound.shattering.families import line_family
from symbound.shattering.found import Labelings, bits, mask_of
from symbound.shattering.search import find_labelings
from symbound.shattering.subject import labeling_table
from symbound.suprema.batches import Batch, Features
from symbound.suprema.block import Block
from symbound.suprema.rewriting import Rewrite, Work
from symbound.suprema.scores import Added, At, Best, Fixed, Form, Formula, Score
from symbound.suprema.unlisted import Order, Unlisted, orders_of

RECODING = Lemma(
    "recoding",
    "Write it with signs",
    "A function with two values a < b is (a + b)/2 + ((b - a)/2) h, where h takes the values -1 and +1.",
)
BEST_CUT = Lemma(
    "best-cut",
    "Choose the cut",
    "On n points in increasing order, a threshold labels the first k of them one way and the rest the other "
    "way, for any k from 0 to n.",
    ("the points are distinct",),
)
_ONLY_LABELS = say("Only the vector {} of labels on the sample matters.", sp.Symbol("h"))


@dataclass(frozen=True, eq=False)
class Labelled(Score):
    """scale·max over the labelings h of Σ σ_i·flip_i·h_i, where flip_i is -1 for the bits of `flips`."""

    found: Labelings
    scale: sp.Expr
    flips: int
    signs: Vector
    form: sp.Expr

    @property
    def masks(self) -> list[int]:
        return [mask ^ self.flips for mask in self.found.witnesses]

    def _target(self, at: At) -> int | None:
        values = [at[sign] for sign in self.signs]
        return mask_of([value == 1 for value in values]) ^ self.flips if set(values) <= {1, -1} else None

    def _sums(self, at: At) -> list[sp.Expr]:
        if len(self.found.witnesses) * self.found.size > limits.EXPANDED_TERMS:
            raise UnsupportedError(
                "The formula in the signs would be too long. Give the signs, or use fewer points."
            )
        return [
            sp.Add(*((2 * bit - 1) * at[sign] for bit, sign in zip(bits(mask, self.found.size), self.signs)))
            for mask in self.masks
        ]

    def agreement(self, at: At, masks: list[int]) -> sp.Expr:
        """The value for numeric signs, if the class had these labelings."""
        target = self._target(at)
        assert target is not None
        return self.scale * (self.found.size - 2 * min((mask ^ target).bit_count() for mask in masks))

    def value(self, at: At, facts: Facts) -> sp.Expr:
        if self._target(at) is None:
            return self.scale * sp.Max(*self._sums(at), evaluate=False)
        return self.agreement(at, list(self.found.witnesses))

    def upper_value(self, at: At, facts: Facts) -> sp.Expr:
        return (
            self.value(at, facts)
            if self.is_exact()
            else self.agreement(at, [*self.found.witnesses, *self.found.doubtful])
        )

    def best(self, at: At, facts: Facts) -> Best:
        if (target := self._target(at)) is None:
            return Best(None)
        nearest = min(self.found.witnesses, key=lambda mask: (mask ^ target).bit_count())
        return Best(dict(self.found.witnesses[nearest]()))

    def written(self) -> sp.Expr:
        return nt.product(self.scale, self.form)

    def symbols(self) -> list[sp.Expr]:
        return list(self.signs)

    @cached_property
    def _packed(self) -> np.ndarray:
        """The labelings that were found and then the doubtful ones, as rows of 64-bit words."""
        length = (self.found.size + 63) // 64 * 8
        rows = b"".join(
            (mask ^ self.flips).to_bytes(length, "little")
            for mask in (*self.found.witnesses, *self.found.doubtful)
        )
        return np.frombuffer(rows, dtype="<u8").reshape(-1, length // 8)

    def enclose(self, batch: Batch) -> Bounds:
        size, known = self.found.size, len(self.found.witnesses)
        words = np.zeros((len(batch.signs), self._packed.shape[1] * 8), dtype=np.uint8)
        words[:, : (size + 7) // 8] = np.packbits(batch.signs.dense > 0, axis=1, bitorder="little")
        step, low, high = max(1, 2**18 // self._packed.size), [], []
        for start in range(0, len(words), step):
            distances = np.bitwise_count(words[start : start + step].view("<u8")[:, None] ^ self._packed).sum(
                axis=2, dtype=np.int32
            )
            low.append(distances[:, :known].min(axis=1))
            high.append(distances.min(axis=1))
        return Bounds(size - 2.0 * np.concatenate(low), size - 2.0 * np.concatenate(high)) * constant_bounds(
            self.scale
        )

    def prediction_range(self, features: Features) -> Bounds:
        ends = (join.reduce(self._packed, axis=0).view(np.uint8) for join in (np.bitwise_and, np.bitwise_or))
        low, high = (2.0 * np.unpackbits(end, count=self.found.size, bitorder="little") - 1 for end in ends)
        return Bounds(low, high) * constant_bounds(self.scale)

    def operations(self) -> int:
        return 4 * len(self.found.witnesses) * (1 + self.found.size // 64)

    def is_exact(self) -> bool:
        return not self.found.doubtful

    def odd_part(self) -> Form | None:
        full, known = (1 << self.found.size) - 1, self.found.witnesses
        return {} if self.is_exact() and all(mask ^ full in known for mask in known) else None

    def corners(self) -> list[Form] | None:
        if not self.is_exact() or len(self.found.witnesses) * self.found.size > 20 * limits.EXPANDED_TERMS:
            return None
        return [
            {sign: (2 * bit - 1) * self.scale for bit, sign in zip(bits(mask, self.found.size), self.signs)}
            for mask in self.masks
        ]


def reduce_classifier(
    work: Work, before: sp.Expr, name: sp.Expr, classifier: Classifier, factor: sp.Expr
) -> Score:
    """`factor` multiplies the predictions. It may differ between points, but only in its sign."""
    setting, facts = work.setting, work.setting.facts
    low, high = classifier.outputs
    weight = factor * (high - low) / 2
    weights = setting.values(weight) if weight.has(sp.Indexed) else [weight]
    scale, flipped = facts.absolute(weights[0]), [facts.sign(each) < 0 for each in weights]
    direction = sp.S.One if not any(flipped) else weight / scale
    body = nt.Total(nt.product(SIGMA[POINT], direction, sp.IndexedBase("h")[POINT]), POINT, setting.size)
    form = nt.MaxOf(body, nt.Chain(sp.Symbol("h"), "∈", nt.Restriction(name)))
    offset = work.sums.name(factor * (low + high) / 2, None)
    if setting.count is None:
        score = _on_any_points(work, form, classifier, scale, direction)
        details = Rewrite(before, form, RECODING, _ONLY_LABELS)
    else:
        flipped *= setting.count // len(flipped)
        if isinstance(found := _labelings(work, classifier), Labelings):
            score = Labelled(found, scale, mask_of(flipped), work.sums.signs, form)
            details = _listing(work, before, form, found)
        else:
            score = Unlisted(
                classifier, found, scale, 1.0 - 2.0 * np.array(flipped), work.sums, nt.product(scale, form)
            )
            details = Rewrite(before, form, RECODING, _ONLY_LABELS)
    after = nt.terms(offset, nt.product(scale, form))
    if after != form:
        h = sp.Symbol("h")
        labelled = nt.Sup(body, nt.Listing(h), nt.Chain(h, "∈", name))
        recoded = nt.terms(factor * (low + high) / 2, nt.product(weight, sp.IndexedBase("h")[POINT]))
        reason = say(
            "Sign {} is multiplied by {}, where the label {} is {} or {}.",
            POINT,
            recoded,
            sp.IndexedBase("h")[POINT],
            nt.Signed(-1),
            nt.Signed(1),
        )
        equations = (work.sums.equation(offset),) if offset != 0 else ()
        work.rewrites.append(
            Rewrite(before, nt.terms(offset, nt.product(scale, labelled)), RECODING, reason, equations)
        )
        details = replace(details, before=labelled)
    work.rewrites.append(details)
    return Added((Fixed.of(offset), score))


def _labelings(work: Work, classifier: Classifier) -> Labelings | list[Order] | None:
    """The list of labelings or, where that would be too long, the orders that stand in for it, if any do."""
    setting, effort, size = work.setting, work.effort, work.setting.count or 0
    orders = None
    if size > limits.CUBE_POINTS and not classifier.requirements:
        orders = orders_of(classifier.branches(setting.facts), setting, effort.deadline)
    if orders and effort.method != "exact":
        count, is_one_family = (
            sum(order.count for order in orders),
            len(orders) == 1 and max(orders[0].changes) <= 2,
        )
        has_exact_mean = is_one_family and count <= limits.LABELINGS // 3 and size <= limits.NESTED_POINTS
        if effort.method == "monte-carlo" or not (has_exact_mean or count * size <= limits.CELLS):
            return orders
    try:
        deadline = effort.deadline.within(effort.deadline.left * 0.7)  # which leaves time for a fallback
        return find_labelings(classifier, setting.points(classifier.inputs), setting.facts, deadline)
    except TooLargeError:
        if effort.method == "exact" or classifier.requirements:
            raise
        return orders


def _listing(work: Work, before: sp.Expr, form: sp.Expr, found: Labelings) -> Rewrite:
    table = labeling_table(found, (sp.S.NegativeOne, sp.S.One), work.setting)
    count = say("{}", len(found.witnesses))
    if found.doubtful:
        count = say("between {} and {}", len(found.witnesses), len(found.witnesses) + len(found.doubtful))
    reason = listed(
        [
            say(
                "Only the labels {} on the sample matter.",
                nt.Chain(sp.Symbol("h"), "=", nt.Row(sp.IndexedBase("h")[POINT])),
            ),
            *(reason for _, reason in found.methods),
            say(
                "The number of labelings is {}{}.",
                count,
                "; the table gives parameters for each" if table else "",
            ),
        ],
        " ",
    )
    return Rewrite(before, form, found.methods[-1][0], reason, table=table)


def _on_any_points(
    work: Work, form: sp.Expr, classifier: Classifier, scale: sp.Expr, direction: sp.Expr
) -> Score:
    setting, n = work.setting, work.setting.size
    family = line_family(classifier.branches(setting.facts), setting.facts, work.effort.deadline)
    if (
        family is None
        or not family.is_unrestricted
        or sorted(family.changes) not in ([0, 0], [0, 1])
        or classifier.requirements
        or direction.has(sp.Indexed)
    ):
        raise UnsupportedError(
            "Among classifiers, only constants and one-way thresholds have a closed form for a symbolic "
            "number of points. Give points, or ask for the growth function."
        )
    whole = work.sums.name(sp.S.One, None)
    if family.changes == (0, 0):
        reason = say("All points get the same label, and it can be the sign of their total.")
        work.rewrites.append(
            Rewrite(form, nt.Bars(whole), SUPPORT_FINITE, reason, (work.sums.equation(whole),))
        )
        return Block(Interval((sp.Dummy(),), -scale, scale, True, True), (whole,), lambda *_: None)
    side = direction * (1 if family.changes[0] == 1 else -1)
    k = sp.Symbol("k", integer=True, positive=True)
    prefixes = nt.Largest(
        0,
        nt.Shown(
            nt.Peak(nt.Total(nt.product(-side, SIGMA[POINT]), POINT, k), k, n),
            MaxOver(sp.Sum(-side * SIGMA[POINT], (POINT, 1, k)), k, n),
        ),
    )
    cut = nt.terms(nt.product(side, whole), nt.Product(2, prefixes))
    reason = say(
        "Start with every point labelled {}. Moving the threshold past the first {} points turns their "
        "labels round, which changes the sum by twice their part of it. It may also pass none.",
        nt.Signed(side),
        k,
    )
    assumed = say("the points are numbered so that {} strictly increases", family.feature)
    work.rewrites.append(
        Rewrite(form, cut, BEST_CUT, reason, (work.sums.equation(whole),), assumed=(assumed,))
    )
    return Thresholds(nt.product(scale, cut), (whole,), False, scale)


@dataclass(frozen=True)
class Thresholds(Formula):
    scale: sp.Expr
