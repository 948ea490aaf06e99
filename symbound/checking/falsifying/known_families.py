"""Classes with two values whose quantities have closed forms for every n, such as all functions."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from symbound.checking.falsifying.calculator import EXACT, Unanswered
from symbound.complexity.absolute_mean import walk_mean
from symbound.complexity.labeling_means import threshold_mean
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.steps import Instance, Lemma, Prose, at, say
from symbound.language.to_sympy import Vector
from symbound.lemmas.counting_lemmas import ALL_FUNCTIONS
from symbound.lemmas.listing_lemmas import READ_OFF
from symbound.lemmas.sign_lemmas import ENUMERATION, WALK_ABS, WALK_MAX
from symbound.model.setting import SIZE
from symbound.suprema.conventions import Convention

_TOTAL = nt.Total(SIGMA[POINT], POINT, SIZE)
_WALK = say("{} is a random walk, whose mean distance from 0 is {}.", _TOTAL, walk_mean(SIZE))


@dataclass(frozen=True)
class Formula:
    """A quantity as a formula in n, and why it is so."""

    form: sp.Expr
    lemma: Lemma
    reason: Prose
    bindings: tuple[Instance, ...] = ()


@dataclass(frozen=True, eq=False)
class Shape:
    """A class with the values -1 and +1. All its quantities are on n different points."""

    name: str
    members: str  # in words, with the lower value first
    complexity: Callable[[], Formula]
    size: sp.Expr
    vc: sp.Expr
    on_counting: str
    most_high: sp.Expr = SIZE  # the most points at which a member has the higher value. The least is 0
    is_symmetric: bool = False


def _thresholds() -> Formula:
    working, reason = threshold_mean(SIZE)
    return Formula(nt.Product(nt.Over(1, SIZE), working), WALK_MAX, reason)


def _singletons() -> Formula:
    reason = say(
        "Apart from a sum of mean 0, the best member gains 2 by being high at a point with a positive sign. "
        "Only one of the {} sign vectors has no such point.",
        nt.Power(2, SIZE),
    )
    return Formula(
        nt.Product(nt.Over(2, SIZE), nt.Terms(1, nt.Product(-1, nt.Power(2, -SIZE)))), ENUMERATION, reason
    )


EVERY = Shape(
    "all functions",
    "all functions with the values {} and {}",
    lambda: Formula(sp.S.One, ALL_FUNCTIONS, say("One member agrees with the signs at every point.")),
    nt.Power(2, SIZE),
    SIZE,
    "Every labeling occurs, so the whole sample is shattered.",
    is_symmetric=True,
)
TWO_CONSTANTS = Shape(
    "two constants",
    "the two constant functions {} and {}",
    lambda: Formula(
        nt.Product(nt.Over(1, SIZE), walk_mean(SIZE)),
        WALK_ABS,
        say("The better constant scores {}, and ", nt.Bars(_TOTAL)) + _WALK,
        (at(),),
    ),
    sp.Integer(2),
    sp.S.One,
    "The two members differ at every point, and two members cannot shatter two points.",
    is_symmetric=True,
)
ONE_FUNCTION = Shape(
    "one function",
    "only the constant function {}",
    lambda: Formula(sp.S.Zero, ENUMERATION, say("There is one member, and each sign has mean 0.")),
    sp.S.One,
    sp.S.Zero,
    "There is one member, so no point gets two labels.",
    sp.S.Zero,
)
SHAPES = (
    EVERY,
    TWO_CONSTANTS,
    ONE_FUNCTION,
    Shape(
        "thresholds",
        "the thresholds: functions that are {} at the first few points, or at none, and {} at all others",
        _thresholds,
        nt.Terms(SIZE, 1),
        sp.S.One,
        "There is one member for each cut. None is high at a point and low at a later one.",
    ),
    Shape(
        "singletons",
        "the functions that are {} except at one point at most, where they are {}",
        _singletons,
        nt.Terms(SIZE, 1),
        sp.S.One,
        "There is one member for each point, and one that is constant. None is high at two points.",
        sp.S.One,
    ),
)


@dataclass(frozen=True)
class Family:
    """A shape with other values, in rising order, in the place of -1 and +1."""

    shape: Shape
    values: Vector

    @property
    def words(self) -> Prose:
        return say(self.shape.members, *self.values)

    @property
    def is_symmetric(self) -> bool:
        return self.values[0] == -self.values[-1] and (self.shape.is_symmetric or len(self.values) == 1)

    def has_constant(self, value: sp.Expr) -> bool:
        return value in (self.values if self.shape.most_high == SIZE else self.values[:1])

    def includes(self, other: "Family") -> bool:
        return self == other or (self.shape is EVERY and set(other.values) <= set(self.values))

    def complexity(self, convention: Convention) -> Formula:
        low, high = self.values[0], self.values[-1]
        if convention.is_absolute and self.shape in (ONE_FUNCTION, TWO_CONSTANTS):
            reach = EXACT.largest([high, -low])
            reason = say("For all signs, the constant of size {} does best. ", reach) + _WALK
            form = nt.product(convention.numerator * reach, nt.Over(1, SIZE), walk_mean(SIZE))
            return Formula(form, WALK_ABS, reason, (at(),))
        if convention.is_absolute and not self.is_symmetric:
            raise Unanswered("This class has no closed form with the absolute value.")
        unit, half = self.shape.complexity(), (high - low) / 2
        lead = say("The class is symmetric, so the absolute value changes nothing. ") * convention.is_absolute
        if (low, high) != (-1, 1) and low != high:
            lead += say(
                "A shift changes no complexity, so this is {} times that of the same class with the values "
                "-1 and +1. ",
                half,
            )
        factor = convention.numerator * half
        form = factor * unit.form if unit.form.is_Integer else nt.product(factor, unit.form)
        return Formula(form, unit.lemma, lead + unit.reason, unit.bindings)

    def read_off(self, function: str, order: sp.Expr) -> Formula:
        """Return size, VC, max, min or maxnorm. `order` is the p of the norm."""
        shape, low, high = self.shape, self.values[0], self.values[-1]
        if function in ("size", "VC"):
            return Formula(shape.size if function == "size" else shape.vc, READ_OFF, say(shape.on_counting))
        if function != "maxnorm":
            return Formula(high if function == "max" else low, READ_OFF, say("Go through the values."))
        small, large = (EXACT.largest([value, -value]) for value in (low, high))
        count = shape.most_high if EXACT.order(large, small) > 0 else sp.S.Zero
        reason = say("The longest vector has the value of larger size at as many points as it can.")
        if order is sp.oo:
            return Formula(EXACT.largest([small, large]), READ_OFF, reason)
        return Formula(
            ((SIZE - count) * small**order + count * large**order) ** (1 / order), READ_OFF, reason
        )
