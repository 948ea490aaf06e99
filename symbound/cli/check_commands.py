"""The subcommands that check something. Each exits with 1 if it finds a fault."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import symbound
from symbound import limits
from symbound.assignments.output_folder import Folder
from symbound.cli.flags import HELP, Output, Saved, Written, in_flags
from symbound.cli.output import check_output, content_for, emit, format_for
from symbound.derivation.files import read_text
from symbound.errors import InputError
from symbound.questions.inline_lists import assignments

_STATUSES = {"proved": 0, "refuted": 1, "open": 3}  # 2 is a refusal, as in every subcommand

Seed = Annotated[int | None, typer.Option(help="The seed for what is drawn. By default 0.", metavar="NUMBER")]
Seconds = Annotated[float | None, typer.Option(help="The time limit, in seconds.", metavar="SECONDS")]


def _text(help: str, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar="TEXT", show_default=False)


def _called(function: Callable[..., Any], *arguments: object, **options: object) -> Any:
    """Call the function with the options that were given, so that the others keep their defaults."""
    with in_flags(options.keys() - {"values"}):  # values= also binds classes, which --values cannot
        return function(*arguments, **{key: value for key, value in options.items() if value is not None})


def verify(
    saved: Saved,
    rng: Seed = None,
    timeout: Seconds = None,
    format: Written = None,
    output: Output = None,
) -> None:
    """Check each step of a saved result. Exits with 1 unless the answer is confirmed."""
    written = format_for(format, output, saved)
    report = _called(symbound.verify, read_text(saved, limits.SAVED_BYTES), rng=rng, timeout=timeout)
    emit(report, written, output)
    raise typer.Exit(int(not report.ok))


Claim = Annotated[str, typer.Argument(metavar="CLAIM", help='Such as "R(union(F, G)) <= R(F) + R(G)".')]
Premises = Annotated[str | None, _text('What may be assumed, such as "F in [-1, 1]; 0 in F; n >= 2".')]
Classes = Annotated[
    list[str] | None, _text('Bind a class, as in "F = w*x". Repeat it for several.', "--class")
]
Sets = Annotated[list[str] | None, _text("The parameter set of each bound class, in their order.")]
Values = Annotated[str | None, _text('Values for constants or n, such as "B = 2, n = 3".')]
Points = Annotated[str | None, _text(HELP["points"])]


def _bound(classes: Classes, where: Sets, values: Values, points: Points) -> dict[str, Any]:
    """Return the `values` argument of a claim, from the flags that bind its names."""
    bound: dict[str, Any] = dict(assignments(values)) if values else {}
    if len(classes or ()) != len(where or ()) or not all("=" in each for each in classes or ()):
        raise InputError('Bind each class as in: --class "F = w*x" --where "w in [-1, 1]"')
    for declared, parameters in zip(classes or (), where or ()):
        name, _, formula = declared.partition("=")
        bound[name.strip()] = symbound.HypothesisClass(formula.strip(), parameters)
    return bound | ({"sample": symbound.Sample(points)} if points else {})


def prove(
    claim: Claim,
    premises: Premises = None,
    classes: Classes = None,
    where: Sets = None,
    values: Values = None,
    points: Points = None,
    rng: Seed = None,
    timeout: Seconds = None,
    format: Written = None,
    output: Output = None,
) -> None:
    """Prove a claim, or refute it. Exits with 0 if it is proved, 1 if it is refuted, and 3 if it is open."""
    written, bound = format_for(format, output), _bound(classes, where, values, points)
    judgement = _called(symbound.prove, claim, values=bound, premises=premises, rng=rng, timeout=timeout)
    emit(judgement, written, output)
    raise typer.Exit(_STATUSES[judgement.verdict])


def falsify(
    claim: Claim,
    premises: Premises = None,
    classes: Classes = None,
    where: Sets = None,
    values: Values = None,
    points: Points = None,
    trials: Annotated[int | None, typer.Option(help="How many cases to try.", metavar="NUMBER")] = None,
    max_n: Annotated[int | None, typer.Option(help="The largest sample to try.", metavar="NUMBER")] = None,
    rng: Seed = None,
    timeout: Seconds = None,
    format: Written = None,
    output: Output = None,
) -> None:
    """Search for a counterexample to a claim. Exits with 1 if there is one."""
    written, bound = format_for(format, output), _bound(classes, where, values, points)
    options = {"premises": premises, "trials": trials, "max_n": max_n, "rng": rng, "timeout": timeout}
    report = _called(symbound.falsify, claim, values=bound, **options)
    emit(report, written, output)
    raise typer.Exit(int(report.counterexample is not None))


def grade(
    key: Annotated[Path, typer.Argument(metavar="KEY", help="A saved result, or the answer key of a sheet.")],
    answer: Annotated[
        str,
        typer.Argument(
            metavar="ANSWER", help="An answer, or a .csv or .xlsx file: a worked table, or a class's answers."
        ),
    ],
    tolerance: Annotated[
        float | None, typer.Option(help="The share by which a decimal may be off.", metavar="NUMBER")
    ] = None,
    timeout: Seconds = None,
    format: Written = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="As elsewhere, or a .csv file for a class's marks.", metavar="FILE"
        ),
    ] = None,
) -> None:
    """Mark answers. ANSWER is one answer, a worked table or a class's. Exits with 1 unless all is right."""
    answers = Path(answer) if re.search(r"\.(csv|tsv|txt|xlsx(#.*)?)$", answer, re.IGNORECASE) else None
    is_table = output is not None and output.suffix.lower() == ".csv"
    check_output(output, key, answers)
    written = format_for(format, None if is_table else output)
    report = _called(symbound.grade, key, answers or answer, tolerance=tolerance, timeout=timeout)
    if is_table and not hasattr(report, "to_csv"):
        raise InputError("Only a class's marks make a .csv file. Choose another format.")
    if output:
        content = report.to_csv().encode("utf-8-sig") if is_table else content_for(report, written, output)
        _write_marks(output, content)
    if is_table or not output:
        emit(report, written, None)
    raise typer.Exit(int(report.correct is not True))


def _write_marks(path: Path, content: bytes) -> None:
    """Write the marks, but refuse to replace a file that somebody has filled in or changed."""
    folder = Folder(path.parent, path.name)
    loses_nothing = os.access(path, os.R_OK) and path.read_bytes() in (b"", content)
    folder.check([path.name], loses_nothing, "Choose another name for these marks, or move that file away.")
    folder.publish({path.name: content})
