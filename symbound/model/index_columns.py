"""Recognise the columns of a file or a frame that only number or name its rows, and so are not inputs."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from symbound.model.files.cells import loose_name
from symbound.model.files.numbercolumn import is_number

ROW_NAMES = "rownames"
UNCLEAR = "X"  # R gives this title to its row numbers, but it is also a common name for an input

_ROW = (
    "(row|obs|observation|record|entry|case|item|sample|example|instance|point|subject|participant|"
    "respondent|person|patient|student|user|customer)"
)
_NUMBER = "(no|nr|num|number|#|n°)"
# Titles, from the surest to the least sure.
_MADE_UP = re.compile(r"unnamed: 0(\.[0-9]+)*|\.\.\.1|index level [0-9]+")
_ID = re.compile(
    rf"(.*[ .-])?(uu)?id|id[ .-].*|level 0|{_ROW}[ .-]?(id|index|idx|{_NUMBER})\.?|"
    rf"(s|sl|sr|serial|seq|lfd|id)[ ./]*{_NUMBER}\.?"
)
_INDEX = re.compile(r"index|idx|#|no\.|nr\.?|n°")  # after an input, it may be an amount
_COUNT = re.compile(rf"{_ROW}\.?|no|i|serial|seq")
_AMOUNT = re.compile(r"n|num|number|column1|v1|(unnamed:|level) [0-9]+")


def counters_among(
    titles: list[str], cells_of: Callable[[int], Sequence[str]], unclear: Callable[[int], Exception]
) -> list[int]:
    """Return the positions of the columns that only number or name the rows.

    `cells_of` gives many cells of a column. A column that may as well be an input raises `unclear`.
    """
    found: list[int] = []
    for k in range(len(titles)):
        verdict = _is_counter(titles, k, partial(cells_of, k), is_first=len(found) == k)
        if verdict is None:
            raise unclear(k)
        if verdict:
            found.append(k)
    return found


def _is_counter(titles: list[str], k: int, cells: Callable[[], Sequence[str]], is_first: bool) -> bool | None:
    """Whether column k only numbers or names the rows; None if unclear. `is_first`: no input precedes it."""
    name = loose_name(re.sub("(?<=[a-z])(?=I[Dd]$)", " ", titles[k]))
    is_only_input = is_first and k == len(titles) - 1
    if re.fullmatch("row[ .]?names?", name):
        return True
    if not name or _MADE_UP.fullmatch(name):
        return True if (name or not k) and names_rows(cells()) else None
    if _ID.fullmatch(name) or (is_first and _INDEX.fullmatch(name)):
        is_flag = not is_first and set(cells()) <= {"0", "1"}
        if is_flag or not all(_is_whole(cell) for cell in cells() if is_number(cell)):
            return False
        return names_rows(cells()) or None
    if _INDEX.fullmatch(name) or _COUNT.fullmatch(name):
        if counts_rows(cells()) and is_first:
            return True
        is_unclear = counts_rows(cells()) or ((is_first or name == "index") and _are_ids(cells()))
    elif re.fullmatch(r"X(\.[0-9]+)?", titles[k]):
        is_unclear = is_first and titles[k + 1 :][:1] not in (["Y"], ["y"]) and _are_ids(cells())
    elif _AMOUNT.fullmatch(name):
        has_sibling = name.endswith("1") and titles[k][:-1] + "2" in titles
        is_unclear = is_first and not has_sibling and counts_rows(cells())
    else:
        return False
    return None if is_unclear and not is_only_input else False


def _is_whole(cell: str) -> bool:
    """Whether a cell is a whole number, also if saved among floats or by R: 3.0, 3.000e+00 or 1e+05."""
    return bool(re.fullmatch(r"[0-9]+(\.0*)?", cell)) or (
        bool(re.fullmatch(r"[0-9](\.[0-9]+)?[eE]\+[0-9]+", cell)) and float(cell).is_integer()
    )


def _are_ids(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells) and all(map(_is_whole, cells))


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether the cells number the rows from 0 or from 1, in any order."""
    numbers = sorted(map(float, cells)) if _are_ids(cells) else None
    return numbers in (list(range(len(cells))), list(range(1, len(cells) + 1)))


def names_rows(cells: Sequence[str]) -> bool:
    """Whether the cells are distinct whole numbers, or distinct and mostly words.

    One word among numbers is not enough, since it may begin a row of totals.
    """
    words = [cell for cell in cells if not is_number(cell)]
    return _are_ids(cells) or (len(set(cells)) == len(cells) and 2 * len(words) > len(cells))
