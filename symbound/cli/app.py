"""The `symbound` command. Each subcommand turns its flags into a problem and asks it."""

import gc
from pathlib import Path
from typing import Annotated, Any

import typer

from symbound import __version__
from symbound.cli.output import Format, emit, format_for
from symbound.errors import InputError, SymboundError
from symbound.questions.table import ask

app = typer.Typer(
    add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)
# So that a formula may begin with a minus sign.
_SETTINGS = {"ignore_unknown_options": True}


def _text(help: str, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar="TEXT", show_default=False)


Formula = Annotated[
    str, typer.Argument(metavar="FORMULA", help='The class, such as "w0 + w1*x".', show_default=False)
]
Where = Annotated[str | None, _text('The parameter set, such as "w0, w1 in [-1, 1]".')]
Constants = Annotated[str | None, _text('What is known of the constants, such as "B > 1; c in R".')]
Points = Annotated[str | None, _text('The sample: "1, 2" is two scalars, and "(1,0), (0,1)" two vectors.')]
Labels = Annotated[str | None, _text('The labels of --points, such as "1, -1".', "--y")]
Data = Annotated[Path | None, typer.Option(help="A CSV or TSV file that holds the sample.", metavar="FILE")]
Inputs = Annotated[
    str | None, _text("The input columns of --data, or the formula's names for the inputs, as in a,b.")
]
Label = Annotated[str | None, _text("The column of --data that holds the label, and so is no input.")]
Size = Annotated[str | None, _text('Symbolic points: "n" for any number of them, or a number.', "--n")]
Dimension = Annotated[int | None, typer.Option(help="The dimension of points that are not given.")]
Outputs = Annotated[
    str | None, _text('What a condition predicts where it is false and true, such as "0, 1".')
]
Timeout = Annotated[
    float | None,
    typer.Option(help="The time limit for searches, in seconds; 30 by default.", metavar="SECONDS"),
]
Method = Annotated[str | None, _text("auto, exact, enclosure or monte-carlo.")]
Tol = Annotated[float | None, typer.Option(help="The relative width of an enclosure; 1e-6 by default.")]
Atol = Annotated[float | None, typer.Option(help="A width that is always enough; 1e-12 by default.")]
Loss = Annotated[str | None, _text("Measure the loss class for this cost, such as zero_one or hinge.")]
Convention = Annotated[str, typer.Option(help="standard, absolute or bartlett-mendelson.", metavar="NAME")]
Written = Annotated[
    Format | None, typer.Option("--format", help="By default text, or what --output implies.")
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write to a .tex, .pdf, .md, .json or .txt file.", metavar="FILE"),
]


def _version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"symbound {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Derive the complexity of a declared hypothesis class, step by step."""


@app.command(context_settings=_SETTINGS)
def rademacher(
    context: typer.Context,
    formula: Formula,
    where: Where = None,
    constants: Constants = None,
    outputs: Outputs = None,
    points: Points = None,
    y: Labels = None,
    data: Data = None,
    inputs: Inputs = None,
    label: Label = None,
    n: Size = None,
    dimension: Dimension = None,
    loss: Loss = None,
    convention: Convention = "standard",
    method: Method = None,
    tol: Tol = None,
    atol: Atol = None,
    draws: Annotated[int | None, typer.Option(help="Sign vectors for Monte Carlo; 1000 by default.")] = None,
    delta: Annotated[
        float | None, typer.Option(help="The chance that Monte Carlo misses; 0.001 by default.")
    ] = None,
    rng: Annotated[int | None, typer.Option(help="The seed for Monte Carlo; 0 by default.")] = None,
    progress: Annotated[bool, typer.Option(help="Show a bar on long work, at a terminal.")] = True,
    timeout: Timeout = None,
    format: Written = None,
    output: Output = None,
) -> None:
    """The empirical Rademacher complexity of a class on a sample."""
    _answer(context)


@app.command(context_settings=_SETTINGS)
def sup(
    context: typer.Context,
    formula: Formula,
    where: Where = None,
    constants: Constants = None,
    outputs: Outputs = None,
    points: Points = None,
    y: Labels = None,
    data: Data = None,
    inputs: Inputs = None,
    label: Label = None,
    n: Size = None,
    dimension: Dimension = None,
    signs: Annotated[
        str | None, _text('The signs, as "-1, 1" or "-+". Without them, the general formula.')
    ] = None,
    loss: Loss = None,
    convention: Convention = "standard",
    method: Method = None,
    tol: Tol = None,
    atol: Atol = None,
    timeout: Timeout = None,
    format: Written = None,
    output: Output = None,
) -> None:
    """The supremum of the class's correlation with the signs."""
    _answer(context)


@app.command(context_settings=_SETTINGS)
def labelings(
    context: typer.Context,
    formula: Formula,
    where: Where = None,
    constants: Constants = None,
    outputs: Outputs = None,
    points: Points = None,
    data: Data = None,
    inputs: Inputs = None,
    label: Label = None,
    timeout: Timeout = None,
    format: Written = None,
    output: Output = None,
) -> None:
    """The labelings of a sample that a class of classifiers can produce."""
    _answer(context)


@app.command(context_settings=_SETTINGS)
def growth(
    context: typer.Context,
    formula: Formula,
    where: Where = None,
    constants: Constants = None,
    outputs: Outputs = None,
    n: Annotated[str, typer.Option("--n", help="The number of points, or a name for it.")] = "n",
    inputs: Inputs = None,
    dimension: Dimension = None,
    timeout: Timeout = None,
    format: Written = None,
    output: Output = None,
) -> None:
    """The growth function: the most labelings of any n points."""
    _answer(context)


@app.command(context_settings=_SETTINGS)
def vc(
    context: typer.Context,
    formula: Formula,
    where: Where = None,
    constants: Constants = None,
    outputs: Outputs = None,
    inputs: Inputs = None,
    dimension: Dimension = None,
    timeout: Timeout = None,
    format: Written = None,
    output: Output = None,
) -> None:
    """The VC dimension, with a shattered set and the reason why no larger one exists."""
    _answer(context)


def _answer(context: typer.Context) -> None:
    flags = {key: value for key, value in context.params.items() if value is not None}
    chosen, output = flags.pop("format", None), flags.pop("output", None)
    path, data = (name and Path(name) for name in (output, flags.get("data")))
    try:
        written = format_for(chosen and Format(chosen), path, data)
        if "points" in context.params and flags.keys().isdisjoint({"points", "data", "n"}):
            raise InputError('Give the sample with --points "1, 2", or with --data FILE.')
        emit(ask({"ask": context.info_name, "class": flags.pop("formula"), **flags}), written, path)
    except SymboundError as error:
        typer.echo(f"symbound: {error}", err=True)
        raise typer.Exit(2) from None


def main() -> None:
    gc.freeze()  # the modules live to the end, and collecting them is a good part of a short run
    app(prog_name="symbound")
