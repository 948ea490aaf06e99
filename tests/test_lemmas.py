import importlib
import pkgutil

import symbound
from symbound.derivation.steps import Lemma


def test_each_lemma_has_a_name_of_its_own():
    modules = [
        m.name
        for m in pkgutil.walk_packages(symbound.__path__, "symbound.")
        if not m.name.endswith("__main__")
    ]
    lemmas = {
        value
        for name in modules
        for value in vars(importlib.import_module(name)).values()
        if isinstance(value, Lemma)
    }
    assert len({lemma.name for lemma in lemmas}) == len(lemmas) > 40
