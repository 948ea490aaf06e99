"""Run the scripts in proofs/, and typeset them with what they print as one PDF."""

import argparse
import ast
import io
import runpy
import subprocess
import tempfile
import tomllib
from pathlib import Path

from PIL import Image  # which matplotlib brings

import symbound as sb
from symbound.derivation.escaping import latex_text
from symbound.derivation.files import compile_pdf, write_whole
from symbound.derivation.latex_writer import PACKAGES

HERE = Path(__file__).resolve().parent
CONTENTS = tomllib.loads((HERE / "contents.toml").read_text("utf-8"))


def run(name: str) -> tuple[list, dict]:
    """What a script prints, as objects, and its variables."""
    printed = []
    keep = {"print": lambda *results, sep=None: printed.extend(results)}
    return printed, runpy.run_path(str(HERE.parent / f"{name}.py"), keep)


def listing(source: str) -> str:
    """The code after the docstring and the imports."""
    imports = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
    return "\n".join(source.splitlines()[imports[-1].end_lineno :]).strip()


def drawn(figure: dict, variables: dict) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "figure.pdf")
        getattr(sb.plots, figure["plot"])(variables[figure["of"]], path=path, **figure.get("options", {}))
        return path.read_bytes()


def section(name: str, pictures: dict[str, bytes]) -> str:
    """One script's entry. Its figures are added to `pictures`."""
    printed, variables = run(name)
    title, introduction = variables["__doc__"].split("\n\n", 1)
    code = listing(Path(variables["__file__"]).read_text("utf-8"))
    parts = [
        # Room for the title, the introduction and the whole listing, which has lines of 10pt.
        rf"\Needspace*{{{90 + 14 * len(introduction.splitlines()) + 10 * len(code.splitlines())}pt}}",
        rf"\section{{{latex_text(title)}}}",
        introduction,
        rf"\begin{{lstlisting}}[title={{\filename{{{name}.py}}}}]",
        code,
        r"\end{lstlisting}",
    ]
    for figure in CONTENTS["figures"].get(name, []):
        file = f"figure-{len(pictures) + 1}.pdf"
        pictures[file] = drawn(figure, variables)
        parts.append(rf"\picturebox{{{file}}}{{{figure['caption']}}}")
    return "\n".join([*parts, *("\\filbreak\n" + result.to_latex() for result in printed)])


def book() -> tuple[str, dict[str, bytes]]:
    """The LaTeX document, and the figures that it includes."""
    pictures, parts = {}, []
    for title, names in CONTENTS["chapters"].items():
        parts += [rf"\chapter{{{latex_text(title)}}}", *(section(name, pictures) for name in names)]
    return (HERE / "book.tex").read_text("utf-8").replace("%% chapters", "\n\n".join(parts)), pictures


def picture() -> bytes:
    """The lecture's example as a PNG in 16 greys, on a page that is cut to its size."""
    (example, *_), _ = run("lecture_example")
    page = compile_pdf(
        rf"\documentclass[11pt,border=14pt]{{standalone}}\usepackage{{{PACKAGES},multicol}}"
        r"\setlength{\columnsep}{30pt}\begin{document}\begin{minipage}{10in}\begin{multicols}{2}"
        + example.to_latex()
        + r"\end{multicols}\end{minipage}\end{document}"
    )
    pixels = subprocess.check_output(["pdftoppm", "-gray", "-r", "170", "-singlefile"], input=page)
    small = io.BytesIO()
    Image.open(io.BytesIO(pixels)).point(lambda grey: round(grey / 17) * 17).save(small, "png", optimize=True)
    return small.getvalue()


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, help="book.pdf, or derivation.png with --picture")
    parser.add_argument("--picture", action="store_true", help="draw the README's picture; needs pdftoppm")
    options = parser.parse_args(arguments)
    output = options.output or Path("derivation.png" if options.picture else "book.pdf")
    if output.suffix != (suffix := ".png" if options.picture else ".pdf"):
        parser.error(f"the output must be a {suffix} file")
    try:
        # The second pass fills in the table of contents, and the third has its page numbers right.
        write_whole(output, picture() if options.picture else compile_pdf(*book(), passes=3))
    except (sb.SymboundError, FileNotFoundError) as error:
        parser.exit(2, f"{error}\n")
    print(f"Wrote {output}")


if __name__ == "__main__":
    main()
