"""Grammar rules for operands: numbers, names, calls, brackets, bars, fractions and roots."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from symbound.language.cursor import Cursor, ambiguity_error
from symbound.language.syntax import Node
from symbound.language.tokens import Place, Token
from symbound.language.unparse import as_operand, plain
from symbound.numerics.functions import FUNCTION_NAMES, FUNCTIONS

STARTS = ("number", "name", "(", "{", "⟨", "⌊", "⌈", "√", r"\frac", r"\sqrt")
_ROUNDINGS = {"⌊": "floor", "⌈": "ceil"}
_LIKELY_FUNCTIONS = "fghFGHR"


class Operands(Cursor, ABC):
    """The layer of the parser that reads a single operand."""

    closing: ClassVar[dict[str, str]] = {
        "(": ")",
        "[": "]",
        "{": "}",
        "⟨": "⟩",
        "<": ">",
        "⌊": "⌋",
        "⌈": "⌉",
        "|": "|",
        "‖": "‖",
    }
    square_tuples = False
    has_clauses = True  # so that `a < b, c > -1` is two comparisons
    enclosing = ""  # the innermost open bracket or bar

    @abstractmethod
    def condition(self) -> Node: ...

    @abstractmethod
    def sum(self) -> Node: ...

    @abstractmethod
    def signed(self) -> Node: ...

    def starts_factor(self) -> bool:
        token = self.next
        if token.kind in ("|", "‖"):
            return token.text[1:] == "(" or (token.text == token.kind != self.enclosing)
        if self.sees("<", "name", ",", "name", ">"):
            return not self.has_clauses or self.ahead(5).kind not in (*STARTS, "+", "-", "|", "‖", "[")
        return token.kind in STARTS

    def inside(self, rule: Callable[[], Node], is_list: bool = False) -> tuple[Node, ...]:
        """Parse what stands between the next token, an opening bracket or bar, and the closing one."""
        outer, opening = self.enclosing, self.next.kind
        self.enclosing, self.position = opening, self.position + 1
        items = [rule()]
        while is_list and self.take(","):
            items.append(rule())
        if self.next.text in ("|(", "‖("):
            raise self.unexpected("a closing bar")
        self.expect(self.closing[opening])
        self.enclosing = outer
        return tuple(items)

    def atom(self) -> Node:
        first, token = self.position, self.next
        if self.take("number"):
            return self.node("number", first, text=token.text)
        if self.take("name"):
            return self.named(first)
        if self.take("√"):
            return self.node("call", first, (self.operand("sqrt", first),), "sqrt")
        if self.take(r"\frac"):
            top, bottom = self.argument(), self.argument()
            return self.quotient(top, bottom, first)
        if self.take(r"\sqrt"):
            return self.root(first)
        if token.text in ("|", "‖", "|(", "‖("):
            return self.barred()
        if token.kind in ("⟨", "<"):
            pair = self.inside(self.sum, is_list=True)
            if len(pair) != 2:
                raise self.since(first).error("An inner product has two vectors, as in <w, x>.")
            return self.node("call", first, pair, "dot")
        if token.kind == "{":
            return self.inside(self.sum)[0]
        if token.kind in _ROUNDINGS:
            return self.node("call", first, self.inside(self.sum), _ROUNDINGS[token.kind])
        if token.kind == "(" or (token.kind == "[" and self.square_tuples):
            items = self.inside(self.condition, is_list=True)
            return items[0] if len(items) == 1 and token.kind == "(" else self.node("tuple", first, items)
        raise self.unexpected("a number, a name or '('")

    def named(self, first: int) -> Node:
        token = self.last
        name, opening = token.text, self.next.kind
        is_enclosed = (opening == "{" and name in FUNCTION_NAMES) or (opening, name) == ("[", "indicator")
        if is_enclosed or (opening == "(" and not self.is_coefficient(name)):
            call = self.node_of_call(first, self.inside(self.condition, is_list=True))
            if self.last.place.text == "}" and self.next.kind == "^":  # such braces are not printed
                raise ambiguity_error(call.place, f"{plain(call)}^...", f"{plain(call)[:-1]}^...)")
            return call
        if name in FUNCTIONS and self.starts_factor():
            return self.node_of_call(first, (self.operand(name, first),))
        if name in FUNCTIONS and (exponent := self.power_of_function(name)):
            call = self.node_of_call(first, (self.operand(name, first),))
            return self.node("power", first, (call, exponent))
        if name in FUNCTION_NAMES and token.place.text.startswith("\\"):
            raise self.unexpected(f"the argument of {name}, in brackets")
        return self.node("name", first, text=name)

    def node_of_call(self, first: int, arguments: tuple[Node, ...]) -> Node:
        return self.node("call", first, arguments, self.tokens[first].text)

    def is_coefficient(self, name: str) -> bool:
        """Whether a name before a bracket is a factor, as in a (x + 1). In w(1) and f(x) it never is."""
        is_letter = re.fullmatch("[A-Za-z][0-9]*", name) and name[0] not in _LIKELY_FUNCTIONS
        if not (self.vocabulary.is_number(name) or (is_letter and not self.is_attached)):
            return False
        depth, has_sum = 0, False
        for index in range(self.position, len(self.tokens)):
            kind = self.tokens[index].kind
            depth += (kind in ("(", "{", "⟨")) - (kind in (")", "}", "⟩"))
            if depth == 0 or (depth == 1 and kind == ","):
                break
            has_sum |= depth == 1 and kind in ("+", "-") and index > self.position + 1
        return has_sum and depth == 0

    def power_of_function(self, name: str) -> Node | None:
        """Parse the 2 of sin^2 x. Return None if no argument follows: sin then names a number."""
        start = self.position
        if not self.take("^"):
            return None
        shapes = [("number",), ("-", "number"), ("{", "number", "}"), ("{", "-", "number", "}")]
        for shape in (shape for shape in shapes if self.sees(*shape)):
            number = self.ahead(shape.index("number"))
            self.position += len(shape)
            if self.starts_factor() and "-" in shape:
                raise ambiguity_error(self.since(start - 1), f"1/{name}(...)", "the inverse by its own name")
            if self.starts_factor():
                return Node("number", number.place, text=number.text)
            break
        self.position = start
        return None

    def operand(self, function: str, first: int) -> Node:
        """Parse a function's argument, which may lack brackets (sin x). Refuse it if its end is unclear."""
        is_enclosed, is_root = self.next.kind in ("(", "{"), self.tokens[first].kind == "√"
        operand = self.nested(self.atom)
        mark = self.next.kind if self.next.kind in (("^",) if is_root else ("^", "*", "/")) else ""
        following = self.ahead(len(mark))
        is_apart = following.text in FUNCTION_NAMES or following.kind in ("√", r"\sqrt")
        runs_on = mark or (self.starts_factor() and (self.is_attached or not is_root))
        if is_enclosed or not runs_on or (is_apart and mark != "^"):
            return operand
        self.position += len(mark)
        more = (mark or "*") + as_operand(self.nested(self.signed))
        text = as_operand(operand)
        raise ambiguity_error(self.since(first), f"{function}({text}){more}", f"{function}({text}{more})")

    def argument(self) -> Node:
        """Parse the argument of a LaTeX command, which is one character if it has no braces."""
        token, first = self.next, self.position
        if digit := self.take_digit():
            return self.node("number", first, text=digit)
        if token.kind in ("name", "number") and not re.match(r".$|._|\\", token.place.text):
            raise token.place.error(r"Put each argument in braces, as in \frac{a}{b}.")
        return self.node("name", first, text=token.text) if self.take("name") else self.nested(self.atom)

    def take_digit(self) -> str:
        """Consume the first digit of a whole number that has several."""
        token = self.next
        if not (token.kind == "number" and token.text.isdigit() and len(token.text) > 1):
            return ""
        source, start, end = token.place.source, token.place.start, token.place.end
        self.tokens[self.position : self.position + 1] = [
            Token("number", token.text[0], Place(source, start, start + 1)),
            Token("number", token.text[1:], Place(source, start + 1, end)),
        ]
        return self.expect("number").text

    def root(self, first: int) -> Node:
        degree = self.inside(self.sum)[0] if self.next.kind == "[" else None
        radicand = self.radicand()
        if degree is None:
            return self.node("call", first, (radicand,), "sqrt")
        one = Node("number", degree.place, text="1")
        return self.node("power", first, (radicand, self.quotient(one, degree, first)))

    def radicand(self) -> Node:
        return self.argument()

    def norm_order(self) -> Node:
        """Parse the p of ‖w‖_p. A name there is never called, even if a bracket follows it."""
        token = self.take("name")
        return Node("name", token.place, text=token.text) if token else self.nested(self.atom)

    def barred(self) -> Node:
        first, is_norm = self.position, self.next.kind == "‖"
        (inside,) = self.inside(self.sum)
        place = self.since(first)
        if inside.text == "abs" and place.text == f"|{inside.place.text}|" and inside.place.text[0] == "|":
            inside, is_norm = inside.children[0], True
        exponent = None
        if self.enclosing != "|" and self.sees("^", "number", "_"):  # as in ||w||^2_2
            self.take("^")
            exponent = self.atom()
        if self.take("_") or (is_norm and self.next.text == "inf"):
            p = self.norm_order()
        elif is_norm:
            p = Node("number", place, text="2")
        else:
            return self.node("call", first, (inside,), "abs")
        norm = self.node("call", first, (inside, p), "norm")
        return self.node("power", first, (norm, exponent)) if exponent else norm

    def quotient(self, top: Node, bottom: Node, first: int) -> Node:
        is_product = top.kind == "multiply" and all(child.kind != "invert" for child in top.children)
        factors = top.children if is_product else (top,)
        return self.node("multiply", first, (*factors, self.node("invert", first, (bottom,))))
