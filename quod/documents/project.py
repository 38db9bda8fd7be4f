"""The files around a document: its parent, what it inputs, and the folder it may not leave."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from quod.documents.sources import read_source
from quod.errors import QuodError

_TEX_SUFFIXES = (".tex", ".sty", ".cls", ".def", ".inc")
_PARENT_LEVELS = 3
_MAX_NEIGHBOURS = 200
_NAMED_PARENT = re.compile(
    r"%\s*!\s*TeX\s+root\s*=\s*(.+)|\\documentclass\[(.+?)\]\{subfiles\}", re.IGNORECASE
)
_INPUT = re.compile(r"^[^%\n]*?\\(?:input|include|subfile)\s*\{([^{}\n]+)\}", re.MULTILINE)
_CLASS = re.compile(r"^[^%\n]*\\documentclass", re.MULTILINE)


@dataclass(frozen=True)
class Project:
    """`main` is the file that TeX would be run on, and `folder` the limit of what may be read."""

    main: Path
    folder: Path

    def find(self, name: str, suffix: str, beside: Path) -> Path | None:
        """The file that `name` refers to. Raises QuodError if it lies outside the project."""
        for base in (self.main.parent, beside.parent):
            for path in (base / (name + suffix), base / name):
                if _is_file(path):
                    if not path.resolve().is_relative_to(self.folder):
                        raise QuodError(
                            f"{name} is outside the project, so it was not read (--macros loads its macros)"
                        )
                    if path.resolve().suffix in _TEX_SUFFIXES:
                        return path
        return None


def project_of(path: Path) -> Project:
    """The project is the Git repository around the main file, or else that file's folder."""
    main = path
    for _ in range(_PARENT_LEVELS):
        main = _parent(main) or main
    home = main.resolve().parent
    return Project(main, _repository(home) or home)


def roots(paths: Iterable[Path]) -> list[Path]:
    """The documents that none of the others inputs."""
    listed = list(paths)
    inputs = {path.resolve(): set(_inputs(path)) for path in listed if path.suffix == ".tex"}
    covered = {
        child for parent, found in inputs.items() for child in found if parent not in inputs.get(child, ())
    }
    return [path for path in listed if path.resolve() not in covered] or listed


def _repository(folder: Path) -> Path | None:
    found = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)
    return None if found == Path.home() else found


def _parent(path: Path) -> Path | None:
    """A file nearby that inputs this one. Naming a parent is not enough: any file could be named."""
    text = _text(path)
    named = _NAMED_PARENT.search(text)
    if _CLASS.search(text) and not named:
        return None
    target = path.resolve()
    candidates = [path.parent / (named[1] or named[2]).strip()] if named else []
    candidates += [candidate.with_name(candidate.name + ".tex") for candidate in candidates]
    repository = _repository(target.parent)
    for folder in target.parents[:_PARENT_LEVELS]:
        candidates += sorted(folder.glob("*.tex"))[:_MAX_NEIGHBOURS]
        if folder == repository:
            break
    return next((other for other in candidates if other != target and target in _inputs(other)), None)


def _inputs(path: Path) -> Iterator[Path]:
    for name in _INPUT.findall(_text(path)):
        for folder in (path.parent, path.parent / ".."):
            child = folder / (name.strip().removesuffix(".tex") + ".tex")
            if _is_file(child):
                yield child.resolve()
                break


def _text(path: Path) -> str:
    try:
        return read_source(path).text if _is_file(path) else ""
    except QuodError:
        return ""


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
