"""Ctrl-C comes out of a native solver as KeyboardInterrupt, and never as an answer."""

import signal
import threading
from itertools import combinations

import pytest
import scipy.optimize
import sympy as sp
import z3

import symbound as sb
from symbound import limits
from symbound.numerics.deadline import Deadline
from symbound.numerics.z3_solver import contradictory
from symbound.shattering.solver_labelings import can_hold

pytestmark = pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="it sends a POSIX signal")

A, B = sp.symbols("a b", real=True)
SQUARES = sb.HypothesisClass("max(abs(x1 - a), abs(x2 - b)) <= r", "a, b, r in R")
QUESTIONS = {
    "a comparison": lambda: contradictory([A > B]),
    "a query": lambda: can_hold([A > B], Deadline()),
    "labelings": lambda: sb.labelings(SQUARES, [(0, 1), (2, 5)]),
}


def press():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


@pytest.fixture(autouse=True)
def usual_handler():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("delay", [0, 0.1])
def test_it_stops_z3(monkeypatch, question, delay):
    check, answers = z3.Solver.check, []

    def endless(solver, *_):
        """Fourteen pigeons in thirteen holes."""
        sits = [[z3.FreshBool(ctx=solver.ctx) for _ in range(13)] for _ in range(14)]
        solver.add(*map(z3.Or, sits))
        solver.add(*(~a | ~b for hole in zip(*sits) for a, b in combinations(hole, 2)))
        threading.Timer(delay, press).start()
        answers.append(check(solver))
        return answers[-1]

    monkeypatch.setattr(limits, "COMPARISON_WORK", 0)
    monkeypatch.setattr(z3.Solver, "check", endless)
    with pytest.raises(KeyboardInterrupt):
        QUESTIONS[question]()
    assert answers == [z3.unknown]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("kind", [z3.AstRef, z3.Solver])
def test_it_is_not_lost_while_z3_frees_an_object(monkeypatch, question, kind):
    free, presses = kind.__del__, [signal.SIGINT]

    def __del__(self):
        if presses and threading.current_thread() is threading.main_thread():
            signal.raise_signal(presses.pop())
        free(self)

    monkeypatch.setattr(kind, "__del__", __del__)
    with pytest.raises(KeyboardInterrupt):
        QUESTIONS[question]()


def test_it_does_not_wait_for_a_linear_program(monkeypatch):
    released, ended = threading.Event(), []

    def deaf(*_, **__):
        press()
        try:
            released.wait(60)
        finally:
            ended.append(True)

    monkeypatch.setattr(scipy.optimize, "linprog", deaf)
    lines = sb.HypothesisClass("a + b*x", "a, b in R")
    with pytest.raises(KeyboardInterrupt):
        sb.erm(lines, sb.Sample([1, 2, 3, 4], y=[-1, -1, 1, 1]), cost="logistic")
    assert not ended
    released.set()
