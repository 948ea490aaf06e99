"""The record of pages, in records/. `python -m tests.record` brings it up to date. See docs/testing.md.

A line holds a short digest of each part of a page, a tab, and the problem as `ask` takes it. A problem may
also set "limits" for its own run, and "tick", the seconds that pass whenever the clock is read.
"""
# ruff: noqa: T201

import json
import sys
import zlib
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
import z3

import symbound as sb
import tests.conftest  # noqa: F401  its settings make sympy quicker
from symbound import limits
from symbound.numerics import deadline
from symbound.solving import planner

FILES = sorted(Path(__file__).with_name("records").glob("*.txt"))
# The problem is the input, and the rest belongs to the printers, the lemmas and the kernel.
_LEFT_OUT = ("format_version", "problem", "text", "bindings")
_methods_for, _set_option = planner.methods_for, z3.Solver.set


def entries(file):
    """Each problem's text with its digests. A new line needs only the problem."""
    lines = (line.rpartition("\t") for line in file.read_text("utf-8").splitlines())
    return {problem: digests.split() for digests, _, problem in lines}


def digest(data):
    return f"{zlib.crc32(json.dumps(data).encode()):08x}"


@cache
def _named_methods(goal):
    package = goal.__module__.rpartition(".")[0]
    methods = _methods_for(goal)
    modules = [module for name, module in sys.modules.items() if name.startswith(package)]
    names = {id(value): name for module in modules for name, value in vars(module).items()}
    return [(names[id(method)], method) for method in methods]


def _without_a_race(solver, *option, **options):
    """Z3 reads the real clock, so a query that gets its last millisecond would finish only now and then."""
    _set_option(solver, *(("timeout", 10_000) if option == ("timeout", 1) else option), **options)


@contextmanager
def _watched(own_limits, tick):
    """Gives a list that fills with the plans that are offered a cost or are run. The clock is not real."""
    log, readings = [], count()

    def run(name, plan):
        log.append(f"ran {name}")
        return plan.run()

    def plans(name, method, goal):
        for plan in method.plans(goal):
            if plan.operations:
                log.append(f"{name} costs {float(plan.operations):.10g}")
            yield replace(plan, run=partial(run, name, plan))

    def methods_for(goal):
        return tuple(replace(each, plans=partial(plans, name, each)) for name, each in _named_methods(goal))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planner, "methods_for", methods_for)
        patch.setattr(deadline, "time", SimpleNamespace(monotonic=lambda: tick * next(readings)))
        patch.setattr(z3.Solver, "set", _without_a_race)
        for name, value in own_limits.items():
            patch.setattr(limits, name, value)
        yield log


def _steady(data):
    """Saved data without what is left out, and without the last digits of floats, which vary by machine."""
    match data:
        case {"name": name, "statement": _}:
            return name
        case dict():
            return {key: _steady(value) for key, value in data.items() if key not in _LEFT_OUT}
        case ["Float", str(digits)]:
            return _steady(float.fromhex(digits))
        case list():
            return list(map(_steady, data))
        case float():
            return f"{round(data, 11) + 0.0:.8g}"
    return data


class Page:
    """What a problem gives today: its result or refusal, and the planner's way to it."""

    def __init__(self, text):
        problem = json.loads(text)
        with _watched(problem.pop("limits", {}), problem.pop("tick", 0)) as self.plans:
            try:
                self.outcome = sb.ask(problem)
            except sb.SymboundError as refusal:
                self.outcome = refusal
        parts = {"the plans": self.plans}
        if isinstance(self.outcome, sb.Result):
            saved = _steady(json.loads(self.outcome.to_json()))
            del saved["value"]  # a text with all its digits. "exact" holds the value too
            parts["the givens"] = saved.pop("givens")
            parts |= {f"step {k}": step for k, step in enumerate(saved.pop("steps"), 1)}
            parts["the remarks"] = saved.pop("remarks")
            parts["the answer and its parts"] = saved
        else:
            parts["the refusal"] = [type(self.outcome).__name__, str(self.outcome), self.outcome.keys]
        self.digests = {name: digest(part)[:3] for name, part in parts.items()}

    def changes(self, recorded):
        """The names of the parts that differ from the record."""
        if len(recorded) != len(self.digests):
            return ["the number of steps"]
        return [name for (name, new), old in zip(self.digests.items(), recorded) if new != old]

    def doubt(self):
        """The report of `verify`, if it does not confirm the result. A refusal claims nothing."""
        if isinstance(self.outcome, sb.Result) and not (report := sb.verify(self.outcome, timeout=None)).ok:
            return str(report)
        return None

    def __str__(self):
        return f"{self.outcome}\nPlans: {'; '.join(self.plans)}"


def update(file):
    """Records each page that is new or has changed, if `verify` confirms it."""
    record, doubted = entries(file), 0
    for text, recorded in record.items():
        page = Page(text)
        if changes := page.changes(recorded):
            doubt = page.doubt()
            news = f"NOT RECORDED. {doubt}" if doubt else ", ".join(changes) if recorded else "new"
            print(f"{text}\n  {news}")
            record[text] = recorded if doubt else list(page.digests.values())
            doubted += bool(doubt)
    file.write_text("".join(f"{' '.join(digests)}\t{text}\n" for text, digests in record.items()), "utf-8")
    return doubted


if __name__ == "__main__":
    sys.exit(bool(sum(update(file) for file in FILES if file.stem in sys.argv or not sys.argv[1:])))
