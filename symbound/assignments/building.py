"""The public function: from a problem file to handouts, their solutions and the answer key."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from symbound import limits
from symbound.assignments.documents import documents
from symbound.assignments.key import key_rows
from symbound.assignments.notes import on_checks, on_gaps, on_glyphs
from symbound.assignments.publishing import Folder
from symbound.assignments.rendering import Copy
from symbound.assignments.roster import Student, read_roster, slug
from symbound.assignments.source import read_source
from symbound.assignments.variants import deal, pool_for
from symbound.checking.grading.keys import key_text
from symbound.derivation.files import has_tex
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
        files = documents(source, copies, formats, advance)
    files[f"{stem}-key.csv"] = key_text(key_rows(copies, people, source.style.size)).encode("utf-8-sig")
    folder.publish(files)
    notes += (*shared, *on_gaps(copies[0]), *on_checks(pools), *on_glyphs(files))
    return Built(tuple(folder.path / name for name in sorted(files)), tuple(notes))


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
    count = len(students) if students else variants
    if count is None:
        return 1
    if type(count) is not int or not 1 <= count <= limits.VARIANTS:
        raise InputError(f"The number of variants must be a whole number from 1 to {limits.VARIANTS:,}.")
    return count


def _names(stem: str, count: int, students: list[Student] | None, is_single: bool) -> list[tuple[str, str]]:
    """For each copy, the stem of its files and its number."""
    if is_single:
        return [(stem, "")]
    ends = [""] * count
    if students:
        # A student called Solutions must not take the name of another file.
        ends = [slug(each.name or each.id).lower().replace("solutions", "") for each in students]
    return [(f"{stem}-{k:03}-{end}".rstrip("-"), str(k)) for k, end in enumerate(ends, 1)]


def _counter(report: Callable[[float], None], total: int) -> Callable[[], None]:
    done = iter(range(1, total + 1))
    return lambda: report(next(done) / total)
