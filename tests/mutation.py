"""Mutation testing of the rules and theorems, on a seeded sample. See docs/testing.md.

Cosmic Ray makes the mutants. Its own runner would give each of them the whole suite, so this one gives each
only the tests that reach its line. Everything happens in a copy of the tree, and a run can be resumed.
"""
# ruff: noqa: T201

import argparse
import ast
import builtins
import importlib
import json
import os
import random
import re
import resource
import shutil
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("suprema", "complexity", "shattering", "bounds", "kernel")
TESTS = ("kernel", "test_lemmas.py", "properties", "shattering", "numerics", "chains", "expected", "bounds")
# Slips that a person could make. Replacing + by >> or < by `is` only raises the score.
PLAUSIBLE = re.compile(
    r"core/(ReplaceBinaryOperator_(Add_Sub|Sub_Add|Mul_Div|Div_Mul|Pow_Mul|FloorDiv_Mul)"
    r"|ReplaceComparisonOperator_(Eq_NotEq|NotEq_Eq|Lt_LtE|LtE_Lt|Gt_GtE|GtE_Gt|Lt_Gt|Gt_Lt|LtE_GtE|GtE_LtE)"
    r"|ReplaceUnaryOperator_Delete_(USub|Not)|Replace\w+With\w+|AddNot|NumberReplacer|ZeroIterationForLoop)"
)


def mutants(packages):
    """Each is named by its line's text, so that it can be found again after the file has changed."""
    names = sorted(filter(PLAUSIBLE.fullmatch, plugins.operator_names()))
    for path in sorted(path for package in packages for path in Path("symbound", package).rglob("*.py")):
        source, seen = path.read_text(), Counter()
        nodes, lines = list(ast_nodes(get_ast(source))), source.splitlines()
        for name in names:
            operator = plugins.get_operator(name)()
            places = (start for node in nodes for start, _ in operator.mutation_positions(node))
            for occurrence, (line, _) in enumerate(places):
                key = f"{path} {name} {lines[line - 1].strip()}"
                seen[key] += 1
                yield f"{key} #{seen[key]}", (str(path), line, name, occurrence)


class Recorder:
    """A pytest plugin: the CPU time of each test, the probes that it reaches, and the failures."""

    def __init__(self):
        self.tests, self.failures = {}, {}
        builtins.PROBES = set()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        builtins.PROBES, start = set(), time.process_time()
        yield
        self.tests[item.nodeid] = time.process_time() - start, sorted(builtins.PROBES)
        return True

    def pytest_exception_interact(self, node, call):
        self.failures[node.nodeid] = call.excinfo.exconly()[:200]


def run(arguments, cpu_seconds):
    """Runs pytest in a child, which imports the package afresh. None means that it ran out of time."""
    outcome = Path("outcome.json")
    outcome.unlink(missing_ok=True)
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (round(cpu_seconds),) * 2)
            resource.setrlimit(resource.RLIMIT_AS, (4 << 30,) * 2)
            os.dup2(os.open("pytest.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
            recorder = Recorder()
            status = pytest.main(["-n0", "-q", "--tb=no", *arguments], [recorder])
            outcome.write_text(json.dumps([status, recorder.tests, recorder.failures]))
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    return json.loads(outcome.read_text()) if outcome.exists() else None


def with_probes(path, lines):
    """The source, with a probe before the statement that holds each line. A tracer is five times slower.

    A line that runs on import counts as reached by whatever calls a function of its file.
    """
    tree = ast.parse(Path(path).read_text())
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    bodies = [
        getattr(node, field, None) for f in functions for node in ast.walk(f) for field in ("body", "orelse")
    ]
    statements = [(each, body) for body in bodies if isinstance(body, list) for each in body]
    for line in lines:
        around = [pair for pair in statements if pair[0].lineno <= line <= pair[0].end_lineno]
        innermost = sorted(around, key=lambda pair: pair[0].lineno)[-1:]
        for statement, body in innermost or [(f.body[-1], f.body) for f in functions]:
            body.insert(body.index(statement), ast.parse(f"PROBES.add('{path}:{line}')").body[0])
    return ast.unparse(tree)


def trace(arguments, places):
    """For each test that passes unmutated, its seconds and which of the places it reaches."""
    saved = Path("trace.json")
    if not saved.exists():
        sources = {path: Path(path).read_text() for path, *_ in places}
        try:
            for path in sources:
                rewrite(path, with_probes(path, {line for other, line, *_ in places if other == path}))
            _, tests, failures = run(arguments, 3600)
        finally:
            for path, source in sources.items():
                rewrite(path, source)
        print(f"{len(tests)} tests. Left out, since they fail unmutated: {failures}", flush=True)
        saved.write_text(json.dumps({test: found for test, found in tests.items() if test not in failures}))
    return json.loads(saved.read_text())


def reaching(place, traced, budget):
    """The tests of this place that fit the budget: quick ones first, and one of each function in turn."""
    turns, order = Counter(), []
    for seconds, test in sorted(
        (seconds, test) for test, (seconds, found) in traced.items() if place in found
    ):
        function = test.partition("[")[0]
        turns[function] += 1
        order.append((turns[function] * (seconds + 0.05), seconds, test))
    chosen, spent = [], 0
    for _, seconds, test in sorted(order):
        if spent + seconds <= budget or not chosen:
            chosen.append(test)
            spent += seconds
    return chosen, spent


def judge(place, traced, budget):
    path, line, name, occurrence = place
    source = Path(path).read_text()
    changed = mutate_code(source, plugins.get_operator(name)(), occurrence)
    verdict = {"place": f"{path}:{line}", "mutant": changed.splitlines()[line - 1].strip()}
    try:
        ast.parse(changed)
    except SyntaxError:
        return verdict | {"fate": "not Python"}
    tests, spent = reaching(verdict["place"], traced, budget)
    if not tests:
        return verdict | {"fate": "not reached"}
    try:
        rewrite(path, changed)
        outcome = run(["-x", *tests], 2 * spent + 15)
    finally:
        rewrite(path, source)
    if outcome is None:
        return verdict | {"fate": "timed out"}
    status, _, failures = outcome
    if status and not failures:
        raise RuntimeError(f"pytest could not run. See {Path('pytest.log').resolve()}")
    return verdict | {"fate": "killed" if failures else "survived", "by": failures}


def rewrite(path, source):
    Path(path).write_text(source)
    Path(importlib.util.cache_from_source(path)).unlink(missing_ok=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to copy the tree, unless it is there already")
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--budget", type=float, default=10, help="CPU seconds of tests for one mutant")
    parser.add_argument("--survivors", type=Path, help="try only what survived the run in this folder")
    parser.add_argument("--packages", nargs="+", default=PACKAGES)
    parser.add_argument("--tests", nargs="+", default=[f"tests/{name}" for name in TESTS])
    asked = parser.parse_args()
    earlier = asked.survivors and json.loads((asked.survivors / "verdicts.json").read_text())
    if not asked.folder.exists():
        shutil.copytree(ROOT, asked.folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    os.chdir(asked.folder)
    sys.path[0] = os.getcwd()
    # Once, for all children.
    for library in ("sympy", "scipy.stats", "scipy.optimize", "z3", "flint", "hypothesis.strategies"):
        importlib.import_module(library)

    places = dict(mutants(asked.packages))
    sample = random.Random(asked.seed).sample(sorted(places), len(places))[: asked.sample]
    if earlier:
        sample = [key for key, old in earlier.items() if old["fate"] in ("survived", "not reached")]
    print(f"{len(sample)} of {len(places)} mutants", flush=True)
    traced, saved = (
        trace(asked.tests, [places[key] for key in sample if key in places]),
        Path("verdicts.json"),
    )
    verdicts = json.loads(saved.read_text()) if saved.exists() else {}
    for key in sample:
        if key not in verdicts:
            verdicts[key] = judge(places[key], traced, asked.budget) if key in places else {"fate": "gone"}
            saved.write_text(json.dumps(verdicts, indent=1))
            print(*(verdicts[key].get(field, "") for field in ("fate", "place", "mutant")), flush=True)
    print(dict(Counter(verdicts[key]["fate"] for key in sample)))


if __name__ == "__main__":
    main()
