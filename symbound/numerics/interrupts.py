"""Make Ctrl-C work during a call into native code, where Python would not notice it until the call ends."""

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
_GLANCE = 0.05  # seconds between polls, since on Windows a signal does not end a wait


def interruptible(work: Callable[..., T], stop: Callable[[], object] | None = None) -> Callable[..., T]:
    """Wrap `work` to run in another thread, so that the calling thread can receive Ctrl-C.

    On an interrupt, `stop` is called until the work ends. Without `stop`, the work finishes in the background
    and its result is discarded.
    """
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
            stop()  # repeatedly, since work that has not quite begun misses the request
            wait([outcome], _GLANCE)
    return outcome.result()


class _CtrlC:
    """A SIGINT handler that defers the interrupt while a `__del__` or a `from_param` is running.

    Python drops an exception raised in the first, and ctypes changes one raised in the second.
    """

    is_waiting = False

    def __call__(self, _: int, frame: FrameType | None) -> None:
        self.is_waiting = any(own.f_code.co_name in ("__del__", "from_param") for own, _ in walk_stack(frame))
        if not self.is_waiting:
            raise KeyboardInterrupt


@contextmanager
def using_z3() -> Iterator[None]:
    """Decorate a function that creates Z3 objects, so that no Ctrl-C is lost while they are freed."""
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
    """Run `solver.check` so that Ctrl-C raises. By default Z3 catches it and answers `unknown`."""
    if isinstance(ctrl_c := signal.getsignal(signal.SIGINT), _CtrlC) and ctrl_c.is_waiting:
        raise KeyboardInterrupt
    solver.set("ctrl_c", False)
    return interruptible(solver.check, solver.ctx.interrupt)(*also)
