"""Blocks of parameters that constrain each other, with ways to sample them and their support functions."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from flint import fmpq_mat

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown

CORNER_TRIALS = 1500
REACH = 1e4  # how far a search goes in an unbounded direction
_INSIDE = 1e-12  # how near it comes to an open end
_INNER_SHARES = (1.0, *(1 - 10.0 ** np.arange(-13, 0)))


def scattered(random: np.random.Generator, count: int, size: int, landmarks: Array) -> Array:
    """Draw points at many scales, including whole numbers and values at or near the landmarks."""
    spread = random.normal(size=(count, size)) * 10 ** random.uniform(-1, 1.3, (count, 1))
    near = random.choice(landmarks, (count, size))
    near = near + random.choice([0, 1e-6, -1e-6, 0.1], (count, size)) * random.uniform(0.5, 1, (count, size))
    style = np.where(random.random((count, 1)) < 0.5, random.random((count, 1)), random.random((count, size)))
    return np.select([style < 0.15, style < 0.55], [np.round(spread), near], spread)  # type: ignore[no-any-return]


@dataclass
class Block:
    """A set that is known only by a test of membership, within a box."""

    contains: Callable[[Array], Array]
    low: Array
    high: Array

    def support(self, pulls: Array) -> Array | None:
        """Return the supremum of the inner product with each row of `pulls`, or None if it takes a search."""
        return None

    def proposals(self, random: np.random.Generator, count: int, landmarks: Array) -> Array:
        """Draw candidate points, which need not lie in the set."""
        loose = scattered(random, 4 * count, len(self.low), landmarks)
        within = self.low + (self.high - self.low) * random.uniform(-0.1, 1.1, loose.shape)
        points = np.where(np.isfinite(within) & (random.random((len(loose), 1)) < 0.7), within, loose)
        if np.abs(end := np.clip(0, self.low, self.high)).max() > 10:  # far from where the others fall
            points = np.where(np.isfinite(within), points, end + loose)
        return points

    def repaired(self, points: Array) -> Array:
        """Move points towards the set: into its box, and within `REACH` in unbounded directions."""
        nearest = np.clip(0, self.low, self.high)
        return np.clip(points, np.maximum(self.low, nearest - REACH), np.minimum(self.high, nearest + REACH))

    def cloud(self, random: np.random.Generator, count: int, landmarks: Array) -> Array:
        """Draw `count` points of the set."""
        points = self.repaired(self.proposals(random, max(count, 32), landmarks))
        points = points[self.contains(points)]
        if not len(points):
            raise Unknown("no admissible point was found")
        return points[random.permutation(max(count, len(points)))[:count] % len(points)]


@dataclass
class BallSubset(Block):
    """A subset of a ball. Points are pulled onto the ball, whose boundary is seldom hit by chance."""

    ball: Block

    def repaired(self, points: Array) -> Array:
        return super().repaired(self.ball.repaired(super().repaired(points)))


@dataclass
class Listed(Block):
    """A finite set of points, or their convex hull."""

    corners: Array
    is_hull: bool

    def support(self, pulls: Array) -> Array | None:
        corners, pulls = ar.alike(self.corners, pulls)
        return ar.peak(corners @ pulls.T)

    def proposals(self, random: np.random.Generator, count: int, landmarks: Array) -> Array:
        picked = ar.floats(self.corners)[random.integers(len(self.corners), size=(count, 4))]
        shares = random.dirichlet([0.3] * 4, count) if self.is_hull else np.eye(4)[[0] * count]
        shares[: count // 3] = 1, 0, 0, 0
        return np.einsum("ck,ckp->cp", shares, picked)  # type: ignore[no-any-return]

    def cloud(self, random: np.random.Generator, count: int, landmarks: Array) -> Array:
        points = self.proposals(random, count, landmarks)
        return points[random.permutation(count)]


@dataclass
class Interval(Block):
    ends: tuple[Array, Array]

    @cached_property
    def _inner_ends(self) -> Array:
        """The ends, with an open one moved just inside, since a supremum is often approached there."""
        ends = np.array([self.low, self.high])
        is_open = np.isfinite(ends) & ~self.contains(np.nan_to_num(ends, posinf=0, neginf=0))[:, None]
        step = np.minimum(_INSIDE * (1 + np.abs(ends)), (self.high - self.low) / 4)
        return np.where(is_open, ends + [[1], [-1]] * step, ends)

    def repaired(self, points: Array) -> Array:
        return np.clip(super().repaired(points), *self._inner_ends)

    def support(self, pulls: Array) -> Array | None:
        direction = ar.order(pulls, ar.ZERO) if ar.is_precise(pulls) else np.sign(np.round(pulls, 9))
        products = [ar.multiply(pulls, end) for end in self.ends]
        if np.isfinite([self.low, self.high]).all():
            return ar.largest(*products)[:, 0]
        return ar.choose(direction == 0, 0 * pulls, ar.choose(direction > 0, *products[::-1]))[..., 0]


@dataclass
class Polyhedron(Block):
    """The points with rows · point ≤ bounds. The support function comes from linear programming."""

    rows: Array
    bounds: Array

    def _solved(self, pull: Array) -> tuple[float, Array | None]:
        from scipy.optimize import linprog

        size = np.abs(pull).max() or 1.0
        found = linprog(
            -pull / size, self.rows, self.bounds, bounds=(None, None), options={"presolve": False}
        )
        if found.status not in (0, 3):
            raise Unknown("a linear program was not solved")
        return (math.inf, None) if found.status else (-found.fun * size, found.x)

    def support(self, pulls: Array) -> Array | None:
        distinct, places = np.unique(np.round(ar.floats(pulls), 12), axis=0, return_inverse=True)
        if len(distinct) > 300:
            return None
        return np.array([self._solved(pull)[0] for pull in distinct])[places.ravel()]

    def proposals(self, random: np.random.Generator, count: int, landmarks: Array) -> Array:
        pulls = [np.zeros(len(self.low)), *random.normal(size=(8, len(self.low)))]
        corners = np.array([point for _, point in map(self._solved, pulls) if point is not None])
        mixed = random.dirichlet([0.2] * len(corners), count) @ corners
        return np.vstack([mixed, super().proposals(random, count, landmarks)])


def corners_of(rows: Array, bounds: Array) -> Array | None:
    """Return every vertex of a bounded polytope, or None if there are too many choices of faces to try.

    The vertices are exact if the rows and bounds are rational.
    """
    size = rows.shape[1]
    if math.comb(len(rows), size) > CORNER_TRIALS:
        return None
    rough, limits = ar.floats(rows), ar.floats(bounds)
    is_exact = ar.is_exact(rows) and ar.is_exact(bounds)
    found = {}
    for faces in map(list, combinations(range(len(rows)), size)):
        if is_exact and (matrix := fmpq_mat(rows[faces].tolist())).det() != 0:
            point = np.array(matrix.solve(fmpq_mat(bounds[faces, None].tolist())).entries(), dtype=object)
            if (rows @ point <= bounds).all():
                found[tuple(map(str, point))] = point
        elif not is_exact and np.linalg.matrix_rank(rough[faces]) == size:
            point = np.linalg.solve(rough[faces], limits[faces])
            if (rough @ point <= limits + 1e-11 * (1 + np.abs(limits))).all():
                found[tuple(map(str, point))] = point
    return np.array(list(found.values())) if found else None


@dataclass
class BallImage(Block):
    """An ellipsoid or lp ball: the points centre + axes · u with ‖u‖_p ≤ 1."""

    centre: Array
    axes: Array
    p: float
    is_hollow: bool = False  # only the boundary
    inner: float = 1.0  # the share of the radius that a search keeps to, which is less if the ball is open

    def support(self, pulls: Array) -> Array | None:
        """Evaluate at the boundary point whose normal is each row, rather than use a dual norm."""
        pulls = ar.floats(pulls)
        along = pulls @ self.axes
        sizes = np.abs(along) / np.maximum(np.abs(along).max(-1, keepdims=True), 1e-300)
        sizes = np.eye(len(self.centre))[sizes.argmax(-1)] if self.p <= 1 else sizes ** (1 / (self.p - 1))
        return (pulls * self._placed(np.sign(along) * sizes, 1e-300)).sum(-1)  # type: ignore[no-any-return]

    def _placed(self, units: Array, least: float, share: float = 1.0) -> Array:
        lengths = np.linalg.norm(units, self.p, axis=-1, keepdims=True)
        least = 1e-300 if self.is_hollow else least
        return self.centre + share * units / np.maximum(lengths, least) @ self.axes.T  # type: ignore[no-any-return]

    def proposals(self, random: np.random.Generator, count: int, landmarks: Array) -> Array:
        units = random.normal(size=(count, len(self.centre))) * random.choice([0.3, 1, 30], (count, 1))
        return self._placed(units, 1, self.inner)

    def repaired(self, points: Array) -> Array:
        return self._placed((points - self.centre) @ np.linalg.inv(self.axes).T / self.inner, 1, self.inner)


def as_round(
    block: Block, excess: Callable[[Array], Array], encloses: Callable[[Array], Array]
) -> BallImage | None:
    """Fit an lp ball or an ellipsoid to the set. Return it if the boundaries agree in many directions.

    `encloses` tests for the set's closure, and allows nothing for rounding.
    """
    size, random = len(block.low), np.random.default_rng(0)
    for fit in (_ball, _ellipsoid):
        if size <= 60 and (shape := fit(replace(block, contains=encloses), excess)):
            found = BallImage(block.contains, block.low, block.high, *shape)
            directions = np.vstack([random.normal(size=(60, size)), np.eye(size), -np.eye(size)])
            offsets = found._placed(np.vstack([directions, np.sign(directions)]), 1e-300) - found.centre
            inside, *outside = (encloses(found.centre + k * offsets) for k in (1 - 1e-9, 1 + 1e-9, 2, 50))
            tips = found.centre + (1 - 1e-9) * found.axes.T  # in floats, even one point has some width
            if inside.all() and not np.any(outside) and encloses(ar.rationals(tips)).all():
                shares = (k for k in _INNER_SHARES if block.contains(found.centre + k * offsets).all())
                return replace(found, inner=next(shares, 1.0))
    return None


def _ball(block: Block, excess: Callable[[Array], Array]) -> tuple[Array, Array, float] | None:
    def reach(directions: Array) -> Array:
        low, high = np.full(len(directions), -30.0), np.full(len(directions), 30.0)
        for _ in range(11):  # 32 parts at a time
            trials = low + (high - low) * np.arange(33)[:, None] / 32
            inside = block.contains(centre + np.exp(trials[1:-1, :, None]) * directions).sum(0)
            low, high = (trials[inside + k, np.arange(len(low))] for k in (0, 1))
        return np.exp(low)  # type: ignore[no-any-return]

    size = len(block.low)
    centre, units = np.zeros(size), np.eye(size)
    is_symmetric = np.array_equal(excess(units), excess(-units))
    for stride in (
        [] if is_symmetric else REACH * 0.25 ** np.arange(24)
    ):  # a norm is least in each coordinate alone
        shifts = stride * np.arange(-8, 9) / 8
        centre = centre + shifts[excess(centre + shifts[:, None, None] * units).argmin(0)]
    centre = centre.round(6)
    radii = reach(np.eye(size))
    if not ((radii > 1e-12) & (radii < 1e12)).all():
        return None
    shrink = -math.log(reach(radii[None])[0])
    p = math.inf if size == 1 or shrink < 1e-9 else round(math.log(size) / shrink, 10)
    return centre, np.diag(radii), p


def _ellipsoid(block: Block, excess: Callable[[Array], Array]) -> tuple[Array, Array, float] | None:
    units = np.eye(len(block.low))
    middle, up, down = excess(0 * units[:1])[0], excess(units), excess(-units)
    curvature = (excess(units[:, None] + units) - up[:, None] - up + middle) / 2
    if not np.isfinite(curvature).all() or np.linalg.eigvalsh(curvature).min() <= 1e-12:
        return None
    centre = np.linalg.solve(curvature, (down - up) / 4)
    depth = -excess(centre[None])[0]
    return (centre, np.linalg.cholesky(np.linalg.inv(curvature) * depth), 2.0) if depth > 0 else None
