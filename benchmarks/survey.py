"""The sixty models of tests/course_models.py, by symbound and by sympy's `maximum`.

Usage: python benchmarks/survey.py. An answer is right if it agrees with a search at three values of B.
"""

import itertools
import multiprocessing
import sys
import time
from collections import Counter
from pathlib import Path

import sympy as sp

import symbound as sb

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests import search_oracle
from tests.course_models import MODELS

VALUES = (0.3, 1, 2.5)
SYMPY_SECONDS = 20


B = sp.Symbol("B", positive=True)


def huber(r):
    return sp.Min(abs(r), 1) * (abs(r) - sp.Min(abs(r), 1) / 2)


# `maximum` takes one variable, so it applies to these. Each is a function of the parameter, x and y.
IN_SYMPY = {
    "relu without bias": lambda w, x, y: sp.Max(0, w * x),
    "tanh without bias": lambda w, x, y: sp.tanh(w * x),
    "softplus without bias": lambda w, x, y: sp.log(1 + sp.exp(w * x)),
    "Gaussian with a bounded centre": lambda c, x, y: sp.exp(-((x - c) ** 2) / 2),
    "Gaussian with a bounded precision": lambda g, x, y: sp.exp(-g * x**2),
    "Gaussian of any width": lambda s, x, y: sp.exp(-(x**2) / (2 * s**2)),
    "Laplace bump": lambda c, x, y: sp.exp(-abs(x - c)),
    "Cauchy bump with a free centre": lambda c, x, y: 1 / (1 + (x - c) ** 2),
    "inverse quadratic with a bounded scale": lambda g, x, y: 1 / (1 + g * x**2),
    "triangular bump": lambda c, x, y: sp.Max(0, 1 - abs(x - c)),
    "triangular bump of a given width": lambda c, x, y: sp.Max(0, 1 - abs(x - c) / B),
    "Epanechnikov bump": lambda c, x, y: sp.Max(0, 1 - (x - c) ** 2),
    "sine with a bounded frequency": lambda w, x, y: sp.sin(w * x),
    "cosine with a bounded frequency": lambda w, x, y: sp.cos(w * x),
    "cosine with a free frequency": lambda w, x, y: sp.cos(w * x),
    "sine with a frequency up to one cycle": lambda w, x, y: sp.sin(2 * sp.pi * w * x),
    "cosine with any phase": lambda b, x, y: sp.cos(x + b),
    "sine with a bounded phase": lambda b, x, y: sp.sin(sp.pi * x / 2 + b),
    "squared loss of a slope": lambda w, x, y: (w * x - y) ** 2,
    "Huber loss of a slope": lambda w, x, y: huber(w * x - y),
    "logistic loss of a slope": lambda w, x, y: sp.log(1 + sp.exp(-y * w * x)),
}


def verdict(model, lower, upper, values):
    for value in values:
        truth = search_oracle.rademacher(*model.problem(**dict.fromkeys(model.constants, value)))
        low, high = (float(end.subs(dict.fromkeys(end.free_symbols, value))) for end in (lower, upper))
        if not low - 1e-6 <= truth <= high + 1e-6:
            return "wrong"
    return "right"


def by_symbound(model):
    """The kind of answer, whether it is right, and its CPU seconds."""
    start = time.process_time()
    try:
        result = sb.empirical_rademacher(model.hypotheses(), model.sample())
    except sb.SymboundError:
        return "refused", "", time.process_time() - start
    seconds = time.process_time() - start
    return result.kind, verdict(model, result.lower, result.upper, VALUES), seconds


def mean_of_maxima(index, bound):
    model, w = MODELS[index], sp.Symbol("w", real=True)
    (ends,) = model.bounds(**{name: bound for name in model.constants if name != model.formula_constant})
    span = sp.Interval(*(sp.nsimplify(end, [sp.pi]) for end in ends))
    data = zip(map(sp.Rational, model.points), model.labels or itertools.repeat(0))
    predictions = [IN_SYMPY[model.name](w, x, y).subs(B, bound) for x, y in data]
    suprema = [
        sp.maximum(sum(map(sp.Mul, signs, predictions)), w, span)
        for signs in itertools.product((1, -1), repeat=len(predictions))
    ]
    return sum(suprema) / (len(suprema) * len(predictions))


def by_sympy(model, bound):
    with multiprocessing.Pool(1) as pool:
        try:
            value = pool.apply_async(mean_of_maxima, (MODELS.index(model), bound)).get(SYMPY_SECONDS)
            return verdict(model, value, value, VALUES if bound == B else [bound])
        except multiprocessing.TimeoutError:
            return "timed out"
        except Exception:  # noqa: BLE001 (sympy gives up with errors of many kinds)
            return "failed"


if __name__ == "__main__":
    print("| model | symbound | CPU s | sympy | sympy, B = 1 |\n|---|---|--:|---|---|")
    rows = []
    for model in MODELS:
        kind, outcome, seconds = by_symbound(model)
        theirs = [by_sympy(model, bound) if model.name in IN_SYMPY else "" for bound in (B, 1)]
        rows.append((f"{kind} {outcome}", *theirs))
        print(f"| {model.name} | {kind}, {outcome} | {seconds:.2f} | {' | '.join(theirs)} |", flush=True)
    for title, column in zip(("symbound", "sympy", "sympy, B = 1"), zip(*rows)):
        print(f"{title}: {dict(Counter(filter(None, column)))}")
    ours = Counter(row[0] for row in rows)
    sys.exit(ours["exact right"] < 45 or ours["exact right"] + ours["enclosure right"] < len(MODELS))
