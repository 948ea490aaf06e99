"""The dialect in which students write answers: words run together, and LaTeX's sums, cases and binomials.

Nothing is evaluated here. Ambiguous text is refused, and the error shows both readings.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import ClassVar

from symbound.errors import InputError
from symbound.language.answer_tokens import (
    CONSTANTS,
    EPSILONS,
    OTHER_FUNCTIONS,
    UNARY_FUNCTIONS,
    ambiguous,
    split_word,
)
from symbound.language.formula_grammar import Parser
from symbound.language.operands import STARTS
from symbound.language.syntax import Node
from symbound.language.tokens import Token, canonical_name
from symbound.language.unparse import as_operand, plain

BRACKETS = ("(", "[", "{", "⟮")
_STARTS = (*STARTS, *BRACKETS, "⟦", "call", r"\binom", r"\sum")


class AnswerGrammar(Parser):
    """A parser for answers that use only `names`, so BC means B*C.

    If x is `indexed`, x_{i,j} is parsed as a call of x.
    """

    has_clauses = False
    closing: ClassVar = Parser.closing | {"⟮": "⟯", "⟦": "⟧"}

    def __init__(self, tokens: list[Token], names: Collection[str], indexed: Collection[str]) -> None:
        super().__init__(tokens)
        self.names, self.indexed = list(names), indexed

    @property
    def next(self) -> Token:
        """The next token. A word is split only when reached, since a sum may have added an index by then."""
        if (word := self.ahead(0)).kind == "word":
            self.tokens[self.position : self.position + 1] = split_word(
                word, self.ahead(1), self.names, self.indexed
            )
        return self.ahead(0)

    def expect(self, *kinds: str) -> Token:
        if token := self.take(*kinds):
            return token
        raise self.unexpected("nothing more" if kinds[0] == "end" else repr(kinds[0]))

    def unexpected(self, wanted: str) -> InputError:
        found = "the text ends" if self.next.kind == "end" else f"found {self.next.text[:20]!r}"
        return InputError(f"Expected {wanted}, but {found}.")

    def call(self, first: int, function: str, *arguments: Node) -> Node:
        return self.node("call", first, arguments, function)

    def literal(self, text: str) -> Node:
        return Node("number", self.last.place, text=text)

    def always(self) -> Node:
        """Return a condition that is always true, for the last case of a piecewise answer."""
        return Node("compare", self.last.place, (self.literal("0"), self.literal("0")), "=")

    def item(self, rule: Callable[[], Node]) -> Node:
        """Parse an item of a list. There a comma separates items, and is never part of a number."""
        outer, self.enclosing = self.enclosing, ","
        node = rule()
        self.enclosing = outer
        return node

    def arguments(self) -> tuple[Node, ...]:
        if self.next.kind not in BRACKETS:
            raise self.unexpected("arguments in brackets")
        return self.inside(lambda: self.item(self.sum), is_list=True)

    def holds(self, *marks: str) -> bool:
        """Whether any of the marks stands directly inside the bracket that comes next."""
        depth = 0
        for token in self.tokens[self.position :]:
            depth += (token.kind == "(") - (token.kind == ")")
            if depth == 0 or (depth == 1 and token.kind in marks):
                return depth == 1
        return False

    def cases(self) -> Node:
        """Parse a sum, or "a if condition, otherwise b", or the rows of LaTeX's cases environment."""
        first, parts = self.position, list[Node]()
        while True:
            value = self.sum()
            if self.enclosing == "⟦":
                self.take(",")
            is_row = self.take("&")
            if self.sees("else", "if"):
                self.take("else")
            if not (self.take("if") or is_row or parts):
                return value
            if self.take("else") or self.next.kind in ("end", ")", "⟧"):
                self.take(";", ".")
                return self.call(first, "cases", *parts, self.always(), value)
            parts += self.item(self.condition), value
            while self.take(",", ";", "else"):
                pass
            if self.next.kind in ("end", ")", "⟧"):
                return self.call(first, "cases", *parts)

    def comparison(self) -> Node:
        first, found = self.position, super().comparison()
        if found.kind == "compare":
            return found
        self.take("is")
        if not (parity := self.take("even", "odd")):
            raise self.unexpected("a comparison")
        half = self.quotient(found, self.literal("2"), first)
        even = self.node("multiply", first, (self.literal("2"), self.call(first, "floor", half)))
        return self.node("compare", first, (found, even), "=" if parity.kind == "even" else "!=")

    def starts_factor(self) -> bool:
        return super().starts_factor() if self.next.kind in ("|", "‖") else self.next.kind in _STARTS

    def beside(self, factors: list[Node], first: int) -> Node:
        """Parse a factor that follows with no operator, as in 2x, and refuse it if that is ambiguous."""
        kind, left, is_bare = self.next.kind, factors[-1], self.last.kind in ("number", "name")
        factor, last = self.power(), left.children[0] if left.kind == "invert" else left
        is_simple = last.kind in ("number", "name") or _base(last).kind == "number"
        if kind == "number" and is_simple and (is_bare or last.kind == "power") and factor.kind != "power":
            raise InputError(f"An operator is missing between {plain(last)} and {plain(factor)}.")
        if kind == r"\frac" and plain(last).isdigit() and re.fullmatch("[0-9]+/[0-9]+", plain(factor)):
            whole, fraction = plain(last), plain(factor)
            raise ambiguous(f"{whole} {fraction}", f"{whole} + {fraction}", f"{whole}*({fraction})")
        if left.kind == "invert":
            top, bottom = plain(self.node("multiply", first, tuple(factors[:-1]))), as_operand(last)
            right = as_operand(factor)
            raise ambiguous(
                f"{top}/{bottom} {right}", f"({top}/{bottom})*{right}", f"{top}/({bottom}*{right})"
            )
        return factor

    def power(self) -> Node:
        first, is_number = self.position, self.next.kind == "number"
        base = self.nested(self.atom)
        if self.take("!"):
            base, is_number = self.call(first, "factorial", base), False
        elif self.take("%"):
            is_plain = is_number and re.fullmatch("[0-9.]+", base.text)
            base = (
                self.literal(f"{base.text}e-2")
                if is_plain
                else self.quotient(base, self.literal("100"), first)
            )
        if not self.take("^"):
            return base
        opening = next(token for token in self.tokens[self.position :] if token.kind not in ("+", "-"))
        exponent = self.nested(self.signed)
        power = self.node("power", first, (base, exponent))
        if opening.kind not in BRACKETS:
            text, below, above = plain(power), as_operand(base), plain(exponent)
            if self.next.kind == "name" and self.is_attached and (is_number or below == "exp(1)"):
                raise ambiguous(text + self.next.text, f"{below}^({above}*...)", f"({text})*...")
            if self.next.kind == "/" and above in ("1", "-1"):
                raise ambiguous(f"{text}/...", f"{below}^({above}/...)", f"({text})/...")
        return power

    def atom(self) -> Node:
        first = self.position
        if self.next.kind == "number":
            return self.number()
        if self.next.kind in (*BRACKETS, "⟦"):
            return self.inside(self.group)[0]
        if call := self.take("call", "√"):
            return self.function("sqrt" if call.kind == "√" else call.text, first)
        if self.take(r"\binom"):
            return self.call(first, "binomial", self.argument(), self.argument())
        if self.take(r"\sum"):
            return self.series("sum", first)
        if not self.starts_factor() and self.next.text not in ("|", "‖"):
            raise self.unexpected("a number, a name or a bracket")
        return super().atom()

    def group(self) -> Node:
        first, top = self.position, self.cases()
        if self.take(r"\over"):
            return self.quotient(top, self.sum(), first)
        return self.call(first, "binomial", top, self.sum()) if self.take(r"\choose") else top

    def number(self) -> Node:
        """Parse a number, which may have a decimal comma or commas between its thousands."""
        text = self.expect("number").text
        if re.fullmatch("[0-9]+e[+-]1", text):
            raise ambiguous(text, text.replace("e", "*e"), text.replace("e", "*10^"))
        while self.sees(",", "number") and self.enclosing != ",":
            for _ in range(2):
                if not self.is_attached:
                    raise InputError("This is a list. Give one value.")
                text += self.expect(",", "number").text
        if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", text):
            raise ambiguous(text, text.replace(",", ""), text.replace(",", "."))
        if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?", text):
            text = text.replace(",", "")
        if text.count(",") + text.count(".") > 1 or re.search("[eE].*,", text):
            raise InputError(f"'{text[:40]}' is not a number.")
        return self.literal(text.replace(",", "."))

    def argument(self) -> Node:
        return self.literal(digit) if (digit := self.take_digit()) else self.nested(self.atom)

    norm_order = argument

    def radicand(self) -> Node:
        return self.nested(self.atom)

    def named(self, first: int) -> Node:
        stem = self.last.text
        if stem in self.indexed:
            return self.call(first, stem, *self.indices())
        if stem == "C" and self.next.kind == "(" and self.holds(","):
            return self.call(first, "binomial", *self.arguments())
        name = canonical_name(f"{stem}_{self.subscript()}") if self.take("_") else stem
        spellings = (name, *EPSILONS) if name in EPSILONS else (name, name.replace("_", ""))
        if known := [spelling for spelling in spellings if spelling in self.names]:
            return self.node("name", first, text=known[0])
        if name in CONSTANTS:
            is_e = CONSTANTS[name] == "e"
            return (
                self.call(first, "exp", self.literal("1"))
                if is_e
                else self.node("name", first, text=CONSTANTS[name])
            )
        symbols = ", ".join((*self.names, *sorted(self.indexed)))
        usable = f"The symbols here are {symbols}." if symbols else "Give a number."
        raise InputError(f"'{name[:40]}' has no meaning here. {usable}")

    def take_unsplit(self, *kinds: str) -> str:
        """Consume the next token if it is of one of these kinds, and leave a word whole."""
        if self.ahead(0).kind not in kinds:
            return ""
        self.position += 1
        return self.last.text

    def subscript(self) -> str:
        if text := self.take_unsplit("word", "number"):
            return text
        self.expect("{")
        while part := self.take_unsplit("word", "number", ","):
            text += part.replace(",", "_")
        self.expect("}")
        return text

    def indices(self) -> list[Node]:
        self.take("_")
        if self.next.kind not in ("{", "["):
            return [self.nested(self.atom)]
        items = self.arguments()  # in x_{ij}, two letters side by side are two indices
        return [each for item in items for each in (item.children if _are_two_letters(item) else (item,))]

    def function(self, spelling: str, first: int) -> Node:
        if spelling == "max" and self.next.kind == "_":
            return self.series("peak", first)
        if spelling in OTHER_FUNCTIONS:
            return self.call(first, OTHER_FUNCTIONS[spelling], *self.arguments())
        name, base = UNARY_FUNCTIONS[spelling], self.base() if spelling in ("log", "Log") else None
        exponent = self.signed(self.argument) if self.take("^") else None
        if exponent and not (power := plain(exponent)).isdigit():
            raise ambiguous(f"{name}^{power}", f"{name}(...)^{power}", "the inverse by its name")
        call = self.call(first, name, self.operand(name, first))
        call = self.quotient(call, self.call(first, "log", base), first) if base else call
        return self.node("power", first, (call, exponent)) if exponent else call

    def base(self) -> Node | None:
        """Parse the base of a logarithm, as in log_2 and log10(...)."""
        if self.take("_"):
            return self.nested(self.atom)
        is_base = self.next.text in ("2", "10") and self.is_attached and self.ahead(1).kind in BRACKETS
        return self.literal(self.expect("number").text) if is_base else None

    def operand(self, function: str, first: int) -> Node:
        is_root = function == "sqrt"
        if self.next.kind in BRACKETS:
            return self.nested(self.atom)
        found = self.nested(self.atom if is_root else self.power)
        if function == "log" and plain(found) == "1" and self.take("/"):  # nobody means log(1), which is 0
            found = self.quotient(found, self.nested(self.power), first)
        runs_on = self.starts_factor() and self.next.kind not in ("call", "√")
        if (runs_on and (self.is_attached or not is_root)) or (self.next.kind == "/" and not is_root):
            text, more = plain(found), ("*" if runs_on else "/") + "..."
            raise ambiguous(
                f"{function} {text}{more}", f"{function}({text}){more}", f"{function}({text}{more})"
            )
        return found

    def series(self, function: str, start: int) -> Node:
        """Parse a sum or a maximum over an index.

        Where limits are left out, Σ_{i≤d} starts at 0, Σ_j runs over the d coordinates, and any other index
        runs over the n points.
        """
        self.expect("_")
        is_braced, letter = self.take("{"), self.take_unsplit("word", "name")
        if len(letter) != 1:
            raise InputError("The index of a sum must be one letter.")
        index = self.node("name", start, text=letter)
        first, last = self.literal("1"), replace(index, text="d" if letter == "j" else "n")
        if is_braced and self.take("="):
            first = self.sum()
            self.expect("}")
            self.expect("^")
            last = self.nested(self.atom)
        elif is_braced and function == "sum" and self.take("<="):
            first, last = self.literal("0"), self.sum()
            self.expect("}")
        elif (is_braced and not self.take("}")) or last.text not in self.names:
            raise InputError("Give the sum its first and last index.")
        self.names.append(letter)
        term = self.product()
        self.names.pop()
        return self.call(start, function, term, index, first, last)


def _base(node: Node) -> Node:
    return node.children[0] if node.kind == "power" else node


def _are_two_letters(node: Node) -> bool:
    return re.fullmatch(r"[a-z]\*[a-z]", plain(node)) is not None
