"""`sheet`: from a problem file to handouts, their solutions and the answer key."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from symbound import limits
from symbound.assignments.allocation import deal
from symbound.assignments.documents import documents
from symbound.assignments.key_rows import key_rows
from symbound.assignments.ledger import Ledger, read_ledger
from symbound.assignments.notes import on_absent, on_answers, on_changes, on_gaps, on_glyphs, on_unused_keys
from symbound.assignments.output_folder import Folder
from symbound.assignments.problem_file import Source, read_source
from symbound.assignments.rendering import Copy
from symbound.assignments.roster import Student, read_roster, slug
from symbound.assignments.roster_matching import assign_variants
from symbound.checking.grading.answer_key import key_text
from symbound.checking.printed import counted
from symbound.derivation.files import check_target, has_tex
from symbound.errors import InputError, UnsupportedError
from symbound.model.aliases import FilePath
from symbound.numerics.progress import progress_bar

_SUFFIXES = {"latex": ".tex", "markdown": ".md", "pdf": ".pdf"}
FORMATS = tuple(_SUFFIXES)
_ENDS = ("", "-solutions")
_MOVE = "Move it away, or use --force."


@dataclass(frozen=True)
class Built:
    """What `sheet` wrote."""

    files: tuple[Path, ...]
    notes: tuple[str, ...]  # what the author should know, though nothing failed


def sheet(
    path: FilePath,
    output: FilePath | None = None,
    *,
    variants: int | None = None,
    roster: FilePath | None = None,
    seed: int | None = None,
    formats: Collection[str] | None = None,
    exam: bool = False,
    force: bool = False,
    progress: bool = True,
) -> Built:
    """Solve and verify each problem of a TOML file, and write handouts, solutions and an answer key.

    Parameters
    ----------
    path
        The problem file. docs/assignments.md describes it.
    output
        The folder to write into; by default that of the problem file.
    variants, roster
        A number of variants, or a file of students. Either gives each student other numbers.
    seed
        Draws the variants, in place of the problem file's own seed.
    formats
        Some of "latex", "markdown" and "pdf". By default all, but PDFs only where TeX is installed.
    exam
        Whether to use LaTeX's `exam` document class.
    force
        Without it, no file is replaced unless an earlier run wrote it and it is unchanged, and no variant
        that the folder records is drawn again.
    progress
        Whether long work shows a bar, at a terminal or in a notebook.

    Returns
    -------
    Built
        `.files` are the paths written, and `.notes` what the author should know.

    Examples
    --------
    >>> import symbound as sb
    >>> from pathlib import Path
    >>> _ = Path("a1.toml").write_text('''
    ... [[problem]]
    ... ask = "vc"
    ... class = "x >= t"
    ... where = "t in R"
    ... ''')
    >>> [file.name for file in sb.sheet("a1.toml", "out", formats=["markdown"]).files]
    ['a1-key.csv', 'a1-solutions.md', 'a1.md']
    """
    source, notes = read_source(Path(path)), []
    if seed is not None and type(seed) is not int:
        raise InputError("seed must be a whole number.")
    source = replace(source, seed=source.seed if seed is None else seed)
    source = replace(source, document_class="exam") if exam else source
    if formats is None and not has_tex():
        formats, notes = ("latex", "markdown"), ["There are no PDFs, since pdflatex is not installed."]
    formats = _formats(formats)
    listed = [] if roster is None else read_roster(Path(roster))
    students = [each for each in listed if each.is_person] or None
    notes += [
        f"The roster's row {str(each)!r} is taken for no student." for each in listed if not each.is_person
    ]
    count, stem = _count(variants, students), source.path.stem
    inputs = [*source.inputs, *([Path(roster)] if roster else [])]
    folder = Folder(source.path.parent if output is None else Path(output), stem, inputs)
    check_target(folder.path / f"{stem}-key.csv", inputs)  # before it is read
    ledger = _ledger(folder, source, variants, students, force)
    numbers, seated = (
        assign_variants(students, ledger, force)
        if students
        else (range(1, count + 1) if variants else [0], [])
    )
    people = students or [Student("")] * count
    names = [_name(stem, number, who) for number, who in zip(numbers, people)]
    suffixes = [suffix for name, suffix in _SUFFIXES.items() if name in formats]
    folder.check(
        [name + end + suffix for name in names for end in _ENDS for suffix in suffixes], force, _MOVE
    )

    wanted = sum(count if problem.ranges else 1 for problem in source.problems)
    with progress_bar("Sheets", progress) as report:
        advance = _counter(report, wanted + count + 2 * count * ("pdf" in formats))
        sheets, shared = deal(source, ledger, numbers, force, advance)
        copies = [
            Copy(name, str(number or ""), str(who), own)
            for name, number, who, own in zip(names, numbers, people, sheets)
        ]
        notes += (
            *seated,
            *shared,
            *on_unused_keys(source, copies[0]),
            *on_answers(copies, advance),
        )
        files = documents(source, copies, formats, advance)
    files[f"{stem}-key.csv"] = key_text(key_rows(copies, people, source.style.size)).encode("utf-8-sig")
    changed = _record_questions(copies, ledger)
    kept = _other_formats(folder, copies, changed, files)
    if kept:
        notes.append(f"{counted(len(kept), 'file')} in other formats left as written by an earlier run.")
    folder.check(files, force, _MOVE)
    folder.publish(files, kept, dealt=ledger.as_data())
    notes += (
        *on_absent(ledger, numbers),
        *on_changes(changed, copies),
        *on_gaps(copies[0]),
        *on_glyphs(files),
    )
    return Built(tuple(folder.path / name for name in sorted(files)), tuple(notes))


def _ledger(
    folder: Folder, source: Source, variants: int | None, students: list[Student] | None, force: bool
) -> Ledger:
    """Read the folder's record of what earlier runs handed out.

    A run that cannot continue from that record is refused, or with `force` starts a new one.
    """
    ledger, remedy = read_ledger(folder, source.path.stem, force), ""
    if ledger.students and not students:
        remedy = "sheets for a roster. Give --roster"
    elif ledger.sheets.keys() - {0} and not (variants or students):
        remedy = "variants. Give --variants"
    elif any(sheet.drawn for k, sheet in ledger.sheets.items() if k) and ledger.seed not in (
        None,
        source.seed,
    ):
        remedy = f"variants of the seed {ledger.seed}. Give that seed"
    if remedy and not force:
        raise InputError(
            f"{folder.path} holds {remedy}, or choose another folder. Nothing was written, since they may "
            "have been handed out. --force replaces them and their key."
        )
    return replace(Ledger() if remedy else ledger, seed=source.seed)


def _record_questions(copies: Sequence[Copy], ledger: Ledger) -> dict[str, list[str]]:
    """Record each copy's questions in the ledger. Return, by problem, the variants whose question changed."""
    changed: dict[str, list[str]] = {}
    for copy in copies:
        sheet = ledger.sheets[int(copy.variant or 0)]
        questions = {each.problem.own.label: each.in_key for each in copy.problems if each.in_key}
        for label in questions | sheet.questions if sheet.questions else ():
            if questions.get(label) != sheet.questions.get(label):
                changed.setdefault(label, []).append(copy.variant)
        sheet.questions = questions
    return changed


def _other_formats(
    folder: Folder, copies: Sequence[Copy], changed: dict[str, list[str]], files: Collection[str]
) -> list[str]:
    """The files of earlier runs that this run does not make, and that may stay.

    A handout stays only if it still fits the new answer key.
    """
    outdated = {variant for variants in changed.values() for variant in variants}
    stems = {copy.stem + end for copy in copies if copy.variant not in outdated for end in _ENDS}
    others = [name for name in folder.digests if name not in files and folder.is_ours(name)]
    kept = [name for name in others if Path(name).stem in stems]
    texts = [(folder.path / name).read_bytes() for name in kept if not name.endswith(".pdf")]
    return kept + [name for name in others if any(name.encode() in text for text in texts)]  # their figures


def _formats(formats: Collection[str] | None) -> Collection[str]:
    chosen = FORMATS if formats is None else [formats] if isinstance(formats, str) else list(formats)
    if not chosen or not all(name in FORMATS for name in chosen):
        raise InputError(f"The formats of a sheet are {', '.join(FORMATS)}.")
    if "pdf" in chosen and not has_tex():
        raise UnsupportedError("A PDF needs pdflatex, which is not installed. Install TeX, or ask for latex.")
    return chosen


def _count(variants: int | None, students: list[Student] | None) -> int:
    """The number of copies to make."""
    if students is not None and variants is not None:
        raise InputError("Give variants or a roster, not both.")
    count = len(students) if students else variants
    if count is None:
        return 1
    if type(count) is not int or not 1 <= count <= limits.VARIANTS:
        raise InputError(f"The number of variants must be a whole number from 1 to {limits.VARIANTS:,}.")
    return count


def _name(stem: str, number: int, student: Student) -> str:
    """The stem of a copy's files. A student called Solutions must not take the name of another file."""
    end = slug(student.name or student.id).lower().replace("solutions", "")
    return f"{stem}-{number:03}-{end}".rstrip("-") if number else stem


def _counter(report: Callable[[float], None], total: int) -> Callable[[], None]:
    """A function to call after each of `total` steps, which reports the share that is done."""
    done = iter(range(1, total + 1))
    return lambda: report(next(done, total) / total)
