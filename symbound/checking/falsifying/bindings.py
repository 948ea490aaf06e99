"""Read the `values` argument of `falsify`, which binds names to classes, constants and a sample."""

import numbers
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Any

import sympy as sp

from symbound import limits
from symbound.checking.falsifying.claim_syntax import is_point_name
from symbound.errors import InputError, TooLargeError, UnsupportedError
from symbound.language.from_sympy import as_text
from symbound.language.parser import parse_formula
from symbound.language.syntax import CONDITIONS
from symbound.language.tokens import tokenize
from symbound.model.class_tree import FunctionClass
from symbound.model.constants import Constants
from symbound.model.function_classes import AllFunctions, FiniteClass, HypothesisClass, KernelClass
from symbound.model.sample import Sample
from symbound.questions.problems import CLASS_KEYS, SAMPLE_KEYS, check_keys, class_of, sample_of

_SAMPLE_NAMES = ("sample", "D", "x")


@dataclass
class Bindings:
    """The classes, numbers and sample that the caller has fixed."""

    classes: dict[str, FunctionClass] = field(default_factory=dict)
    numbers: dict[str, str] = field(default_factory=dict)  # as text, since they may be formulas
    sample: Sample | None = None

    @classmethod
    def of(cls, values: object) -> "Bindings":
        """Read and check the `values` argument."""
        if values is not None and not isinstance(values, Mapping):
            raise InputError(
                'values must map names to classes or numbers, as in {"F": F, "B": 2}.', keys=["values"]
            )
        bindings = cls()
        for key, value in (values or {}).items():
            name = _name(key)
            bindings._bind(name, _from_data(name, value))
        if taken := sorted(filter(is_point_name, bindings.constants.names)):
            raise InputError(f"In a claim, '{taken[0]}' is the point or its label. Rename this constant.")
        return bindings

    @property
    def constants(self) -> Constants:
        """The symbolic constants of the bound classes and of the sample."""
        first = self.sample._constants if self.sample else Constants()
        return reduce(or_, (hypotheses._constants for hypotheses in self.classes.values()), first)

    @property
    def leaves(self) -> list[FunctionClass]:
        """The basic classes from which the bound classes are built."""
        return [leaf for hypotheses in self.classes.values() for leaf in hypotheses._leaves()]

    @property
    def size(self) -> int | None:
        """The number of points, if a sample or a listed class fixes it."""
        sizes = [leaf._grid.cells.shape[1] for leaf in self.leaves if isinstance(leaf, FiniteClass)]
        sizes += [self.sample.size] if self.sample and self.sample.size else []
        if len(set(sizes)) > 1:
            raise InputError(
                f"The listed classes and the sample must have the same number of points, but have {sizes}."
            )
        return sizes[0] if sizes else None

    def premises(self) -> list[str]:
        """Return, as text, the premises that the bound values imply for constants, n and the points."""
        return [
            f"n = {self.size}" if self.size else "",
            *(f"{name} = {text}" for name, text in self.numbers.items()),
            *(f"{name} > 0" for name in self.constants.positive_by_default),
            self.constants.text,
            self.sample._where if self.sample else "",
        ]

    def as_data(self) -> dict[str, Any]:
        classes = {name: hypotheses._as_data() for name, hypotheses in self.classes.items()}
        plain = {
            name: int(text) if text.isdigit() and len(text) < 16 else text
            for name, text in self.numbers.items()
        }
        return {**classes, **plain, **({"sample": self.sample._as_data()} if self.sample else {})}

    def _bind(self, name: str, value: object) -> None:
        if isinstance(value, Sample):
            if self.sample is not None:
                raise InputError(
                    "values holds two samples, and a claim is about one. Remove the other.", keys=["values"]
                )
            if (value.size or 0) > limits.CLAIM_POINTS:
                raise TooLargeError(f"A claim may have {limits.CLAIM_POINTS:,} points. Use fewer of them.")
            self.sample = value
            if value._is_arbitrary:
                self.sample, self.numbers["n"] = value._support_only(), str(value.size)
        elif (
            is_point_name(name) or name in ("pi", "inf") or (name == "n" and isinstance(value, FunctionClass))
        ):
            raise InputError(f"'{name}' is reserved. Choose another name, or give a Sample as 'sample'.")
        elif isinstance(value, FunctionClass):
            for leaf in value._leaves():
                if not isinstance(leaf, HypothesisClass | FiniteClass | KernelClass | AllFunctions):
                    raise UnsupportedError(
                        f"The complexity of {name} cannot be computed with certainty. Give it by a formula."
                    )
            self.classes[name] = value
        else:
            text = as_text(value, f"The value of {name}")
            if isinstance(value, bool) or (node := parse_formula(text)).kind in (*CONDITIONS, "tuple"):
                raise InputError(f"The value of {name} must be a class, a number or a formula.")
            self.numbers[name] = node.place.source.replace("\n", " ")


def _name(key: object) -> str:
    tokens = tokenize(str(key)) if isinstance(key, str | sp.Symbol) else []
    if [token.kind for token in tokens] != ["name", "end"]:
        raise InputError(f"The keys of values must be names, but one is {str(key)[:40]!r}.")
    return tokens[0].text


def _from_data(name: str, value: Any) -> object:
    """Turn problem keys or a table of rows into a class or a sample. Return any other value unchanged."""
    if isinstance(value, Mapping):
        check_keys(value, CLASS_KEYS if "class" in value else SAMPLE_KEYS)
        return class_of(value) if "class" in value else sample_of(value)
    if isinstance(value, str) and name in ("sample", "x"):
        return Sample(value)
    is_table = isinstance(value, list | tuple | range) or hasattr(value, "__array__")
    if not is_table or isinstance(value, numbers.Number):
        return value
    return Sample(value) if name in _SAMPLE_NAMES else FiniteClass(value)
