"""A time limit that long computations check as they run."""

import math
import numbers
import time
from dataclasses import dataclass

from symbound.errors import InputError


@dataclass(frozen=True)
class Deadline:
    end: float = math.inf

    @classmethod
    def after(cls, seconds: object) -> "Deadline":
        if seconds is None:
            return cls()
        is_huge = isinstance(seconds, int) and abs(seconds) > 10**300
        if not isinstance(seconds, numbers.Real) or is_huge or not float(seconds) > 0:
            raise InputError("The timeout must be a positive number of seconds, or None.")
        return cls(time.monotonic() + float(seconds))

    @property
    def left(self) -> float:
        return max(0.0, self.end - time.monotonic())

    @property
    def has_passed(self) -> bool:
        return time.monotonic() >= self.end

    def within(self, seconds: float) -> "Deadline":
        """Return this deadline or one `seconds` from now, whichever is earlier."""
        return Deadline(min(self.end, time.monotonic() + seconds))
