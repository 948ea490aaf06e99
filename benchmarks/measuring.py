"""Times and memory, measured the same way for symbound and for each baseline."""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from sympy.core.cache import clear_cache


def timed(work, repeats=3, clock=time.perf_counter):
    """The least time of a few runs, each without sympy's cache, and the answer."""
    times = []
    for _ in range(repeats):
        clear_cache()
        start = clock()
        answer = work()
        times.append(clock() - start)
    return min(times), answer


def _peak(work):
    work()
    try:  # getrusage would count the parent's peak too
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 1024
        )


def peak_mebibytes(work):
    """Of a whole new process that does the work."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_peak, work).result()


def report(work, ours, baseline, measured, target, met):
    times = f"{ours:.3g} | {'' if baseline is None else f'{baseline:.3g}'}"
    print(f"| {work} | {times} | {measured} | {target} | {'yes' if met else 'NO'} |", flush=True)
    return met


def faster(work, ours, baseline, factor):
    return report(
        work, ours, baseline, f"{baseline / ours:.3g} times as fast", f"{factor:g}", baseline / ours >= factor
    )
