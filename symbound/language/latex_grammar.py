"""The grammar of written answers. Each rule returns what it read as text of our own grammar."""

import re
from collections.abc import Callable

from symbound.errors import InputError
from symbound.language.latex_cursor import CONSTANTS, EPSILONS, OF_ONE, OF_SEVERAL, PieceCursor
from symbound.language.latex_tokens import Piece, ambiguous
from symbound.language.tokens import canonical_name

_CLOSING = {"(": ")", "[": "]", "{": "}", "⟮": "⟯", "⌊": "⌋", "⌈": "⌉", "|": "|", "|(": "|)", "⟦": "⟧"}
_CLOSING |= {"‖": "‖", "‖(": "‖)"}
_COMPARISONS = ("<", "<=", "=", "!=", ">=", ">")
_BRACKETS = ("(", "[", "{", "⟮")
_WRAPPERS = {"⌊": "floor", "⌈": "ceil", "|": "abs", "|(": "abs"}


class Translator(PieceCursor):
    """A recursive descent translator. The rules below `product` return text that needs no brackets."""

    def cases(self) -> str:
        """Read a sum, or "a if condition, otherwise b", or the rows of LaTeX's cases environment."""
        parts: list[str] = []
        while True:
            value = self.sum()
            if self.enclosing[-1:] == ["⟦"]:
                self.take(",")
            is_row = self.take("&")
            if not (self.take("if") or is_row or parts):
                return value
            if self.take("else") or self.next.kind in ("end", ")", "⟧"):
                self.take(";", ".")
                return f"cases({', '.join(parts)}, 0 = 0, {value})"
            parts += self.condition(), value
            while self.take(",", ";", "else"):
                pass
            if self.next.kind in ("end", ")", "⟧"):
                return f"cases({', '.join(parts)})"

    def condition(self) -> str:
        with self.inside(","):
            text = subject = self.sum()
            self.take("is")
            if parity := self.take("even", "odd"):
                text = f"{subject} {'=' if parity.kind == 'even' else '!='} 2*floor(({subject})/2)"
            while mark := self.take(*_COMPARISONS):
                text += f" {mark.kind} {self.sum()}"
            if text == subject:
                raise self.unexpected("a comparison")
            word = self.take("and", "or")
            return f"{text} {word.kind} {self.condition()}" if word else text

    def sum(self) -> str:
        text = self.product()
        while sign := self.take("+", "-"):
            text += f" {sign.kind} {self.product()}"
        return text

    def product(self) -> str:
        text = last = self.signed(self.power)
        operator = "*"
        while True:
            if mark := self.take("*", "/"):
                operator, factor = mark.kind, self.signed(self.power)
            elif not self.starts_factor():
                return text
            else:
                factor = self.beside(last)
                if operator == "/":
                    raise ambiguous(
                        f"{text} {factor}", f"({text})*{factor}", _with_divisor(text, last, factor)
                    )
            text, last = text + operator + factor, factor

    def starts_factor(self) -> bool:
        if self.next.kind in ("|", "‖"):
            return self.enclosing[-1:] != [self.next.kind]
        return self.next.kind in (*_CLOSING, "number", "name", "call", "√", *_COMMANDS)

    def beside(self, last: str) -> str:
        """Read a factor that has no operator before it, and refuse it if it is ambiguous."""
        kind, factor = self.next.kind, self.power()
        if kind == "number" and (last[0] in "0123456789." or last.isalnum()) and "^" not in factor:
            raise InputError(f"An operator is missing between {last} and {factor}.")
        if kind == r"\frac" and last.isdigit() and re.fullmatch(r"\([0-9]+/[0-9]+\)", factor):
            raise ambiguous(f"{last} {factor[1:-1]}", f"{last} + {factor[1:-1]}", f"{last}*{factor}")
        return factor

    def signed(self, rule: Callable[[], str]) -> str:
        with self.inside():
            if sign := self.take("+", "-"):
                return f"({sign.kind}{self.signed(rule)})"
            return rule()

    def power(self) -> str:
        base = self.atom()
        if self.take("!"):
            base = f"factorial({base})"
        elif self.take("%"):
            base = f"{base}e-2" if re.fullmatch("[0-9.]+", base) else f"({base}/100)"
        if not self.take("^"):
            return base
        is_bare = next(p for p in reversed(self.rest) if p.kind not in ("+", "-")).kind not in _BRACKETS
        exponent = self.signed(self.power)
        text, following = f"{base}^{exponent}", self.next
        is_exponential = base[0].isdigit() or base == "exp(1)"
        if is_bare and not following.is_spaced and is_exponential and following.kind == "name":
            raise ambiguous(text + following.text, f"{base}^({exponent}*...)", f"({text})*...")
        if is_bare and following.kind == "/" and exponent in ("1", "(-1)"):
            raise ambiguous(f"{text}/...", f"{base}^({exponent}/...)", f"({text})/...")
        return text

    def atom(self) -> str:
        if self.next.kind == "number":
            return self.number()
        if self.next.kind in _CLOSING:
            return self.group()
        if name := self.take("name"):
            return self.name(name.text)
        if call := self.take("call", "√"):
            return self.call("sqrt" if call.kind == "√" else call.text)
        if command := self.take(*_COMMANDS):
            with self.inside():
                return _COMMANDS[command.kind](self)
        raise self.unexpected("a number, a name or a bracket")

    def group(self) -> str:
        opening = self.rest.pop().kind
        with self.inside(opening):
            text = self.cases()
            if infix := self.take(r"\choose", r"\over"):
                below = self.sum()
                text = f"({text})/({below})" if infix.kind == r"\over" else f"binomial({text}, {below})"
        self.expect(_CLOSING[opening])
        if opening[0] == "‖":
            return f"norm({text}, {self.argument() if self.take('_') else 2})"
        is_bare = opening not in _WRAPPERS and text.isalnum() and opening == "{"
        return text if is_bare else f"{_WRAPPERS.get(opening, '')}({text})"

    def argument(self) -> str:
        """Read the argument of a LaTeX command. Without braces, it takes only one digit of a number."""
        digits = self.next.text
        if self.next.kind == "number" and digits.isdigit() and len(digits) > 1:
            self.rest[-1] = Piece("number", digits[1:])
            return digits[0]
        return self.atom()

    def arguments(self) -> list[str]:
        opening = self.take(*_BRACKETS)
        if opening is None:
            raise self.unexpected("arguments in brackets")
        with self.inside(","):
            items = [self.sum()]
            while self.take(","):
                items.append(self.sum())
        self.expect(_CLOSING[opening.kind])
        return items

    def name(self, stem: str) -> str:
        if stem in self.indexed:
            indices = (k if k.isalnum() else f"({k})" for k in self.indices())  # x(i + 1) is a product
            return f"{stem}({', '.join(indices)})"
        if stem == "C" and self.next.kind == "(" and self.holds(","):
            return f"binomial({', '.join(self.arguments())})"
        name = canonical_name(f"{stem}_{self.subscript()}") if self.take("_") else stem
        spellings = (name, *EPSILONS) if name in EPSILONS else (name, name.replace("_", ""))
        if known := [spelling for spelling in spellings if spelling in self.names]:
            return known[0]
        if name in CONSTANTS or self.is_open:
            return CONSTANTS.get(name, name)
        symbols = ", ".join((*self.names, *sorted(self.indexed)))
        usable = f"The symbols here are {symbols}." if symbols else "Give a number."
        raise InputError(f"'{name[:40]}' has no meaning here. {usable}")

    def indices(self) -> list[str]:
        self.take("_")
        if self.next.kind not in ("{", "["):
            return [self.atom()]
        return [index for item in self.arguments() for index in re.split(r"(?<=^[a-z])\*(?=[a-z]$)", item)]

    def call(self, spelling: str) -> str:
        if spelling == "max" and self.next.kind == "_":
            with self.inside():
                return self.series("peak")
        if spelling in OF_SEVERAL:
            return f"{OF_SEVERAL[spelling]}({', '.join(self.arguments())})"
        name = OF_ONE[spelling]
        with self.inside():
            base = self.base() if spelling in ("log", "Log") else None
            exponent = self.signed(self.argument) if self.take("^") else None
            if exponent and not exponent.isdigit():
                raise ambiguous(f"{name}^{exponent}", f"{name}(...)^{exponent}", "the inverse by its name")
            text = f"{name}({self.operand(name)})"
        text = f"({text}/log({base}))" if base else text
        return f"({text}^{exponent})" if exponent else text

    def base(self) -> str | None:
        if self.take("_"):
            return self.atom()
        is_attached = self.next.text in ("2", "10") and not self.next.is_spaced
        return self.rest.pop().text if is_attached and self.rest[-2].kind in _BRACKETS else None

    def operand(self, function: str) -> str:
        if self.next.kind in _BRACKETS:
            return _unwrapped(self.group())
        is_root = function == "sqrt"
        text = self.atom() if is_root else self.power()
        if function == "log" and text == "1" and self.take("/"):  # nobody means log(1), which is 0
            text = f"1/{self.power()}"
        runs_on = self.starts_factor() and self.next.kind not in ("call", "√")
        if (runs_on and not (is_root and self.next.is_spaced)) or (self.next.kind == "/" and not is_root):
            more = ("*" if runs_on else "/") + "..."
            raise ambiguous(
                f"{function} {text}{more}", f"{function}({text}){more}", f"{function}({text}{more})"
            )
        return text

    def fraction(self) -> str:
        return f"({self.argument()}/{self.argument()})"

    def binomial(self) -> str:
        return f"binomial({self.argument()}, {self.argument()})"

    def root(self) -> str:
        degree = self.group() if self.next.kind == "[" else None
        return f"({self.atom()}^(1/{degree}))" if degree else f"sqrt({_unwrapped(self.atom())})"

    def series(self, function: str = "sum") -> str:
        """Read a sum or a maximum over an index.

        Where limits are left out, Σ_{i≤d} starts at 0, Σ_j runs over the d coordinates, and any other index
        runs over the n points.
        """
        self.expect("_")
        is_braced = self.take("{")
        index = self.index()
        first, last = "1", "d" if index == "j" else "n"
        if is_braced and self.take("="):
            first = self.sum()
            self.expect("}")
            self.expect("^")
            last = self.atom()
        elif is_braced and function == "sum" and self.take("<="):
            first, last = "0", self.sum()
            self.expect("}")
        elif (is_braced and not self.take("}")) or not (self.is_open or last in self.names):
            raise InputError("Give the sum its first and last index.")
        self.names.append(index)
        term = self.product()
        self.names.pop()
        return f"{function}({term}, {index}, {first}, {last})"


_COMMANDS = {
    r"\frac": Translator.fraction,
    r"\binom": Translator.binomial,
    r"\sqrt": Translator.root,
    r"\sum": Translator.series,
}


def _unwrapped(atom: str) -> str:
    return atom[1:-1] if atom.startswith("(") else atom


def _with_divisor(text: str, last: str, factor: str) -> str:
    return f"{text.removesuffix(last)}({last}*{factor})"
