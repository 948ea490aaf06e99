"""The report of a verification."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

from symbound.checking.printed import Printed
from symbound.derivation.outline import Block, Heading, Paragraph

Status = Literal["proved", "tested", "not checked", "failed"]
STATUSES: tuple[Status, ...] = ("proved", "tested", "not checked", "failed")
ANSWER, PIECES, VALUE, ASSUMPTIONS, THEOREM = "Answer", "Pieces", "Value", "Assumptions", "Theorem"
BY_LEMMA = "by the kernel, from"
BROKE_DOWN = "the check broke down"


@dataclass(frozen=True)
class Check:
    """One step, or one claim about the whole result, with a sentence on how it was checked or why not."""

    name: str
    status: Status
    reason: str

    @property
    def _leaves_doubt(self) -> bool:
        """Whether this keeps the result from being confirmed.

        Most checks may stay open, since the answer is checked without them.
        """
        is_needed = self.name in (ANSWER, PIECES, VALUE, ASSUMPTIONS, THEOREM)
        return self.status == "not checked" and (is_needed or self.reason.lower().startswith(BROKE_DOWN))


@dataclass(frozen=True)
class Verification(Printed):
    """`steps` has an entry for each step, `checks` are those of the whole, and `parts` its inner results."""

    title: str
    steps: tuple[Check, ...]
    checks: tuple[Check, ...]
    parts: tuple["Verification", ...] = ()

    @property
    def ok(self) -> bool:
        """Whether nothing failed, and the answer itself was checked, as were those of the inner results."""
        return self.verdict == "confirmed"

    @property
    def verdict(self) -> Literal["confirmed", "not confirmed", "failed"]:
        return "failed" if self.failures else "not confirmed" if any(self._doubts()) else "confirmed"

    @property
    def failures(self) -> tuple[Check, ...]:
        return tuple(c for each in self._all() for c in (*each.steps, *each.checks) if c.status == "failed")

    @property
    def lemmas(self) -> tuple[str, ...]:
        """The names of the lemmas that the proved steps rest on. The kernel takes these as true."""
        reasons = (check.reason for each in self._all() for check in each.steps)
        cited = (
            reason[len(BY_LEMMA) :].strip(" .") for reason in reasons if reason.lower().startswith(BY_LEMMA)
        )
        return tuple(sorted(set(cited)))

    @property
    def summary(self) -> str:
        reports = list(self._all())
        steps, checks = ([c for each in reports for c in getattr(each, name)] for name in ("steps", "checks"))
        verdict = "FAILED" if self.failures else self.verdict.capitalize()
        cause = "" if self.failures else next(self._doubts(), "")
        inner = f" The counts cover {len(reports)} results." if self.parts else ""
        return f"{verdict}.{cause} Steps: {_tally(steps)}. Other checks: {_tally(checks)}.{inner}"

    def _doubts(self) -> Iterator[str]:
        if ANSWER not in (check.name for check in self.checks):
            yield " The answer was not checked."
        for check in (*self.steps, *self.checks):
            if check._leaves_doubt:
                yield f" {check.name}: {check.reason}"
        yield from (f" {part.title}:{doubt}" for part in self.parts for doubt in part._doubts())

    def _all(self) -> Iterator["Verification"]:
        yield self
        for part in self.parts:
            yield from part._all()

    def _blocks(self) -> Iterator[Block]:
        yield Heading(f"Verification: {self.title}")
        yield Paragraph("", (self.summary,))
        if self.lemmas:
            yield Paragraph("Lemmas.", (f"The proved steps rest on {', '.join(self.lemmas)}.",))
        for check in (*self.steps, *self.checks):
            yield Paragraph(f"{check.name}: {check.status}.", (check.reason,))
        for part in self.parts:
            failures = (f" {check.name}: {check.reason}" for check in part.failures)
            yield Paragraph(f"{part.title}.", (part.summary, *failures))

    def to_text(self) -> str:
        """The report for a terminal, with a line for each check."""
        return super().to_text().replace("\n\n", "\n")

    def to_json(self) -> str:
        return json.dumps({"format_version": 1, **self._as_data()}, indent=2) + "\n"

    def _as_data(self) -> dict[str, Any]:
        own = {name: list(map(asdict, getattr(self, name))) for name in ("steps", "checks")}
        parts = [part._as_data() for part in self.parts]
        head = {name: getattr(self, name) for name in ("ok", "verdict", "summary", "title", "lemmas")}
        return {**head, **own, "parts": parts}

    @classmethod
    def _from_data(cls, data: dict[str, Any]) -> "Verification":
        steps, checks = (tuple(Check(**each) for each in data[name]) for name in ("steps", "checks"))
        return cls(data["title"], steps, checks, tuple(map(cls._from_data, data["parts"])))

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<Verification: {self.summary}>"


def _tally(checks: list[Check]) -> str:
    counts = Counter(check.status for check in checks)
    shown = [status for status in STATUSES if counts[status] or status != "failed"]
    return ", ".join(f"{counts[status]} {status}" for status in shown)
