"""Names for the array types that the learners take and return."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
