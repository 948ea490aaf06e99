"""A barrier method in floats. It only proposes weights and slopes, and certifies nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from symbound.learning.fitting.convex_losses import Loss
from symbound.numerics.deadline import Deadline
from symbound.numerics.intervals import Floats

Curved = Callable[[Floats], tuple[float, Floats, Floats]]
"""A concave slack, its gradient, and a matrix J whose JᵀJ is minus its Hessian."""
_STAGES, _STEPS, _HALVINGS = 15, 60, 50


def ball_slack(radii: Floats, p: float) -> Curved:
    def slack(z: Floats) -> tuple[float, Floats, Floats]:
        size = np.abs(z) / radii
        bend = p * (p - 1) * np.maximum(size, 1e-9) ** (p - 2)
        return (
            1 - float((size**p).sum()),
            -p * np.sign(z) * size ** (p - 1) / radii,
            np.diag(np.sqrt(bend) / radii),
        )

    return slack


def ellipsoid_slack(form: Floats) -> Curved:
    values, vectors = np.linalg.eigh(form)
    root = np.sqrt(2 * np.maximum(values, 0))[:, None] * vectors.T
    return lambda z: (1 - float(z @ form @ z), -2 * form @ z, root)


@dataclass(frozen=True)
class Barrier:
    """The weights are origin + lift·z. Inside the set, flat·(z, 1) and the curved slacks are positive."""

    origin: Floats
    lift: Floats
    start: Floats
    flat: Floats
    curved: Sequence[tuple[slice, Curved]]
    endless: Sequence[int]  # indices in z of the rays' coefficients, which must not grow forever

    def slacks(self, z: Floats) -> Floats:
        return np.asarray(self.flat @ np.append(z, 1))

    def value(self, z: Floats) -> float:
        slacks = np.append(self.slacks(z), [slack(z[place])[0] for place, slack in self.curved])
        if not (slacks > 0).all():
            return np.inf
        return float(np.log((z + self.start)[list(self.endless)]).sum() - np.log(slacks).sum())

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        """The gradient, and a matrix J whose JᵀJ is the Hessian or a little more."""
        rows = [self.flat[:, :-1] / self.slacks(z)[:, None]]
        gradient = -rows[0].sum(axis=0)
        gradient[list(self.endless)] += 1 / (z + self.start)[list(self.endless)]
        for place, slack in self.curved:
            room, slope, root = slack(z[place])
            gradient[place] -= slope / room
            rows.append(np.zeros((len(root) + 1, len(z))))
            rows[-1][:, place] = np.vstack([slope / room, root / np.sqrt(room)])
        return gradient, np.vstack(rows)


@dataclass(frozen=True)
class NewtonStage:
    """The approximate minimiser for one value of `blur`, which scales the smoothing and the barrier."""

    z: Floats
    weights: Floats
    slopes: Floats  # of the cost at each point
    curvatures: Floats
    blur: float


def newton_stages(
    loss: Loss, features: Floats, offsets: Floats, ridge: Floats, barrier: Barrier, deadline: Deadline
) -> Iterator[NewtonStage]:
    """Yield minimisers of Σ loss(features·w + offsets) + Σ ridge·w², with ever less smoothing and barrier."""
    moved, base = features @ barrier.lift, features @ barrier.origin + offsets
    z, is_smooth = barrier.start, not (loss.has_kink or len(barrier.flat) or barrier.curved)
    with np.errstate(all="ignore"):
        first = float(np.abs(loss.smoothed(moved @ z + base, 1e-300)[0]).mean())
    first = first if first > 1e-250 else 1.0  # a start with zero cost gives no scale for the blur

    def objective(z: Floats, blur: float) -> float:
        weights = barrier.origin + barrier.lift @ z
        return float(
            loss.smoothed(moved @ z + base, blur)[0].sum() + ridge @ weights**2 + blur * barrier.value(z)
        )

    for blur in first * 10.0 ** -np.arange(1 if is_smooth else _STAGES):
        with np.errstate(all="ignore"):
            for _ in range(_STEPS):
                _, slopes, curvatures = loss.smoothed(moved @ z + base, blur)
                push, root = barrier.derivatives(z)
                gradient = moved.T @ slopes + blur * push
                gradient += barrier.lift.T @ (2 * ridge * (barrier.origin + barrier.lift @ z))
                roots = (
                    np.sqrt(curvatures)[:, None] * moved,
                    np.sqrt(2 * ridge[ridge > 0])[:, None] * barrier.lift[ridge > 0],
                )
                step = _newton_step(np.vstack([*roots, np.sqrt(blur) * root]), gradient)
                # The slopes that the full step predicts are far nearer to optimal than those at z.
                slopes = slopes + curvatures * (moved @ step)
                gain, here = -float(gradient @ step), objective(z, blur)
                noise = 1e-14 * abs(here)
                for length in 0.5 ** np.arange(_HALVINGS):
                    if objective(z + length * step, blur) <= here - gain * length / 10 + noise:
                        z = z + length * step
                        break
                if not gain > (noise if is_smooth else max(1e-7 * blur, noise / 1e6)) or deadline.has_passed:
                    break
        yield NewtonStage(z, barrier.origin + barrier.lift @ z, slopes, curvatures, float(blur))
        if deadline.has_passed:
            return


def _newton_step(root: Floats, gradient: Floats) -> Floats:
    """The Newton step, from a square root of the Hessian, which is far better conditioned.

    The step is zero along flat directions.
    """
    lengths = np.sqrt((root * root).sum(axis=0))
    if not len(gradient) or not np.isfinite(lengths).all():
        return np.zeros(len(gradient))
    lengths[lengths == 0] = 1
    _, values, vectors = np.linalg.svd(np.linalg.qr(root / lengths, mode="r"), full_matrices=False)
    kept = values > 1e-13 * values[0]
    return np.asarray(
        -(vectors[kept].T @ (vectors[kept] @ (gradient / lengths) / values[kept] ** 2)) / lengths
    )
