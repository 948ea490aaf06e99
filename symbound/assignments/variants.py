"""Enough variants of each problem that meet its requirements, dealt out so that no two sheets are alike."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symbound import limits
from symbound.assignments.ranges import draws
from symbound.assignments.solving import Solved, check, solve
from symbound.assignments.source import Problem, Source
from symbound.errors import InputError, SymboundError

_FIRST_ERRORS = 20  # after which the fault is taken to lie in the problem, and not in its values


@dataclass(frozen=True)
class Pool:
    problem: Problem
    variants: tuple[Solved, ...]
    shortage: str  # why there are fewer than were wanted
    unchecked: int


def pool_for(problem: Problem, wanted: int, seed: int, advance: Callable[[], None]) -> Pool:
    """The first variants do not depend on how many are wanted."""
    variants: dict[str, Solved] = {}
    rejected: Counter[str] = Counter()
    first_error, unchecked, tried, extent = None, 0, 0, "possible"
    for drawn in draws(problem.ranges, f"{seed}/{problem.own.label}"):
        if rejected.total() >= limits.REJECTED_DRAWS * (len(variants) + 1):
            extent = "tried"
            break
        tried += 1
        try:
            solved = solve(problem, drawn)
        except SymboundError as error:
            first_error = first_error or error
            rejected["no answer"] += 1
            if rejected["no answer"] == tried >= _FIRST_ERRORS:
                break
            continue
        results = [answer.asked for answer in solved.answers if answer.asked]
        identity = str([result.problem for result in results])
        if fault := next(
            (fault for result in results for fault in problem.requirements.faults(result)), None
        ):
            rejected[f"an answer that is {fault}"] += 1
        elif identity in variants:
            rejected["the same problem as another"] += 1
        else:
            variants[identity], unchecked = solved, max(unchecked, check(solved))
            advance()
            if len(variants) == wanted:
                break
    if first_error and rejected["no answer"] == tried:
        raise first_error
    reasons = "".join(f"; {count:,} gave {reason}" for reason, count in rejected.most_common())
    shortage = f"{problem.own.place}: {len(variants):,} of the {tried:,} {extent} variants will do{reasons}."
    return Pool(problem, tuple(variants.values()), shortage, unchecked)


def deal(source: Source, pools: Sequence[Pool], count: int) -> tuple[list[tuple[Solved, ...]], list[str]]:
    """A sheet for each student, and notes on the problems that some of them share."""
    advice = "Widen the ranges under 'vary', or relax the key 'require'."
    for pool in pools:
        if not pool.variants:
            raise InputError(f"Too few variants. {pool.shortage} {advice}")
    varied = [pool for pool in pools if pool.problem.ranges]
    if count > 1 and not varied:
        raise InputError(f"No problem of {source.path.name} varies. Give one a table [problem.vary].")
    if (possible := math.prod(len(pool.variants) for pool in pools)) < count:
        details = " ".join(pool.shortage for pool in varied)
        raise InputError(
            f"Too few variants: only {possible:,} distinct sheets can be made, and {count:,} are needed. "
            f"{details} {advice}"
        )
    # The digits of a student's number, each shifted by those before it: distinct, and evenly spread.
    order = sorted(range(len(pools)), key=lambda k: -len(pools[k].variants))
    sheets = []
    for number in range(count):
        picks, shift = {}, 0
        for k in order:
            number, digit = divmod(number, len(pools[k].variants))
            shift += digit
            picks[k] = pools[k].variants[shift % len(pools[k].variants)]
        sheets.append(tuple(picks[k] for k in range(len(pools))))
    short = [pool for pool in varied if len(pool.variants) < count]
    return sheets, [
        f"{pool.shortage} So some students share it, though no two sheets are alike." for pool in short
    ]
