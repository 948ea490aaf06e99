"""Checking a result, or its saved JSON, without the rules that produced it."""

import json
import os
import subprocess
import sys
from types import MappingProxyType
from typing import cast

import numpy as np

from symbound import limits
from symbound.checking.printed import Printed
from symbound.checking.verifying.all_checks import examine
from symbound.checking.verifying.evaluation.scope import OutOfTime
from symbound.checking.verifying.verification_report import Verification
from symbound.derivation.result import Result
from symbound.errors import InputError, TooLargeError
from symbound.model.aliases import Seed
from symbound.numerics.deadline import Deadline

_TOO_SLOW = "The check did not finish in time, so it says nothing about the result. Raise the timeout."
# Memory that is reserved for each core counts against the cap, and OpenBLAS then retries for ever.
_ONE_THREAD = MappingProxyType(
    {
        **{f"{name}_NUM_THREADS": "1" for name in ("OPENBLAS", "OMP", "MKL", "BLIS")},
        "VECLIB_MAXIMUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "1",
    }
)


def verify(
    result: Result | Printed | str, *, rng: Seed = 0, timeout: float | None = limits.VERIFY_SECONDS
) -> Verification:
    """Check every step of a result, and its answer against its problem.

    None of the rules that produced the result is used.

    Parameters
    ----------
    result
        A Result, what `prove` or `falsify` returns, or the text of their `to_json()`. All but a Result are
        read in a process of their own, which is ended at the timeout.
    rng
        Seeds the instances and the simulations.
    timeout
        The seconds for the whole check, or None for no limit.

    Returns
    -------
    Verification
        Its `.verdict` is "confirmed", "not confirmed" or "failed", and only the first is `.ok`.

    Raises
    ------
    SymboundError
        If time runs out, or the text is no saved result.

    Examples
    --------
    >>> import symbound as sb
    >>> sb.verify(sb.empirical_rademacher(sb.classes.thresholds(), [1, 2])).verdict
    'confirmed'
    """
    deadline = Deadline.after(timeout)
    try:
        seed = int(np.random.default_rng(cast("np.random.Generator", rng)).integers(2**31))
    except (TypeError, ValueError):
        raise InputError("rng must be a whole number from 0 on, a numpy Generator, or None.") from None
    if isinstance(result, Printed) and hasattr(result, "counterexample") and hasattr(result, "to_json"):
        result = result.to_json()
    if isinstance(result, str):
        return _in_own_process(result, seed, deadline)
    if not isinstance(result, Result):
        raise InputError(f"Expected a Result or the text of its to_json(), but got {type(result).__name__}.")
    try:
        return examine(result, seed, deadline)
    except OutOfTime:
        raise TooLargeError(_TOO_SLOW) from None


def _in_own_process(text: str, seed: int, deadline: Deadline) -> Verification:
    """Verify a saved result in a child process.

    A short file can describe a number that takes for ever to build. Only ending a process stops that.
    """
    if len(text) > limits.SAVED_BYTES:
        raise TooLargeError(
            f"A saved result may have {limits.SAVED_BYTES:,} characters, and this has {len(text):,}. "
            "Pass the Result itself, or use a smaller sample."
        )
    try:
        run = subprocess.run(
            [sys.executable, "-P", "-m", "symbound.checking.verifying.saved", str(seed)],
            input=text.encode("utf-8", "replace"),
            capture_output=True,
            timeout=deadline.left if deadline.left < 1e6 else None,
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
    except subprocess.TimeoutExpired:
        raise TooLargeError(_TOO_SLOW) from None
    if run.returncode:
        raise InputError("This is not a result that can be checked: reading it broke down. Save it again.")
    answer = json.loads(run.stdout)
    if "refusal" in answer:
        raise InputError(answer["refusal"])
    return Verification._from_data(answer)
