"""Reading errors that a caller can act on."""

from quod.errors import ReadError, Span


class UndeclaredError(ReadError):
    """A name that no given declares."""

    def __init__(self, message: str, span: Span | None = None, name: str = "") -> None:
        super().__init__(message, span)
        self.name = name


class AmbiguityError(ReadError):
    """A formula with more than one reading."""
