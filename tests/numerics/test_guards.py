"""Poles, black boxes, bad options and progress output."""

import io
import math
import sys

import numpy as np
import pytest
import sympy as sp
from rich.progress import Progress
from sklearn.tree import DecisionTreeClassifier

import symbound as sb
from symbound.numerics import progress

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LINE = sb.HypothesisClass("w*x", "w in [-1, 1]")


@pytest.mark.parametrize("method", ["auto", "enclosure", "monte-carlo"])
@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("1/(w - x)", "w in [0, 2]"),
        ("x/(w^2 - 2)^2", "w in [0, 2]"),
        ("tan(w*x)", "w in [0, 1]"),
        ("log(abs(w - x/3))", "w in [0, 1]"),
        ("1e-30/(sin(w) - x/4)", "w in [0, 1]"),
        ("x/(a - b + 1/3)", "a^2 + b^2 <= 1"),
        ("w^(-x)", "w in [0, 1]"),
    ],
)
def test_poles(text, where, method):
    try:
        result = sb.empirical_rademacher(sb.HypothesisClass(text, where), [1, 3], method=method)
    except sb.SymboundError:
        return
    assert result.value is sp.oo


@pytest.mark.parametrize("method", ["auto", "enclosure", "monte-carlo"])
@pytest.mark.parametrize("text", ["x/w + sin(w*x)", "log(w*x) + tanh(w - x)", "w^(x - 2)"])
def test_a_pole_at_an_open_end_leaves_no_upper_end(text, method):
    result = sb.empirical_rademacher(sb.HypothesisClass(text, "w in (0, 1]"), [1, 3], method=method)
    assert result.upper is sp.oo


@pytest.mark.parametrize("fit", [lambda points, signs: signs, DecisionTreeClassifier()])
def test_black_boxes_only_estimate(fit):
    result = sb.empirical_rademacher(sb.BlackBoxClass(fit), [1, 2, 3, 4, 5], draws=20)
    assert (result.kind, result.lower, result.upper) == ("estimate", -sp.oo, sp.oo)
    assert float(result.value) == 1


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("tol", [-1, math.nan, math.inf, "small", None]),
        ("atol", [-1, math.nan]),
        ("draws", [0, -5, 2.5, "10", 10**30, None]),
        ("delta", [0, 1, -0.1, math.nan, None]),
        ("rng", [-1, 0.5, "seed"]),
        ("timeout", [0, -1, math.nan, "1"]),
        ("method", ["fast", None, 3]),
    ],
)
def test_bad_options(name, values):
    for value in values:
        with pytest.raises(sb.SymboundError, match=name):
            sb.empirical_rademacher(LINE, [1, 2], **{name: value})


@pytest.mark.parametrize(("terminal", "wanted"), [(True, True), (True, False), (False, True)])
def test_progress_needs_a_terminal(monkeypatch, capsys, terminal, wanted):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    sb.empirical_rademacher(LINE, np.arange(50), method="monte-carlo", progress=wanted)
    assert "Draws" in stream.getvalue() if terminal and wanted else stream.getvalue() == ""
    assert capsys.readouterr().out == ""


def test_a_notebook_needs_no_terminal_for_progress(monkeypatch):
    titles = []
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    monkeypatch.setitem(sys.modules, "ipykernel", object())
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    add_task = Progress.add_task
    monkeypatch.setattr(
        Progress,
        "add_task",
        lambda bar, title, **options: titles.append(title) or add_task(bar, title, **options),
    )
    sb.empirical_rademacher(LINE, np.arange(50), method="monte-carlo")
    assert titles == ["Draws"]


@pytest.mark.parametrize("method", ["auto", "monte-carlo"])
@pytest.mark.parametrize("text", ["sqrt(w*x)", "x^w", "sigmoid(2000*(w - x))", "atan(exp(900*w*x))"])
def test_infinite_slopes_and_overflow_are_silent(text, method):
    result = sb.empirical_rademacher(sb.HypothesisClass(text, "w in [0, 1]"), [0, 1, 2], method=method)
    assert 0 < result.lower <= result.upper < 1
