"""Estimate from its source how wide TeX will set a formula, in ems."""

import re
from collections.abc import Iterator

_PIECE = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_WIDTHS = {
    **dict.fromkeys(["+", "-", r"\cup"], 1.23),
    **dict.fromkeys(["=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\approx"], 1.34),
    **dict.fromkeys([" ", "\0", r"\hat", r"\mathopen", r"\text", r"\mathit"], 0.0),
    **dict.fromkeys([r"\left", r"\right", r"\Bigl", r"\Bigr"], 0.2),
    **dict.fromkeys([r"\mathcal", r"\mathbb", r"\mathbf", r"\operatorname", r"\displaystyle"], 0.1),
    **dict.fromkeys([r"\max", r"\min", r"\sup", r"\exp", r"\log", r"\sin", r"\cos", r"\tan", r"\sum"], 1.9),
    **dict.fromkeys([r"\sinh", r"\cosh", r"\tanh", r"\cdots", r"\dots", r"\mapsto"], 2.2),
    **dict.fromkeys([r"\arcsin", r"\arccos", r"\arctan"], 2.8),
    **dict.fromkeys([r"\lvert", r"\rvert", "(", ")", "[", "]"], 0.38),
    r"\,": 0.17, r"\ ": 0.34, ",": 0.45, ".": 0.28, "|": 0.35, r"\sqrt": 1.0, r"\cdot": 0.73, ":": 0.85,
}  # fmt: skip


def width(latex: str) -> float:
    return _group(iter(_PIECE.findall(latex)))


def _group(pieces: Iterator[str]) -> float:
    """Return the width up to the closing brace or the end of the environment: that of the widest row."""
    widest = total = 0.0
    for piece in pieces:
        if piece == r"\end":
            _item(next(pieces, ""), pieces)
        if piece in ("}", r"\end"):
            break
        if piece == "\\\\":
            widest, total = max(widest, total), 0.0
        else:
            total += _item(piece, pieces)
    return max(widest, total)


def _item(piece: str, pieces: Iterator[str]) -> float:
    if piece == "{":
        return _group(pieces)
    if piece in ("^", "_"):
        return 0.72 * _item(next(pieces, ""), pieces)
    if piece in (r"\frac", r"\binom"):
        return 0.25 + max(_item(next(pieces, ""), pieces), _item(next(pieces, ""), pieces))
    if piece == r"\begin":
        _item(next(pieces, ""), pieces)
        return 3.0 + _group(pieces)
    return _WIDTHS.get(piece, 0.5 if piece.isdigit() else 0.85 if piece.isupper() or piece in "mw" else 0.6)
