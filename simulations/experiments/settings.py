"""An experiment's settings are the annotated keyword arguments of its `run`; this checks values for them."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin

from quod.errors import QuodError

MOST_VALUES = 100  # in a list


@dataclass(frozen=True)
class Between:
    low: float
    high: float


Trials = Annotated[int, Between(1, 10_000)]
Folds = Annotated[int, Between(2, 100)]
Depth = Annotated[int, Between(1, 64)]


def declared(run: Callable[..., object]) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(run).parameters
    return {
        name: parameter for name, parameter in parameters.items() if parameter.kind is parameter.KEYWORD_ONLY
    }


def checked(name: str, annotation: Any, value: object) -> object:
    """The value in its declared type, read from text if it is text. Lists come back ascending."""
    if get_origin(annotation) is Literal:
        if not isinstance(value, str) or value not in get_args(annotation):
            raise QuodError(f"{name} must be one of {', '.join(get_args(annotation))}, not {value!r}")
        return value
    kind, bounds = get_args(annotation)
    if get_origin(kind) is not tuple:
        return _number(name, kind, bounds, value)
    if isinstance(value, str):
        value = value.strip("[]() ").split(",")
    items = list(value) if isinstance(value, Iterable) else [value]
    if not 1 <= len(items) <= MOST_VALUES:
        raise QuodError(f"{name} takes from 1 to {MOST_VALUES} values, not {len(items)}")
    return tuple(sorted({_number(name, get_args(kind)[0], bounds, item) for item in items}))


def _number(name: str, kind: type[float], bounds: Between, value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = float("nan")
    if not bounds.low <= number <= bounds.high or kind(number) != number:
        sort = "a whole number" if kind is int else "a number"
        raise QuodError(f"{name} takes {sort} from {bounds.low:g} to {bounds.high:g}, not {value!r}")
    return kind(number)
