"""Tokens to a syntax tree, by recursive descent."""

from collections.abc import Callable
from dataclasses import replace

from symbound import limits
from symbound.errors import InputError
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.tokens import Token, tokenize

_COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")


def parse_formula(source: str) -> Node:
    parser = _Parser([token for token in tokenize(source) if token.kind != "\n"])
    formula = parser.condition()
    parser.expect("end")
    return formula


def parse_list(source: str) -> tuple[Node, ...]:
    """Formulas split by commas, with or without square brackets around them all."""
    parser = _Parser([token for token in tokenize(source) if token.kind != "\n"], square_tuples=True)
    items = parser.listing(parser.condition)
    parser.expect("end")
    if len(items) == 1 and items[0].kind == "tuple" and items[0].place.text.startswith("["):
        return items[0].children
    return items


def parse_clauses(source: str) -> tuple[Node, ...]:
    """Conditions split by `;`. In `a, b in R` the subject is a tuple whose text is "each"."""
    parser = _Parser(tokenize(source))
    clauses: list[Node] = []
    while parser.next.kind != "end":
        if not parser.take(";", "\n"):
            clauses += _share_predicates(parser.listing(parser.condition))
            if parser.next.kind != "end":
                parser.expect(";", "\n")
    return tuple(clauses)


def parse_laws(source: str) -> tuple[Node, ...]:
    """The clauses of a distribution, such as `x ~ Normal(0, 1); y = 2*x`."""
    parser = _LawParser(tokenize(source))
    clauses: list[Node] = []
    while parser.next.kind != "end":
        if not parser.take(";", "\n"):
            clauses.append(parser.clause())
            if parser.next.kind != "end":
                parser.expect(";", "\n")
    return tuple(clauses)


def _share_predicates(items: tuple[Node, ...]) -> list[Node]:
    """Read `a, b >= 0` as one clause about both, and `a >= 0, b >= 0` as two."""
    clauses: list[Node] = []
    subjects: list[Node] = []
    for item in items:
        if item.kind not in CONDITIONS:
            subjects.append(item)
            continue
        if clauses and _reads_two_ways(clauses[-1], item):
            raise (
                clauses[-1]
                .place.until(item.place)
                .error(
                    "This can be read in two ways. Write 'a, b in [low, high]' to bound both names, "
                    "or split the clauses with ';'."
                )
            )
        if subjects and (item.kind == "member" or (item.kind == "compare" and len(item.children) == 2)):
            first, rest = item.children
            each = Node("tuple", subjects[0].place.until(first.place), (*subjects, first), "each")
            item = replace(item, children=(each, rest), place=each.place.until(item.place))
            subjects = []
        elif subjects:
            break
        clauses.append(item)
    if subjects:
        raise subjects[0].place.error(
            "Syntax error: a clause must be a condition, such as 'w in [-1, 1]' or 'norm(w, 2) <= 1'."
        )
    return clauses


def _reads_two_ways(before: Node, after: Node) -> bool:
    return (
        before.kind == after.kind == "compare"
        and len(before.children) == len(after.children) == 2
        and before.children[1].kind == after.children[0].kind == "name"
        and before.text[0] == after.text[0] in "<>"
    )


class _Parser:
    def __init__(self, tokens: list[Token], square_tuples: bool = False) -> None:
        self.tokens = tokens
        self.position = 0
        self.depth = 0
        self.square_tuples = square_tuples

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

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
            raise self.next.place.error(
                f"Syntax error: an operator is missing before '{self.next.text}'. Write a product with '*'."
            )
        if kinds[0] in ("end", ";"):
            raise self.next.place.error(f"Syntax error: unexpected {self.next.text!r}.")
        raise self.unexpected(" or ".join(f"'{kind}'" for kind in kinds))

    def unexpected(self, wanted: str) -> InputError:
        found = "the text ends" if self.next.kind == "end" else f"found {self.next.text!r}"
        return self.next.place.error(f"Syntax error: expected {wanted}, but {found}.")

    def node(self, kind: str, first: int, children: tuple[Node, ...] = (), text: str = "") -> Node:
        place = self.tokens[first].place.until(self.tokens[self.position - 1].place)
        return Node(kind, place, children, text)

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

    def joined(self, word: str, rule: Callable[[], Node]) -> Node:
        first = self.position
        parts = self.listing(rule, word)
        return parts[0] if len(parts) == 1 else self.node(word, first, parts)

    def condition(self) -> Node:
        return self.joined("or", lambda: self.joined("and", self.comparison))

    def comparison(self) -> Node:
        first = self.position
        if self.take("not"):
            return self.node("not", first, (self.nested(self.comparison),))
        operands, operators = [self.sum()], []
        if self.take("in"):
            return self.node("member", first, (operands[0], self.domain()))
        while operator := self.take(*_COMPARISONS):
            operators.append(operator.text)
            operands.append(self.sum())
        return self.node("compare", first, tuple(operands), " ".join(operators)) if operators else operands[0]

    def chain(self, kind: str, plain: str, inverse: str, wrapper: str, rule: Callable[[], Node]) -> Node:
        first = self.position
        operands = [rule()]
        while operator := self.take(plain, inverse):
            operand = rule()
            place = operator.place.until(self.tokens[self.position - 1].place)
            operands.append(operand if operator.kind == plain else Node(wrapper, place, (operand,)))
        return operands[0] if len(operands) == 1 else self.node(kind, first, tuple(operands))

    def sum(self) -> Node:
        return self.chain("add", "+", "-", "negate", self.product)

    def product(self) -> Node:
        return self.chain("multiply", "*", "/", "invert", self.signed)

    def signed(self) -> Node:
        first = self.position
        if sign := self.take("+", "-"):
            operand = self.nested(self.signed)
            return operand if sign.kind == "+" else self.node("negate", first, (operand,))
        base = self.nested(self.atom)
        return self.node("power", first, (base, self.nested(self.signed))) if self.take("^") else base

    def atom(self) -> Node:
        first = self.position
        if token := self.take("number", "name"):
            if token.kind == "name" and self.take("("):
                arguments = self.listing(self.condition)
                self.expect(")")
                return self.node("call", first, arguments, token.text)
            return self.node(token.kind, first, text=token.text)
        if self.take("|"):
            inside = self.sum()
            self.expect("|")
            return self.node("call", first, (inside,), "abs")
        if bracket := self.take("(", *(["["] if self.square_tuples else [])):
            items = self.listing(self.condition)
            self.expect(")" if bracket.kind == "(" else "]")
            return items[0] if len(items) == 1 and bracket.kind == "(" else self.node("tuple", first, items)
        raise self.unexpected("a number, a name or '('")

    def domain(self) -> Node:
        first = self.position
        base = self.base_domain()
        if not self.take("^"):
            return base
        if self.next.kind not in ("number", "name"):
            raise self.unexpected("a dimension, such as 3 or d")
        return self.node("product", first, (base, self.atom()))

    def base_domain(self) -> Node:
        first = self.position
        if opening := self.take("[", "("):
            low = self.sum()
            self.expect(",")
            high = self.sum()
            return self.node("interval", first, (low, high), opening.text + self.expect("]", ")").text)
        word = self.take("name") if self.next.text in ("R", "hull") else None
        if word and word.text == "R":
            return self.node("reals", first)
        if not self.take("{"):
            raise self.unexpected("a set: R, an interval such as [-1, 1], or a list such as {0, 1, 2}")
        if self.take("}"):
            raise self.node("set", first).place.error("This set is empty. List at least one element.")
        items = self.listing(self.sum)
        if len(items) == 1 and not word and self.take(".."):
            items += (self.sum(),)
            self.expect("}")
            return self.node("integers", first, items)
        self.expect("}")
        return self.node("hull" if word else "set", first, items)


class _LawParser(_Parser):
    """A law is read as a formula with two more kinds of atom: a mixture is a sum, and a product a power."""

    def clause(self) -> Node:
        first = self.position
        names = self.listing(self.variable)
        subject = names[0] if len(names) == 1 else self.node("tuple", first, names, "each")
        if self.take("~"):
            return self.node("follows", first, (subject, self.sum()))
        if len(names) > 1 or not self.take("="):
            raise self.unexpected("'~' and a law" + ", or '=' and a formula" * (len(names) == 1))
        return self.node("defined", first, (subject, self.condition()))

    def variable(self) -> Node:
        if self.next.kind != "name":
            raise self.unexpected("the name of a variable, as in 'x ~ Uniform(0, 1)'")
        return self.node("name", self.position, text=self.expect("name").text)

    def atom(self) -> Node:
        first = self.position
        if self.next.text == "Uniform" and self.tokens[first + 1].kind in ("{", "["):
            self.take("name")
            domain = self.base_domain()
            if domain.kind == "interval":
                return self.node("call", first, domain.children, "Uniform")
            return self.node("uniform", first, (domain,))
        if not self.take("{"):
            return super().atom()
        pairs = self.listing(self.mass)
        self.expect("}")
        return self.node("masses", first, tuple(part for pair in pairs for part in pair.children))

    def mass(self) -> Node:
        first, value = self.position, self.sum()
        if not self.take(":"):
            raise self.unexpected("':' and a probability (for equal ones, write Uniform{...})")
        return self.node("tuple", first, (value, self.sum()))
