"""The label column of a data file, which holds numbers or words."""

import re
from collections.abc import Sequence

from symbound import limits
from symbound.errors import TooLargeError
from symbound.model.files.cells import UnusableCell, cell_error, loose_name
from symbound.model.files.numbercolumn import NumberColumn, is_number, means_missing

_FILL_IN = "Fill it in, or remove the row."
_NO_NUMBER = frozenset({"none", "null", "missing", "?", "-", "--", ".", "inf", "-inf", "infinity"})


class LabelColumn:
    """Collects the labels in blocks of rows, and refuses gaps and likely typos."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cells: list[str] = []
        self._distinct: dict[str, str] = {}  # equal cells share one string
        self._characters = 0
        self._blocks: list[Sequence[int]] = []  # of row numbers

    def add(self, lines: Sequence[int], cells: Sequence[str]) -> None:
        if set(map(type, cells)) != {str} or not all(cells):
            for line, cell in zip(lines, cells):
                if isinstance(cell, UnusableCell):
                    raise cell_error(line, self.name, cell.reason)
                if not cell:
                    raise cell_error(line, self.name, f"the label is missing: the cell is empty. {_FILL_IN}")
        for cell in dict.fromkeys(cells):
            if cell not in self._distinct:
                self._distinct[cell] = cell
                self._characters += len(cell)
        if self._characters > limits.LABEL_CHARACTERS:
            raise TooLargeError(
                f"the different labels in the column {self.name[:60]!r} have more than "
                f"{limits.LABEL_CHARACTERS:,} characters. Check that it is the label, or shorten them."
            )
        self.cells += map(self._distinct.__getitem__, cells)
        self._blocks.append(lines)

    def numerals(self) -> NumberColumn | None:
        """Return the labels as a numeric column, or None if they are words."""
        distinct = self._distinct
        if words := [cell for cell in distinct if not is_number(cell)]:
            self._check_gaps(words, has_numbers=len(words) < len(distinct))
            self._check_strays(words, [cell for cell in distinct if is_number(cell)])
            self._check_spellings(words)
            return None
        numerals, start = NumberColumn(self.name, _FILL_IN), 0
        for lines in self._blocks:
            numerals.add(lines, self.cells[start : start + len(lines)])
            start += len(lines)
        return numerals

    def _check_gaps(self, words: list[str], has_numbers: bool) -> None:
        are_codes = (
            not has_numbers and len(words) > 1 and all(re.fullmatch("[A-Z][A-Za-z]?", w) for w in words)
        )
        for word in words:
            # Beside EU, NA is a place, and beside Cl, Na is an element.
            if (means_missing(word) and not are_codes) or (has_numbers and word.casefold() in _NO_NUMBER):
                raise self._error(word, f"{word!r} marks a missing label. {_FILL_IN}")

    def _check_strays(self, words: list[str], numbers: list[str]) -> None:
        """Refuse stray words among numeric labels, which are likely typos.

        Among whole numbers, a word that recurs is a class, such as 3+.
        """
        if not numbers:
            return
        count = sum(map(set(words).__contains__, self.cells))
        are_whole = all(number.lstrip("+-").isdigit() for number in numbers)
        if 2 * count < len(self.cells) and (count == len(words) or not are_whole):
            raise self._error(
                words[0], f"{words[0][:40]!r} is not a number, but most labels are. Correct it."
            )

    def _check_spellings(self, words: list[str]) -> None:
        """Refuse labels that differ only in case, spacing or a final period.

        Short labels, and those of mixed case such as AaBb, may differ in that way.
        """
        known: dict[str, str] = {}
        for word in words:
            is_ordinary = len(word) > 2 and word in (word.lower(), word.upper(), word.capitalize())
            if is_ordinary and (other := known.setdefault(loose_name(word).rstrip("."), word)) != word:
                raise self._error(
                    word,
                    f"{word[:40]!r} may be the label {other[:40]!r}, or another. Spell them alike, or apart.",
                )

    def _error(self, cell: str, problem: str) -> Exception:
        lines = [line for block in self._blocks for line in block]
        return cell_error(lines[self.cells.index(cell)], self.name, problem)
