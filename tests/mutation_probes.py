"""Probes that tell the mutation run which tests reach a piece of code. A tracer is five times slower.

A probe is named by the text that it watches, so a trace stays of use after the source has changed.
"""

import ast
import builtins
import zlib
from numbers import Rational
from pathlib import Path

SEEN = set()
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def _truth(name, value):
    SEEN.add((name, holds := bool(value)))
    return holds


def _order(name, compare, left, right):
    """Notes a comparison at its border, since only there does < differ from <=, or 3 from 4."""
    is_exact = all(isinstance(side, Rational) for side in (left, right))
    if is_exact and left - right in (-1, 0, 1):
        SEEN.add((name, f"by {left - right}"))
    return compare(left, right)


builtins.PROBE_REACH, builtins.PROBE_TRUTH, builtins.PROBE_ORDER = SEEN.add, _truth, _order


def _call(function, *arguments):
    arguments = [each if isinstance(each, ast.AST) else ast.Constant(each) for each in arguments]
    return ast.Call(ast.Name(f"PROBE_{function}", ast.Load()), arguments, [])


class Probed(ast.NodeTransformer):
    """A file with a probe at each part that may or may not run, and at each condition."""

    def __init__(self, path):
        self.path, self.functions, self.spans = str(path), [], []
        self.lines = Path(path).read_text().splitlines()
        self.tree = ast.parse("\n".join(self.lines))

    def source(self):
        return ast.unparse(ast.fix_missing_locations(self.visit(self.tree)))

    def name(self, node):
        line = self.lines[node.lineno - 1]
        since = self.functions[0].lineno if self.functions else node.lineno
        repeats = self.lines[since : node.lineno - 1].count(line)
        text = f"{line} {repeats} {node.col_offset} {node.end_col_offset} {type(node).__name__}"
        function = self.functions[0].name if self.functions else ""
        return f"{Path(self.path).stem}.{function}:{zlib.crc32(text.encode()):x}"

    def reach(self, node):
        self.spans.append(
            ((node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset), self.name(node))
        )
        return _call("REACH", (self.name(node), None))

    def part(self, node, is_condition=False):
        probe = self.reach(node)
        return ast.BoolOp(ast.Or(), [probe, self.condition(node) if is_condition else self.visit(node)])

    def condition(self, node):
        if isinstance(node, ast.BoolOp):
            return ast.BoolOp(node.op, [self.part(value, True) for value in node.values])
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return ast.UnaryOp(node.op, self.condition(node.operand))
        return _call("TRUTH", self.name(node), self.visit(node))

    def block(self, statements):
        probed = []
        for each in statements:
            if self.functions and not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant)):
                probed.append(ast.Expr(self.reach(each)))
            probed.append(self.visit(each))
        return probed

    def generic_visit(self, node):
        is_function = isinstance(node, ast.FunctionDef)
        self.functions += [node] if is_function else []
        for field, value in ast.iter_fields(node):
            if field in ("annotation", "returns", "pattern") or not value:
                continue
            if isinstance(value, list) and isinstance(value[0], ast.stmt):
                value = self.block(value)
            elif field == "test":
                value = self.condition(value)
            elif field == "ifs":
                value = [self.part(each, True) for each in value]
            elif field in ("body", "orelse", "elt"):
                value = self.part(value)
            elif isinstance(node, ast.BoolOp) and field == "values":
                value = [self.part(each) for each in value]
            elif isinstance(value, list):
                value = [self.visit(each) if isinstance(each, ast.AST) else each for each in value]
            elif isinstance(value, ast.AST):
                value = self.visit(value)
            setattr(node, field, value)
        del self.functions[len(self.functions) - is_function :]
        return node

    def visit_Constant(self, node):
        return node

    def visit_Compare(self, node):
        name, node = self.name(node), self.generic_visit(node)
        if len(node.ops) > 1 or not isinstance(node.ops[0], _ORDERS):
            return node
        compare = ast.parse("lambda a, b: a < b", mode="eval").body
        compare.body.ops = node.ops
        return _call("ORDER", name, compare, node.left, node.comparators[0])


def probes_at(path, line, column):
    """The probes, one of which fires in a test that depends on this place.

    A place that runs on import counts through the function that it heads, or the parts that mention the
    name that it defines, or else the whole file.
    """
    probed = Probed(path)
    nodes = [node for node in ast.walk(probed.tree) if hasattr(node, "lineno")]
    probed.source()

    def innermost(*place):
        around = [span for span in probed.spans if span[0] <= place < span[1]]
        return {name for *_, name in sorted(around, key=lambda span: (span[0], [-k for k in span[1]]))[-1:]}

    def begins(node):
        return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))

    if found := innermost(line, len(probed.lines[line - 1][:column].encode())):
        return found
    around = [
        node for node in nodes if isinstance(node, ast.stmt) and begins(node) <= line <= node.end_lineno
    ]
    holder = max(around, key=begins)
    if isinstance(holder, ast.FunctionDef):
        found = {name for start, _, name in probed.spans if holder.lineno <= start[0] <= holder.end_lineno}
    elif isinstance(holder, ast.Assign) and len(around) == 1:
        defined = {node.id for node in ast.walk(holder.targets[0]) if isinstance(node, ast.Name)}
        uses = [node for node in nodes if isinstance(node, ast.Name) and node.id in defined]
        found = set().union(*(innermost(node.lineno, node.col_offset) for node in uses))
    return found or {name for *_, name in probed.spans}
