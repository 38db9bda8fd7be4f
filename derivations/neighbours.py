"""How far away the nearest of n random points lies."""

from quod.catalogue import Example, Mistake, Result, Statement, Step
from quod.derivations.topics import NEAREST_NEIGHBOURS

_BALL = [
    r"n, p \in \mathbb{N}",
    r"x_1, \dots, x_n \overset{\text{iid}}{\sim} \text{UniformBall}(p)",
    r"D := \min_{1 \le i \le n} \|x_i\|_2",
]
_THRESHOLD = r"\frac{\ln 0.1}{\ln(1 - 2^{-p})}"
_SQUEEZED = r"\frac{1 - u}{u} \ln 10 \le \frac{\ln 0.1}{\ln(1 - u)} \le \frac{\ln 10}{u}"

nearest_distance_cdf = Result(
    "nearest-distance-cdf",
    "The distance to the nearest neighbour",
    topic=NEAREST_NEIGHBOURS,
    about="Scatter $n$ points independently and uniformly in the unit ball of $p$ dimensions, and stand at "
    "its centre. The nearest point is farther than $t$ only if every point is, and that makes the law of "
    "its distance $D$ easy to find.",
    given=_BALL,
    statements=[
        Statement(
            r"\Pr(D \le t) = 1 - (1 - t^p)^n",
            name="cdf",
            given=[r"t \in [0, 1]"],
            steps=[
                Step(r"\Pr(\|x_1\|_2 \le t) = t^p", "Shrinking a ball by $t$ scales its volume by $t^p$."),
                Step(r"\Pr(D \le t) = 1 - \Pr(D > t)", "Pass to the complement."),
                Step(
                    r"= 1 - \Pr(\|x_1\|_2 > t)^n",
                    "All $n$ points must lie outside, and they are independent.",
                ),
                Step("= 1 - (1 - t^p)^n", "By the first line."),
            ],
        ),
        Statement(
            r"\Pr(D \le -s) = 0 \text{ and } \Pr(D \le 1 + s) = 1",
            name="outside",
            about="Outside the unit interval there is nothing to compute.",
            given=["s > 0"],
        ),
    ],
    examples=[
        Example(
            r"1 - \left(1 - \left(\frac{1}{2}\right)^3\right)^{10} \approx 0.736924",
            name="ten-points",
            about="Ten points in three dimensions put a neighbour within half the radius about three times "
            "in four.",
        )
    ],
    mistakes=[
        Mistake(
            "The probability is $t^{np}$.",
            "That is the chance that every point lies within $t$: the law of the farthest point.",
            r"\Pr(D \le t) = t^{n p}",
            given=[r"t \in [0, 1]"],
        )
    ],
    remarks="On a line, $p = 1$, the formula is $1 - (1 - t)^n$.",
    see=["nearest-distance-median"],
)

nearest_distance_median = Result(
    "nearest-distance-median",
    "In many dimensions the nearest neighbour is far away",
    topic=NEAREST_NEIGHBOURS,
    kind="value",
    about="A typical distance to the nearest of $n$ points in the unit ball is the median of $D$, where the "
    "distribution function of [[nearest-distance-cdf]] passes one half.",
    given=_BALL,
    statements=[
        Statement(
            r"\operatorname{median}(D) = \left(1 - 2^{-1/n}\right)^{1/p}",
            name="median",
            given=[r"t \in (0, 1)", r"m := \left(1 - 2^{-1/n}\right)^{1/p}"],
            steps=[
                Step("0 < m < 1", "It is a root of a number between 0 and 1."),
                Step(r"\Pr(D \le m) = 1 - (1 - m^p)^n", "By [[nearest-distance-cdf]]."),
                Step(r"= 1 - \left(2^{-1/n}\right)^n", "Substitute for $m$."),
                Step(r"= \frac{1}{2}", "The powers cancel."),
                Step(r"1 - (1 - t^p)^n \text{ increasing in } t", "So no other distance gives one half."),
                Step(r"\operatorname{median}(D) = m", "The definition of the median."),
            ],
        ),
        Statement(
            r"\left(1 - 2^{-1/n}\right)^{1/p} < \left(1 - 2^{-1/n}\right)^{1/(p + 1)}",
            name="rising",
            about="Each extra dimension pushes the neighbour farther out.",
        ),
        Statement(
            r"\lim_{q \to \infty} \left(1 - 2^{-1/n}\right)^{1/q} = 1",
            name="limit",
            about="In the limit it lies on the boundary, however many points there are.",
        ),
    ],
    examples=[
        Example(
            r"m(1) \approx 0.006908 \text{ and } m(2) \approx 0.083111"
            r"\text{ and } m(10) \approx 0.608040 \text{ and } m(100) \approx 0.951466",
            name="hundred-points",
            about="With 100 points, ten dimensions already put the neighbour more than halfway to the "
            "boundary.",
            given=[r"m(p) := \left(1 - 2^{-1/100}\right)^{1/p}"],
        )
    ],
    mistakes=[
        Mistake(
            "The median is $(1 - 2^{-n})^{1/p}$.",
            "Undoing an $n$th power takes an $n$th root. As written, more points would push the neighbour "
            "away.",
            r"\operatorname{median}(D) = \left(1 - 2^{-n}\right)^{1/p}",
        )
    ],
    see=["nearest-distance-sample-size"],
)

nearest_distance_sample_size = Result(
    "nearest-distance-sample-size",
    "Staying local takes exponentially many points",
    topic=NEAREST_NEIGHBOURS,
    kind="value",
    about="Turn the question round. How many points give a neighbour within half the radius, nine times in "
    "ten?",
    given=_BALL,
    statements=[
        Statement(
            r"\Pr\left(D < \frac{1}{2}\right) \ge 0.9 \iff n \ge " + _THRESHOLD,
            name="enough",
            steps=[
                Step(
                    r"\Pr\left(D < \frac{1}{2}\right) \ge 0.9 \iff (1 - 2^{-p})^n \le 0.1",
                    "By [[nearest-distance-cdf]].",
                ),
                Step(r"\iff n \ln(1 - 2^{-p}) \le \ln 0.1", "Take logarithms."),
                Step(r"\iff n \ge " + _THRESHOLD, "Dividing by a negative number reverses the inequality."),
            ],
        ),
        Statement(
            _SQUEEZED,
            name="growth",
            about="Write $u$ for $2^{-p}$, the share of the volume within half the radius. The bound is "
            r"close to $(\ln 10) / u$, so about $2.303 \cdot 2^p$ points are needed: each dimension doubles "
            "the bill.",
            given=[r"u \in (0, 1)"],
            alone=True,
            steps=[
                Step(r"u \le -\ln(1 - u)", r"Use $\ln x \le x - 1$ at $x = 1 - u$."),
                Step(r"\le \frac{u}{1 - u}", "Use it again at $1/x$."),
                Step(_SQUEEZED, r"Divide $\ln 10$ by each side."),
            ],
        ),
    ],
    examples=[
        Example(
            r"N(1) = 4 \text{ and } N(2) = 9 \text{ and } N(3) = 18"
            r"\text{ and } N(10) = 2357 \text{ and } N(20) = 2414435",
            name="least",
            about="The least number of points, by dimension.",
            given=[rf"N(p) := \left\lceil {_THRESHOLD} \right\rceil"],
        )
    ],
    mistakes=[
        Mistake(
            "In two dimensions the bound is 8.004, so eight points will do.",
            "A lower bound must be rounded up: it takes nine.",
            r"1 - \left(1 - 2^{-2}\right)^8 \ge 0.9",
            alone=True,
        )
    ],
)
