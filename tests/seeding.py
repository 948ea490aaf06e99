"""How many random instances the property tests draw, and which. See docs/testing.md."""

import os

SCALE = float(os.environ.get("SYMBOUND_EXAMPLES", "1"))
SEED = int(os.environ.get("SYMBOUND_SEED", "0"))


def scaled(count):
    return max(1, round(count * SCALE))


def seeds(count):
    """Runs with different values of SYMBOUND_SEED share no seed."""
    return range(SEED * 10**6, SEED * 10**6 + scaled(count))
