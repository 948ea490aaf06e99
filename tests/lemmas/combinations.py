"""Classes that are built from others, against listed classes on a few points."""

from itertools import product

import symbound as sb
from tests import classifier_oracle as oracle
from tests.lemmas.drawing import at
from tests.lemmas.ledger import attained, loose, valid

POINTS = 7


def abstract(dimension):
    return sb.AbstractClass(vc_dimension=dimension)


def few(label, most):
    """The labelings in which at most so many points have this label."""
    return {row for row in product((False, True), repeat=POINTS) if row.count(label) <= most}


def listed(draw):
    if draw.random() < 0.5:
        return few(draw.random() < 0.5, draw.randint(1, 2))
    return {tuple(draw.random() < 0.5 for _ in range(POINTS)) for _ in range(draw.randint(2, 7))}


def majority(labels):
    return sum(labels) >= 2


# Each as a class, and as a set of labelings.
WAYS = [
    (lambda a, b, _: a | b, lambda a, b, _: a | b),
    (lambda a, b, c: a | b | c, lambda a, b, c: a | b | c),
    (lambda a, b, _: a.intersections(b), lambda a, b, _: oracle.joined(all, a, b)),
    (lambda a, b, c: (a | b).unions(-c), lambda a, b, c: oracle.joined(lambda k: k[0] or not k[1], a | b, c)),
    (lambda a, b, c: (a + b + c).compose("sign"), lambda *three: oracle.joined(majority, *three)),
]


@valid("count-of-parts", "by-parts", "vc-by-count", "vc-of-unions", "vc-of-formula")
def bounds_hold_for_listed_classes(draw):
    parts = [listed(draw) for _ in range(3)]
    dimensions = dict(zip("abc", map(oracle.vc_dimension, parts)))
    for built, truly in WAYS:
        rows = truly(*parts)
        for names in (dimensions, dimensions.values()):
            whole = built(*map(abstract, names))
            dimension, growth = sb.vc_dimension(whole), sb.growth_function(whole, POINTS)
            assert oracle.vc_dimension(rows) <= at(dimension.upper, **dimensions)
            assert len(rows) <= at(growth.upper, **dimensions)
            yield from (dimension, growth)


@attained("count-of-parts", "by-parts")
def two_classes_with_no_labeling_in_common():
    return sb.growth_function(abstract(1) | abstract(2), POINTS), len(few(True, 1) | few(False, 2))


@attained("vc-by-count")
def few_positives_or_few_negatives():
    return sb.vc_dimension(abstract(1) | abstract(2)), oracle.vc_dimension(few(True, 1) | few(False, 2))


@attained("vc-of-unions")
def the_same_in_symbols():
    result = sb.vc_dimension(abstract("a") | abstract(2))
    return result, oracle.vc_dimension(few(True, 3) | few(False, 2)), at(result.upper, a=3)


loose("vc-of-formula", reason="The factor log k is needed only for large k, and its constant is not known.")
