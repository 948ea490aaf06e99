"""Tokens to a syntax tree, by recursive descent: conditions, sets and laws, and the ways in."""

import re
from collections.abc import Callable
from dataclasses import replace

from symbound.language.arithmetic import Arithmetic
from symbound.language.cursor import two_readings
from symbound.language.plain import as_operand, plain
from symbound.language.sizes import check_sizes
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.tokens import Token, tokenize
from symbound.language.vocabulary import Vocabulary, letters_of

_COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")
_TITLE = re.compile(r"(?:[fghkKcCL]|ell)(?:[0-9]+|_\w+)?")


def parse_formula(source: str, vocabulary: Vocabulary | None = None) -> Node:
    vocabulary = vocabulary or Vocabulary()
    parser = _Parser(vocabulary.separated(_on_one_line(source)), vocabulary)
    parser.has_clauses = False
    parser.skip_title()
    formula = parser.condition()
    parser.expect("end")
    check_sizes(formula)
    return formula


def parse_list(source: str) -> tuple[Node, ...]:
    """Formulas split by commas, with or without square brackets around them all."""
    parser = _Parser(_on_one_line(source))
    parser.square_tuples = True
    items = parser.listing(parser.condition)
    parser.expect("end")
    if len(items) == 1 and items[0].kind == "tuple" and items[0].place.text.endswith("]"):
        items = items[0].children
    check_sizes(*items)
    return parser.listed(items)


def parse_clauses(source: str, vocabulary: Vocabulary | None = None) -> tuple[Node, ...]:
    """Conditions split by `;`. In `a, b in R` the subject is a tuple whose text is "each"."""
    parser = _Parser(tokenize(source), vocabulary)
    return parser.clauses(lambda: _share_predicates(parser.listing(parser.condition)))


def parse_laws(source: str) -> tuple[Node, ...]:
    """The clauses of a distribution, such as `x ~ Normal(0, 1); y = 2*x`."""
    parser = _LawParser(Vocabulary().separated(tokenize(source)))
    clauses = parser.clauses(lambda: [parser.clause()])
    variables = {name for clause in clauses for name in clause.children[0].names()}
    for clause in clauses:
        if clause.kind == "defined":
            check_glued(clause.children[1], variables)
    return clauses


def check_glued(formula: Node, variables: set[str]) -> None:
    """Where any new name is a constant, refuse one such as `ax`, which ends in a variable."""
    for name, use in formula.names().items():
        letters = [letter.text for letter in letters_of(Token("name", name, use.place))]
        if name not in variables and len(letters) == 2 and letters[1] in variables:
            raise two_readings(use.place, "*".join(letters), f"{'_'.join(letters)} for one name")


def _on_one_line(source: str) -> list[Token]:
    return [token for token in tokenize(source) if token.kind != "\n"]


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


def _is_end(node: Node) -> bool:
    """Whether this is plainly the lower end of a range, as in -B <= 2 w <= B."""
    return node.kind == "negate" or not node.names()


class _Parser(Arithmetic):
    def skip_title(self) -> None:
        """A leading `f(x) =` or `x ↦`."""
        if self.sees("name", "↦") and self.next.text in self.vocabulary.inputs:
            self.position += 2
        elif self.sees("name", "(", "name") and _TITLE.fullmatch(self.next.text):
            variable, end = self.ahead(2).text, 3
            while self.ahead(end).kind in (",", ";", "name"):
                end += 1
            is_input = not self.vocabulary.inputs.isdisjoint((variable, variable.removesuffix("1")))
            end += self.ahead(end + 1).kind == ":"
            is_closed = self.ahead(end).kind in (")", ":") and self.ahead(end + 1).kind == "="
            if is_closed and (is_input or variable in ("f", "y")):
                self.position += end + 2

    def clauses(self, rule: Callable[[], list[Node]]) -> tuple[Node, ...]:
        found: list[Node] = []
        while self.next.kind != "end":
            if not self.take(";", "\n"):
                found += rule()
                if self.next.kind != "end":
                    self.expect(";", "\n")
        check_sizes(*found)
        return tuple(found)

    def listed(self, items: tuple[Node, ...]) -> tuple[Node, ...]:
        """In a list, `a b` may lack a comma as well as a `*`."""
        for item in (part for row in items for part in (row.children if row.kind == "tuple" else [row])):
            if self.is_spaced(item) and item.children[0].kind != "multiply":
                raise two_readings(item.place, plain(item), "a list with commas")
        return items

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
        for middle in (
            operands[1:-1] if self.has_clauses and operators[1:] and not _is_end(operands[0]) else ()
        ):
            if any(map(self.is_spaced, (middle, *middle.children))):
                raise two_readings(middle.place, "'*' for a product", "';' between two clauses")
        return self.node("compare", first, tuple(operands), " ".join(operators)) if operators else operands[0]

    def domain(self) -> Node:
        first = self.position
        base = self.base_domain()
        if not self.take("^"):
            return base
        closing = {"{": "}", "(": ")"}[opening.kind] if (opening := self.take("{", "(")) else None
        if not (token := self.take("number", "name")) or (closing and not self.take(closing)):
            raise self.unexpected("a dimension, such as 3 or d")
        return self.node("product", first, (base, Node(token.kind, token.place, text=token.text)))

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
        items = self.elements()
        if not word and self.take(".."):
            self.take(",")
            items += (self.sum(),)
            self.expect("}")
            if not _counts_up(items[:-1]):
                raise self.since(first).error(
                    "A range rises by 1, as in {1..9}. List other elements in full."
                )
            return self.node("integers", first, (items[0], items[-1]))
        self.expect("}")
        return self.node("hull" if word else "set", first, items)

    def elements(self) -> tuple[Node, ...]:
        """Of a set, up to its end or its dots."""
        items: list[Node] = []
        while not items or (self.take(",") and self.next.kind != ".."):
            if self.take("±"):
                item = self.product()
                items += parse_formula(f"-{as_operand(item)}"), item  # so that its text is a formula too
            else:
                items.append(self.sum())
        return self.listed(tuple(items))


def _counts_up(items: tuple[Node, ...]) -> bool:
    if len(items) == 1:
        return True
    numbers = [int(text) for text in map(plain, items) if re.fullmatch("-?[0-9]{1,15}", text)]
    return bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(items)))


class _LawParser(_Parser):
    """A law is read as a formula with two more kinds of atom: a mixture is a sum, and a product a power."""

    has_clauses = False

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
        if self.next.kind != "{" or self.last.kind in ("^", "_", "}", "]", "name", r"\frac", r"\sqrt"):
            return super().atom()
        pairs = self.inside(self.mass, is_list=True)
        return self.node("masses", first, tuple(part for pair in pairs for part in pair.children))

    def mass(self) -> Node:
        first, value = self.position, self.sum()
        if not self.take(":"):
            raise self.unexpected("':' and a probability (for equal ones, write Uniform{...})")
        return self.node("tuple", first, (value, self.sum()))
