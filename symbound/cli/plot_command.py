"""The `plot` subcommand."""

import inspect
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from symbound.cli.flags import Saved
from symbound.cli.output import check_output, read_result
from symbound.errors import InputError
from symbound.plots.by_question import figure_for
from symbound.questions.inline_lists import assignments, whole_numbers


def plot(
    saved: Saved,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .pdf, .svg or .png file.", metavar="FILE")
    ],
    against: Annotated[
        str | None, typer.Option(help="A constant; for a bound, n, size or vc_dimension.", metavar="TEXT")
    ] = None,
    values: Annotated[
        str | None, typer.Option(help='The values along the axis, such as "10, 100, 1000".', metavar="TEXT")
    ] = None,
    fixed: Annotated[
        str | None, typer.Option(help='The other constants of a formula, such as "C = 2".', metavar="TEXT")
    ] = None,
) -> None:
    """Draw the figure of a saved result."""
    check_output(output, saved)
    result = read_result(saved)
    draw = figure_for(result)
    known = inspect.signature(draw).parameters
    axis = "sizes" if "sizes" in known else "values"
    along = values and (re.split(r",|\.\.", values) if "fixed" in known else whole_numbers(values))
    options: dict[str, Any] = {"against": against, axis: along, "fixed": fixed and assignments(fixed)}
    options = {key: value for key, value in options.items() if value is not None}
    if unknown := options.keys() - known.keys():
        raise InputError(f"This figure takes no --{min(unknown)}. Leave it out.")
    draw(result, path=output, **options)
