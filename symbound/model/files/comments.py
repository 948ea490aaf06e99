"""Skip the comment lines of a data file, which begin with #. numpy's savetxt writes its header as one."""

import re
from collections.abc import Iterator

from symbound.model.files.cells import Row
from symbound.model.files.numbercolumn import is_number

_MARK = re.compile(r"#++(\s++|$)")


def without_comments(rows: Iterator[Row], delimiter: str) -> Iterator[Row]:
    """Yield the rows that are not comments.

    If the first such row has numbers, the last comment above it with a word for each column becomes the
    header.
    """
    above: list[Row] = []
    for row in rows:
        if not _is_comment(row[1], delimiter):
            if any(map(is_number, row[1])):
                yield from _header(above, row[1], delimiter)
            yield row
            break
        above = [*above[-20:], row]
    for line, cells in rows:
        if cells[0][:1] != "#" or not _MARK.match(cells[0]) or (delimiter != " " and any(cells[1:])):
            yield line, cells


def _is_comment(cells: list[str], delimiter: str) -> bool:
    """Whether a row is a comment. In CSV, rows with numbers and titles such as "# of rooms" are not."""
    if delimiter == " ":
        return bool(_MARK.match(cells[0]))
    is_title = cells[0].split()[:2] in (["#"], ["#", "of"]) and any(cells[1:])
    return bool(_MARK.match(cells[0])) and not is_title and not any(map(is_number, cells[1:]))


def _header(comments: list[Row], point: list[str], delimiter: str) -> list[Row]:
    for line, cells in reversed(comments):
        titles = cells[1:] if delimiter == " " else [_MARK.sub("", cells[0], count=1), *cells[1:]]
        text = " ".join(titles)
        for each in (re.split(" *[,;] *", text) if re.search("[,;]", text) else titles, titles, text.split()):
            if len(each) == len(point) and any(each) and not any(map(is_number, each)):
                return [(line, each)]
        if delimiter == " " and len(cells) == len(point) > 1 and point[0].isdigit():
            return [] if any(map(is_number, cells)) else [(line, cells)]  # the # may title a counter
    return []
