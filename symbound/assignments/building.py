"""The public function: from a problem file to handouts, their solutions and the answer key."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from symbound import limits
from symbound.assignments.figures import Figures
from symbound.assignments.markup import Latex, Markdown
from symbound.assignments.publishing import Folder
from symbound.assignments.rendering import Copy, Renderer
from symbound.assignments.roster import Student, read_roster, slug
from symbound.assignments.solving import Solved
from symbound.assignments.source import Source, read_source
from symbound.assignments.tasks import gaps_in_task
from symbound.assignments.variants import deal, pool_for
from symbound.checking.grading.keys import KeyRow, key_text
from symbound.derivation.files import compile_pdf, has_tex
from symbound.errors import InputError, UnsupportedError
from symbound.numerics.progress import progress_bar

FORMATS = ("latex", "markdown", "pdf")


@dataclass(frozen=True)
class Built:
    files: tuple[Path, ...]
    notes: tuple[str, ...]  # what the author should know, though nothing failed


def sheet(
    path: str | PathLike[str],
    output: str | PathLike[str] | None = None,
    *,
    variants: int | None = None,
    roster: str | PathLike[str] | None = None,
    seed: int | None = None,
    formats: Collection[str] | None = None,
    exam: bool = False,
    force: bool = False,
    progress: bool = True,
) -> Built:
    """Solve and verify each problem of a TOML file, and write the sheet into the folder `output`.

    That is the file's own folder by default. `variants` or a `roster` gives each student other numbers.
    `formats` picks among "latex", "markdown" and "pdf"; by default all, where TeX is installed. Without
    `force`, no file is replaced unless an earlier run wrote it and it is unchanged.
    """
    source, notes = read_source(Path(path)), []
    if seed is not None and type(seed) is not int:
        raise InputError("seed must be a whole number.")
    source = replace(source, seed=source.seed if seed is None else seed)
    source = replace(source, document_class="exam") if exam else source
    if formats is None and not has_tex():
        formats, notes = ("latex", "markdown"), ["There are no PDFs, since pdflatex is not installed."]
    formats = _formats(formats)
    students = None if roster is None else read_roster(Path(roster))
    count, stem = _count(variants, students), source.path.stem
    inputs = [*source.inputs, *([Path(roster)] if roster else [])]
    folder = Folder(source.path.parent if output is None else Path(output), stem, inputs, force)
    names = _names(stem, count, students, is_single=variants is None and students is None)
    suffixes = [suffix for name, suffix in zip(FORMATS, (".tex", ".md", ".pdf")) if name in formats]
    folder.check(
        [name + end + suffix for name, _ in names for end in ("", "-solutions") for suffix in suffixes]
    )

    wanted = [count if problem.ranges else 1 for problem in source.problems]
    with progress_bar("Sheets", progress) as report:
        advance = _counter(report, sum(wanted) + 2 * count * ("pdf" in formats))
        pools = [pool_for(problem, k, source.seed, advance) for problem, k in zip(source.problems, wanted)]
        sheets, shared = deal(source, pools, count)
        people = students or [Student("")] * count
        copies = [
            Copy(name, number, str(who), own) for (name, number), who, own in zip(names, people, sheets)
        ]
        files = _documents(source, copies, formats, advance)
    files[f"{stem}-key.csv"] = key_text(_key_rows(copies, people)).encode("utf-8-sig")
    folder.publish(files)
    notes += (*shared, *_on_gaps(copies[0]))
    notes += (
        f"{pool.problem.own.place}: verify could not check {pool.unchecked} step(s) of the solution."
        for pool in pools
        if pool.unchecked
    )
    return Built(tuple(folder.path / name for name in sorted(files)), (*notes, *_on_glyphs(files)))


def _formats(formats: Collection[str] | None) -> Collection[str]:
    chosen = FORMATS if formats is None else [formats] if isinstance(formats, str) else list(formats)
    if not chosen or not all(name in FORMATS for name in chosen):
        raise InputError(f"The formats of a sheet are {', '.join(FORMATS)}.")
    if "pdf" in chosen and not has_tex():
        raise UnsupportedError("A PDF needs pdflatex, which is not installed. Install TeX, or ask for latex.")
    return chosen


def _count(variants: int | None, students: list[Student] | None) -> int:
    if students is not None and variants is not None:
        raise InputError("Give variants or a roster, not both.")
    count = len(students) if students else 1 if variants is None else variants
    if type(count) is not int or not 1 <= count <= limits.VARIANTS:
        raise InputError(f"The number of variants must be a whole number from 1 to {limits.VARIANTS:,}.")
    return count


def _names(stem: str, count: int, students: list[Student] | None, is_single: bool) -> list[tuple[str, str]]:
    """For each copy, the stem of its files and its number."""
    if is_single:
        return [(stem, "")]
    # A student called Solutions must not take the name of another file.
    ends = [slug(each.name or each.id).lower().replace("solutions", "") for each in students or ()] or [
        ""
    ] * count
    return [(f"{stem}-{k:03}-{end}".rstrip("-"), str(k)) for k, end in enumerate(ends, 1)]


def _counter(report: Callable[[float], None], total: int) -> Callable[[], None]:
    done = iter(range(1, total + 1))
    return lambda: report(next(done) / total)


def _documents(
    source: Source, copies: Sequence[Copy], formats: Collection[str], advance: Callable[[], None]
) -> dict[str, bytes]:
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
                f"{name}.pdf: {error} (--format latex does that.) Nothing was written."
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


def _key_rows(copies: Sequence[Copy], students: Sequence[Student]) -> Iterator[KeyRow]:
    for copy, student in zip(copies, students):
        for solved in copy.problems:
            for answer, marks in zip(solved.answers, _marks(solved)):
                # There are many counterexamples to a claim, so a person marks those.
                if answer.result and answer.item.problem["ask"] != "falsify":
                    name = student.name if student.id else ""
                    who = {"student": student.key, "name": name, "variant": copy.variant}
                    yield KeyRow.of(
                        answer.item.label, answer.result, part=answer.item.answer, marks=marks, **who
                    )


def _marks(solved: Solved) -> list[str]:
    """Parts without marks of their own share those of their problem. Where there are none, each gets 1."""
    items, whole = solved.problem.items, solved.problem.own.marks
    is_shared = whole is not None and all(item.marks is None for item in items)
    usual = whole / len(items) if whole is not None and is_shared else int(whole is None)
    return [
        f"{float(usual if item.marks is None else item.marks):.6f}".rstrip("0").rstrip(".") for item in items
    ]


def _on_gaps(copy: Copy) -> Iterator[str]:
    """An author who wrote words of their own may have said it there."""
    for solved in copy.problems:
        for answer in solved.answers:
            item = answer.item
            if answer.result and not (item.text.text or item.question.text or solved.problem.own.text.text):
                for gap in gaps_in_task(answer.result, item.answer):
                    yield f"{item.place}: {gap}. Tell the students in the key 'text'."


def _on_glyphs(files: dict[str, bytes]) -> Iterator[str]:
    texts = (content for name, content in files.items() if name.endswith(".tex"))
    codes = sorted({code for text in texts for code in re.findall(rb"\{\[\}U\+([0-9A-F]+)", text)})
    if codes:
        letters = " ".join(chr(int(code, 16)) for code in codes[:12] if chr(int(code, 16)).isprintable())
        yield f"pdflatex has no glyph for {letters or 'some characters'}, so the LaTeX has code points."
