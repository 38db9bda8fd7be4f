"""Smoothers and regression trees on a signal with jumps."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from quod.catalogue import Computed, Example, Result, Statement, Step
from quod.derivations.topics import SMOOTHING

LENGTH = 16
LEVELS = {8: 1, 12: 3, 14: 0, LENGTH: 2}  # the signal's value up to each place
SIGNAL = [
    next(level for end, level in LEVELS.items() if place < end) for place in range(LENGTH)
]  # at 0.5, 1.5, ...

_CASES = r" \\ ".join(rf"{level} & \text{{if }} t < {end}" for end, level in LEVELS.items() if end < LENGTH)
_INSIDE = r"\mathbb{1}[|j - \frac{1}{2} - x| \le h]"
BOX = [
    rf"s(t) := \begin{{cases}} {_CASES} \\ {LEVELS[LENGTH]} & \text{{otherwise}} \end{{cases}}",
    rf"N(x, h) := \sum_{{j=1}}^{{{LENGTH}}} {_INSIDE}",
    rf"f(x, h) := \frac{{1}}{{N(x, h)}} \sum_{{j=1}}^{{{LENGTH}}} {_INSIDE} \, s(j - \frac{{1}}{{2}})",
]

box_kernel_fit = Result(
    "box-kernel-fit",
    "A box smoother blurs jumps",
    topic=SMOOTHING,
    kind="value",
    about="The signal $s$ is seen without noise at the 16 points 0.5, 1.5, and so on to 15.5. The box "
    "smoother $f$ averages the $N$ points within $h$ of $x$, and $L$ is its mean squared error on those "
    "same points.",
    given=[
        *BOX,
        rf"L(h) := \frac{{1}}{{{LENGTH}}} \sum_{{i=1}}^{{{LENGTH}}} (f(i - \frac{{1}}{{2}}, h) - s(i - "
        rf"\frac{{1}}{{2}}))^2",
    ],
    statements=[
        Statement(r"L(2) \approx 0.5853", name="h = 2"),
        Statement(r"L(6) \approx 0.9833", name="h = 6"),
        Statement("L(2) < L(6)", about="With no noise to average away, the narrow window is better."),
        Statement(
            r"\frac{1}{2h} \left(\int_{x-h}^0 a \, dt + \int_0^{x+h} b \, dt\right) = a + (b - a) "
            r"\frac{x + h}{2h}",
            about="With dense data, a jump from $a$ to $b$ at 0 becomes a straight ramp of width $2h$:",
            given=[r"a, b, x \in \mathbb{R}", "h > 0", r"|x| \le h"],
            alone=True,
        ),
    ],
)

WINDOW_ERROR = r"\mathbb{E}\left[\left(b + \frac{1}{m} \sum_{i=1}^m z_i\right)^2\right]"
PLACES = {(1.5, 2): "0.25", (1.5, 6): "0.125", (10, 2): "0.25", (10, 6): "1.8611"}

local_bandwidth = Result(
    "local-bandwidth",
    "No bandwidth suits everywhere",
    topic=SMOOTHING,
    kind="empirical",
    about="Add standard Gaussian noise to the signal of [[box-kernel-fit]]. Where the signal is flat, a "
    "wide window averages more noise away. Near a jump, it averages in the wrong level.",
    given=[r"b \in \mathbb{R}", r"z_1, \dots, z_m \overset{\text{iid}}{\sim} \mathcal{N}(0, 1)"],
    statements=[
        Statement(
            rf"{WINDOW_ERROR} = b^2 + \frac{{1}}{{m}}",
            about="A window of $m$ points, whose noiseless average is off by $b$, has the mean squared "
            "error:",
        )
    ],
    examples=[
        Example(
            rf"(f({x}, {h}) - s({x}))^2 + \frac{{1}}{{N({x}, {h})}} \approx {error}",
            given=BOX,
            name=f"x = {x}, h = {h}",
        )
        for (x, h), error in PLACES.items()
    ],
    see=["bias-variance", "midpoint-regression-tree"],
)


def _halvings(low: int, high: int, leaves: int) -> Iterator[tuple[int, ...]]:
    """The cuts of every tree with this many leaves that halves intervals, down to single points."""
    middle = (low + high) // 2
    if leaves == 1:
        yield ()
    elif high - low > 1:
        for on_left in range(1, leaves):
            for left in _halvings(low, middle, on_left):
                for right in _halvings(middle, high, leaves - on_left):
                    yield (*left, middle, *right)


def _best_trees(leaves: int) -> tuple[tuple[object, ...], ...]:
    """The squared error, cuts and predictions of every tree whose error is least."""
    trees = []
    for cuts in _halvings(0, LENGTH, leaves):
        pieces = [SIGNAL[low:high] for low, high in pairwise((0, *cuts, LENGTH))]
        means = tuple(Fraction(sum(piece), len(piece)) for piece in pieces)
        error = sum((value - mean) ** 2 for piece, mean in zip(pieces, means, strict=True) for value in piece)
        trees.append((error, cuts, means))
    return tuple(tree for tree in trees if tree[0] == min(trees)[0])


midpoint_regression_tree = Result(
    "midpoint-regression-tree",
    "A tree keeps jumps sharp",
    topic=SMOOTHING,
    kind="optimum",
    about="Fit the signal of [[box-kernel-fit]] with a tree whose every split halves an interval, starting "
    "from 0 to 16. There are so few such trees that all can be tried.",
    given=[r"y_1, \dots, y_m \in \mathbb{R}"],
    statements=[
        Statement(
            r"\arg\min_{c \in \mathbb{R}} \sum_{i=1}^m (y_i - c)^2 = \frac{1}{m} \sum_{i=1}^m y_i",
            about="Each leaf does best to predict the mean of its points:",
        ),
        Statement(
            Computed(
                "The one best tree with three leaves cuts at 8 and 12, predicts 1, 3 and 1, and has squared "
                "error 4.",
                lambda: _best_trees(3),
                ((4, (8, 12), (1, 3, 1)),),
            ),
            name="3 leaves",
        ),
        Statement(
            Computed(
                "With four leaves it also cuts at 14, predicts 1, 3, 0 and 2, and has no error.",
                lambda: _best_trees(4),
                ((0, (8, 12, 14), (1, 3, 0, 2)),),
            ),
            name="4 leaves",
        ),
    ],
    remarks="Unlike a smoother with one bandwidth, the tree uses a wide leaf where the signal is flat and "
    "narrow ones where it changes.",
)

training_error_overfits = Result(
    "training-error-overfits",
    "Training error cannot choose a bandwidth",
    topic=SMOOTHING,
    kind="empirical",
    about="As the bandwidth $h$ of a Gaussian smoother shrinks, the nearest point takes all the weight. At "
    "a training point that is the point itself, so training error tends to 0. At a new point it is the "
    "nearest neighbour, whose noise adds to the new point's own.",
    statements=[
        Statement(
            r"\lim_{h \to 0^+} \frac{e^{-b / h^2}}{e^{-a / h^2}} = 0",
            about="The weight of a farther point vanishes beside that of a nearer one:",
            given=[r"0 \le a < b"],
        ),
        Statement(
            r"\mathbb{E}[(z - w)^2] = 2 \sigma^2",
            name="twice",
            about="If the neighbour is close enough to share the signal, the test error is twice the noise "
            "variance:",
            given=[
                r"\sigma > 0",
                r"z \sim \mathcal{N}(0, \sigma^2)",
                r"w \sim \mathcal{N}(0, \sigma^2)",
                r"z, w \text{ independent}",
            ],
            steps=[
                Step(
                    r"\mathbb{E}[(z - w)^2] = \mathbb{E}[z^2] - 2 \mathbb{E}[z] \mathbb{E}[w] + "
                    r"\mathbb{E}[w^2]",
                    "Expand; the two noises are independent.",
                ),
                Step(r"= 2 \sigma^2", "Each has mean 0."),
            ],
        ),
    ],
)
