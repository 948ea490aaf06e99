"""Tell the columns of students' answers from those with a problem's text, right answer or scores."""

import re
from collections.abc import Collection, Mapping, Sequence

from symbound.checking.grading.spreadsheets import Sheet, gives_maximum, loose_title, number_in
from symbound.model.files.cells import Row

_ROLE = re.compile(r"^(answer|response)(?=[ .#]*[0-9])|(?<=[0-9a-z)]) (answer|response)$")
_OF_SCORES = re.compile(r"\b(scores?|grades?|marks?|points?|pts|total)\b")
_OF_THE_KEY = re.compile(r"\b(right|correct|model|expected) answers?\b|\b(key|question text|feedback)\b")
_A_QUESTION = re.compile(r"[0-9]+: .*|.*\?|\S+( \S+){2,}\.", re.DOTALL)


def without_role(title: str) -> str:
    """Drop "answer" or "response" from a title: "Question 1 Response" becomes "question 1"."""
    return _ROLE.sub("", loose_title(title)).lstrip(" .#")


def holds_no_answers(header: Sequence[str], column: int, others: Collection[int | None]) -> bool:
    """Whether the column holds scores or part of the key.

    A title that is a number, after the text of a question, is that question's worth and heads its scores.
    """
    title = loose_title(header[column])
    if _OF_SCORES.search(title) or _OF_THE_KEY.search(title):
        return True
    follows_text = column > 0 and column - 1 not in others and _A_QUESTION.fullmatch(header[column - 1])
    return bool(follows_text) and number_in(title) is not None


def answer_columns(sheet: Sheet, labels: Mapping[int, str]) -> dict[int, str]:
    """Keep the columns of `labels` that hold answers: beside "Response 1", "Question 1" is the text.

    Two other titles for one problem are refused, since either may be the scores.
    """
    titles = {k: loose_title(sheet.header[k]) for k in labels}
    responses = {labels[k] for k in labels if _ROLE.search(titles[k])}
    found: dict[int, str] = {}
    for k, label in labels.items():
        if label in responses and re.match("question|problem", titles[k]) and not _ROLE.search(titles[k]):
            continue
        if rivals := [sheet.header[j] for j in found if found[j] == label and titles[j] != titles[k]]:
            raise sheet.error(
                f"it is not clear if {rivals[0]!r} or {sheet.header[k]!r} holds the students' answers to "
                f"problem {label}. Rename the other."
            )
        found[k] = label
    return found


def check_no_scores(sheet: Sheet, rows: Sequence[Row], columns: Collection[int]) -> None:
    """Refuse a gradebook, which may have the same titles: its numbers obey a maximum or sum to a total."""
    given = [cells for _, cells in rows if any(cells[k] for k in columns)]
    numbers = [[number_in(cells[k] or "0") for k in columns] for cells in given]
    scores = [[each for each in row if each is not None] for row in numbers if None not in row]
    if not scores or len(scores) < len(given):
        return
    for line, cells in sheet.rows:
        most = [number_in(cells[k]) or 0 for k in columns]
        if any(map(gives_maximum, cells)) and all(a <= b for row in scores for a, b in zip(row, most)):
            raise sheet.error(
                f"these look like scores, out of row {line}. If they are answers, remove that row."
            )
    for k, title in enumerate(sheet.header):
        adds_up = all(number_in(cells[k]) == sum(row) for cells, row in zip(given, scores))
        if len(columns) > 1 and _OF_SCORES.search(loose_title(title)) and adds_up:
            raise sheet.error(
                f"these look like scores, which add up to {title!r}. If they are answers, remove that column."
            )
