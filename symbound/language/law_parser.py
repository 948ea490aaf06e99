"""The dialect in which distributions are declared."""

from symbound.language.formula_grammar import Parser
from symbound.language.syntax import Node


class LawParser(Parser):
    """Parses a distribution as a formula with two more kinds of atom: Uniform{...} and {value: mass}.

    A mixture is parsed as a sum, and a product of distributions as a power.
    """

    has_clauses = False

    def clause(self) -> list[Node]:
        first = self.position
        names = self.listing(self.variable)
        subject = names[0] if len(names) == 1 else self.node("tuple", first, names, "each")
        if self.take("~"):
            return [self.node("follows", first, (subject, self.sum()))]
        if len(names) > 1:
            raise self.unexpected("'~' and a law")
        if not self.take("="):
            raise self.unexpected("'~' and a law, or '=' and a formula")
        return [self.node("defined", first, (subject, self.condition()))]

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
