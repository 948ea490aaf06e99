"""A derivation that prints itself, in a terminal and in Jupyter."""

from dataclasses import dataclass

from symbound.derivation.markdown_writer import MarkdownWriter
from symbound.derivation.outline import outline
from symbound.derivation.steps import DerivationContent
from symbound.derivation.text_writer import TextWriter


@dataclass(frozen=True)
class Derivation(DerivationContent):
    """A sequence of steps with its title, givens and remarks. `str` gives the worked solution."""

    def __str__(self) -> str:
        return TextWriter().write(outline(self))

    def _repr_markdown_(self) -> str:
        return MarkdownWriter().write(outline(self))

    __repr__ = __str__
