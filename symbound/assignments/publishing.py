"""Putting a sheet's files in place: all of them or none, and never over anyone else's."""

import hashlib
import json
import os
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path

from symbound.errors import InputError


class Folder:
    """A record beside the files holds the digest of each one that was written for this sheet."""

    def __init__(self, path: Path, stem: str, inputs: Collection[Path], force: bool) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, and the output needs a folder. Choose another path.")
        self.path, self._inputs, self._force = path, inputs, force
        self._record = f".{stem}.symbound.json"
        try:
            self._digests = dict(json.loads((path / self._record).read_text("utf-8"))["sha256"])
        except (OSError, ValueError, LookupError, TypeError):
            self._digests = {}

    def _is_ours(self, name: str) -> bool:
        path = self.path / name
        is_plain = Path(name).name == name and path.is_file() and not path.is_symlink()
        return is_plain and not self._is_input(path) and _digest(path.read_bytes()) == self._digests.get(name)

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(each.exists() and path.samefile(each) for each in self._inputs)

    def check(self, names: Collection[str]) -> None:
        present = [name for name in names if os.path.lexists(self.path / name)]
        for path in (self.path / name for name in present):
            if self._is_input(path) or path.is_dir():
                what = "a folder" if path.is_dir() else "one of the sheet's own inputs"
                raise InputError(f"The output would replace {path}, which is {what}. Choose another folder.")
        if not self._force and (foreign := [name for name in present if not self._is_ours(name)]):
            more = f" and {len(foreign) - 1} more" * (len(foreign) > 1)
            raise InputError(
                f"{self.path / foreign[0]}{more} would be replaced, but symbound did not write that, or it "
                "was edited since. Nothing was written. Move it away, or use --force."
            )

    def publish(self, files: Mapping[str, bytes]) -> None:
        """Unedited files of an earlier run go, so that no handout outlives its answer key."""
        record = {"format_version": 1, "sha256": {name: _digest(content) for name, content in files.items()}}
        try:
            self.check(files)
            stale = [name for name in self._digests if name not in files and self._is_ours(name)]
            self.path.mkdir(parents=True, exist_ok=True)
            self._swap({**files, self._record: json.dumps(record, indent=1).encode()}, stale)
        except OSError as error:
            raise InputError(f"Cannot write in {self.path}: {error.strerror}. Nothing was changed.") from None

    def _swap(self, files: Mapping[str, bytes], stale: Collection[str]) -> None:
        with tempfile.TemporaryDirectory(dir=self.path, prefix=".symbound-") as work:
            new, old = Path(work, "new"), Path(work, "old")
            new.mkdir()
            old.mkdir()
            for name, content in files.items():
                (new / name).write_bytes(content)
            moves = [
                (self.path / name, old / name)
                for name in (*files, *stale)
                if os.path.lexists(self.path / name)
            ]
            moves += [(new / name, self.path / name) for name in files]
            try:
                for origin, target in moves:
                    os.replace(origin, target)
            except BaseException:  # Ctrl-C too
                self._undo(files, [origin.name for origin, target in moves if target.parent == old], new, old)
                raise

    def _undo(self, names: Collection[str], replaced: Collection[str], new: Path, old: Path) -> None:
        for name in names:
            if not (new / name).exists():
                (self.path / name).unlink()
        for name in replaced:
            if os.path.lexists(old / name):
                os.rename(old / name, self.path / name)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
