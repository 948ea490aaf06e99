"""Parse the TOML of a problem file. A refusal names the line and the likely cause."""

import re
import tomllib
from pathlib import Path
from typing import Any

from symbound import limits
from symbound.derivation.files import read_text
from symbound.errors import InputError

# What pasting leaves in a line, and the remedy. The first that matches is given.
_CAUSES = (
    (r"^\s*(```|~~~)", "Remove the Markdown fence around it."),
    (r"^[^\"']*[“”‘’„]", "Replace the curly quotes by straight ones."),
    (r"^[^\"']*[^\S \t]", "Replace the no-break or wide space by a plain one."),
    (r"", "A formula needs quotes, and text with a backslash needs single ones."),
)


def read_toml(path: Path) -> dict[str, Any]:
    text = re.sub(r"\r\n?", "\n", read_text(path, limits.PROBLEM_FILE_BYTES))
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        number = re.search(r"line (\d+)", str(error))
        before = text.split("\n")[: int(number[1])] if number else [""]
        problems = sum(bool(re.match(r"\s*\[\[\s*problem\s*\]\]", line)) for line in before)
        place = f"{path.name}, problem {problems}" if problems else path.name
        line = before[-1]
        advice = next(remedy for pattern, remedy in _CAUSES if re.search(pattern, line))
        excerpt = f"\n    {line.strip()[:90]}" if line else ""
        raise InputError(f"{place}: this is not valid TOML. {error}. {advice}{excerpt}") from None
