"""Mark a student's verdict on a claim. The proof or the counterexample is left to a person."""

import re
import unicodedata
from dataclasses import dataclass

from symbound.checking.grading.answers import text_of
from symbound.checking.grading.grade_report import Grade
from symbound.checking.stated_claim import INSTEAD
from symbound.derivation.result import Result
from symbound.derivation.steps import say
from symbound.errors import InputError

_TRUE = r"true|correct|valid|holds?|proved|proven|provable|yes"
_FALSE = (
    r"false|incorrect|invalid|untrue|wrong|fails?|refuted|disproved|disproven|falsified|counter-? ?example|no"
)
# Before other words these mean something else, as "F" does in "F, G = ..." and "Proof" before any argument.
_ALONE = {True: ("t", "y", "prove", "proof", "✓", "✔"), False: ("f", "n", "refute", "disprove", "✗", "✘")}
_VERDICT = re.compile(
    r"(?:(?:answer|verdict) ?: ?)?(?:(?:(?:the |this )?(?:claim|statement|inequality)|it|this)(?: is|'s)? )?"
    rf"(?:(?:proved|proven) (?=true|false))?(?:(?P<true>(?:always )?(?:{_TRUE}))|(?:{_FALSE})"
    r"|(?:not|does not|doesn't|isn't) (?:always )?(?:true|correct|valid|hold))(?: in general)?"
    r"(?= ?(?:$|[.,:;!(\n–—]|- )| (?:because|since|as|by)\b)"
)
_DOUBTS = r"none|if|only|unless|but|except|otherwise|when|whenever|provided|assuming|or|maybe|actually"
_MARKUP = re.compile(r"\\(?:text\w*|boxed|mathrm)|[{}$*\"“”]|^=")


def verdict_in(text: str) -> bool | None:
    """Return the verdict with which the text begins, or None if there is none or the rest may retract it."""
    plain = _MARKUP.sub("", unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))
    plain = re.sub(r"[^\S\n]+", " ", plain).strip()
    for verdict, spellings in _ALONE.items():
        if plain.rstrip(".!") in spellings:
            return verdict
    if not (found := _VERDICT.match(plain)):
        return None
    is_true = found["true"] is not None
    contrary = f"{_FALSE}|not" if is_true else _TRUE
    return None if re.search(rf"\b(?:{contrary}|{_DOUBTS})\b", plain[found.end() :]) else is_true


@dataclass(frozen=True)
class ClaimMarker:
    """Grades any number of answers to one claim."""

    is_true: bool

    @classmethod
    def of_verdict(cls, verdict: object) -> "ClaimMarker":
        if verdict not in ("proved", "refuted"):
            raise InputError("The claim is open, so there is no verdict to mark an answer against.")
        return cls(verdict == "proved")

    @classmethod
    def of(cls, result: Result) -> "ClaimMarker":
        """Return the marker for a proof, a counterexample, or the statement nearest to an open claim."""
        if any(given.label == INSTEAD for given in result.derivation.givens):
            return cls.of_verdict("open")
        return cls(result.problem["ask"] == "prove")

    @property
    def answer(self) -> str:
        return str(self.is_true).lower()

    def grade(self, answer: object) -> Grade:
        text = str(answer) if isinstance(answer, bool) else text_of(answer)
        if not text.strip():
            return Grade("unreadable", text, (), say("It is empty. Say whether the claim is true or false."))
        truth, verdict = f"The claim is {self.answer}.", verdict_in(text)
        if verdict is None:
            return Grade(
                "undecided", text, (), say("{} This gives no plain verdict, so a person must read it.", truth)
            )
        if verdict != self.is_true:
            return Grade("wrong", text, (), say(truth))
        argument = "proof" if self.is_true else "counterexample"
        return Grade(
            "undecided",
            text,
            (),
            say("{} The verdict is right, and a person must read the {}.", truth, argument),
        )
