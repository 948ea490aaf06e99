"""What the author of a sheet should know, though nothing failed."""

import re
from collections.abc import Iterable, Iterator

from symbound.assignments.rendering import Copy
from symbound.assignments.tasks.learning import gaps_in_task
from symbound.assignments.variants import Pool


def on_gaps(copy: Copy) -> Iterator[str]:
    """An author who wrote words of their own may have said it there."""
    for solved in copy.problems:
        for answer in solved.answers:
            item = answer.item
            if answer.result and not (item.text.text or item.question.text or solved.problem.own.text.text):
                for gap in gaps_in_task(answer.result, item.answer):
                    yield f"{item.place}: {gap}. Tell the students in the key 'text'."


def on_checks(pools: Iterable[Pool]) -> Iterator[str]:
    for pool in pools:
        if pool.unchecked:
            place = pool.problem.own.place
            yield f"{place}: verify could not check {pool.unchecked} step(s) of the solution."


def on_glyphs(files: dict[str, bytes]) -> Iterator[str]:
    texts = (content for name, content in files.items() if name.endswith(".tex"))
    codes = sorted({code for text in texts for code in re.findall(rb"\{\[\}U\+([0-9A-F]+)", text)})
    if codes:
        letters = " ".join(chr(int(code, 16)) for code in codes[:12] if chr(int(code, 16)).isprintable())
        yield f"pdflatex has no glyph for {letters or 'some characters'}, so the LaTeX has code points."
