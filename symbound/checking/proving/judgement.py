"""The outcome of an attempt to prove a claim."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from symbound.checking.printed import Printed
from symbound.derivation import saved_format
from symbound.derivation.derivation import Derivation
from symbound.derivation.outline import Block, outline
from symbound.derivation.result import Result

_RESULTS = ("proof", "counterexample", "nearest")


@dataclass(frozen=True, kw_only=True)
class Judgement(Printed):
    """The outcome of `prove`.

    Attributes
    ----------
    verdict
        "proved", "refuted" or "open". An open claim may be true or false.
    proof, counterexample
        A Result, which `verify` takes, or None.
    nearest
        For an open claim, the proof of the nearest statement that was found, or None.
    derivation
        The steps of whichever of these there is.

    Examples
    --------
    >>> import symbound as sb
    >>> judgement = sb.prove("R(-F) = R(F)")
    >>> judgement.verdict, sb.verify(judgement).verdict
    ('proved', 'confirmed')
    """

    proof: Result | None = None
    counterexample: Result | None = None
    nearest: Result | None = None
    derivation: Derivation
    problem: Mapping[str, Any] = field(hash=False)

    @property
    def verdict(self) -> Literal["proved", "refuted", "open"]:
        """Whether the claim was proved, was refuted or is open."""
        return "proved" if self.proof else "refuted" if self.counterexample else "open"

    @property
    def lemmas(self) -> tuple[str, ...]:
        """The names of the lemmas that the derivation uses."""
        return tuple(dict.fromkeys(step.lemma.name for step in self.derivation))

    def to_json(self) -> str:
        """The verdict and the problem. "proof", "counterexample" and "nearest" are saved results, or null."""
        saved = {name: getattr(self, name) and json.loads(getattr(self, name).to_json()) for name in _RESULTS}
        data = {
            "format_version": saved_format.FORMAT_VERSION,
            "verdict": self.verdict,
            "problem": self.problem,
        }
        return (
            "{\n"
            + ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in (data | saved).items())
            + "\n}\n"
        )

    def _blocks(self) -> Iterator[Block]:
        yield from outline(self.derivation, self.counterexample.kind if self.counterexample else None)
        result = self.proof or self.nearest
        for part in result.parts.get("known", {}).values() if result else ():
            yield from outline(part.derivation, part.kind)

    def __repr__(self) -> str:
        return f"<Judgement: {self.verdict}>"
