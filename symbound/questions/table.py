"""The table of questions, under the names of their subcommands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from symbound.complexity.empirical import empirical_rademacher
from symbound.derivation.result import Result
from symbound.errors import InputError
from symbound.questions.problems import CLASS_KEYS, SAMPLE_KEYS, check_keys, class_of, sample_of
from symbound.shattering.growth import growth_function
from symbound.shattering.labelings import labelings
from symbound.shattering.vc import vc_dimension
from symbound.suprema.supremum import supremum


@dataclass(frozen=True)
class Question:
    answer: Callable[..., Result]
    options: tuple[str, ...]
    takes_sample: bool = True


QUESTIONS = MappingProxyType(
    {
        "rademacher": Question(
            empirical_rademacher,
            ("convention", "method", "tol", "atol", "draws", "delta", "rng", "timeout", "progress"),
        ),
        "sup": Question(supremum, ("signs", "convention", "method", "tol", "atol", "timeout")),
        "labelings": Question(labelings, ("timeout",)),
        "growth": Question(growth_function, ("n", "dimension", "timeout"), takes_sample=False),
        "vc": Question(vc_dimension, ("dimension", "timeout"), takes_sample=False),
    }
)


def ask(problem: Mapping[str, Any]) -> Result:
    """Answer a problem that is given as plain data, such as `Result.problem`."""
    name = problem.get("ask") if isinstance(problem, Mapping) else None
    if not isinstance(name, str) or name not in QUESTIONS:
        raise InputError(f"A problem needs the key 'ask', set to one of {', '.join(QUESTIONS)}.")
    question = QUESTIONS[name]
    check_keys(problem, ("ask", *CLASS_KEYS, *SAMPLE_KEYS * question.takes_sample, *question.options))
    options = {key: problem[key] for key in question.options if key in problem}
    hypotheses = class_of(problem)
    return question.answer(hypotheses, *[sample_of(problem)] if question.takes_sample else [], **options)
