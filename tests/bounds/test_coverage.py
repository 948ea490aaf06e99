"""The lecture's bound fails at most δ of the time, and two bounds that break its premises fail more often.

The inputs are uniform on [0, 1], and the label is sign(x - 1/2), flipped with probability NOISE.
"""

import numpy as np
import pytest

import symbound as sb

N, DELTA, NOISE, TRIALS = 50, 0.2, 0.4, 4000
THRESHOLDS = sb.classes.thresholds()


@pytest.fixture(scope="module")
def largest_gaps():
    """For each trial, the supremum over all real t of C - Ĉ."""
    source = np.random.default_rng(0)
    x = np.sort(source.random((TRIALS, N)), axis=1)
    positive = (x >= 0.5) ^ (source.random(x.shape) < NOISE)
    # With t in the k-th gap between points, the first k points are called negative.
    missed = np.pad(positive.cumsum(axis=1), ((0, 0), (1, 0)))
    errors = missed + (N - np.arange(N + 1)) - (missed[:, -1:] - missed)
    ends = np.pad(x, ((0, 0), (1, 1)), constant_values=(0, 1))
    risk = NOISE + (1 - 2 * NOISE) * abs(ends - 0.5)  # convex in t, so largest at an end of a gap
    return (np.maximum(risk[:, :-1], risk[:, 1:]) - errors / N).max(axis=1)


def expected_form(hypotheses):
    return sb.generalization_bound(hypotheses, n=N, distribution="x ~ Uniform(0, 1)", delta=DELTA)


def test_the_expected_form(largest_gaps):
    assert np.mean(largest_gaps > float(expected_form(THRESHOLDS))) <= DELTA


def test_the_empirical_form(largest_gaps):
    samples = np.random.default_rng(1).random((3, N))
    # On distinct points the complexity of thresholds is always the same, so one bound serves every trial.
    (gap,) = {float(sb.generalization_bound(THRESHOLDS, sample=x, delta=DELTA)) for x in samples}
    assert np.mean(largest_gaps > gap) <= DELTA


def test_without_its_complexity_term_the_bound_fails(largest_gaps):
    assert np.mean(largest_gaps > float(expected_form(THRESHOLDS).terms["confidence"])) > DELTA


def test_for_a_class_that_depends_on_the_sample_the_bound_fails(largest_gaps):
    """The class of just the worst threshold has complexity 0, but was chosen after the sample was seen."""
    alone = sb.generalization_bound(sb.AbstractClass(size=1), n=N, delta=DELTA, theorem="lecture-theorem")
    assert np.mean(largest_gaps > float(alone)) > DELTA
