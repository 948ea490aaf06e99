"""Render solved problems through a template, as a handout or as its solutions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import jinja2
from jinja2.loaders import split_template_path
from jinja2.sandbox import SandboxedEnvironment

from symbound.assignments.claim_pages import claim_facts, claim_solution
from symbound.assignments.fields import Words
from symbound.assignments.figures import Figures
from symbound.assignments.handout_statement import as_stated, facts_of, left_for_solution
from symbound.assignments.markup import Markup
from symbound.assignments.problem_data import Fact
from symbound.assignments.problem_file import Source
from symbound.assignments.solved_problem import Answer, Solved
from symbound.assignments.substitution import spelled
from symbound.assignments.tasks.task_table import PROVE_OR_REFUTE, task_of
from symbound.derivation.decoding import decoded
from symbound.derivation.outline import Block, Heading, Paragraph, outline
from symbound.derivation.steps import say
from symbound.errors import InputError

TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class Copy:
    """One student's sheet."""

    stem: str  # the start of its file names
    variant: str  # empty if there is only one
    student: str
    problems: Sequence[Solved]


class Renderer:
    """Renders the sheets of one problem file in one format."""

    def __init__(self, source: Source, markup: Markup, template: str, figures: Figures) -> None:
        self.source, self.markup, self.figures = source, markup, figures
        self._problems: dict[tuple[int, bool], dict[str, Any]] = {}
        if source.templates and not source.templates.is_dir():
            raise InputError(f"{source.path.name}, key 'templates': there is no folder {source.templates}.")
        # Braces and percent signs belong to LaTeX, so the tags are in angle brackets.
        self._environment = SandboxedEnvironment(
            "<%", "%>", "<<", ">>", "<#", "#>",
            trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True,
            undefined=jinja2.StrictUndefined,
            loader=jinja2.FunctionLoader(self._template_text),
        )  # fmt: skip
        self._template = template

    def _template_text(self, name: str) -> str | None:
        """Return the user's template of this name, or else the built-in one."""
        for folder in filter(None, [self.source.templates, TEMPLATES]):
            if (path := folder.joinpath(*split_template_path(name))).is_file():
                return decoded(path.read_bytes())
        return None

    def document(self, copy: Copy, solutions: bool) -> str:
        """Return the text of a handout or of its solutions.

        A handout's template is given no solution, so no template can leak one.
        """
        markup, source = self.markup, self.source
        values = {key: markup.line(words) for key, words in source.headings.items()}
        marks = [solved.problem.own.marks for solved in copy.problems]
        values |= {
            "instructions": markup.paragraphs(source.headings["instructions"]),
            "preamble": source.preamble.text.strip(),
            "student": markup.line(Words(copy.student)),
            "variant": copy.variant,
            "marks": "" if None in marks else _marks(sum(filter(None, marks), Fraction(0))),
        }
        problems = [self._problem(solved, copy, solutions) for solved in copy.problems]
        try:
            template = self._environment.get_template(self._template)
            return re.sub(r"\n{3,}", "\n\n", template.render(values, solutions=solutions, problems=problems))
        except (jinja2.TemplateError, ArithmeticError, TypeError, ValueError, RecursionError) as error:
            line = f", line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
            raise InputError(f"The template {self._template}{line} has a mistake: {error}") from None

    def _problem(self, solved: Solved, copy: Copy, solutions: bool) -> dict[str, Any]:
        if (id(solved), solutions) not in self._problems:
            problem = solved.problem
            facts = list(map(_facts, solved.answers))
            stated = [own for own, answer in zip(facts, solved.answers) if answer.result]
            shared = [fact for fact in stated[0] if all(fact in own for own in stated)] if stated else []
            whole = Answer(problem.own) if problem.parts else solved.answers[0]
            parts = [
                self._item(
                    answer, [fact for fact in own if fact not in shared], solved.drawn, copy, solutions
                )
                for answer, own in zip(solved.answers if problem.parts else (), facts)
            ]
            own = self._item(whole, shared, solved.drawn, copy, solutions)
            self._problems[id(solved), solutions] = own | {
                "title": self.markup.line(_filled(problem.title, solved.drawn)),
                "parts": parts,
            }
        return self._problems[id(solved), solutions]

    def _item(
        self, answer: Answer, facts: list[Fact], drawn: Mapping[str, Any], copy: Copy, solutions: bool
    ) -> dict[str, str]:
        item, result, markup = answer.item, answer.result, self.markup
        question = markup.paragraphs(_filled(item.question, drawn))
        if result and not question:
            task = PROVE_OR_REFUTE if answer.judgement else task_of(result, item.answer)
            question = markup.blocks([Paragraph("", task)], elides=False)
        values = {
            "label": item.label.lstrip("0123456789") or item.label,
            "marks": "" if item.marks is None else _marks(item.marks),
            "text": markup.paragraphs(_filled(item.text, drawn)),
            "givens": markup.blocks((block for fact in facts for block in fact.blocks()), elides=False),
            "figure": self.figures.copied(item) if item.figure else "",
            "question": question,
            "space": "" if solutions else item.space,
        }
        return (
            values | self._solution(answer, drawn, copy) if solutions else values | dict.fromkeys(_SOLVED, "")
        )

    def _solution(self, answer: Answer, drawn: Mapping[str, Any], copy: Copy) -> dict[str, str]:
        item, markup = answer.item, self.markup
        is_drawn = item.plot and answer.result
        own = say("{}", _filled(Words(item.answer), drawn).text)
        blocks = [Paragraph("Answer.", own)] if item.answer and not answer.result else _worked(answer)
        return {
            "solution": markup.blocks(blocks, elides=True),
            "plot": self.figures.plotted(answer, copy.variant, markup.picture) if is_drawn else "",
            "note": markup.paragraphs(_filled(item.note, drawn)),
        }


_SOLVED = ("solution", "plot", "note")


def _facts(answer: Answer) -> list[Fact]:
    if answer.judgement:
        return claim_facts(answer.question)
    return facts_of(answer.result) if answer.result else []


def _worked(answer: Answer) -> Iterator[Block]:
    if answer.judgement:
        yield from claim_solution(answer.judgement)
    elif answer.result and (asked := answer.asked):
        derivation = as_stated(asked)
        derivation = replace(derivation, givens=left_for_solution(answer.result, derivation.givens))
        yield from (block for block in outline(derivation, asked.kind) if not isinstance(block, Heading))


def _filled(words: Words, drawn: Mapping[str, Any]) -> Words:
    """Replace each <<name>> in the text by its drawn value."""
    text = re.sub(r"<<\s*(\w+)\s*>>", lambda m: spelled(drawn[m[1]]) if m[1] in drawn else m[0], words.text)
    return replace(words, text=text)


def _marks(marks: Fraction) -> str:
    return f"{float(marks):g}"
