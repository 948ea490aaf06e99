"""Altered derivations are rejected.

Each alteration is made in the saved JSON, and keeps the chain connected wherever that is not its point.
As a program, this file measures the share caught over proofs/ and the gallery; see docs/verify.md.
Its arguments are the first seed, and the names of the entries to alter if not all.
"""

import contextlib
import io
import json
import random
import runpy
import sys
from collections import Counter, defaultdict
from pathlib import Path
from unittest import mock

import pytest

import symbound as sb
from symbound.checking.verifying import all_checks
from symbound.checking.verifying.all_checks import entry
from symbound.lemmas.lemma_catalogue import all_lemmas
from tests.seeding import SEED

THEOREM_STEPS = (
    "lecture", "rademacher-e", "vc-vapnik", "vc-mohri", "finite-class", "hoeffding", "clopper",
    "margin", "pac-", "squared-loss", "lipschitz-r", "kl-inv", "empirical-bern", "mcera", "occam",
)  # fmt: skip


def numbers(tree):
    """The rational leaves, which can be changed in place."""
    if isinstance(tree, list) and tree[:1] == ["Rational"]:
        return [tree] if len(tree[1]) < 1000 else []
    children = tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    return [leaf for child in children for leaf in numbers(child)]


def change(tree, draw):
    if not (leaves := numbers(tree)):
        return False
    leaf = draw.choice(leaves)
    leaf[1] = str(int(leaf[1]) + max(int(leaf[2]), abs(int(leaf[1])) // 4))
    return True


def set_right(data, index, right):
    old = data["steps"][index]["right"]
    for later in data["steps"][index + 1 :]:
        later["left"] = right if later["left"] == old else later["left"]
    data["steps"][index]["right"] = right


def constant(data, draw, indices=None):
    indices = [k for k in indices or range(len(data["steps"])) if numbers(data["steps"][k]["right"])]
    if not indices:
        return False
    right = json.loads(json.dumps(data["steps"][index := draw.choice(indices)]["right"]))
    change(right, draw)
    set_right(data, index, right)
    return True


def scaled(tree, bottom):
    if tree[0] == "Within":
        return ["Within", *(scaled(part, bottom) for part in tree[1:])]
    return tree if tree[0] == "Constant" and "oo" in tree[1] else ["Mul", ["Rational", "1", bottom], tree]


def carried_through(data, draw):
    """From one step on, the last chain and the answer are halved, so that all later steps still hold."""
    steps, chain = data["steps"], [len(data["steps"]) - 1]
    for index in range(len(steps) - 2, -1, -1):
        chain += [index] * (steps[index]["right"] == steps[chain[-1]]["left"])
    if data["decimal"] == 0 or data["value"] in ("oo", "undefined") or data["kind"] == "estimate":
        return False
    for index in chain[: draw.randint(1, len(chain))]:
        set_right(data, index, scaled(steps[index]["right"], "2"))
        steps[index]["table"] = None
    data["exact"] |= {name: scaled(data["exact"][name], "2") for name in ("value", "lower", "upper")}
    data["terms"], data["witness"] = {}, None
    data.pop("vacuous", None)
    return True


def value(data, draw):
    old = data["exact"]["value"]
    data["exact"] |= {
        k: ["Add", old, ["Rational", "1", "8"]]
        for k, tree in data["exact"].items()
        if tree == old and k != "confidence"
    }
    return data["value"] not in ("oo", "undefined")


def relation(data, draw):
    step = draw.choice(data["steps"])
    step["relation"] = {"≤": "≥", "≥": "≤", "=": "≥", "≈": "="}[step["relation"]]
    return True


def kind(data, draw):
    data["kind"] = draw.choice(sorted({"exact", "enclosure", "upper_bound", "lower_bound"} - {data["kind"]}))
    return True


def witness(data, draw):
    return change(data["witness"], draw)


def table_cell(data, draw):
    return change([step["table"]["rows"] for step in data["steps"] if step["table"]], draw)


def dropped_step(data, draw):
    return len(data["steps"]) > 2 and data["steps"].pop(draw.randrange(len(data["steps"]) - 1))


def problem_data(data, draw):
    problem = data["problem"]
    if isinstance(problem.get("n"), int):
        problem["n"] += 1
        return True
    row = problem.get("points", [""])
    row = row[0] if isinstance(row[0], list) else row
    if isinstance(row[0], str):
        return False
    row[0] += 1
    return True


def theorem_constant(data, draw):
    indices = [k for k, step in enumerate(data["steps"]) if step["lemma"]["name"].startswith(THEOREM_STEPS)]
    return bool(indices) and constant(data, draw, indices)


def delta(data, draw):
    """The same bound is claimed with more confidence."""
    if "theorem" not in data or data["problem"].get("delta") != "1/20":
        return False
    data["problem"]["delta"], data["exact"]["confidence"] = "1/100", ["Rational", "99", "100"]
    data["givens"] = []
    return True


def misquoted(data, draw):
    draw.choice(data["steps"])["lemma"]["statement"] = "1 = 2"
    return True


def other_lemma(data, draw):
    """A step cites another of symbound's lemmas, and quotes it truly."""
    step = draw.choice(data["steps"])
    lemma = draw.choice(
        [each for name, each in sorted(all_lemmas().items()) if name != step["lemma"]["name"]]
    )
    step["lemma"] = {key: getattr(lemma, key) for key in ("name", "title", "statement", "premises")}
    return True


ALTERATIONS = (
    value, constant, carried_through, relation, kind, witness, table_cell, dropped_step, problem_data,
    theorem_constant, delta, misquoted, other_lemma,
)  # fmt: skip


class Rejected(Exception):
    pass


def _until_one_fails(name, check):
    """One failure settles the verdict, and the checks after it take most of the time."""
    if (found := entry(name, check)).status == "failed":
        raise Rejected
    return found


def altered(text, alteration, seed):
    """None where the result has nothing of this sort to alter."""
    data = json.loads(text)
    data.pop("alternatives", None)
    return json.dumps(data) if alteration(data, random.Random(seed)) else None


def verdict_on(text):
    try:
        with mock.patch.object(all_checks, "entry", _until_one_fails):
            return sb.verify(sb.Result.from_json(text), rng=SEED, timeout=None).verdict
    except (sb.SymboundError, Rejected):
        return "failed"


LINES = sb.HypothesisClass("w0 + w1*x", "w0, w1 in [-1, 1]")
FREE_LINES = sb.HypothesisClass("w0 + w1*x", "w0, w1 in R")
BALL = sb.HypothesisClass("dot(w, x)", "norm(w, 2) <= B")
THRESHOLDS = sb.classes.thresholds()
ALWAYS = (value, carried_through, kind, misquoted)
CASES = {
    "table": (
        lambda: sb.empirical_rademacher(LINES, [1, 2]),
        constant,
        relation,
        table_cell,
        dropped_step,
        problem_data,
    ),
    "symbols": (
        lambda: sb.supremum(BALL, [(1, 2), (3, 1)], [1, -1]),
        constant,
        witness,
        dropped_step,
        problem_data,
    ),
    "labelings": (lambda: sb.labelings(THRESHOLDS, [1, 2, 3]), problem_data),
    "growth": (lambda: sb.growth_function(THRESHOLDS, "n"), relation),
    "chain": (
        lambda: sb.rademacher_bound(BALL, [(1, 0), (0, 1)], lemma="linear-l2"),
        relation,
        dropped_step,
        problem_data,
    ),
    "distribution": (
        lambda: sb.expected_rademacher(LINES, sb.Distribution("x ~ Uniform{1, 2}"), n=2),
        problem_data,
    ),
    "bound": (
        lambda: sb.generalization_bound(sb.AbstractClass(vc_dimension=3), n=500, empirical_cost=0.1),
        theorem_constant,
        delta,
        relation,
        problem_data,
    ),
    "holdout": (lambda: sb.holdout_bound(errors=3, n=200), delta, problem_data),
    "sample size": (
        lambda: sb.sample_size(sb.AbstractClass(size=100), gap=0.1),
        theorem_constant,
        table_cell,
    ),
    "fit": (
        lambda: sb.erm(FREE_LINES, sb.Sample([0, 1, 2], y=[1, 0, 3]), cost="squared"),
        witness,
        problem_data,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_alterations_are_rejected(name):
    ask, *alterations = CASES[name]
    result = ask()
    assert sb.verify(result, rng=SEED).ok
    text = result.to_json()
    # The others keep their place, since in some places they leave a true statement.
    places = dict.fromkeys(ALWAYS, SEED) | dict.fromkeys(alterations, 0)
    verdicts = {each.__name__: verdict_on(altered(text, each, seed)) for each, seed in places.items()}
    assert verdicts == dict.fromkeys(verdicts, "failed")


def _corpus():
    root = Path(__file__).parents[2]
    from tests.gallery import GALLERY
    from tests.test_examples import results_in

    yield from ((name, lambda ask=ask: [ask()]) for name, ask in GALLERY.items())
    for script in sorted(root.glob("proofs/*.py")):
        yield (
            script.stem,
            lambda script=script: list(
                results_in([v for k, v in runpy.run_path(str(script)).items() if k[0] != "_"])
            )[:1],
        )


def measure(first_seed, names):
    found = defaultdict(Counter)
    for seed, (name, ask) in enumerate(_corpus(), first_seed):
        with contextlib.redirect_stdout(io.StringIO()):
            texts = [result.to_json() for result in ask()] if name in names or not names else []
        for text in texts:
            report = sb.verify(sb.Result.from_json(text), timeout=None)
            found["unaltered"][report.verdict] += 1
            found["their steps"].update(step.status for step in report.steps)
            for alteration in ALTERATIONS:
                if changed := altered(text, alteration, seed):
                    found[alteration.__name__][verdict := verdict_on(changed)] += 1
                    if verdict != "failed":
                        sys.stdout.write(f"{verdict}: {alteration.__name__} in {name}, seed {seed}\n")
                        sys.stdout.flush()
    sys.stdout.writelines(f"{name}: {dict(counts)}\n" for name, counts in found.items())


if __name__ == "__main__":
    measure(int(sys.argv[1]) if sys.argv[1:] else 0, sys.argv[2:])
