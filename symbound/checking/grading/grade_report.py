"""The base class of grading reports, and the report on a single answer."""

import json
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from symbound.checking.printed import Printed
from symbound.derivation.outline import Block, Paragraph
from symbound.derivation.steps import Prose, say
from symbound.derivation.style import Style
from symbound.derivation.text_writer import TextWriter
from symbound.errors import SymboundError, UndecidedError, in_python

FORMAT_VERSION = 1
Verdict = Literal["correct", "wrong", "unreadable", "undecided"]
_SHOWN_TEXT = 60


def plain_text(words: Prose, style: Style | None = None) -> str:
    """Return the words as one line of text."""
    writer = TextWriter(style)
    return "".join(
        writer.escape(part) if isinstance(part, str) else writer.pen.inline(part) for part in words
    )


def excerpt(text: str, length: int = _SHOWN_TEXT) -> str:
    """Shorten the text to `length` characters, ending it with an ellipsis if it is cut."""
    return text if len(text) <= length else text[: length - 1] + "…"


def cause_of(error: SymboundError) -> str:
    """Return the error's message without the lines that point into the text."""
    return excerpt(in_python(error.sentences), 200)


class Report(Printed):
    """The base of grading reports. `correct` is True or False, or None if that could not be decided."""

    @property
    @abstractmethod
    def correct(self) -> bool | None: ...
    @property
    @abstractmethod
    def feedback(self) -> str: ...
    @abstractmethod
    def _as_data(self) -> dict[str, Any]: ...

    def to_json(self) -> str:
        data = {"format_version": FORMAT_VERSION, "correct": self.correct, "feedback": self.feedback}
        return json.dumps(data | self._as_data(), indent=2, allow_nan=False) + "\n"

    def __bool__(self) -> bool:
        if self.correct is None:
            raise UndecidedError(
                "This is neither right nor wrong so far. Read .feedback, and mark it by hand."
            )
        return self.correct

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.feedback}>"


@dataclass(frozen=True, repr=False)
class Grade(Report):
    """The verdict on one answer. `slips` names each common mistake that leads to it."""

    verdict: Verdict
    answer: str
    slips: tuple[str, ...] = ()
    _reason: Prose = field(default=(), hash=False)

    @property
    def correct(self) -> bool | None:
        return None if self.verdict == "undecided" else self.verdict == "correct"

    @property
    def slip(self) -> str | None:
        """The first of `slips`."""
        return self.slips[0] if self.slips else None

    @property
    def feedback(self) -> str:
        return plain_text(self._words)

    @property
    def _words(self) -> Prose:
        return say("{} {}", self._lead, self._reason)

    @property
    def _lead(self) -> str:
        return self.verdict.capitalize() + "."

    def _blocks(self) -> Iterable[Block]:
        yield Paragraph("Answer given:", say("{}", excerpt(self.answer)))
        yield Paragraph(self._lead, self._reason)

    def _as_data(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "answer": self.answer, "slips": list(self.slips)}
