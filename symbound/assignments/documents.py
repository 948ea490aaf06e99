"""Render every handout and its solutions in each format."""

import os
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

from symbound.assignments.figures import Figures
from symbound.assignments.markup import Latex, Markdown
from symbound.assignments.problem_file import Source
from symbound.assignments.rendering import Copy, Renderer
from symbound.assignments.roster import slug
from symbound.derivation.files import compile_pdf
from symbound.errors import UnsupportedError


def documents(
    source: Source, copies: Sequence[Copy], formats: Collection[str], advance: Callable[[], None]
) -> dict[str, bytes]:
    """Return the content of each handout, solution and figure, by file name."""
    figures = Figures(slug(source.path.stem) or "sheet")
    latex = Renderer(source, Latex(source.style), f"{source.document_class}.tex", figures)
    markdown = Renderer(source, Markdown(source.style), "sheet.md", figures)

    def texts(renderer: Renderer) -> dict[str, str]:
        sides = (("", False), ("-solutions", True))
        return {copy.stem + end: renderer.document(copy, solved) for copy in copies for end, solved in sides}

    typed = texts(latex) if {"latex", "pdf"} & set(formats) else {}
    files = {f"{name}.tex": text.encode() for name, text in typed.items() if "latex" in formats}
    if "markdown" in formats:
        files |= {f"{name}.md": text.encode() for name, text in texts(markdown).items()}

    def typeset(name: str) -> bytes:
        used = {picture: content for picture, content in figures.files.items() if picture in typed[name]}
        try:
            return compile_pdf(typed[name], used)
        except UnsupportedError as error:
            raise UnsupportedError(
                f"{name}.pdf: ", error.pieces, " (--format latex does that.) Nothing was written."
            ) from None

    if "pdf" in formats:
        workers = ThreadPoolExecutor(os.cpu_count())
        try:
            for name, content in zip(typed, workers.map(typeset, typed)):
                files[f"{name}.pdf"] = content
                advance()
        finally:
            workers.shutdown(cancel_futures=True)
    return files | figures.files
