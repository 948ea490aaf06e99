"""Every lemma has an entry in tests/lemmas, and every entry holds. See docs/testing.md."""

import ast
import importlib
import random
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import symbound as sb
from symbound import limits
from tests.lemmas.ledger import ENTRIES, Attained, Loose, Valid, faults
from tests.seeding import seeds

for module in sorted((Path(__file__).parent / "lemmas").glob("*.py")):
    importlib.import_module(f"tests.lemmas.{module.stem}")

PROPERTIES = [entry for entry in ENTRIES if isinstance(entry, Valid)]
INSTANCES = [entry for entry in ENTRIES if isinstance(entry, Attained)]


@cache
def defined():
    """(name, statement) of each lemma, from the source, so that none can hide in a function or a table."""
    sources = (path.read_text(encoding="utf-8") for path in Path(sb.__file__).parent.rglob("*.py"))
    calls = (
        node
        for source in sources
        if "Lemma(" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Lemma")
    )
    # A call that is not given its name as a literal rebuilds a lemma that was saved.
    return [
        (call.args[0].value, ast.unparse(call.args[2]))
        for call in calls
        if isinstance(call.args[0], ast.Constant)
    ]


def steps(*results):
    return [step for result in results for step in result.derivation]


def audit(results=(), entries=ENTRIES):
    """A lemma is an inequality if it speaks of a probability of failure, or a step cites it for ≤ or ≥."""
    inequalities = {name for name, statement in defined() if "probability at least" in statement}
    inequalities |= {step.lemma.name for step in steps(*results) if step.relation in "≤≥"}
    return faults({name for name, _ in defined()}, inequalities, entries)


@pytest.fixture(autouse=True)
def brief_comparison(monkeypatch):
    """No chain depends on the value that is shown beside it, and that takes most of the time."""
    monkeypatch.setattr(limits, "SLACK_SECONDS", 0.01)


def test_each_lemma_has_a_name_of_its_own():
    counts = Counter(name for name, _ in defined())
    assert len(counts) > 100 and [name for name, count in counts.items() if count > 1] == []


def test_each_lemma_has_an_entry_and_each_entry_a_lemma():
    assert audit() == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entry", "seed"),
    [
        pytest.param(entry, seed, id=f"{entry.lemmas[0]}-{seed}")
        for entry in PROPERTIES
        for seed in seeds(entry.examples)
    ],
)
def test_valid(entry, seed):
    results = list(entry.check(random.Random(f"{entry.check.__name__} {seed}")))
    assert set(entry.lemmas) - {step.lemma.name for step in steps(*results)} == set()
    assert audit(results).get("an inequality with neither @attained nor loose()", []) == []


@pytest.mark.parametrize("entry", INSTANCES, ids=lambda entry: entry.lemmas[0])
def test_attained(entry):
    result, truth, *allowed = entry.instance()
    assert set(entry.lemmas) - {step.lemma.name for step in steps(result)} == set()
    assert 0.95 <= float(truth) / float(allowed[0] if allowed else result.upper) <= 1 + 1e-9


def test_the_guard_can_fail():
    def without(name, *kinds):
        return [entry for entry in ENTRIES if not (isinstance(entry, kinds) and name in entry.lemmas)]

    def reported(entries, results=()):
        return {name for names in audit(results, entries).values() for name in names}

    chain = [sb.rademacher_bound(sb.AbstractClass(size=4), n=100)]
    assert "massart" not in reported(ENTRIES, chain)
    assert "massart" in reported(without("massart", Valid))
    assert "massart" in reported(without("massart", Loose), chain)
    assert "massart" in reported([*without("massart", Loose), Loose(("massart",), " ")])
    assert "hoeffding" in reported(without("hoeffding", Loose))
    assert "renamed" in reported([*ENTRIES, Loose(("renamed",), "It is gone.")])
