"""Imports a user's Python file by its path, and turns what it raises into a message with a line number."""

import hashlib
import sys
import traceback
from pathlib import Path
from types import ModuleType

from quod.catalogue.parts import Place
from quod.errors import QuodError


def describe_failure(error: BaseException, file: str) -> str:
    """The error, after the last line of this file that it passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    message = str(error) if isinstance(error, QuodError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == file:
        lines, message = [error.lineno], f"SyntaxError: {error.msg}"
    return f"{file}:{lines[-1]}: {message}" if lines and lines[-1] else f"{file}: {message}"


def import_file(path: Path) -> ModuleType:
    """Run the file afresh, under a name that hides no other module. It may import its neighbours."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise QuodError(f"cannot read {path}: {error.strerror}") from None
    file = path.resolve()
    module = ModuleType(f"_quod_{hashlib.sha256(bytes(file)).hexdigest()[:12]}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    try:
        exec(compile(source, str(file), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise QuodError(describe_failure(error, str(file))) from None
    return module


def module_at(place: Place) -> ModuleType | None:
    """The module in which something was written, if this process has run it."""
    return sys.modules.get(place.module)
