"""The pictures of a sheet, under file names that TeX and Markdown can both use."""

import tempfile
from pathlib import Path

from symbound.assignments.fields import Fields
from symbound.assignments.problem_file import Item
from symbound.assignments.solved_problem import Answer
from symbound.errors import SymboundError
from symbound.plots.by_question import plot


class Figures:
    """Collects the picture files that the documents refer to."""

    def __init__(self, stem: str) -> None:
        self._stem = stem
        self.files: dict[str, bytes] = {}

    def copied(self, item: Item) -> str:
        """Add the author's own figure for an item, and return its file name."""
        assert item.figure
        name = f"{self._stem}-figure-{item.label}{item.figure.suffix.lower()}"
        if name not in self.files:
            try:
                self.files[name] = item.figure.read_bytes()
            except OSError as error:
                raise Fields({}, item.place).error("figure", f"cannot read it: {error.strerror}.") from None
        return name

    def plotted(self, answer: Answer, variant: str, suffix: str) -> str:
        """Add symbound's plot of an answer, and return its file name."""
        assert answer.result
        name = f"{self._stem}{'-' * bool(variant)}{variant}-solutions-{answer.item.label}{suffix}"
        with tempfile.TemporaryDirectory() as folder:
            try:
                plot(answer.result, path=Path(folder, name))
            except SymboundError as error:
                raise Fields({}, answer.item.place).error("plot", *error.pieces) from None
            self.files[name] = Path(folder, name).read_bytes()
        return name
