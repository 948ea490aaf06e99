"""The `sheet` subcommand."""

from pathlib import Path
from typing import Annotated

import typer

from symbound.assignments import build_sheet
from symbound.assignments.output_folder import make_folder
from symbound.assignments.problem_file import TEMPLATE_NAMES
from symbound.assignments.rendering import TEMPLATES
from symbound.derivation.files import write_whole
from symbound.errors import InputError

_LISTED_FILES = 10


def sheet(
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="The problem file, in TOML.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="By default, the file's own folder.", metavar="FOLDER"),
    ] = None,
    variants: Annotated[
        int | None, typer.Option(help="Make so many different sheets.", metavar="NUMBER")
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(help="Make a sheet for each student in this .csv or .xlsx file.", metavar="FILE"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="In place of the file's own seed.", metavar="NUMBER")
    ] = None,
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format", help="latex, markdown or pdf; repeat it for several. By default all.", metavar="TEXT"
        ),
    ] = None,
    exam: Annotated[bool, typer.Option("--exam", help="Use LaTeX's exam class.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace edited files, and variants that cannot be kept.")
    ] = False,
    new: Annotated[
        bool, typer.Option("--new", help="Write a starter FILE, by default assignment.toml.")
    ] = False,
    new_templates: Annotated[
        Path | None, typer.Option(help="Copy the templates into this folder, to edit them.", metavar="FOLDER")
    ] = None,
    progress: Annotated[bool, typer.Option(help="Show a bar on long work, at a terminal.")] = True,
) -> None:
    """A handout, its solutions and an answer key. They are made from a problem file."""
    if new or new_templates:
        copies = {_starter(file, output): TEMPLATES / "starter.toml"} if new else {}
        copies |= {new_templates / name: TEMPLATES / name for name in TEMPLATE_NAMES} if new_templates else {}
        _copy(copies, force)
        return
    if file is None:
        raise InputError("Name a problem file. `symbound sheet --new` writes one to start from.")
    built = build_sheet.sheet(
        file, output, variants=variants, roster=roster, seed=seed, formats=formats or None, exam=exam,
        force=force, progress=progress,
    )  # fmt: skip
    if len(built.files) > _LISTED_FILES:
        typer.echo(f"{len(built.files):,} files in {built.files[0].parent}")
    else:
        typer.echo("\n".join(map(str, built.files)))
    for note in built.notes:
        typer.echo(f"symbound: {note}", err=True)


def _starter(file: Path | None, output: Path | None) -> Path:
    if output is not None and file is None and output.suffix == ".toml":
        return output
    return (output or Path()) / (file or "assignment.toml")


def _copy(copies: dict[Path, Path], force: bool) -> None:
    for target in copies:
        if (target.exists() or target.is_symlink()) and not force:
            raise InputError(f"{target} exists already. Choose another name, or use --force.")
    for target, original in copies.items():
        make_folder(target.parent)
        write_whole(target, original.read_bytes())
        typer.echo(target)
