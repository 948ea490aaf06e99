"""Nothing that `prove` proves is refuted, by `falsify` or by brute force.

For a larger run: python -m tests.checking.test_prove_soundness COUNT
"""

import sys
import time
from collections import Counter
from contextlib import suppress
from unittest.mock import patch

import pytest

import symbound as sb
from symbound.errors import UnsupportedError
from tests.checking.random_claims import draw_claim
from tests.formulas.brute_force import Evaluator
from tests.formulas.definitions import Undefined
from tests.formulas.premises import build
from tests.formulas.statements import Statement
from tests.seeding import seeds

CLAIMS, BATCHES = 100, 4
WORLDS, TRIALS, SECONDS = 12, 6, 2


def only_prove(claim, premises):
    """Run the search for a proof, and neither of those that follow when it fails."""
    with (
        patch("symbound.checking.falsifying.falsify.falsify", side_effect=UnsupportedError("left out")),
        patch("symbound.checking.proving.proof_attempt.Attempt.nearest", return_value=None),
    ):
        return sb.prove(claim, premises=premises or None, timeout=SECONDS)


def failing_world(claim, premises):
    """Return a small case that meets the premises, and in which the claim is defined and clearly false."""
    statement = Statement.read(claim, premises)
    for seed in range(WORLDS):
        with suppress(Undefined, OverflowError, NotImplementedError):
            world = build(statement, seed)
            for test in Evaluator(statement, world).all_tests(statement.claim) if world else ():
                # Floats cannot tell a tie from a narrow miss, so only whole numbers count as one.
                is_tie = test.left == test.right == round(test.left)
                if not test.passes(1e-7) and (is_tie or abs(test.left - test.right) > 1e-6):
                    return world
    return None


def outcome(seed):
    """Return what became of one claim. Fail if it is both proved and refuted."""
    claim, premises, is_true = draw_claim(seed)
    try:
        judgement = only_prove(claim, premises)
    except sb.SymboundError:
        return "refused"
    world = failing_world(claim, judgement.problem.get("premises", ""))
    assert not (world and (is_true or judgement.proof)), f"{claim} @ {premises} fails in {world}"
    if not judgement.proof:
        return "refuted" if world else "open, though true" if is_true else "open"
    with suppress(sb.SymboundError):  # no case meets the premises
        report = sb.falsify(claim, premises=premises or None, trials=TRIALS, rng=seed)
        assert not report.counterexample, f"{claim} @ {premises} is proved and refuted"
    return "proved"


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(BATCHES))
def test_what_is_proved_is_not_refuted(batch):
    counts = Counter(map(outcome, seeds(CLAIMS)[batch::BATCHES]))
    assert counts.total() < 20 or min(counts["proved"], counts["refuted"]) >= counts.total() / 10, counts


def main(count):
    counts, seconds = Counter(), Counter()
    for seed in seeds(count):
        start = time.process_time()
        try:
            found = outcome(seed)
        except KeyboardInterrupt:
            break
        except Exception as fault:  # noqa: BLE001
            found = f"FAULT {fault!r}"
        if found.startswith(("FAULT", "open, though")):
            sys.stdout.write(f"{seed}: {found}: {' @ '.join(draw_claim(seed)[:2])}\n")
        kind = "FAULT" if found.startswith("FAULT") else found
        counts[kind] += 1
        seconds[kind] += time.process_time() - start
    for kind, number in counts.most_common():
        sys.stdout.write(f"{kind}: {number}, in {seconds[kind]:.0f} CPU-seconds\n")
    return int("FAULT" in counts)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
