"""Ctrl-C during a call into native code, which Python would not notice until the call is over."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
from threading import Thread, current_thread, main_thread
from traceback import walk_stack
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")
_GLANCE = 0.05  # seconds; on Windows, no signal ends a longer wait


def interruptible(work: Callable[..., T], stop: Callable[[], object] | None = None) -> Callable[..., T]:
    """It runs in a thread, while this one takes the signal. Work with no `stop` is left to end unheard."""
    return lambda *arguments, **options: _aside(partial(work, *arguments, **options), stop)


def _aside(work: Callable[[], T], stop: Callable[[], object] | None) -> T:
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            if outcome.set_running_or_notify_cancel():
                outcome.set_result(work())
        except BaseException as error:  # noqa: BLE001
            outcome.set_exception(error)

    try:
        Thread(target=run, daemon=True).start()
        while not wait([outcome], _GLANCE).done:
            pass
    finally:
        while stop and not outcome.cancel() and not outcome.done():
            stop()  # again and again, since work that has not quite begun misses it
            wait([outcome], _GLANCE)
    return outcome.result()


class _CtrlC:
    """Python drops an exception in a `__del__`, and ctypes changes one in a `from_param`. There it waits."""

    is_waiting = False

    def __call__(self, _: int, frame: FrameType | None) -> None:
        self.is_waiting = any(own.f_code.co_name in ("__del__", "from_param") for own, _ in walk_stack(frame))
        if not self.is_waiting:
            raise KeyboardInterrupt


@contextmanager
def using_z3() -> Iterator[None]:
    """Decorates a function that makes Z3's objects, so that no Ctrl-C is lost while they are freed."""
    if current_thread() is not main_thread() or signal.getsignal(signal.SIGINT) != signal.default_int_handler:
        yield
        return
    ctrl_c = _CtrlC()
    try:
        signal.signal(signal.SIGINT, ctrl_c)
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if ctrl_c.is_waiting:
            raise KeyboardInterrupt


def z3_check(solver: Any, *also: Any) -> Any:
    """Left to itself, Z3 takes Ctrl-C and answers `unknown`."""
    if isinstance(ctrl_c := signal.getsignal(signal.SIGINT), _CtrlC) and ctrl_c.is_waiting:
        raise KeyboardInterrupt
    solver.set("ctrl_c", False)
    return interruptible(solver.check, solver.ctx.interrupt)(*also)
