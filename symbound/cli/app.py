"""The `symbound` command. A subcommand is built when it is asked for, so that the others cost no time."""

import gc
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from symbound import __version__
from symbound.cli.flags import theorems_of
from symbound.cli.question_command import question_command
from symbound.errors import SymboundError
from symbound.questions.ask import QUESTIONS
from symbound.questions.key_arguments import keys_of

_STYLE: dict[str, Any] = {
    "add_completion": False,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
}
_SETTINGS = {
    "ignore_unknown_options": True,  # so that a formula may begin with a minus sign
    "max_content_width": 130,
}
# Each is the function of its name in that module of this package.
_TOOLS = {
    "verify": "check_commands",
    "prove": "check_commands",
    "falsify": "check_commands",
    "grade": "check_commands",
    "plot": "plot_command",
    "sheet": "sheet_command",
}


def _tool(name: str) -> Any:
    return getattr(import_module(f"symbound.cli.{_TOOLS[name]}"), name)


class _Commands(TyperGroup):
    def list_commands(self, context: Any) -> list[str]:
        return [*(name for name in QUESTIONS if name not in _TOOLS), *_TOOLS]

    def get_command(self, context: Any, name: str) -> Any:
        if name not in self.list_commands(context):
            return None
        if name in _TOOLS:
            made, epilog = _tool(name), None
        else:
            made, epilog = question_command(name), theorems_of(keys_of(QUESTIONS[name].answer))
        single = typer.Typer(**_STYLE)
        single.command(name, context_settings=_SETTINGS, epilog=epilog)(made)
        return typer.main.get_command(single)

    def invoke(self, context: Any) -> Any:
        try:
            return super().invoke(context)
        except SymboundError as error:
            typer.echo(f"symbound: {error}", err=True)
            raise typer.Exit(2) from None


app = typer.Typer(cls=_Commands, no_args_is_help=True, **_STYLE)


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
    """Derive complexities, generalization bounds and predictors from declarations, step by step."""


def main() -> None:
    gc.freeze()  # the modules live to the end, and collecting them is a good part of a short run
    app(prog_name="symbound")
