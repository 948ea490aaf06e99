"""What a search for a counterexample found."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from symbound.checking.printed import Printed, counted
from symbound.derivation import saved_format
from symbound.derivation.derivation import Derivation
from symbound.derivation.outline import Block, outline
from symbound.derivation.result import Result

_COUNTS = ("trials", "undecided", "undefined", "rejected", "timed_out")


@dataclass(frozen=True, kw_only=True)
class Falsification(Printed):
    """The outcome of `falsify`. Where `counterexample` is None, the claim may still be false.

    `trials` counts the different cases that met the premises. Of these, `undecided` could not be settled, and
    in `undefined` a side had no value. `rejected` counts further draws, which did not meet the premises.
    """

    counterexample: Result | None
    trials: int
    undecided: int
    undefined: int
    rejected: int
    timed_out: bool
    problem: Mapping[str, Any] = field(hash=False)
    _derivation: Derivation

    @property
    def verdict(self) -> str:
        """The outcome in a few words."""
        outcome = "not refuted" if self.counterexample is None else "refuted"
        return f"{outcome} in {counted(self.trials, 'trial')}"

    def to_json(self) -> str:
        """The counts and the problem. The key "counterexample" holds a saved result, or null."""
        data = {
            "format_version": saved_format.FORMAT_VERSION,
            "verdict": self.verdict,
            **{name: getattr(self, name) for name in _COUNTS},
            "problem": self.problem,
            "counterexample": None
            if self.counterexample is None
            else json.loads(self.counterexample.to_json()),
        }
        return "{\n" + ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in data.items()) + "\n}\n"

    def _blocks(self) -> Iterable[Block]:
        return outline(self._derivation, None if self.counterexample is None else self.counterexample.kind)

    def __repr__(self) -> str:
        return f"<Falsification: {self.verdict}>"
