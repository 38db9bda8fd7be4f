"""The most that the reader accepts. Each figure is far above what people write."""

from quod.errors import LimitError
from quod.tree.node import Node

MAX_LENGTH = 20_000  # characters in a formula
MAX_GIVENS = 1_000  # of one claim
MAX_NESTING = 50  # brackets, arguments and operators inside one another
MAX_DIGITS = 1_000  # in one number
MAX_NODES = 100_000  # in a formula, once its definitions are written out
MAX_DEPTH = 150  # of that formula's tree
MAX_FACTORS_READ = 100_000  # over all the passes that settle a formula's sizes


def within_limits(node: Node) -> Node:
    """Definitions share subtrees, so a short formula may stand for a vast tree."""
    measures: dict[int, tuple[int, int]] = {}

    def measure(part: Node, depth: int) -> tuple[int, int]:
        if not part.args:
            return 1, 1
        if id(part) not in measures and depth <= MAX_DEPTH:
            sizes, heights = zip(*[measure(arg, depth + 1) for arg in part.args], strict=True)
            measures[id(part)] = (1 + sum(sizes), 1 + max(heights))
        size, height = measures.get(id(part), (1, 1))
        if depth + height > MAX_DEPTH:
            raise LimitError(
                f"with its definitions written out, a formula may be at most {MAX_DEPTH} levels deep"
            )
        if size > MAX_NODES:
            raise LimitError(
                f"with its definitions written out, a formula may have at most {MAX_NODES:,} parts"
            )
        return size, height

    measure(node, 0)
    return node
