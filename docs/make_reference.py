"""Writes docs/reference.md from the public docstrings. Usage: python docs/make_reference.py"""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import symbound as sb
from symbound.model import aliases
from symbound.model.class_tree import FunctionClass
from symbound.questions.ask import QUESTIONS

PAGE = Path(__file__).with_name("reference.md")
INTRODUCTION = """# Reference

Every public function and class, with its arguments and an example. `python docs/make_reference.py` writes
this page from the docstrings, and a test keeps it current. Any call may refuse with a `SymboundError`,
whose message names the cause and a remedy. [Types](#types) says what each argument accepts, and
[Falsify](falsify.md#strategies) describes `symbound.strategies`.
"""
SUBCOMMANDS = {question.function: name for name, question in QUESTIONS.items()}
WIDTH = 100


def topics() -> dict[str, dict[str, Any]]:
    """The public functions and classes by topic and name. Each class is followed by its own methods."""
    public = {name: getattr(sb, name) for name in sb.__all__ if name not in ("strategies", "SymboundError")}
    functions = {name: value for name, value in public.items() if inspect.isfunction(value)}
    classes = {name: value for name, value in public.items() if inspect.isclass(value)}
    results = {name: classes.pop(name) for name in ("Result", "Judgement")}
    return {
        "Declarations": dict(_with_methods({"FunctionClass": FunctionClass, **classes})),
        "Ready-made classes": {f"classes.{name}": getattr(sb.classes, name) for name in sb.classes.__all__},
        "Questions": {name: functions[name] for name in SUBCOMMANDS},
        "Results": dict(_with_methods(results)),
        "Tools": {name: value for name, value in functions.items() if name not in SUBCOMMANDS},
        "Figures": {f"plots.{name}": getattr(sb.plots, name) for name in sb.plots.__all__},
    }


def _with_methods(classes: dict[str, type]) -> Iterator[tuple[str, Any]]:
    for name, kind in classes.items():
        yield name, kind
        for member in vars(kind):
            value = getattr(kind, member)
            if not member.startswith("_") and (inspect.isroutine(value) or isinstance(value, property)):
                yield f"{name}.{member}", value


def sections(value: Any) -> dict[str, str]:
    """The sections of a numpy-style docstring by title. The text before the first has the title ""."""
    parts = re.split(r"^(\w+)\n-+\n", inspect.cleandoc(value.__doc__ or ""), flags=re.MULTILINE)
    return {title: text.strip() for title, text in zip(["", *parts[1::2]], parts[::2])}


def entries(section: str) -> dict[str, str]:
    """Each unindented line of a section, with the indented text below it on one line."""
    found = re.findall(r"^(\S.*)((?:\n .*)*)", section, flags=re.MULTILINE)
    return {head: " ".join(text.split()) for head, text in found}


def definition(value: Any) -> ast.FunctionDef | None:
    """The source of a function or of a class's own `__init__`, in which aliases still have their names."""
    if isinstance(value, property):
        return None
    node = ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]
    if isinstance(node, ast.ClassDef):
        return next((each for each in node.body if getattr(each, "name", "") == "__init__"), None)
    return node


def _signature(name: str, value: Any, node: ast.FunctionDef) -> str:
    written = {each.arg: each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg)}
    arguments = []
    for parameter in inspect.signature(value).parameters.values():
        if parameter.name == "self":
            continue
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in arguments:
            arguments.append("*")
        stars = "**" if parameter.kind is parameter.VAR_KEYWORD else ""
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        arguments.append(f"{stars}{parameter.name}: {_type(written[parameter.name])}{default}")
    returns = "" if inspect.isclass(value) else f" -> {_type(node.returns)}"
    if len(line := f"{name}({', '.join(arguments)}){returns}") <= WIDTH:
        return line
    return "\n".join([f"{name}(", *(f"    {argument}," for argument in arguments), f"){returns}"])


def _type(annotation: ast.expr) -> str:
    return ast.unparse(annotation).strip("'")


def _prose(text: str) -> str:
    """Link the pages that a docstring names, and escape what Markdown would read as markup."""
    pieces = text.split("`")
    pieces[::2] = [re.sub(r"([*<]|(?<!\w)_)", r"\\\1", piece) for piece in pieces[::2]]
    return re.sub(r"docs/([\w-]+\.md)", r"[\1](\1)", "`".join(pieces))


def _table(titles: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [titles, ("---",) * len(titles), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _entry(name: str, value: Any) -> Iterator[str]:
    parts = sections(value)
    yield f"### `{name}`"
    if node := definition(value):
        yield f"```python\n{_signature(name, value, node)}\n```"
    yield _prose(parts[""])
    for title, column in (("Parameters", "argument"), ("Attributes", "field")):
        if title in parts:
            described = entries(parts[title]).items()
            rows = [(re.sub(r"\w+", r"`\g<0>`", names), _prose(text)) for names, text in described]
            yield _table((column, "meaning"), rows)
    for title in ("Returns", "Raises"):
        for kind, text in entries(parts.get(title, "")).items():
            if text:
                yield f"{title} `{kind}`. {_prose(text)}"
    if name in SUBCOMMANDS:
        yield f"Subcommand: `symbound {SUBCOMMANDS[name]}`."
    if "Examples" in parts:
        yield f"```python\n{parts['Examples']}\n```"


def _types() -> Iterator[tuple[str, str, str]]:
    """The documented aliases and protocols, as (name, definition, meaning)."""
    for home in (aliases, sb.Sample, sb.Distribution, sb.Cost, sb.BlackBoxClass):
        body = ast.parse(inspect.getsource(inspect.getmodule(home))).body
        for node, following in pairwise([*body, None]):
            if isinstance(node, ast.AnnAssign) and isinstance(following, ast.Expr):
                yield node.target.id, f"`{_type(node.value)}`", ast.literal_eval(following.value)
            elif isinstance(node, ast.ClassDef) and "Protocol" in map(ast.unparse, node.bases):
                yield node.name, "a protocol", ast.get_docstring(node)


def page() -> str:
    by_topic = topics()
    links = {
        topic: ", ".join(f"[`{name}`](#{name.lower().replace('.', '')})" for name in names)
        for topic, names in by_topic.items()
    }
    blocks = [INTRODUCTION.strip(), _table(("topic", "names"), list(links.items()))]
    for topic, values in by_topic.items():
        blocks += [f"## {topic}", *(block for item in values.items() for block in _entry(*item))]
    types = [(f"`{name}`", kind, _prose(" ".join(text.split()))) for name, kind, text in sorted(_types())]
    return "\n\n".join([*blocks, "## Types", _table(("name", "definition", "meaning"), types)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
