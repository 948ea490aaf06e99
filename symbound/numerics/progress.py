"""A progress bar on stderr, for long work at a terminal or in a notebook."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_QUIET_SECONDS = 1.0


def _has_audience() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def progress_bar(title: str, wanted: bool) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the fraction of the work that is done."""
    start, wanted = time.monotonic(), wanted and _has_audience()
    updates: list[Callable[[float], None]] = []
    with ExitStack() as stack:

        def report(share: float) -> None:
            if wanted and not updates and time.monotonic() - start >= _QUIET_SECONDS:
                from rich.console import Console
                from rich.progress import Progress

                bar = Progress(
                    console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
                )
                task = stack.enter_context(bar).add_task(title, total=1.0)
                updates.append(lambda done: bar.update(task, completed=done, refresh=False))
            for update in updates:
                update(share)

        yield report
