"""Writes docs/lemmas.md from the Lemma records in the package. Usage: python docs/make_lemmas.py"""

import importlib
import pkgutil
from pathlib import Path

import symbound.lemmas
from symbound.derivation.escaping import markdown_text
from symbound.derivation.steps import Form, Lemma

PAGE = Path(__file__).with_name("lemmas.md")
INTRODUCTION = """# Lemmas

Every step of a derivation names one of these as `step.lemma`. The formulas are in the [language of
claims](prove.md#lemmas). `python docs/make_lemmas.py` writes this page from the code, and a test keeps it
current.
"""


def by_topic() -> dict[str, list[Lemma]]:
    """The lemmas of each module, under its docstring."""
    found = {}
    for each in pkgutil.iter_modules(symbound.lemmas.__path__, "symbound.lemmas."):
        module = importlib.import_module(each.name)
        if lemmas := [value for value in vars(module).values() if isinstance(value, Lemma)]:
            found[module.__doc__.splitlines()[0].rstrip(".")] = sorted(lemmas, key=lambda lemma: lemma.name)
    return dict(sorted(found.items()))


def _formula(form: Form) -> str:
    every = f" for every `{form.every}`" if form.every else ""
    return f"`{form.claim}`" + (f" if `{form.given}`{every}" if form.given else "")


def page() -> str:
    lines = [INTRODUCTION]
    for topic, lemmas in by_topic().items():
        lines += [f"## {topic}", "", "| name | statement | premises | formulas |", "|---|---|---|---|"]
        for lemma in lemmas:
            cells = map(markdown_text, (lemma.statement, "; ".join(lemma.premises)))
            formulas = "<br>".join(map(_formula, lemma.forms))
            lines.append(f"| `{lemma.name}` | {' | '.join(cells)} | {formulas} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
