"""One small case: points, a distribution on them, classes, constants and arbitrary functions."""

import itertools
import math
import random
from dataclasses import dataclass, field

from tests.formulas.vectors import Vector

# Few different values make the ties and the extremes at which a bound is attained.
PALETTES = [
    *[(-1, 1), (0, 1), (-1, 0, 1)] * 2,
    (-1, 0),
    (1, 2),
    (-2, -1, 0, 1, 2),
    tuple(k / 8 for k in range(9)),
    tuple(k / 4 for k in range(-12, 13)),
]
SCALES = (1, 1, 1, 1, 1, 1, 1 / 2, 2, 1 / 16, 16)
NUMBERS = (0, 1, 1, 1, -1, 2, 2, -2, 3, 4, 7, 1 / 2, -1 / 2, 3 / 2, 1 / 4, 3 / 4, 1 / 32, 11 / 4, -3, 12)
SIZES = (1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 12, 20, 40)
CURVES = (lambda t: t, lambda t: t, abs, lambda t: max(t, 0), math.tanh, lambda t: abs(abs(t) - 1) - 1)
EFFORT, SEARCH = 400, 40  # a search for a supremum counts as that many terms


def palette(draw):
    scale = draw.choice(SCALES)
    return [scale * value for value in draw.choice(PALETTES)]


@dataclass(eq=False)
class Function:
    """An arbitrary function. Each value is drawn when it is first asked for, and depends only on the seed.

    With a curve, it is that curve of its arguments' values at the point, so it can be Lipschitz.
    """

    seed: int = field(repr=False)
    values: list = field(repr=False)
    curve: object = field(default=None, repr=False)
    table: dict = field(default_factory=dict)

    def __call__(self, key, inputs=(), point=None):
        if key not in self.table:
            if self.curve and inputs:
                draw = random.Random(f"{self.seed} {point}")
                slope, shift = draw.choice((1, 1, -1, 1 / 2)), draw.choice(self.values) * (self.seed % 3 == 0)
                self.table[key] = slope * self.curve(sum(inputs)) + shift
            else:
                self.table[key] = random.Random(f"{self.seed} {key}").choice(self.values)
        return self.table[key]


@dataclass
class World:
    """The points are 0, 1, ..., and a member is the tuple of its values at them.

    Without masses, the points are the sample. With them, they are the support of the distribution.
    """

    n: int
    masses: list | None
    columns: dict  # x and y at each point
    classes: dict
    constants: dict
    functions: dict
    vectors: dict = field(default_factory=dict)  # the constants that are vectors
    dimension: int = 1

    @property
    def points(self):
        return range(len(self.masses) if self.masses else self.n)


def draw_class(draw, width):
    values, shape = palette(draw), draw.random()
    low, high = values[0], values[-1]
    if shape < 0.12 and width <= 3:
        rows = list(itertools.product((low, high), repeat=width))
    elif shape < 0.27 and width <= 4:
        rows = [tuple(high * (i == k) for i in range(width)) for k in range(draw.randint(0, 1), width + 1)]
    elif shape < 0.35:
        rows = [(low,) * width, (high,) * width]
    else:
        rows = [tuple(draw.choices(values, k=width)) for _ in range(draw.choice((1, 1, 2, 2, 3, 3, 4, 5)))]
    draw.shuffle(rows)  # the order breaks the ties of erm
    return list(dict.fromkeys(rows))


def draw_function(draw):
    values = palette(draw)
    values = [draw.choice(values)] if draw.random() < 0.15 else values
    return Function(draw.getrandbits(30), values, draw.choice(CURVES) if draw.random() < 0.6 else None)


def draw_vectors(draw, world, names):
    """Give these constants, columns and functions vectors in place of their numbers."""
    world.dimension = draw.randint(1, 3)
    for name in sorted(names):
        values = palette(draw)
        pool = [Vector(tuple(draw.choices(values, k=world.dimension))) for _ in range(6)]
        if name in world.functions:
            world.functions[name] = Function(draw.getrandbits(30), pool)
        elif name in world.columns:
            world.columns[name] = draw.choices(pool, k=len(world.points))
        elif name in world.constants:
            del world.constants[name]
            world.vectors[name] = pool[0]


def effort(statement, n, support):
    """Roughly how many terms the brute force adds up for one member."""
    samples = 1
    if support:
        samples = support**n if statement.sees_order else math.comb(n + support - 1, n)
    signs = 2**n if statement.uses("sigma", "Esigma", "VC") else 1
    signs *= SEARCH if signs > 1 and statement.searches else 1
    by_matrix = 2**n / 8 if statement.uses("R", "Rabs", "Rbm", "Rn") else 1
    return n * samples ** (1 + statement.uses("ghost")) * max(signs, by_matrix)


def draw_world(draw, statement):
    """A case that need not meet the premises."""
    while True:
        n, support = draw.choice(SIZES), draw.choice((1, 2, 2, 2, 2, 3, 3, 4)) * statement.is_random
        if effort(statement, n, support) <= EFFORT:
            break
    weights = draw.choices(draw.choice([(1,), (1, 2, 3)]), k=support)
    if support and draw.random() < 0.4:
        weights[0] = 128 - sum(weights[1:])  # the other points are rare
    width = support or n
    world = World(
        n,
        [weight / sum(weights) for weight in weights] or None,
        {name: draw.choices(palette(draw), k=width) for name in "xy" if statement.uses(name)},
        {name: draw_class(draw, width) for name in statement.classes},
        {name: draw.choice(NUMBERS) for name in statement.constants},
        {name: draw_function(draw) for name in statement.functions},
    )
    if statement.vectors:
        draw_vectors(draw, world, statement.vectors)
    return world
