"""Assign a variant of each problem to each sheet. Sheets keep earlier variants, and no two are alike."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product

from symbound.assignments.ledger import Ledger, SheetRecord
from symbound.assignments.problem_file import Source
from symbound.assignments.solved_problem import Solved
from symbound.assignments.variants import Pool
from symbound.errors import InputError

_ADVICE = "Widen the ranges under 'vary', or relax the key 'require'."
_Picks = dict[int, Solved]  # by the position of the problem


def deal(
    source: Source, ledger: Ledger, numbers: Sequence[int], force: bool, advance: Callable[[], None]
) -> tuple[list[tuple[Solved, ...]], list[str]]:
    """Return the solved problems of each numbered sheet, and notes on variants that sheets share."""
    pools = [Pool(problem, source.seed) for problem in source.problems]
    varied = [k for k, pool in enumerate(pools) if pool.problem.ranges]
    if len(numbers) > 1 and not varied:
        raise InputError(f"No problem of {source.path.name} varies. Give one a table [problem.vary].")
    ledger.follow(source.problems)
    earlier = sorted(ledger.sheets.keys() - {0})
    picks: dict[int, _Picks] = {number: {} for number in sorted({*earlier, *numbers})}
    for k, pool in enumerate(pools):
        if k in varied:
            lost = _recall(pool, k, ledger, {number: picks[number] for number in earlier})
            if (affected := [number for number in numbers if number in lost]) and not force:
                _refuse(pool, affected, ledger.sheets[affected[0]].is_from_key)
        kept = len(pool.variants)
        lacking = sum(k not in picks[number] for number in (numbers if kept else picks))
        pool.fill(kept + lacking if k in varied else 1, advance)
        if not pool.variants:
            raise InputError(f"Too few variants. {pool.shortage} {_ADVICE}")
    _spread(pools, picks, earlier or list(numbers))
    _complete(pools, picks, numbers, is_new=not earlier)
    for number, own in picks.items():
        sheet = ledger.sheets.setdefault(number, SheetRecord())
        sheet.drawn |= {ledger.problems[k]: dict(own[k].drawn) for k in varied if k in own}
        sheet.is_from_key &= len(own) < len(pools)
    shared = [k for k in varied if len(pools[k].variants) < sum(k in own for own in picks.values())]
    return [tuple(picks[number][k] for k in range(len(pools))) for number in numbers], [
        f"{pools[k].shortage} So some students share it, though no two sheets are alike." for k in shared
    ]


def _recall(pool: Pool, k: int, ledger: Ledger, picks: dict[int, _Picks]) -> set[int]:
    """Give each sheet its earlier variant of problem k. Return the sheets whose variant no longer exists."""
    label, name = pool.problem.own.label, ledger.problems[k]
    sheets = {number: ledger.sheets[number] for number in picks}
    sought = {
        number: sheet.questions[label]
        for number, sheet in sheets.items()
        if sheet.is_from_key and label in sheet.questions and name not in sheet.drawn
    }
    found = pool.search(set(sought.values()))
    for number, sheet in sheets.items():
        if sought.get(number) in found:
            sheet.drawn[name] = dict(found[sought[number]])
        if name in sheet.drawn and (solved := pool.keep(sheet.drawn[name])):
            picks[number][k] = solved
    if sheets and not pool.variants:
        pool.fill(1, lambda: None)  # a mistake in the problem itself is the thing to report
        pool.variants.clear()
    had = (number for number, sheet in sheets.items() if name in sheet.drawn or number in sought)
    return {number for number in had if k not in picks[number]}


def _refuse(pool: Pool, numbers: Sequence[int], is_from_key: bool) -> None:
    more = f" and {len(numbers) - 1} more" * (len(numbers) > 1)
    remedy = "Run once with the file and the seed that made them" if is_from_key else "Allow them again"
    raise InputError(
        f"{pool.problem.own.place} no longer gives the numbers of variant {numbers[0]}{more}, which may have "
        f"been handed out. Nothing was written. {remedy}, or use --force to draw others."
    )


def _spread(pools: Sequence[Pool], picks: dict[int, _Picks], numbers: Sequence[int]) -> None:
    """Assign the problems that no sheet has had yet. The outcome depends only on the file, seed and count."""
    sizes = [min(len(pool.variants), len(numbers)) for pool in pools]
    fresh = [k for k in range(len(pools)) if not any(k in own for own in picks.values())]
    # The digits of a sheet's place, each shifted by those before it: distinct, and evenly spread.
    for place, number in enumerate(numbers):
        shift = 0
        for k in sorted(range(len(pools)), key=lambda k: -sizes[k]):
            place, digit = divmod(place, sizes[k])
            shift += digit
            if k in fresh:
                picks[number][k] = pools[k].variants[shift % sizes[k]]


def _complete(pools: Sequence[Pool], picks: dict[int, _Picks], numbers: Sequence[int], is_new: bool) -> None:
    """Give each sheet the least used variants of the problems it lacks, keeping all sheets distinct."""
    places = range(len(pools))
    uses = [Counter(own[k].identity for own in picks.values() if k in own) for k in places]
    seen = {tuple(own[k].identity for k in places) for own in picks.values() if len(own) == len(pools)}
    lacking = [picks[number] for number in numbers if len(picks[number]) < len(pools)]
    for own in lacking:
        choices = [[own[k]] if k in own else _least_used(pools[k], uses[k]) for k in places]
        unseen = (each for each in product(*choices) if tuple(s.identity for s in each) not in seen)
        if (sheet := next(unseen, None)) is None:
            raise _too_few(pools, len(picks), len(picks) - len(numbers))
        seen.add(tuple(solved.identity for solved in sheet))
        for k in set(places) - own.keys():
            own[k] = sheet[k]
            uses[k][sheet[k].identity] += 1
    if is_new and len(seen) < len(numbers):
        raise _too_few(pools, len(numbers), 0)


def _least_used(pool: Pool, uses: Counter[str]) -> list[Solved]:
    return sorted(pool.variants, key=lambda each: uses[each.identity])


def _too_few(pools: Sequence[Pool], needed: int, retired: int) -> InputError:
    possible = math.prod(len(pool.variants) for pool in pools)
    details = " ".join(pool.shortage for pool in pools if pool.problem.ranges)
    return InputError(
        f"Too few variants: only {possible:,} distinct sheets can be made, and {needed:,} are needed"
        f"{f', with {retired:,} that others had before' * bool(retired)}. {details} {_ADVICE}"
    )
