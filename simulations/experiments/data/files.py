"""The user's files: finding and opening those named, and the text of those written."""

from collections.abc import Collection, Iterable
from pathlib import Path

from quod.errors import LimitError, QuodError

MOST_BYTES = 50_000_000


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise QuodError(f"{path}: {error.strerror}") from None
    if len(content) > MOST_BYTES:
        raise LimitError(f"{path}: a data file may hold at most {MOST_BYTES // 1_000_000} MB")
    return content


def files_in(paths: Collection[Path], usual_names: Collection[str]) -> list[Path]:
    """The files named, with each folder replaced by the usual files in it or in its subfolders."""
    files = []
    for path in paths:
        inside = [*path.glob("*"), *path.glob("*/*")] if path.is_dir() else None
        found = [path] if inside is None else sorted(f for f in inside if f.name.casefold() in usual_names)
        if not found:
            raise QuodError(
                f"{path}: this folder holds none of {', '.join(usual_names)}; name the files themselves"
            )
        files += found
    return list(dict.fromkeys(files))


def predictions_csv(target: str, values: Iterable[float]) -> str:
    """One line for each test row, numbered from 1."""
    return f"id,{target}\n" + "".join(f"{row},{value:.8g}\n" for row, value in enumerate(values, 1))
