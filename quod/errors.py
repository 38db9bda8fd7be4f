"""Errors whose message is meant for users: front ends print it, never a traceback."""

from typing import Any

Span = tuple[int, int]  # offsets into the text that was read, end excluded


class QuodError(Exception):
    """Bad usage or bad input."""


class ReadError(QuodError):
    """A formula that quod does not understand."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.span = span
        self.cause = message  # the message, less the name of the given at fault
        self.given: str | None = None  # that given, in which the span then lies


class ShapeError(ReadError):
    """Shapes that do not fit. `sizes` holds the two size nodes that would have to be equal, if any."""

    def __init__(self, message: str, span: Span | None = None, sizes: tuple[Any, Any] | None = None) -> None:
        super().__init__(message, span)
        self.sizes = sizes


class LimitError(ReadError):
    """Input past a stated limit, which the message names."""
