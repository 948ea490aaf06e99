"""The test that is generated from a statement."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from tests.formulas.brute_force import Evaluator
from tests.formulas.definitions import TOLERANCE, Undefined
from tests.formulas.premises import build
from tests.properties.checks import examples
from tests.seeding import seeds

CASES = 100


class Refuted(AssertionError):
    pass


class Vacuous(AssertionError):
    pass


def check_claim(statement, world):
    """Raise Refuted unless the claim holds. Return False if floating point cannot tell."""
    with suppress(OverflowError):
        try:
            tests = Evaluator(statement, world).all_tests(statement.claim)
        except Undefined as reason:
            raise Refuted(f"The premises hold, but {reason} is undefined in\n{world}") from None
        for test in tests:
            # A root magnifies the error with which a premise was met.
            if not test.passes(1e-7 if test.operator in ("=", "<=", ">=") else TOLERANCE):
                raise Refuted(
                    f"{test.left} {test.operator} {test.right} is false at {test.scope} in\n{world}"
                )
        return True
    return False


def check_statement(statement):
    """Hold the claim against brute force, in worlds that are built to meet the premises."""
    checked = set()

    # Hypothesis exhausts the seeds, so the worlds are the same under each of its versions.
    @examples(CASES)
    @given(st.sampled_from(seeds(CASES)))
    def holds(seed):
        world = build(statement, seed)
        if world and check_claim(statement, world):
            checked.add(seed)

    holds()
    if len(checked) < len(seeds(CASES)) / 2:
        raise Vacuous(f"Only {len(checked)} of {len(seeds(CASES))} worlds met the premises.")
