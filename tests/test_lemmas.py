"""Every lemma without formulas has an entry in tests/lemmas, and every entry holds. See docs/testing.md."""

import ast
import hashlib
import importlib
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import symbound as sb
from symbound import limits
from symbound.lemmas.lemma_catalogue import all_lemmas
from tests.citations import badly_bound
from tests.lemmas.ledger import ENTRIES, Attained, Loose, Valid, faults
from tests.seeding import seeds

for module in sorted((Path(__file__).parent / "lemmas").glob("*.py")):
    importlib.import_module(f"tests.lemmas.{module.stem}")

PROPERTIES = [entry for entry in ENTRIES if isinstance(entry, Valid)]
INSTANCES = [entry for entry in ENTRIES if isinstance(entry, Attained)]


def written():
    """(folder, name) of each lemma in the source, so that none can hide in a function or a table."""
    package = Path(sb.__file__).parent
    for path in package.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(source)) if "Lemma(" in source else ():
            is_lemma = isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "Lemma"
            # The reader of saved results rebuilds the lemmas that it finds.
            if is_lemma and path.name != "saved_format.py":
                yield path.parent.relative_to(package).as_posix(), ast.literal_eval(node.args[0])


def steps(*results):
    return [step for result in results for step in result.derivation]


def audit(results=(), entries=ENTRIES):
    """A lemma is an inequality if it speaks of a probability of failure, or a step cites it for ≤ or ≥."""
    lemmas = all_lemmas()
    # A formula has a generated test, and the kernel's own rules are tested with the kernel.
    exempt = {name for name, lemma in lemmas.items() if lemma.forms or lemma.is_rule}
    inequalities = {name for name, lemma in lemmas.items() if "probability at least" in lemma.statement}
    exempt -= inequalities  # small cases cannot vouch for the constants of a probability theorem
    inequalities |= {step.lemma.name for step in steps(*results) if step.relation in "≤≥"}
    return faults(set(lemmas), exempt, inequalities, entries)


@pytest.fixture(autouse=True)
def brief_comparison(monkeypatch):
    """No chain depends on the value that is shown beside it, and that takes most of the time."""
    monkeypatch.setattr(limits, "SLACK_SECONDS", 0.01)


def test_each_lemma_is_in_the_catalogue_under_a_name_of_its_own():
    assert len(all_lemmas()) > 100
    assert Counter(written()) == Counter(("lemmas", name) for name in all_lemmas())


def test_each_statement_that_a_release_saved_is_still_known():
    """`verify` takes any other for a forgery. Move a reworded one to `formerly`, and never edit its line."""
    saved = Path(__file__).with_name("saved_statements.txt").read_text(encoding="utf-8").splitlines()
    known = {
        f"{name} {hashlib.sha256(statement.encode()).hexdigest()[:12]}"
        for name, lemma in all_lemmas().items()
        for statement in (lemma.statement, lemma.formerly)
    }
    assert len(saved) > 200
    assert set(saved) - known == set()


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
    assert badly_bound(results) == []
    assert audit(results).get("an inequality with neither @attained nor loose()", []) == []


@pytest.mark.parametrize("entry", INSTANCES, ids=lambda entry: entry.lemmas[0])
def test_attained(entry):
    result, truth, *allowed = entry.instance()
    assert set(entry.lemmas) - {step.lemma.name for step in steps(result)} == set()
    assert badly_bound(result) == []
    assert 0.95 <= float(truth) / float(allowed[0] if allowed else result.upper) <= 1 + 1e-9


def test_a_step_without_its_bindings_is_noticed():
    result = sb.empirical_rademacher(sb.HypothesisClass("w*x", "w in [0, 1]"), [1, 2])
    first, *rest = result.derivation
    assert badly_bound(result) == []
    for bindings in ((), ((("G", first.left),),)):
        derivation = replace(result.derivation, steps=(replace(first, bindings=bindings), *rest))
        inner = replace(result, derivation=derivation)
        assert badly_bound(replace(result, parts={"inner": inner})) == ["empirical-rademacher"]


def test_the_guard_can_fail():
    def without(name, *kinds):
        return [entry for entry in ENTRIES if not (isinstance(entry, kinds) and name in entry.lemmas)]

    def reported(entries, results=()):
        return {name for names in audit(results, entries).values() for name in names}

    name = "golowich-depth"
    chain = [sb.rademacher_bound(sb.classes.relu_network([2, 5, 3]), [(1, 2), (2, 0)], lemma=name)]
    assert name not in reported(ENTRIES, chain)
    assert name in reported(without(name, Valid))
    assert name in reported(without(name, Loose), chain)
    assert name in reported([*without(name, Loose), Loose((name,), " ")])
    assert "hoeffding" in reported(without("hoeffding", Loose))
    assert "massart" not in reported(without("massart", Valid, Loose))
    assert "renamed" in reported([*ENTRIES, Loose(("renamed",), "It is gone.")])
