"""The exceptions. Every refusal names its cause and a remedy."""

import difflib
from collections.abc import Collection


class SymboundError(Exception):
    """Base of every refusal."""


class InputError(SymboundError):
    """The declaration or the data is at fault."""


class EmptySetError(InputError):
    """No parameter value meets the constraints."""


class UnsupportedError(SymboundError):
    """The question is well posed, but no method applies to it."""


class UndecidedError(UnsupportedError):
    """A comparison that a method needs does not follow from what is known of the constants."""


class TooLargeError(UnsupportedError):
    """A limit in `symbound.limits` would be passed."""


def nearest(word: str, known: Collection[str]) -> str:
    """The remedy for a word that is none of the known ones."""
    by_folded = {each.casefold(): each for each in known}
    typed = word[:60].casefold()
    swapped = [each for each in by_folded if sorted(each) == sorted(typed)]  # which difflib rates low
    near = swapped or difflib.get_close_matches(typed, by_folded, 1)
    return f"Did you mean {by_folded[near[0]]!r}?" if near else f"Use one of {', '.join(known)}."
