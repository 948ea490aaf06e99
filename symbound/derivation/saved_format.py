"""The JSON format of a result. docs/formats.md describes it."""

import json
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

import sympy as sp

from symbound import limits
from symbound.derivation.decimals import decimal_text
from symbound.derivation.decoding import decoded
from symbound.derivation.derivation import Derivation
from symbound.derivation.long_numbers import in_full
from symbound.derivation.provisos import conditions_of
from symbound.derivation.saved_formulas import from_tree, to_tree
from symbound.derivation.saved_text import saved_json
from symbound.derivation.steps import Equation, Given, Lemma, Prose, Step, Table
from symbound.derivation.text_writer import TextWriter
from symbound.errors import InputError, TooLargeError
from symbound.numerics.balls import nearest_float, outward_float

FORMAT_VERSION = 1
_QUANTITIES = ("value", "lower", "upper", "confidence")
_ABSENT_IF_EMPTY = (
    "conditions", "theorem", "terms", "rate", "limit", "vacuous", "summary", "alternatives", "parts",
)  # fmt: skip
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError, RecursionError, sp.BasePolynomialError)
_NESTED = ("conditions", "asymptotic", "witness", "terms", "rate", "limit")

Loaded = TypeVar("Loaded")


class Savable(Protocol):
    """The fields of a `Result` that are saved, besides those that `_NESTED` names."""

    @property
    def kind(self) -> str: ...
    @property
    def value(self) -> sp.Expr: ...
    @property
    def lower(self) -> sp.Expr: ...
    @property
    def upper(self) -> sp.Expr: ...
    @property
    def confidence(self) -> sp.Expr: ...
    @property
    def convention(self) -> str | None: ...
    @property
    def attained(self) -> bool | None: ...
    @property
    def theorem(self) -> str | None: ...
    @property
    def vacuous(self) -> bool | None: ...
    @property
    def problem(self) -> dict[str, Any]: ...
    @property
    def derivation(self) -> Derivation: ...
    @property
    def alternatives(self) -> tuple["Savable", ...]: ...
    @property
    def parts(self) -> Mapping[str, object]: ...


def value_text(value: sp.Expr) -> str:
    """Return a value in sympy's notation, or as a decimal where that would be unreadably long."""
    value = in_full(value)
    too_long = len(value.args) > 10 * limits.SHOWN_TERMS or any(
        max(abs(number.p), number.q) >= 10**limits.NUMBER_DIGITS for number in value.atoms(sp.Rational)
    )
    return (decimal_text(value, 17) or TextWriter().pen.inline(value)) if too_long else str(value)


def dump(result: Savable) -> str:
    """Return a result as JSON, with one top-level field a line."""
    problem = result.problem
    data = {"format_version": FORMAT_VERSION, **_dump_result(result, problem, {})}
    fields = (f"  {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in data.items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _dump_result(result: Savable, problem: dict[str, Any], outer: dict[str, Any]) -> dict[str, Any]:
    """Return a result as JSON data.

    A nested result saves only the keys in which its problem differs from `outer`, since a sample may be
    large.
    """
    derivation, writer = result.derivation, TextWriter()
    keys = sorted(problem | outer) if outer else problem
    data = {
        "kind": result.kind,
        "value": value_text(result.value),
        "decimal": nearest_float(result.value),
        "lower": outward_float(result.lower, -1),
        "upper": outward_float(result.upper, 1),
        "confidence": outward_float(result.confidence, -1),
        "convention": result.convention,
        "attained": result.attained,
        "exact": {name: to_tree(getattr(result, name)) for name in _QUANTITIES},
        **{name: _dump_nested(getattr(result, name)) for name in _NESTED},
        "theorem": result.theorem,
        "vacuous": result.vacuous,
        "problem": {key: problem.get(key) for key in keys if problem.get(key) != outer.get(key)},
        "title": derivation.title,
        "givens": [
            {
                "label": g.label,
                "words": _dump_prose(g.words),
                "formula": None if g.formula is None else to_tree(g.formula),
            }
            for g in derivation.givens
        ],
        "steps": [_dump_step(step, writer) for step in derivation],
        "remarks": list(map(_dump_prose, derivation.remarks)),
        "summary": _dump_table(derivation.summary),
        "alternatives": [_dump_result(other, other.problem, problem) for other in result.alternatives],
        "parts": {name: _dump_nested(part, problem) for name, part in result.parts.items()},
    }
    return {
        key: value
        for key, value in data.items()
        if key not in _ABSENT_IF_EMPTY or value not in (None, [], {})
    }


def load(text: str | bytes, make: Callable[..., Loaded]) -> Loaded:
    """Read a result from JSON. `make` builds a result from its fields."""
    try:
        data = saved_json(decoded(text) if isinstance(text, bytes) else text)
        if type(data["format_version"]) is not int:
            raise TypeError("format_version is no whole number")
        if data["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"This result has format version {data['format_version']!r}, and this symbound reads "
                f"version {FORMAT_VERSION}. Upgrade symbound."
            )
        return _load_result(data, {}, make)
    except MemoryError:
        raise TooLargeError("This saved result does not fit in the memory. Use a smaller sample.") from None
    except _MALFORMED as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"This is not a result that symbound saved ({cause[:80]}). "
            "Pass the whole text of Result.to_json()."
        ) from None


def _load_result(data: dict[str, Any], outer: dict[str, Any], make: Callable[..., Loaded]) -> Loaded:
    givens = tuple(
        Given(_text(g["label"]), _load_prose(g["words"]), g["formula"] and from_tree(g["formula"]))
        for g in data["givens"]
    )
    steps, remarks = tuple(map(_load_step, data["steps"])), tuple(map(_load_prose, data["remarks"]))
    if not steps or data["kind"] not in ("exact", "enclosure", "upper_bound", "lower_bound", "estimate"):
        raise ValueError("no steps, or an unknown kind")
    problem = {key: value for key, value in (outer | data["problem"]).items() if value is not None}
    derivation = Derivation(_text(data["title"]), givens, steps, remarks, _load_table(data.get("summary")))
    nested = {name: _load_nested(data[name]) for name in _NESTED if name in data}
    return make(
        **{name: data[name] for name in ("kind", "convention", "attained")},
        **{name: data.get(name) for name in ("theorem", "vacuous")},
        **{name: from_tree(data["exact"][name]) for name in _QUANTITIES},
        **{"conditions": conditions_of(derivation)} | nested,
        alternatives=tuple(_load_result(other, problem, make) for other in data.get("alternatives", ())),
        parts=_load_nested(data.get("parts", {}), lambda part: _load_result(part, problem, make)),
        derivation=derivation,
        _question=problem,
    )


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("text expected")
    return value


def _dump_prose(words: Prose) -> list[Any]:
    return [part if isinstance(part, str) else to_tree(part) for part in words]


def _load_prose(parts: list[Any]) -> Prose:
    return tuple(part if isinstance(part, str) else from_tree(part) for part in parts)


def _dump_table(table: Table | None) -> dict[str, Any] | None:
    if table is None:
        return None
    return {"header": list(map(_dump_prose, table.header)), "rows": list(map(_dump_prose, table.rows))}


def _load_table(data: dict[str, Any] | None) -> Table | None:
    return (
        None if data is None else Table(*(tuple(map(_load_prose, data[key])) for key in ("header", "rows")))
    )


def _dump_lemma(lemma: Lemma) -> dict[str, Any]:
    return {
        "name": lemma.name,
        "title": lemma.title,
        "statement": lemma.statement,
        "premises": lemma.premises,
    }


def _load_lemma(data: dict[str, Any]) -> Lemma:
    return Lemma(_text(data["name"]), _text(data["title"]), _text(data["statement"]), tuple(data["premises"]))


def _dump_step(step: Step, writer: TextWriter) -> dict[str, Any]:
    return {
        "text": f"{writer.pen.inline(step.left)} {step.relation} {writer.pen.inline(step.right)}",
        "left": to_tree(step.left),
        "relation": step.relation,
        "right": to_tree(step.right),
        "lemma": _dump_lemma(step.lemma),
        "reason": _dump_prose(step.reason),
        "checked": list(map(_dump_prose, step.checked)),
        "assumed": list(map(_dump_prose, step.assumed)),
        "equations": [[to_tree(equation.left), to_tree(equation.right)] for equation in step.equations],
        "table": _dump_table(step.table),
    } | (
        {"bindings": [{name: to_tree(v) for name, v in use} for use in step.bindings]}
        if step.bindings
        else {}
    )


def _load_step(data: dict[str, Any]) -> Step:
    if data["relation"] not in ("=", "≤", "≥", "≈"):
        raise ValueError("unknown relation")
    return Step(
        from_tree(data["left"]),
        data["relation"],
        from_tree(data["right"]),
        _load_lemma(data["lemma"]),
        _load_prose(data["reason"]),
        tuple(map(_load_prose, data["checked"])),
        tuple(map(_load_prose, data["assumed"])),
        tuple(Equation(*map(from_tree, equation)) for equation in data["equations"]),
        _load_table(data["table"]),
        tuple(tuple((name, from_tree(v)) for name, v in use.items()) for use in data.get("bindings", ())),
    )


def _dump_nested(item: Any, problem: dict[str, Any] | None = None) -> Any:
    if isinstance(item, sp.Basic):
        return {"text": value_text(item), "tree": to_tree(item)}
    if isinstance(item, Mapping):
        return {key: _dump_nested(value, problem) for key, value in item.items()}
    if hasattr(item, "derivation"):
        return {"result": _dump_result(item, item.problem, problem or {})}
    return [_dump_nested(each, problem) for each in item] if isinstance(item, tuple) else item


def _load_nested(data: Any, load_result: Callable[[Any], Loaded] | None = None) -> Any:
    if isinstance(data, dict):
        if isinstance(data.get("text"), str) and "tree" in data:
            return from_tree(data["tree"])
        if load_result and isinstance(inner := data.get("result"), dict) and "steps" in inner:
            return load_result(inner)
        return {key: _load_nested(value, load_result) for key, value in data.items()}
    return tuple(_load_nested(each, load_result) for each in data) if isinstance(data, list) else data
