"""Reword the Python in a refusal's advice as command-line flags or as keys of a problem file."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from symbound.questions.table import QUESTIONS

_VALUE = r"""(?P<value>"[^"]*"|'[^']*'|\d+)"""
# Each stands for a key, and ends with the group "value" if the remedy gives one.
_DECLARATIONS = (
    (rf"Sample\(\.\.\., where={_VALUE}\)", "support"),
    (rf"Sample\.symbolic\({_VALUE}\)", "n"),
    (r"AbstractClass\(vc_dimension=\.\.\.\)", "vc_dimension"),
    (r"AbstractClass\(size=\.\.\.\)", "size"),
    (r"Distribution\.table\b(?:\([^()]*\))?", "distribution_table"),
    (r"Cost\.table\b(?:\([^()]*\))?", "cost_table"),
)
_CLASS = r"""HypothesisClass\((?P<formula>"[^"]*"|'[^']*'), where=(?P<set>"[^"]*"|'[^']*')\)"""
_ARGUMENT = rf"(?P<name>[a-z_]+)={_VALUE}?"
# The keys that may stand for an argument. The first that the question has is named.
_KEYS_FOR = {
    "constants": ("constants", "distribution_constants", "sample_constants", "cost_constants"),
    "sample": ("points",),
}
# What the user typed is quoted, or stands on an indented line of its own.
_USERS_OWN = r"(?<!\w)'[^'\n]*'|\n[ ].*"


@dataclass(frozen=True)
class Dialect:
    """How the command line or a problem file writes a key, a key with its value, a class and a question."""

    key: str
    valued: str
    declared: str
    question: str
    separator: str  # between the words of a key

    def spelled(self, key: str, value: str | None) -> str:
        key = key.replace("_", self.separator)
        return self.key.format(key) if value is None else self.valued.format(key, _in_double_quotes(value))


FLAGS = Dialect("--{}", "--{} {}", "{} --where {}", "`symbound {}`", "-")
KEYS = Dialect("the key '{}'", "{} = {}", "class = {} and where = {}", 'ask = "{}"', "_")


def reworded(message: str, keys: Collection[str], dialect: Dialect) -> str:
    """Return the message with its Python advice in the dialect. `keys` are those of the refused question."""
    # A name without an underscore, such as "labelings", is also a plain word.
    asks = {each.function: name for name, each in QUESTIONS.items() if "_" in each.function}
    function = rf"(?:{'|'.join(sorted(asks.keys() - set(keys)))})\b(?![.(/=-]\w)"

    def translated(piece: str) -> str:
        for pattern, key in _DECLARATIONS:
            if (match := re.fullmatch(pattern, piece)) and key in keys:
                return dialect.spelled(key, match.groupdict().get("value"))
        if match := re.fullmatch(_CLASS, piece):
            return dialect.declared.format(*map(_in_double_quotes, match.groups()))
        if match := re.fullmatch(_ARGUMENT, piece):
            for key in _KEYS_FOR.get(match["name"], (match["name"],)):
                if key in keys:
                    return dialect.spelled(key, match["value"])
        return dialect.question.format(asks[piece]) if piece in asks else piece

    python = "|".join((*(pattern for pattern, _ in _DECLARATIONS), _CLASS, _ARGUMENT, function))
    unnamed = re.sub(r"\(\?P<\w+>", "(?:", python)  # a name may stand in a pattern only once
    return re.sub(rf"{_USERS_OWN}|(?<![\w/.-])(?:{unnamed})", lambda match: translated(match[0]), message)


def _in_double_quotes(value: str) -> str:
    return f'"{value[1:-1]}"' if value[0] == "'" else value
