"""Reword the Python in a refusal's advice as command-line flags or as keys of a problem file."""

from collections.abc import Collection
from dataclasses import dataclass

from symbound.errors import ClassMention, Mention, Piece, QuestionMention, SymboundError, in_python
from symbound.questions.ask import QUESTIONS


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


def reworded(error: SymboundError, keys: Collection[str], dialect: Dialect) -> str:
    """Return the refusal's message in the dialect. `keys` are those of the refused question."""

    def spelled(piece: Piece) -> str:
        match piece:
            case Mention() if key := next((key for key in piece.keys if key in keys), None):
                return dialect.spelled(key, piece.value)
            case QuestionMention():
                asks = {question.function: name for name, question in QUESTIONS.items()}
                return dialect.question.format(asks[piece.python])
            case ClassMention():
                return dialect.declared.format(f'"{piece.formula}"', f'"{piece.where}"')
        return in_python(piece)

    return "".join(map(spelled, error.pieces))


def _in_double_quotes(value: str) -> str:
    return f'"{value[1:-1]}"' if value[0] == "'" else value
