"""Programs are written against these names, arguments, flags and fields.

After adding to them on purpose, run `python tests/test_surface.py`. It never drops an entry.
"""

import dataclasses
import inspect
import json
from pathlib import Path

import pytest
import typer

import symbound as sb
from symbound.cli.app import app

PINNED = Path(__file__).with_name("surface.txt")


def arguments(name, function):
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if not parameter.name.startswith("_") and parameter.name != "self":
            where = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            yield f"{name}({parameter.name}{where}{default})"


def members(name, kind):
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    for member in {*dir(kind), *(field.name for field in fields)} - {*dir(Exception)}:
        if not member.startswith("_"):
            value = getattr(kind, member, None)
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            yield from arguments(f"{name}.{member}", value) if is_method else [f"{name}.{member}"]


def python_names(module, prefix):
    for short in module.__all__:
        name, value = f"{prefix}.{short}", getattr(module, short)
        if inspect.ismodule(value):
            yield from python_names(value, name)
        elif inspect.isclass(value):
            yield from [name] if value in (sb.Result, sb.SymboundError) else arguments(name, value)
            yield from members(name, value)
        else:
            yield from arguments(name, value)


def flags():
    group = typer.main.get_command(app)
    for name in group.list_commands(None):
        for parameter in group.get_command(None, name).params:
            options = [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag.startswith("-")]
            yield from (f"symbound {name} {flag}" for flag in options or ["ARGUMENT"])


def fields():
    cuts, sample = sb.classes.thresholds(), sb.Sample([1, 2], y=[1, -1])
    compared = sb.compare_bounds(cuts, sample=sample, predictor={"t": 0})
    saved = json.loads(compared.to_json())
    for name, table in (
        ("", saved),
        ("steps.", saved["steps"][0]),
        ("steps.lemma.", saved["steps"][0]["lemma"]),
    ):
        yield from (f"json result.{name}{key}" for key in table)
    yield from members("Step", type(compared.derivation[0]))
    result = sb.empirical_rademacher(cuts, sample)
    reports = {
        "verify": sb.verify(result),
        "prove": sb.prove("R(-F) = R(F)"),
        "falsify": sb.falsify("R(F) <= 0"),
        "grade": sb.grade(result, "1"),
        "grade table": sb.grade(result, [{"signs": "++", "value": 1}]),
    }
    proved = json.loads(reports["prove"].proof.to_json())
    yield from (f"json result.steps.{key}" for step in proved["steps"] for key in step)
    for name, report in reports.items():
        yield from members(f"{name} report", type(report))
        yield from (f"json {name}.{key}" for key in json.loads(report.to_json()))


def surface():
    return {*python_names(sb, "sb"), *flags(), *fields()}


def pinned():
    return set(PINNED.read_text("utf-8").splitlines())


@pytest.mark.slow
def test_the_public_surface_is_the_pinned_one():
    now = surface()
    assert sorted(pinned() - now) == [], "These were public, and must stay."
    assert sorted(now - pinned()) == [], "If these are meant to be public, run: python tests/test_surface.py"


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(surface() | pinned())), "utf-8")
