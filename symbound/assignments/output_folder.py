"""Write output files, without replacing any that symbound did not write or that were edited since."""

import hashlib
import json
import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from symbound.derivation.files import check_target, is_among, write_all
from symbound.errors import InputError


class Folder:
    """An output folder, with a hidden record of the hash of each file written under this stem."""

    def __init__(self, path: Path, stem: str, inputs: Collection[Path] = ()) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, and the output needs a folder. Choose another path.")
        self.path, self._inputs = path, inputs
        self._record = path / f".{stem}.symbound.json"
        check_target(self._record)
        try:
            self.record = dict(json.loads(self._record.read_text("utf-8")))
            self.digests = dict(self.record["sha256"])
        except (OSError, ValueError, LookupError, TypeError):
            self.record, self.digests = {}, {}

    def is_ours(self, name: str) -> bool:
        """Whether an earlier run wrote this file, and it is unchanged."""
        path = self.path / name
        if Path(name).name != name or not path.is_file() or is_among(path, self._inputs):
            return False
        try:
            return digest(path.read_bytes()) == self.digests.get(name)
        except OSError:
            return False

    def check(self, names: Collection[str], force: bool, remedy: str) -> None:
        """Refuse to replace an input or, unless `force`, any file that is not symbound's unedited output."""
        for name in names:
            check_target(self.path / name, self._inputs)
        foreign = [name for name in names if os.path.lexists(self.path / name) and not self.is_ours(name)]
        if foreign and not force:
            more = f" and {len(foreign) - 1} more" * (len(foreign) > 1)
            raise InputError(
                f"{self.path / foreign[0]}{more} would be replaced, but symbound did not write that, or it "
                f"was edited since. Nothing was written. {remedy}"
            )

    def publish(self, files: Mapping[str, bytes], kept: Collection[str] = (), **recorded: Any) -> None:
        """Write the files and the record. Delete an earlier run's unedited files, except those `kept`."""
        digests = {name: self.digests[name] for name in kept}
        digests |= {name: digest(content) for name, content in files.items()}
        record = json.dumps({"format_version": 1, "sha256": digests, **recorded}, indent=1).encode()
        stale = [self.path / name for name in self.digests if name not in digests and self.is_ours(name)]
        make_folder(self.path)
        # The record goes first, so that a run that is killed leaves no sheet that it does not know of.
        write_all({self._record: record} | {self.path / name: files[name] for name in files}, stale)


def make_folder(path: Path) -> None:
    """Make the folder and its parents, unless they exist."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {path}: {error.strerror}.") from None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
