"""Mutation testing of the rules and theorems, on a seeded sample. See docs/testing.md.

Cosmic Ray makes the mutants. Its own runner would give each of them the whole suite, so this one gives each
only the tests that reach its line. Everything happens in a copy of the tree, and a run can be resumed.
"""
# ruff: noqa: T201

import argparse
import ast
import gc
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
from mutation_probes import SEEN, Probed, probes_at

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("suprema", "complexity", "shattering", "bounds", "kernel")
RECORD = "test_record.py"
# These read the definitions and run none of them, so no probe chooses them.
GUARDS = [f"tests/test_frozen.py::test_only_working_state_can_change[{package}]" for package in PACKAGES]
# The tests that bear most on those packages.
TESTS = (
    RECORD, "test_proved_steps.py", "kernel", "test_lemmas.py", "shattering", "numerics", "chains",
    "expected", "bounds", "properties", "test_examples.py", "test_course_models.py", "test_reference.py",
    "learning/test_selection.py", "learning/test_integration.py", "derivation/test_roots_and_cases.py",
    "checking/test_prove.py", "checking/test_prove_misreadings.py", "checking/test_prove_soundness.py",
    "checking/test_verify_by_kernel.py", "checking/test_verify_exactly.py",
    "checking/test_verify_theorems.py",
)  # fmt: skip
# Slips that a person could make. Replacing + by >> or < by `is` only raises the score.
PLAUSIBLE = re.compile(
    r"core/(ReplaceBinaryOperator_(Add_Sub|Sub_Add|Mul_Div|Div_Mul|Pow_Mul|FloorDiv_Mul)"
    r"|ReplaceComparisonOperator_(Eq_NotEq|NotEq_Eq|Lt_LtE|LtE_Lt|Gt_GtE|GtE_Gt|Lt_Gt|Gt_Lt|LtE_GtE|GtE_LtE)"
    r"|ReplaceUnaryOperator_Delete_(USub|Not)|Replace\w+With\w+|AddNot|NumberReplacer|ZeroIterationForLoop)"
)


def files(packages):
    return sorted(path for package in packages for path in Path("symbound", package).rglob("*.py"))


def mutants(packages):
    """Each is named by its line's text, so that it can be found again after the file has changed."""
    names = sorted(filter(PLAUSIBLE.fullmatch, plugins.operator_names()))
    for path in files(packages):
        source, seen = path.read_text(), Counter()
        nodes, lines = list(ast_nodes(get_ast(source))), source.splitlines()
        for name in names:
            operator = plugins.get_operator(name)()
            places = (start for node in nodes for start, _ in operator.mutation_positions(node))
            for occurrence, (line, column) in enumerate(places):
                key = f"{path} {name} {lines[line - 1].strip()}"
                seen[key] += 1
                yield f"{key} #{seen[key]}", (str(path), line, column, name, occurrence)


class Trace:
    """The CPU time of each test and the probes that it fires, in a file that only grows."""

    def __init__(self, path):
        self.path, self.bits, self.tests = path, {}, {}
        for line in path.read_text().splitlines() if path.exists() else ():
            test, seconds, new, fired = json.loads(line)
            self.bits |= {tuple(probe): len(self.bits) + k for k, probe in enumerate(new)}
            self.tests[test] = seconds, int(fired, 16)

    def mask(self, probes):
        return sum(1 << self.bits[probe] for probe in probes)

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.nodeid not in self.tests]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        SEEN.clear()
        start = time.process_time()
        yield
        seconds, new = time.process_time() - start, [probe for probe in SEEN if probe not in self.bits]
        self.bits |= {probe: len(self.bits) + k for k, probe in enumerate(new)}
        with self.path.open("a") as file:
            print(json.dumps([item.nodeid, seconds, new, f"{self.mask(SEEN):x}"]), file=file)
        return True

    def extend(self, arguments, packages):
        """Runs the tests that the file does not hold yet."""
        sources = {path: path.read_text() for path in files(packages)}
        try:
            for path in sources:
                rewrite(path, Probed(path).source())
            print("Failed in the trace:", run(arguments, 7200, self), flush=True)
        finally:
            for path, source in sources.items():
                rewrite(path, source)
        return Trace(self.path)

    def reaching(self, names, budget):
        """The tests that fire one of these probes and fit the budget.

        Quick ones go first. A test waits if earlier ones took the same way through the function, or are
        other cases of the same test.
        """
        functions = {name.partition(":")[0] for name in names}
        wanted = self.mask(probe for probe in self.bits if probe[0] in names)
        near = self.mask(probe for probe in self.bits if probe[0].partition(":")[0] in functions)
        found = sorted(
            (seconds, test, fired & near) for test, (seconds, fired) in self.tests.items() if fired & wanted
        )
        turns, order = Counter(), []
        for seconds, test, way in found:
            function = test.partition("[")[0]
            turns.update([(function, way), function])
            wait = turns[function, way] * (1 if RECORD in test else 1 + turns[function] ** 0.5)
            order.append((wait * (seconds + 0.05), seconds, test))
        chosen, spent = [], 0
        for _, seconds, test in sorted(order):
            if spent + seconds <= budget or not chosen:
                chosen.append(test)
                spent += seconds + 0.005
        return chosen, spent


class Selection:
    """A pytest plugin that runs these tests in this order. Those that no longer exist are passed over."""

    def __init__(self, tests):
        self.tests = tests

    def pytest_collection_modifyitems(self, items):
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[test] for test in self.tests if test in by_name]


class Failures:
    def __init__(self):
        self.found = {}

    def pytest_exception_interact(self, node, call):
        self.found[node.nodeid] = call.excinfo.exconly()[:200]


def run(arguments, cpu_seconds, plugin):
    """The failures of pytest in a child, which imports the package afresh. None means a timeout."""
    outcome = Path("outcome.json")
    outcome.unlink(missing_ok=True)
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (round(cpu_seconds),) * 2)
            resource.setrlimit(resource.RLIMIT_AS, (4 << 30,) * 2)
            os.dup2(os.open("pytest.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
            failures = Failures()
            status = pytest.main(
                ["-n0", "-q", "--tb=no", "-p", "no:cacheprovider", *arguments], [failures, plugin]
            )
            outcome.write_text(json.dumps([status, failures.found]))
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    if not outcome.exists():
        return None
    status, failures = json.loads(outcome.read_text())
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and not failures:
        raise RuntimeError(f"pytest could not run. See {Path('pytest.log').resolve()}")
    return failures


def first_failure(tests, spent):
    paths = [path for path in dict.fromkeys(test.partition("::")[0] for test in tests) if Path(path).exists()]
    return run(["-x", *paths], 3 * spent + 20, Selection(tests)) if paths else {}


def judge(place, trace, budget, passing):
    """A failure counts only if its test passes without the mutant. `passing` holds what is known of that."""
    path, line, column, name, occurrence = place
    source = Path(path).read_text()
    changed = mutate_code(source, plugins.get_operator(name)(), occurrence)
    verdict = {"place": f"{path}:{line}", "mutant": changed.splitlines()[line - 1].strip()}
    try:
        ast.parse(changed)
    except SyntaxError:
        return verdict | {"fate": "not Python"}
    tests, spent = trace.reaching(probes_at(path, line, column), budget)
    if not tests:
        return verdict | {"fate": "not reached"}
    # The record goes first and alone, since it is quick to collect and catches the most.
    for group in ([t for t in tests if RECORD in t], GUARDS + [t for t in tests if RECORD not in t]):
        while True:
            try:
                rewrite(path, changed)
                failures = first_failure([test for test in group if passing.get(test, True)], spent)
            finally:
                rewrite(path, source)
            if failures is None:
                if first_failure(group, spent) is None:
                    raise RuntimeError(f"The tests of {verdict['place']} time out without the mutant.")
                return verdict | {"fate": "timed out"}
            if not failures:
                break
            test = next(iter(failures))
            if test not in passing:
                passing[test] = first_failure([test], spent) == {}
            if passing[test]:
                return verdict | {"fate": "killed", "by": failures}
            if test not in group:
                raise RuntimeError(f"{test} cannot be collected without the mutant.")
    return verdict | {"fate": "survived", "tests": len(tests)}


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
    parser.add_argument(
        "--trace", type=Path, help="the trace.jsonl of an earlier run, to add only new tests to it"
    )
    asked = parser.parse_args()
    earlier = asked.survivors and json.loads((asked.survivors / "verdicts.json").read_text())
    if not asked.folder.exists():
        shutil.copytree(ROOT, asked.folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        if asked.trace:
            shutil.copy(asked.trace, asked.folder / "trace.jsonl")
    os.chdir(asked.folder)
    sys.path[0] = os.getcwd()
    # Once, for all children. conftest.py would set these too late.
    os.environ.update(OPENBLAS_NUM_THREADS="1", SYMPY_CACHE_SIZE="50000")
    for library in ("sympy", "scipy.stats", "scipy.optimize", "z3", "flint", "hypothesis.strategies"):
        importlib.import_module(library)
    gc.freeze()

    trace = Trace(Path("trace.jsonl")).extend(asked.tests, PACKAGES)
    places = dict(mutants(asked.packages))
    sample = random.Random(asked.seed).sample(sorted(places), len(places))[: asked.sample]
    if earlier:
        sample = [key for key, old in earlier.items() if old["fate"] in ("survived", "not reached")]
    print(f"{len(sample)} of {len(places)} mutants", flush=True)
    saved, passing = Path("verdicts.json"), {}
    verdicts = json.loads(saved.read_text()) if saved.exists() else {}
    for key in sample:
        if key not in verdicts:
            verdicts[key] = (
                judge(places[key], trace, asked.budget, passing) if key in places else {"fate": "gone"}
            )
            saved.write_text(json.dumps(verdicts, indent=1))
            print(*(verdicts[key].get(field, "") for field in ("fate", "place", "mutant")), flush=True)
    for part, is_kernel in (("rules", False), ("kernel", True)):
        own = (key for key in sample if key.startswith("symbound/kernel") == is_kernel)
        print(part, dict(Counter(verdicts[key]["fate"] for key in own)))


if __name__ == "__main__":
    main()
