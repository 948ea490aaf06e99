"""No module imports itself through others. Imports under TYPE_CHECKING and inside functions count."""

import ast
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "symbound"


def imported_by(path, package, modules):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{source}.{alias.name}"
                yield submodule if submodule in modules else source


def import_graph(root):
    """Map each module under the folder to the modules there that it imports."""
    files = {}
    for path in sorted(root.rglob("*.py")):
        package = ".".join(path.parent.relative_to(root.parent).parts)
        files[package if path.stem == "__init__" else f"{package}.{path.stem}"] = path, package
    return {name: files.keys() & imported_by(*place, files) for name, place in files.items()}


def cycle_in(graph):
    """Return a cycle in which each module imports the next, or an empty list."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


@pytest.mark.slow
def test_the_package_has_no_import_cycle():
    graph = import_graph(PACKAGE)
    assert "symbound.errors" in set().union(*graph.values())
    cycle = cycle_in(graph)
    assert not cycle, " imports ".join(cycle)


@pytest.mark.parametrize(
    "closing",
    [
        "import toy.a",
        "from toy import a",
        "from toy.a import name",
        "from . import a",
        "from .a import name",
        "if TYPE_CHECKING:\n    from toy.a import name",
        "def later():\n    from toy.a import name",
    ],
)
def test_a_cycle_is_found_however_it_is_written(tmp_path, closing):
    root = tmp_path / "toy"
    (root / "b").mkdir(parents=True)
    (root / "a.py").write_text("from toy.b import name")
    (root / "b" / "__init__.py").write_text("from ..c import name")
    (root / "c.py").write_text("import math")
    assert cycle_in(import_graph(root)) == []
    (root / "c.py").write_text(closing)
    assert set(cycle_in(import_graph(root))) == {"toy.a", "toy.b", "toy.c"}


def test_no_two_modules_have_one_name():
    names = Counter(path.name for path in PACKAGE.rglob("*.py") if path.name != "__init__.py")
    assert [name for name, count in names.items() if count > 1] == []
