"""Grammar rules for sums, products and powers. The `*` may be left out where that is unambiguous."""

import re
from collections.abc import Callable
from functools import cached_property

from symbound.errors import SymboundError
from symbound.language.cursor import ambiguity_error
from symbound.language.operands import STARTS, Operands
from symbound.language.syntax import Node
from symbound.language.tokens import Token
from symbound.language.unparse import as_operand, plain
from symbound.language.vocabulary import letters_of

_TRANSPOSES = (("^", "⊤"), ("^", "{", "⊤", "}"), ("⊤",), ("^", "name"), ("^", "{", "name", "}"))


class Arithmetic(Operands):
    """The layer of the parser that combines operands with arithmetic operators."""

    loose_bar: Token | None = None  # a bar in this sum that was read as closing, but might be opening

    @cached_property
    def spaced(self) -> set[tuple[int, int]]:
        """The (start, end) spans of the products in which only a space separates two factors."""
        return set()

    def is_spaced(self, node: Node) -> bool:
        return node.kind == "multiply" and (node.place.start, node.place.end) in self.spaced

    def sum(self) -> Node:
        first, outer = self.position, self.loose_bar
        self.loose_bar = None
        terms: list[Node] = []
        while not terms or self.take("+", "-"):
            operator, start = self.last, self.position
            term = self.product()
            terms.append(self.node("negate", start - 1, (term,)) if terms and operator.kind == "-" else term)
        self.loose_bar = outer
        return terms[0] if len(terms) == 1 else self.node("add", first, tuple(terms))

    def product(self) -> Node:
        first, has_dot, has_gap = self.position, False, False
        factors = [self.signed()]
        while True:
            might_open = self.next.kind in STARTS or (self.next.kind == "-" and not self.loose_bar)
            if self.last.kind in ("|", "‖") and might_open:
                self.loose_bar = self.last
            start = self.position
            if operator := self.take("*", "/"):
                has_dot |= operator.text == "·"
                factor = self.signed()
                factors.append(self.node("invert", start, (factor,)) if operator.kind == "/" else factor)
            elif self.starts_factor():
                has_gap |= not self.is_attached
                factors.append(self.beside(factors, first))
            else:
                break
        if has_gap:
            self.spaced.add((self.tokens[first].place.start, self.last.place.end))
        factors = self.vocabulary.with_inner_product(factors) if has_dot else factors
        return factors[0] if len(factors) == 1 else self.node("multiply", first, tuple(factors))

    def beside(self, factors: list[Node], first: int) -> Node:
        """Parse a factor that has no operator before it, and refuse it if it is ambiguous."""
        before, token, left = self.last, self.next, factors[-1]
        between = token.place.source[before.place.end : token.place.start]
        if token.kind == "number" or "\n" in between or (left.kind == "tuple" and token.kind == "("):
            raise self.missing_operator()
        self.check_bar()
        is_attached = self.is_attached
        factor = self.signed()
        place, right = self.since(first), as_operand(factor)
        for word in (before, token):
            is_called = word is token and _head(factor).kind != "name"
            is_name = word.kind == "name" and word.text != "inf" and not is_called
            if is_name and self.vocabulary.is_word(word.text):
                raise _stray(word)
        if left.kind == "invert":
            top = plain(Node("multiply", place, tuple(factors[:-1])))
            bottom = as_operand(left.children[0])
            raise ambiguity_error(place, f"({top}/{bottom})*{right}", f"{top}/({bottom}*{right})")
        if before.kind == "number" and is_attached and token.kind == "name" and "e" in before.text.lower():
            spread = re.sub("[eE]", r"*\g<0>", before.text)
            raise ambiguity_error(place, f"{before.text}*{right}", f"{spread}*{right}")
        if before.text.isdigit() and left.kind in ("number", "negate") and token.kind == r"\frac":
            fraction = plain(_head(factor))
            if re.fullmatch("[0-9]+/[0-9]+", fraction):
                raise ambiguity_error(place, f"{before.text}*{fraction}", f"({before.text} + {fraction})")
        return factor

    def check_bar(self) -> None:
        """Refuse a|b|c|d|, where the second bar may close the first or open another."""
        earlier, bar = self.loose_bar, self.next
        if earlier is None or not earlier.text == bar.text == bar.kind:
            return
        source, name = bar.place.source, "abs" if bar.kind == "|" else "norm"
        middle = source[earlier.place.end : bar.place.start].strip()
        if not middle.startswith(("-", "−")) or self.ahead(1).kind in ("+", "-"):
            raise ambiguity_error(
                earlier.place.until(bar.place),
                f"{name}(...)*{middle}*{name}(...)",
                f"{name}(...*{name}({middle})*...)",
            )

    def signed(self, rule: Callable[[], Node] | None = None) -> Node:
        """Parse a power, or else what the rule parses, after any signs."""
        first = self.position
        if sign := self.take("+", "-"):
            operand = self.nested(lambda: self.signed(rule))
            return operand if sign.kind == "+" else self.node("negate", first, (operand,))
        return (rule or self.power)()

    def power(self) -> Node:
        first, base = self.position, self.nested(self.atom)
        if self.next.kind in ("^", "⊤") and self.take_transpose(base):
            return self.inner_product(base, first)
        if not self.take("^"):
            return base
        if self.next.kind == "{":
            exponent = self.nested(self.atom)
            if self.next.kind == "^":
                raise self.next.place.error("Syntax error: a second exponent needs brackets.")
            return self.node("power", first, (base, exponent))
        exponent = self.nested(self.signed)
        blurs = self.next.kind == "name" or (self.last.kind, self.next.kind) == ("name", "(")
        is_bare = self.last.kind in ("number", "name") and not self.next.place.text.startswith("\\")
        if blurs and is_bare and self.is_attached:
            below, above, more = as_operand(base), plain(exponent), as_operand(self.nested(self.signed))
            raise ambiguity_error(self.since(first), f"{below}^{above}*{more}", f"{below}^({above}*{more})")
        return self.node("power", first, (base, exponent))

    def take_transpose(self, base: Node) -> bool:
        """Consume a transpose, if one comes next. ^T is an ordinary exponent unless a factor follows it."""
        start, glued = self.position, self.ahead(1)
        if base.kind == "number":
            return False
        if glued.kind == "name" and glued.text in ("Tx", "Tz", f"T{base.text}") and letters_of(glued):
            self.tokens[start + 1 : start + 2] = letters_of(glued)
        for shape in (shape for shape in _TRANSPOSES if self.sees(*shape)):
            letter = self.ahead(shape.index("name")) if "name" in shape else None
            self.position += len(shape)
            if letter is None or letter.place.text == "ᵀ":
                self.take("*")
                return True
            if letter.text == "T" and self.starts_factor():
                if self.vocabulary.is_number("T"):
                    raise ambiguity_error(
                        self.since(start), f"{as_operand(base)}^T*...", f"dot({plain(base)}, ...)"
                    )
                return True
            break
        self.position = start
        return False

    def inner_product(self, left: Node, first: int) -> Node:
        right = self.nested(self.atom)
        if self.take("^"):
            power, pair = as_operand(self.nested(self.signed)), f"dot({plain(left)}, {as_operand(right)}"
            raise ambiguity_error(self.since(first), f"{pair})^{power}", f"{pair}^{power})")
        return self.node("call", first, (left, right), "dot")


def _head(factor: Node) -> Node:
    return factor.children[0] if factor.kind == "power" else factor


def _stray(word: Token) -> SymboundError:
    letters = "*".join(letter.text for letter in letters_of(word))
    other = f"{letters} for a product of letters" if 0 < len(letters) <= 4 else "brackets after a function"
    return word.place.error(
        f"Syntax error: an operator is missing beside '{word.text[:40]}'. "
        f"Write '*' if it is one name, or {other}."
    )
