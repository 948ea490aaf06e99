"""Classes and samples from the keys of a problem. docs/formats.md lists the keys."""

import difflib
from collections.abc import Collection, Mapping
from typing import Any

from symbound.errors import InputError
from symbound.language.parser import parse_formula
from symbound.model.classes import (
    AllFunctions,
    Combination,
    FiniteClass,
    FunctionClass,
    HypothesisClass,
    KernelClass,
)
from symbound.model.sample import Sample

CLASS_KEYS = ("class", "where", "constants", "inputs", "outputs", "loss")
SAMPLE_KEYS = ("points", "y", "data", "label", "n", "dimension", "support", "sample_constants", "source")


def check_keys(table: object, known: Collection[str]) -> None:
    if not isinstance(table, Mapping):
        raise InputError(f"Expected a table of keys and values, but got {type(table).__name__}.")
    for key in table:
        if key not in known:
            near = difflib.get_close_matches(str(key), known, 1)
            raise InputError(
                f"Unknown key {key!r}. "
                + (f"Did you mean {near[0]!r}?" if near else f"Use {', '.join(known)}.")
            )


def class_of(problem: Mapping[str, Any]) -> FunctionClass:
    declared = _declared(problem)
    return declared.loss_class(problem["loss"]) if "loss" in problem else declared


def _declared(problem: Mapping[str, Any]) -> FunctionClass:
    declared = problem.get("class")
    if declared is None:
        raise InputError("The problem has no 'class'. Give its formula.")
    if isinstance(declared, Mapping):
        return _structured(declared)
    inputs = problem.get("inputs")
    if "data" in problem and not _names_columns(declared, inputs):
        inputs = None
    return HypothesisClass(
        declared,
        problem.get("where"),
        inputs=inputs,
        constants=problem.get("constants"),
        outputs=problem.get("outputs"),
    )


def _names_columns(formula: object, inputs: Any) -> bool:
    """Whether the formula is written in the chosen columns' names, and not in x."""
    if not isinstance(formula, str) or not inputs:
        return False
    names = {str(name).strip() for name in (inputs.split(",") if isinstance(inputs, str) else inputs)}
    used = parse_formula(formula).names().keys()
    return bool(names & used) and not any(name.rstrip("0123456789") == "x" for name in used - names)


def _structured(declared: Mapping[str, Any]) -> FunctionClass:
    constants = declared.get("constants")
    if "predictions" in declared:
        check_keys(declared, ("predictions", "constants"))
        return FiniteClass(declared["predictions"], constants=constants)
    if "black_box" in declared:
        raise InputError(
            "A black box is Python code, which a problem cannot hold. Call empirical_rademacher with it."
        )
    if "values" in declared:
        check_keys(declared, ("values",))
        return AllFunctions(declared["values"])
    if "kernel" in declared:
        check_keys(declared, ("kernel", "radius", "constants"))
        return KernelClass(declared["kernel"], declared.get("radius", 1), constants=constants)
    operation = next((key for key in ("sum", "union", "scale", "hull") if key in declared), None)
    parts = declared.get(operation or "")
    if (
        not operation
        or not isinstance(parts, list)
        or not parts
        or (operation in ("scale", "hull") and len(parts) > 1)
    ):
        raise InputError(
            "A class is a formula, or has 'predictions', a 'kernel', or a list in 'sum', 'union', 'scale' "
            "or 'hull'."
        )
    check_keys(declared, (operation, "constants", *["by"] * (operation == "scale")))
    for part in parts:
        check_keys(part, CLASS_KEYS)
    return Combination(operation, tuple(map(class_of, parts)), declared.get("by"), constants)


def sample_of(problem: Mapping[str, Any]) -> Sample | None:
    given = [key for key in ("points", "data", "n") if key in problem]
    if len(given) > 1:
        raise InputError(f"Give the sample once: both '{given[0]}' and '{given[1]}' are set.")
    for key, needed in (("label", "data"), ("y", "points"), ("dimension", "n")):
        if key in problem and needed not in problem:
            raise InputError(f"'{key}' goes with '{needed}', which is not set.")
    declared = problem.get("support"), problem.get("sample_constants")
    if "data" in problem:
        return Sample.read(problem["data"], problem.get("inputs"), problem.get("label"), *declared)
    if "n" in problem:
        return Sample.symbolic(problem["n"], *declared, dimension=problem.get("dimension"))
    if "points" not in problem:
        return None
    sample = Sample(problem["points"], problem.get("y"), *declared)
    if source := problem.get("source"):
        check_keys(source, ("file", "inputs", "label"))
        sample._source = {"file": "", "inputs": [], **source}
    return sample
