"""Reading text, writing files whole, and making a PDF."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from symbound import limits
from symbound.errors import InputError, UnsupportedError


def read_text(path: Path, most_bytes: int) -> str:
    """UTF-8, or UTF-16 with its mark, which is what a redirect writes in Windows PowerShell."""
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path.name} is larger than {most_bytes:,} bytes, which is the limit.")
        content = path.read_bytes()
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it in that encoding.") from None


def write_whole(path: Path, content: bytes) -> None:
    """The file gets all of the content or stays as it was."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(content)
            os.replace(draft, path.resolve())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None


def has_tex() -> bool:
    return shutil.which("pdflatex") is not None


def compile_pdf(document: str, figures: Mapping[str, bytes] | None = None, passes: int = 1) -> bytes:
    """The same document gives the same bytes. Shell escape is off."""
    if not has_tex():
        raise UnsupportedError(
            "A PDF needs pdflatex, which is not installed. Install TeX, or write a .tex file."
        )
    with tempfile.TemporaryDirectory() as folder:
        for name, content in {**(figures or {}), "answer.tex": document.encode()}.items():
            Path(folder, name).write_bytes(content)
        for _ in range(passes):
            _run_tex(folder)
        if not (typeset := Path(folder, "answer.pdf")).exists():
            raise UnsupportedError("pdflatex found nothing to typeset. Check the template.")
        return typeset.read_bytes()


def _run_tex(folder: str) -> None:
    options = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "-jobname=answer"]
    command = ["pdflatex", *options, r"\pdfinfoomitdate=1\pdftrailerid{}\input{answer.tex}"]
    try:
        run = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=limits.TEX_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise UnsupportedError("pdflatex did not finish. Write a .tex file and compile that.") from None
    if run.returncode:
        lines = run.stdout.decode(errors="replace").splitlines()
        causes = [next((line for line in lines if line.startswith(start)), "") for start in ("!", "l.")]
        raise UnsupportedError(f"pdflatex failed. {' '.join(causes)} Write a .tex file to see more.")
