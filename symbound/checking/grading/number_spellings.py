"""Recognise ways to write a number, such as repeating decimals, that the grammar would misread."""

import re
from collections.abc import Iterator

_LEAD = r"(?<![\d.])(\d{0,30})[.,](\d{0,30}?)"  # the whole part, and the decimals that do not repeat
_MARKED = re.compile(
    _LEAD + r"(?:\\(?:overline|bar|dot)\s*(?:\{(\d{1,30})\}|(\d))|((?:\d[\u0304\u0305\u0307]){1,30})"
    r"|(?<=\d[.,])\((\d{1,30})\))(?![\d\\])"
)
_BRACKETED = re.compile(_LEAD + r"\s?[(\[{](\d{1,30})[)\]}]")


def _repeating(match: re.Match[str]) -> str:
    whole, fixed, *periods = match.groups()
    period = re.sub(r"\D", "", "".join(filter(None, periods)))
    top = int(whole + fixed + period) - int(whole + fixed or 0)
    return f"({top}/{'9' * len(period)}{'0' * len(fixed)})"


def normalise_numbers(text: str) -> str:
    """Rewrite notations that can mean only one number, such as a repeating decimal, for the grammar."""
    text = re.sub(r"(?<=\d[eE])[−–](?=\d)", "-", text)
    return _MARKED.sub(_repeating, text)


_SECOND = (
    (r"(?<=\d)[·∙](?=\d)", "."),  # a raised decimal point
    (r"(?<![\d.^])(\d+) ?\((\d+/\d+)\)", r"(\1 + \2)"),  # a mixed number
    (r"(?<![\d.^])(\d+)-(\d+/\d+)$", r"(\1 + \2)"),
    (r"(?<=[*×·])\s*10\s*[-−](\d+)", r"10^(-\1)"),  # an exponent that was pasted as plain text
    (r"(?<=\d)\s*[eE]\s*\^?\s*[({]?\s*([-−+]?)\s*(\d+)[)}]?", r"*10^(\g<1>\2)"),
    (r"\s*\+-\s*[\d.]+$", ""),  # a margin of error
    (r"(?<=\S)\s+\([^()]*\)$", ""),  # the value once more, in another form
    (r"(?<=\d)!$", ""),
    (r"(?<![\d.])([1-9]\d{0,2})\.(\d{3})(?![\d.])", r"\1\2"),  # a point between thousands
)


def second_readings(text: str) -> Iterator[str]:
    """Yield what else the student may have meant, such as a mixed number by 1 (1/2)."""
    text = text.strip()
    readings = (_BRACKETED.sub(_repeating, text), *(re.sub(*rule, text) for rule in _SECOND))
    return (each for each in readings if each != text)
