"""The lemmas of the answers that no method computes."""

import numpy as np

import symbound as sb
from tests import search_oracle as search
from tests.lemmas.ledger import attained, valid

H = sb.HypothesisClass


def holding(result, truth, **values):
    ends = (end.subs({s: values[s.name] for s in end.free_symbols}) for end in (result.lower, result.upper))
    low, high = map(float, ends)
    assert low - 1e-7 <= truth <= high + 1e-6
    return result


def points(draw):
    return draw.sample(range(-3, 5), 3)


def bump(theta, x, y):
    return np.exp(-((x - theta[0]) ** 2))


@valid("homogeneity", "nested-classes", examples=1)
def scaled_bumps(draw):
    sample, a, b = points(draw), draw.uniform(0.1, 5), draw.uniform(0.1, 5)
    found = sb.empirical_rademacher(H("a*exp(-(x - c)^2)", "a in [0, A]; c in [-B, B]"), sample)
    truth = search.rademacher(lambda t, x, y: t[1] * bump(t, x, y), [(-b, b), (0, a)], sample)
    yield holding(found, truth, A=a, B=b)


@valid("subclass", "range-at-each-point")
def shifted_bumps(draw):
    sample, a, signs = points(draw), draw.uniform(0.1, 2), [1, draw.choice([1, -1]), -1]
    found = sb.supremum(H("exp(-(x - c)^2)", "c in [A, 2*A]"), sample, signs)
    yield holding(found, search.supremum(bump, [(a, 2 * a)], sample, signs=signs).value, A=a)


def squashed_lines():
    return H("tanh(a*x + b)", "a in [-A, A]; b in [-B, B]")


@valid("absolute-from-standard", examples=1)
def absolute_values(draw):
    sample, a, b = points(draw), draw.uniform(0.1, 1), draw.uniform(0.1, 1)
    found = sb.empirical_rademacher(squashed_lines(), sample, convention="absolute")
    truth = search.rademacher(lambda t, x, y: np.tanh(t[0] * x + t[1]), [(-a, a), (-b, b)], sample)
    yield holding(found, truth, A=a, B=b)  # the class is symmetric, so the conventions agree


@valid("one-for-each-labeling")
def steps_under_tanh(draw):
    sample = points(draw)
    found = sb.empirical_rademacher(
        (H("w*x", "w in [-1, 1]") + sb.classes.thresholds()).compose("tanh"), sample
    )
    cuts = [min(sample) - 1, *(x + 0.5 for x in sample)]
    suprema = [
        search.suprema(lambda t, x, y, cut=cut: np.tanh(t[0] * x + np.sign(x - cut)), [(-1, 1)], sample)
        for cut in cuts
    ]
    yield holding(found, np.mean([max(each.value for each in column) for column in zip(*suprema)]))


@attained("subclass", "range-at-each-point")
def one_point_in_a_composed_hull():
    found = sb.supremum(H("w*x", "w in [-1, 1]").hull().compose("tanh"), [2], [1])
    return found, found.lower, found.upper
