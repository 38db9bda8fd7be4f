"""A folder of output that changes all at once or not at all, and keeps every file that is not ours."""

import contextlib
import hashlib
import json
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from quod.errors import QuodError
from quod.running.protocol import MANIFEST


class OutputFolder:
    """Files are made in `draft`; `publish` moves them into place.

    A manifest records each file's digest and the command that wrote it, which is how a later run
    knows what it may replace. Entering fails at once if `expected` could not be published.
    """

    def __init__(self, path: Path, author: str, expected: Iterable[str] = ()) -> None:
        self.path = path
        self._author = author
        self._expected = tuple(expected)

    def __enter__(self) -> "OutputFolder":
        self._created = [folder for folder in (self.path, *self.path.parents) if not os.path.lexists(folder)]
        try:
            self._refuse_foreign(self._expected, self._ours())
            self.path.mkdir(parents=True, exist_ok=True)
            self.draft = Path(tempfile.mkdtemp(prefix=".quod-draft-", dir=self.path)).resolve()
        except OSError as error:
            cause = "it is a file" if self.path.is_file() else error.strerror
            raise QuodError(f"cannot write to the folder {self.path}: {cause}") from error
        return self

    def __exit__(self, *exception: object) -> None:
        with _uninterrupted():
            shutil.rmtree(self.draft, ignore_errors=True)
            for folder in self._created:
                with contextlib.suppress(OSError):
                    folder.rmdir()

    def publish(self, names: Iterable[str]) -> list[Path]:
        """Move these drafts into place, and remove what the same command wrote before and no longer does."""
        fresh = {name: (self._author, _digest(self.draft / name)) for name in names}
        ours = self._ours()
        self._refuse_foreign(fresh, ours)
        others = {name: entry for name, entry in ours.items() if entry[0] != self._author}
        (self.draft / MANIFEST).write_text(json.dumps(others | fresh, indent=1), encoding="utf-8")
        for name in fresh:
            (self.path / name).parent.mkdir(exist_ok=True)
        with _uninterrupted():
            for name in (*fresh, MANIFEST):
                os.replace(self.draft / name, self.path / name)
            for name in ours.keys() - others.keys() - fresh.keys():
                (self.path / name).unlink()
        return [self.path / name for name in fresh]

    def _ours(self) -> dict[str, tuple[str, str]]:
        """The manifest's entries whose files lie in this folder, unchanged."""
        manifest = self.path / MANIFEST
        if not manifest.exists():
            return {}
        try:
            return {
                name: (author, digest)
                for name, (author, digest) in json.loads(manifest.read_bytes()).items()
                if (file := (self.path / name).resolve()).is_relative_to(self.path.resolve())
                and file.is_file()
                and _digest(file) == digest
            }
        except (ValueError, TypeError, AttributeError) as error:
            raise QuodError(f"{manifest} is damaged; delete it, or choose another folder with -o") from error

    def _refuse_foreign(self, names: Iterable[str], ours: dict[str, tuple[str, str]]) -> None:
        for name in names:
            if name not in ours and os.path.lexists(self.path / name):
                raise QuodError(
                    f"{self.path / name} was not written by quod, or has been changed since; "
                    "move it away, or choose another folder with -o"
                )


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C and a request to terminate until the block is done."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: held.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])
