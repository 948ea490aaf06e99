"""Choose test points: seeded values of the symbols that meet the assumptions and tell formulas apart."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product

from flint import arb, fmpq

from symbound.checking.grading.answer_assumptions import Assumptions
from symbound.checking.grading.inert_terms import minus
from symbound.checking.grading.term_values import Point, Unsure, at_enough_precision
from symbound.language.syntax import Node
from symbound.numerics.deadline import Deadline
from symbound.numerics.fold import ALLOWED_SIGNS, NoValue

POINTS = 64
SWITCHES = 48  # places where a formula changes its branch, each of which gets points of its own
_JUST_BESIDE = fmpq(1, 10**9)  # the distance from such a place, as a share of it
_SMALL_COUNTS = 16  # every integer symbol takes each value up to this
_LARGE_COUNTS = (31, 32, 100, 101, 1000, 1001, 10**6, 10**6 + 1, 10**15, 10**15 + 1)
_SUMMED_COUNTS = 5  # the largest count, if the answer is a sum over the points
_REPAIRS = 40
_PLAIN = tuple(map(fmpq, ("1", "2", "1/2", "-1", "3", "-2", "10", "1/10", "100", "1/100", "1000", "1/1000")))


def general_points(assumptions: Assumptions, deadline: Deadline) -> list[Point]:
    """Return test points that do not depend on the formulas: small, large and random values."""
    if not assumptions.names and not assumptions.indexed:
        return [Point({})]
    draw, found = random.Random(0), {}
    later = range(5, 1 + (_SUMMED_COUNTS if assumptions.indexed else _SMALL_COUNTS))
    runs = {key: [1, 2, 3, 4, *draw.sample(later, len(later))] for key in assumptions.names}
    for seed in range(POINTS):
        values = {}
        for key in assumptions.names:
            if key in assumptions.integers:
                values[key] = fmpq(runs[key][seed] if seed < len(runs[key]) else _count(draw, assumptions))
            else:
                values[key] = fmpq((1, 2, 0, -1)[seed]) if seed < 4 else _real(draw, is_plain=seed < 12)
        if point := _repaired(Point(values, seed), assumptions, draw, deadline):
            found[(*point.values.values(), seed if assumptions.indexed else 0)] = (
                point  # the seed draws the entries
            )
    return list(found.values())


def switching_points(
    terms: Sequence[Node], starts: Sequence[Point], assumptions: Assumptions, deadline: Deadline
) -> Iterator[Point]:
    """Yield points at, and on both sides of, each kink or change of case, as B = 10^9 in min(B, 10^9)."""
    draw = random.Random(1)
    each_term = (
        dict.fromkeys(s for s in _switches(term) if s.free_names() & {*assumptions.names}) for term in terms
    )
    switches = dict.fromkeys(s for own in each_term for s in islice(own, SWITCHES if starts else 0))
    for switch in switches:
        for side in (0, -1, 1, -1, 1):
            moved = _moved(draw.choice(starts), switch, side, assumptions, draw, deadline)
            if point := moved and _repaired(moved, assumptions, draw, deadline):
                yield point
    # These fall within a piece however narrow it is, and between a break and a slightly misplaced one.
    for switch, side in product(switches, (-1, 1)):
        moved = _moved(starts[0], switch, side, assumptions, draw, deadline, _JUST_BESIDE)
        if point := moved and _repaired(moved, assumptions, draw, deadline):
            yield point


def simplified_point(
    point: Point, serves: Callable[[Point], bool], assumptions: Assumptions, deadline: Deadline
) -> Point:
    """Replace the point's values by numbers that are easy to check by hand, as long as `serves` holds."""
    for key in assumptions.names:
        for value in _PLAIN:
            if value == point.values[key]:
                break
            if value.q != 1 and key in assumptions.integers:
                continue
            moved = Point(point.values | {key: value}, point.seed)
            if all(_holds(each, moved, deadline) for each in assumptions.conditions) and serves(moved):
                point = moved
                break
    return point


def _count(draw: random.Random, assumptions: Assumptions) -> int:
    if assumptions.indexed:
        return draw.randint(1, _SUMMED_COUNTS)
    return draw.choice(_LARGE_COUNTS) if draw.random() < 0.3 else draw.randint(0, draw.choice((4, 9, 24)))


def _real(draw: random.Random, is_plain: bool) -> fmpq:
    sign = draw.choice((-1, 1))
    if is_plain:
        return sign * fmpq(draw.randint(1, 7), draw.choice((1, 2)))
    scale = draw.choice((0, 0, 0, 0, 0, 0, -1, -1, 1, 1, -2, 2, -4, 4, -12, 12, 60))
    return sign * fmpq(draw.randint(100, 3000), 997) * fmpq(10) ** scale


def _switches(term: Node) -> Iterator[Node]:
    for part in term.walk():
        if part.operation in ("abs", "signum", "floor", *ALLOWED_SIGNS):
            yield part.children[0]
        elif part.operation in ("max", "min"):
            yield from (minus(*pair) for pair in islice(combinations(part.children, 2), SWITCHES))
        elif part.operation == "power" and part.children[0].operation == "power":  # such as sqrt((B - 100)^2)
            yield part.children[0].children[0]


def _repaired(
    point: Point, assumptions: Assumptions, draw: random.Random, deadline: Deadline
) -> Point | None:
    """Move one symbol at a time until the point meets all the conditions. None if that fails."""
    for _ in range(_REPAIRS):
        failed = next((c for c in assumptions.conditions if not _holds(c, point, deadline)), None)
        if failed is None:
            return point
        tests = [t for t in failed.walk() if t.operation in ALLOWED_SIGNS and not _holds(t, point, deadline)]
        test = draw.choice(tests or [t for t in failed.walk() if t.operation in ALLOWED_SIGNS] or [failed])
        if not test.free_names():
            continue
        sides = sorted(ALLOWED_SIGNS[test.operation])
        (side,) = draw.choices(sides, [9 if side else 1 for side in sides])  # seldom onto the very edge
        moved = _moved(point, test.children[0], side, assumptions, draw, deadline)
        if moved is None:
            key = draw.choice(sorted(test.free_names()))
            fresh = draw.randint(1, 24) if key in assumptions.integers else _real(draw, draw.random() < 0.5)
            moved = Point(point.values | {key: fmpq(fresh)}, point.seed)
        point = moved
    return None


def _holds(condition: Node, point: Point, deadline: Deadline) -> bool:
    with suppress(NoValue, Unsure):
        return at_enough_precision(lambda arithmetic: arithmetic.truth(condition), point, deadline)
    return False


def _moved(
    point: Point,
    term: Node,
    side: int,
    assumptions: Assumptions,
    draw: random.Random,
    deadline: Deadline,
    share: fmpq | None = None,
) -> Point | None:
    """Take one secant step in one symbol, towards a point where the term has the sign `side`.

    `share` says how far past the zero it goes, relative to the zero. By default that is drawn.
    """
    if not term.free_names() <= point.values.keys():
        return None
    key = draw.choice(sorted(term.free_names()))
    here = point.values[key]

    def at(value: fmpq) -> Point:
        return Point(point.values | {key: value}, point.seed)

    try:
        now, then = (_rational(term, at(value), deadline) for value in (here, here + 1))
    except (NoValue, Unsure):
        return None
    if now == then:
        return None
    crossing = here - now / (then - now)
    if share is None:
        share = fmpq(draw.randint(50, 996), 997) if draw.random() < 0.7 else fmpq(1, draw.choice((2, 100)))
    # Mirroring keeps a large value large. Against a far edge, a share of the way does not overshoot.
    step = abs(here) if crossing == 0 and here != 0 else share * (abs(crossing) or 1)
    target = crossing + side * (1 if then > now else -1) * step
    if key in assumptions.integers:
        target = fmpq(target.ceil() if target > crossing else target.floor())
    return at(target) if target.height_bits() < 20_000 else None


def _rational(term: Node, point: Point, deadline: Deadline) -> fmpq:
    value = at_enough_precision(lambda arithmetic: arithmetic(term), point, deadline)
    if isinstance(value, fmpq):
        return value
    if not isinstance(value, arb) or not abs(value) < 10**300:
        raise Unsure
    return fmpq(*float(value).as_integer_ratio())
