"""A guard for any result: `verify` would fail a true step that did not record how it uses its lemma."""

from collections.abc import Mapping

import symbound as sb
from symbound.derivation.lemma_notation import notation_of


def badly_bound(item):
    """The lemmas that are cited with no bindings, or with those of no formula, in a result and its parts."""
    if isinstance(item, Mapping):
        item = list(item.values())
    if isinstance(item, list | tuple):
        return [name for each in item for name in badly_bound(each)]
    if not isinstance(item, sb.Result):
        return []
    own = [step.lemma.name for step in item.derivation if not _is_bound(step)]
    return own + badly_bound([item.alternatives, item.parts])


def _is_bound(step):
    allowed = [set(notation_of(form).variables) for form in step.lemma.forms] + [set()] * step.lemma.is_rule
    return bool(step.bindings) == bool(allowed) and all(set(dict(use)) in allowed for use in step.bindings)
