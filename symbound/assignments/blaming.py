"""Find the keys of a problem that caused a refusal."""

import inspect
from collections.abc import Mapping
from typing import Any

from symbound.errors import SymboundError
from symbound.questions.ask import QUESTIONS
from symbound.questions.key_arguments import KEY_GROUPS, argument_for


def culprits(problem: Mapping[str, Any], error: SymboundError) -> str:
    """Name the keys at fault: those that the refusal names or quotes, or else those that fail alone."""
    keys = (
        [key for key in error.keys if key in problem]
        or [key for key, value in problem.items() if error.quoted and error.quoted == value]
        or [key for key, value in problem.items() if error.quoted and error.quoted in str(value)]
        or _failing(problem)
    )
    return f"key{'s' * (len(keys) > 1)} {', '.join(map(repr, keys))}"


def _failing(problem: Mapping[str, Any]) -> list[str]:
    for name, group in KEY_GROUPS.items():
        keys = [key for key in group if key in problem]
        if keys and name in inspect.signature(QUESTIONS[problem["ask"]].answer).parameters:
            try:
                argument_for(name, problem, has_size=True)
            except SymboundError:
                return keys
    return [key for key in problem if key not in ("ask", "progress")] or ["ask"]
