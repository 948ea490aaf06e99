"""The exceptions. Every refusal names its cause and a remedy."""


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
