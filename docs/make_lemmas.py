"""Writes docs/lemmas.md from the Lemma records in the package. Usage: python docs/make_lemmas.py"""

import importlib
import pkgutil
from pathlib import Path

import symbound
from symbound.bounds.guarantees.theorem import Theorem
from symbound.derivation.escaping import markdown_text
from symbound.derivation.steps import Lemma
from symbound.model.sets.parameter_set import ParameterSet

PAGE = Path(__file__).with_name("lemmas.md")
# By the start of a module's name. A lemma goes under the first topic that uses it.
TOPICS = {
    "derivation": "Arithmetic",
    "model": "Parameter sets",
    "shattering": "Labelings, growth and VC dimension",
    "suprema": "Suprema",
    "complexity": "Empirical complexity",
    "complexity.expected": "Expected complexity",
    "complexity.chains": "Upper bounds on a complexity",
    "bounds": "Test sets and inequalities",
    "bounds.guarantees": "Generalization bounds",
    "learning": "Costs, fits and choosing a class",
    "checking": "Counterexamples",
}
INTRODUCTION = """# Lemmas

Every step of a derivation names one of these as `step.lemma`. `python docs/make_lemmas.py` writes this page
from the code, and a test keeps it current.
"""


def _holds_one(value: object) -> bool:
    return isinstance(value, Theorem) or (isinstance(value, type) and issubclass(value, ParameterSet))


def by_topic() -> dict[str, list[Lemma]]:
    used: dict[str, set[Lemma]] = {topic: set() for topic in TOPICS.values()}
    for module in pkgutil.walk_packages(symbound.__path__, "symbound."):
        if starts := [start for start in TOPICS if module.name.startswith(f"symbound.{start}.")]:
            defined = vars(importlib.import_module(module.name)).values()
            # A theorem or a parameter set holds its own lemma.
            values = [*defined, *(getattr(each, "lemma", None) for each in defined if _holds_one(each))]
            used[TOPICS[max(starts, key=len)]] |= {value for value in values if isinstance(value, Lemma)}
    seen: set[Lemma] = set()
    found = {}
    for topic, lemmas in used.items():
        found[topic] = sorted(lemmas - seen, key=lambda lemma: lemma.name)
        seen |= lemmas
    return found


def page() -> str:
    lines = [INTRODUCTION]
    for topic, lemmas in by_topic().items():
        lines += [f"## {topic}", "", "| name | statement | premises |", "|---|---|---|"]
        for lemma in lemmas:
            cells = map(markdown_text, (lemma.statement, "; ".join(lemma.premises)))
            lines.append(f"| `{lemma.name}` | {' | '.join(cells)} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
