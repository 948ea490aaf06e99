"""Read and check a problem file. docs/assignments.md describes the format."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from symbound.assignments.fields import Fields, Words
from symbound.assignments.ranges import Range, read_ranges
from symbound.assignments.requirements import Requirements
from symbound.assignments.substitution import names_in
from symbound.assignments.tomlfile import read_toml
from symbound.derivation.style import Style
from symbound.errors import InputError, nearest
from symbound.questions.ask import QUESTIONS
from symbound.questions.key_arguments import keys_of
from symbound.questions.unused import unused_keys

FORMAT_VERSION = 1
HEADINGS = ("title", "course", "author", "due", "instructions")
DOCUMENT_CLASSES = ("article", "exam")
TEMPLATE_NAMES = ("article.tex", "exam.tex", "macros.tex", "sheet.md")
_PICTURES = (".png", ".jpg", ".jpeg", ".pdf")
_WORDS = ("text", "question", "note")


def _with_latex(*keys: str) -> tuple[str, ...]:
    return tuple(key + suffix for key in keys for suffix in ("", "_latex"))


_SHEET_KEYS = (
    "format_version", *_with_latex(*HEADINGS), "preamble_latex", "document_class", "templates", "notation",
    "seed", "require", "problem",
)  # fmt: skip
_ITEM_KEYS = (*_with_latex(*_WORDS), "marks", "space", "figure", "plot", "answer")
_PROBLEM_KEYS = (*_ITEM_KEYS, *_with_latex("title"), "part", "vary", "require")


@dataclass(frozen=True)
class Item:
    """One part of a problem, or the problem's own text and question apart from its parts."""

    label: str  # "2" or "2a"
    place: str
    problem: Mapping[str, Any]  # for `ask`; empty where there is only the author's text
    text: Words
    question: Words  # in place of the sentence that symbound would write
    note: Words  # for the solutions
    marks: Fraction | None
    space: str
    figure: Path | None
    plot: bool
    answer: str  # the part of the result that is asked for or, where nothing is solved, the author's own

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys that this item's question accepts."""
        return keys_of(QUESTIONS[self.problem["ask"]].answer) if self.problem else ()

    @property
    def has_value(self) -> bool:
        """Whether the answer is a quantity, of which something can be required. A verdict is none."""
        return bool(self.problem) and self.problem["ask"] != "prove"


@dataclass(frozen=True)
class Problem:
    title: Words
    own: Item
    parts: tuple[Item, ...]
    ranges: Mapping[str, Range]
    requirements: Requirements

    @property
    def items(self) -> tuple[Item, ...]:
        """The parts, or the problem itself if it has none."""
        return self.parts or (self.own,)


@dataclass(frozen=True)
class Source:
    """The content of a problem file."""

    path: Path
    headings: Mapping[str, Words]
    preamble: Words
    document_class: str
    templates: Path | None
    style: Style
    seed: int
    problems: tuple[Problem, ...]
    unused: tuple[str, ...]  # keys of the sheet that none of its problems calls on

    @property
    def inputs(self) -> list[Path]:
        """The files that the sheet is made from, which the output must not replace."""
        items = [item for problem in self.problems for item in (problem.own, *problem.parts)]
        data = [Path(item.problem["data"]) for item in items if "data" in item.problem]
        templates = [self.templates / name for name in TEMPLATE_NAMES] if self.templates else []
        return [self.path, *data, *templates, *(item.figure for item in items if item.figure)]


def read_source(path: Path) -> Source:
    fields = Fields(read_toml(path), path.name)
    if (version := fields.get("format_version", int, FORMAT_VERSION)) != FORMAT_VERSION:
        raise fields.error("format_version", f"this symbound reads version {FORMAT_VERSION}, not {version}.")
    fields.check(_SHEET_KEYS)
    if not (tables := fields.tables("problem", "problem")):
        raise InputError(f"{path.name} has no problem. Begin each one with the line [[problem]].")
    usual, style = Requirements.read(fields.inner("require")), _style(fields.inner("notation"))
    problems = tuple(
        _problem(Fields(table, f"{path.name}, problem {k}"), str(k), path.parent, usual)
        for k, table in enumerate(tables, 1)
    )
    _check_letters(style, problems)
    folder = fields.get("templates", str, "")
    is_used = {
        "seed": any(each.ranges for each in problems),
        "require": any(each.requirements is usual for each in problems),
        "templates": any((path.parent / folder / name).is_file() for name in TEMPLATE_NAMES),
    }
    return Source(
        path,
        {key: fields.words(key) for key in HEADINGS},
        fields.words("preamble"),
        fields.choice("document_class", DOCUMENT_CLASSES, "article"),
        path.parent / folder if folder else None,
        style,
        fields.get("seed", int, 0),
        problems,
        tuple(key for key in is_used if key in fields.table and not is_used[key]),
    )


def _style(fields: Fields) -> Style:
    fields.check(("risk", "size", "sample"))
    risk = fields.choice("risk", ("C", "L", "R"), "C") if "risk" in fields.table else None
    return Style(risk, fields.choice("size", ("n", "m", "N"), "n"), fields.choice("sample", ("D", "S"), "D"))


def _check_letters(style: Style, problems: tuple[Problem, ...]) -> None:
    letters = {"size": style.size != "n" and style.size, "sample": style.sample != "D" and style.sample}
    for problem in problems:
        for item in problem.items:
            has_risk = not {"cost", "empirical_cost"}.isdisjoint(item.keys)
            names = names_in(item.problem) - problem.ranges.keys() - {"R"}
            for key, letter in (letters | {"risk": has_risk and style.risk}).items():
                if letter in names:
                    raise InputError(
                        f"{item.place}: the name {letter} is the notation for the {key} too. Rename it, or "
                        f"change the key {key!r} under [notation]."
                    )


def _problem(fields: Fields, label: str, folder: Path, usual: Requirements) -> Problem:
    tables = fields.tables("part", "problem.part")
    if len(tables) > len(ascii_lowercase):
        raise fields.error("part", f"a problem may have {len(ascii_lowercase)} parts.")
    shared = {key: value for key, value in fields.table.items() if key not in _PROBLEM_KEYS}
    varied = fields.inner("vary").table
    parts = tuple(
        _item(Fields(table, f"{fields.place}({letter})"), label + letter, folder, _ITEM_KEYS, shared, varied)
        for letter, table in zip(ascii_lowercase, tables)
    )
    if parts:
        fields.check((*_PROBLEM_KEYS, "ask", *dict.fromkeys(key for part in parts for key in part.keys)))
        if misplaced := fields.table.keys() & {"plot", "answer", *_with_latex("question")}:
            raise fields.error(min(misplaced), "in a problem with parts, this belongs to one of them.")
        taken = {key for part, table in zip(parts, tables) for key in part.problem if key not in table}
        if untaken := shared.keys() - taken:
            raise fields.error(
                min(untaken), "no part takes it: each has its own, or no use for it. Remove it."
            )
        fields = replace(fields, table={k: v for k, v in fields.table.items() if k not in shared})
    own = _item(fields, label, folder, _PROBLEM_KEYS, {}, varied, has_parts=bool(parts))
    if given := [part.marks for part in parts if part.marks is not None]:
        if own.marks not in (None, sum(given)):
            raise fields.error(
                "marks", f"the parts add up to {float(sum(given)):g}. Correct it, or leave it out."
            )
        own = replace(own, marks=sum(given, Fraction(0)))
    items = parts or (own,)
    keys = {key for item in items for key in item.keys}
    ranges = read_ranges(fields.inner("vary"), sorted(keys), [item.problem for item in items])
    names = {name for item in items for name in names_in(item.problem)} - {"y"}
    for key in sorted(ranges.keys() - names):
        _check_drawn(fields.inner("vary"), key, items)
    if "require" in fields.table and not any(item.problem for item in items):
        raise fields.error("require", "nothing is solved here, so there is no answer to require it of.")
    if not any(item.has_value for item in items) and any(item.problem for item in items):
        if "require" in fields.table:
            raise fields.error("require", "the answer is a verdict, which has no value to require it of.")
        usual = Requirements()
    stated = Requirements.read(fields.inner("require")) if "require" in fields.table else None
    return Problem(fields.words("title"), own, parts, ranges, stated or (usual if ranges else Requirements()))


def _check_drawn(vary: Fields, key: str, items: tuple[Item, ...]) -> None:
    """Refuse a key under `vary` that no question of the problem would use."""
    unused = [unused_keys({**vary.table, **item.problem}) for item in items if key in item.keys]
    if all(key in each for each in unused):
        raise vary.error(
            key, f"{unused[0][key] if unused else 'no question here takes it'}, so it would be ignored."
        )


def _item(
    fields: Fields,
    label: str,
    folder: Path,
    own_keys: tuple[str, ...],
    shared: Mapping[str, Any],
    varied: Collection[str],
    has_parts: bool = False,
) -> Item:
    problem = _question(fields, own_keys, shared, varied)
    text, question, note = map(fields.words, _WORDS)
    if not (problem or text or question or has_parts):
        raise fields.error("ask", 'it is missing. Name a question, such as "rademacher", or give a text.')
    if "data" in problem:
        problem["data"] = str(folder / Fields(problem, fields.place).get("data", str, ""))
    plot = fields.get("plot", bool, False)
    if plot and not (problem and QUESTIONS[problem["ask"]].figure):
        drawn = ", ".join(name for name, each in QUESTIONS.items() if each.figure)
        raise fields.error("plot", f"this question has no figure. These have one: {drawn}.")
    answer = fields.get("answer", str, "") if problem else fields.words("answer").text
    return Item(
        label, fields.place, problem, text, question, note, fields.marks(), fields.space(),
        _figure(fields, folder), plot, answer,
    )  # fmt: skip


def _question(
    fields: Fields, own_keys: tuple[str, ...], shared: Mapping[str, Any], varied: Collection[str]
) -> dict[str, Any]:
    """Return an item's keys for `ask`. A part inherits those keys of its problem that its question uses."""
    stated = {key: value for key, value in fields.table.items() if key not in own_keys}
    if "ask" not in stated and "ask" not in shared:
        if (key := next(iter(stated), None)) is not None:
            raise fields.error(
                key, f"this needs the key 'ask', or else is misspelt. {nearest(key, ('ask', *own_keys))}"
            )
        return {}
    name = Fields({**shared, **stated}, fields.place).choice("ask", QUESTIONS, "")
    known = ("ask", *keys_of(QUESTIONS[name].answer))
    fields.check((*known, *own_keys))
    has_sample, idle = "points" in known, QUESTIONS[name].idle
    inherited = {
        key: value
        for key, value in shared.items()
        if key in known and key not in idle and (key != "inputs" or has_sample or "data" not in shared)
    }
    unused = unused_keys({key: None for key in varied if key in known} | inherited | stated)
    if key := next((key for key in stated if key in unused), None):
        raise fields.error(key, f"{unused[key]}, so it would be ignored.")
    return {key: value for key, value in (inherited | stated).items() if key not in unused}


def _figure(fields: Fields, folder: Path) -> Path | None:
    if "figure" not in fields.table:
        return None
    if not isinstance(name := fields.table["figure"], str) or Path(name).suffix.lower() not in _PICTURES:
        raise fields.error(
            "figure", "name a .png, .jpg or .pdf file. For symbound's own figure, set plot = true."
        )
    if not (folder / name).is_file():
        raise fields.error("figure", f"there is no file {name!r} beside the problem file.")
    return folder / name
