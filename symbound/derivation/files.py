"""Read text files, write files atomically, and compile PDFs."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from symbound import limits
from symbound.derivation.decoding import decoded
from symbound.errors import InputError, UnsupportedError


def read_text(path: Path, most_bytes: int) -> str:
    """Return the text of a Unicode file. A redirect in Windows PowerShell writes UTF-16."""
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path.name} is larger than {most_bytes:,} bytes, which is the limit.")
        return decoded(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it in that encoding.") from None


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Whether the path is the same file as one of the others, even through a link."""
    return os.path.exists(path) and any(os.path.exists(each) and path.samefile(each) for each in others)


def check_target(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse an output path that is an input, is not a plain file, or is where stdout or stderr goes."""
    if is_among(path, inputs):
        raise InputError(f"The output would overwrite {path}, one of its own inputs. Choose another path.")
    if os.path.exists(path) and not path.is_file():
        what = "a folder" if path.is_dir() else "a pipe or a device"
        raise InputError(f"Cannot write {path}: it is {what}. Name a plain file.")
    with suppress(OSError):  # /dev/stdout is a link to the file that the shell is appending to
        if any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2)):
            raise InputError(f"Cannot write {path}: the program's own output goes there. Name another file.")


def write_whole(path: Path, content: bytes) -> None:
    """Write a file atomically: it gets all of the content or stays as it was."""
    write_all({path: content})


def write_all(files: Mapping[Path, bytes], stale: Collection[Path] = ()) -> None:
    """Write all files and remove the stale ones, or change nothing. A file keeps its mode and its links."""
    folders: dict[Path, Path] = {}
    try:
        with ExitStack() as scratch, ExitStack() as undo:  # on Ctrl-C too

            def beside(target: Path, name: str) -> Path:
                if target.parent not in folders:
                    made = tempfile.TemporaryDirectory(dir=target.parent, prefix=".symbound-")
                    folders[target.parent] = Path(scratch.enter_context(made))
                return folders[target.parent] / name

            for k, (path, content) in enumerate(files.items()):
                check_target(path)
                target = Path(os.path.realpath(path))
                (draft := beside(target, f"new-{k}")).write_bytes(content)
                if os.path.lexists(target):
                    shutil.copy2(target, old := beside(target, f"old-{k}"))
                    undo.callback(_put, old, target)
                else:
                    undo.callback(target.unlink, missing_ok=True)
                _put(draft, target)
            for k, path in enumerate(stale):
                undo.callback(os.rename, path.rename(beside(path, f"stale-{k}")), path)
            undo.pop_all()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Nothing was changed.") from None


def _put(draft: Path, target: Path) -> None:
    if target.exists():
        old, new = target.stat(), draft.stat()
        if (old.st_nlink, old.st_uid, old.st_gid) != (1, new.st_uid, new.st_gid):
            shutil.copyfile(draft, target)  # a new file would lose its other names, or its owner
            return
        shutil.copystat(target, draft)
        os.utime(draft, ns=(new.st_atime_ns, new.st_mtime_ns))
    os.replace(draft, target)


def has_tex() -> bool:
    return shutil.which("pdflatex") is not None


def compile_pdf(document: str, figures: Mapping[str, bytes] | None = None, passes: int = 1) -> bytes:
    """Typeset a document with pdflatex, with shell escape off. The same input gives the same bytes."""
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
