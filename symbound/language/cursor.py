"""The parser's position in a list of tokens, and the syntax errors raised there."""

from collections.abc import Callable

from symbound import limits
from symbound.errors import AmbiguousError, SymboundError, Words
from symbound.language.syntax import Node
from symbound.language.tokens import Place, Token
from symbound.language.vocabulary import Vocabulary


class Cursor:
    """The base of the parser: looks ahead, consumes tokens and builds nodes."""

    def __init__(self, tokens: list[Token], vocabulary: Vocabulary | None = None) -> None:
        self.tokens = tokens
        self.vocabulary = vocabulary or Vocabulary()
        self.position = 0
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    @property
    def last(self) -> Token:
        return self.tokens[self.position - 1]

    @property
    def is_attached(self) -> bool:
        """Whether no space precedes the next token."""
        return self.last.place.end >= self.next.place.start

    def ahead(self, count: int) -> Token:
        return self.tokens[min(self.position + count, len(self.tokens) - 1)]

    def sees(self, *kinds: str) -> bool:
        return all(self.ahead(k).kind == kind for k, kind in enumerate(kinds))

    def take(self, *kinds: str) -> Token | None:
        token = self.next
        if token.kind not in kinds:
            return None
        self.position += token.kind != "end"
        return token

    def expect(self, *kinds: str) -> Token:
        if token := self.take(*kinds):
            return token
        if self.next.kind in ("name", "number", "("):
            raise self.missing_operator()
        if kinds[0] in ("end", ";"):
            raise self.next.place.error(f"Syntax error: unexpected {self.next.text!r}.")
        raise self.unexpected(" or ".join(f"'{kind}'" for kind in kinds))

    def missing_operator(self) -> SymboundError:
        return self.next.place.error(
            f"Syntax error: an operator is missing before '{self.next.text[:40]}'. "
            "Write a product with '*', a power with '^', and split a list with ','."
        )

    def unexpected(self, wanted: str) -> SymboundError:
        found = "the text ends" if self.next.kind == "end" else f"found {self.next.text[:40]!r}"
        return self.next.place.error(f"Syntax error: expected {wanted}, but {found}.")

    def since(self, first: int) -> Place:
        return self.tokens[first].place.until(self.last.place)

    def node(self, kind: str, first: int, children: tuple[Node, ...] = (), text: str = "") -> Node:
        return Node(kind, self.since(first), children, text)

    def nested(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise self.next.place.error(f"The formula is nested more than {limits.NESTING} deep.")
        node = rule()
        self.depth -= 1
        return node

    def listing(self, rule: Callable[[], Node], separator: str = ",") -> tuple[Node, ...]:
        items = [rule()]
        while self.take(separator):
            items.append(rule())
        return tuple(items)


def ambiguity_error(place: Place, first: Words, second: Words) -> SymboundError:
    """Return the error for ambiguous text, which suggests a spelling for each reading."""
    first, second = (
        f"{each[:30]} ... {each[-30:]}" if isinstance(each, str) and len(each) > 70 else each
        for each in (first, second)
    )
    return place.error(
        "This can be read in two ways. Write ", first, " or ", second, ".", kind=AmbiguousError
    )
