"""Ways to build convex functions, ending with the logistic likelihood."""

from quod.catalogue import Example, Mistake, Result, Statement, Step
from quod.derivations.topics import CONVEXITY

_CHORD = [r"t \in [0, 1]", *(rf"{name}_1, \dots, {name}_m \in \mathbb{{R}}" for name in "uvz")]
_BELOW_CHORDS = [*_CHORD, r"z_i \le t u_i + (1 - t) v_i \text{ for all } i"]
_WEIGHTS = r"a_1, \dots, a_m \ge 0"
_PAIR = [r"f : \mathbb{R}^d \to \mathbb{R}", r"g : \mathbb{R}^d \to \mathbb{R}", r"x \in \mathbb{R}^d"]
_CONVEX_PAIR = [*_PAIR, r"f \text{ convex}", r"g \text{ convex}"]
_MIXED_ENDS = r"t \sum_{i=1}^m a_i u_i + (1 - t) \sum_{i=1}^m a_i v_i"
_MIXED_MAXIMA = r"t \max_{1 \le i \le m} u_i + (1 - t) \max_{1 \le i \le m} v_i"

convex_combination = Result(
    "convex-combination",
    "A nonnegative combination of convex functions is convex",
    topic=CONVEXITY,
    kind="inequality",
    about="A function is convex if its graph lies on or below every chord. Fix two points $x$ and $y$, and "
    "write $u_i$, $v_i$ and $z_i$ for the values of $f_i$ at $x$, at $y$ and at $tx + (1 - t)y$. If each "
    r"$f_i$ is below its chord, so is $\sum_i a_i f_i$.",
    given=[*_BELOW_CHORDS, _WEIGHTS],
    statements=[
        Statement(
            rf"\sum_{{i=1}}^m a_i z_i \le {_MIXED_ENDS}",
            name="chord",
            steps=[
                Step(
                    r"\sum_{i=1}^m a_i z_i \le \sum_{i=1}^m a_i (t u_i + (1 - t) v_i)",
                    "A nonnegative weight keeps each inequality.",
                ),
                Step(f"= {_MIXED_ENDS}", "Regroup."),
            ],
        ),
        Statement(
            r"a f(x) + b g(x) \text{ convex in } x",
            name="pair",
            about="So a convex loss stays convex when we add a convex penalty.",
            given=[*_CONVEX_PAIR, r"a, b \ge 0"],
            alone=True,
        ),
    ],
    mistakes=[
        Mistake(
            "Any linear combination of convex functions is convex.",
            "A negative weight turns a bowl upside down.",
            r"a x^2 \text{ convex in } x",
            given=[r"a, x \in \mathbb{R}"],
            alone=True,
        )
    ],
    see=["concave-combination", "max-convex"],
)

concave_combination = Result(
    "concave-combination",
    "A nonnegative combination of concave functions is concave",
    topic=CONVEXITY,
    kind="inequality",
    about="A function is concave if its negative is convex, so nothing new is needed. The letters are those "
    "of [[convex-combination]], and now each $f_i$ lies on or above its chord.",
    given=[*_CHORD, r"z_i \ge t u_i + (1 - t) v_i \text{ for all } i", _WEIGHTS],
    statements=[
        Statement(
            rf"\sum_{{i=1}}^m a_i z_i \ge {_MIXED_ENDS}",
            name="chord",
            steps=[
                Step(r"\sum_{i=1}^m a_i z_i = -\sum_{i=1}^m a_i (-z_i)", "Negate twice."),
                Step(r"\ge -\sum_{i=1}^m a_i (t (-u_i) + (1 - t) (-v_i))", "Each $-f_i$ is convex."),
                Step(f"= {_MIXED_ENDS}", "Regroup."),
            ],
        )
    ],
    see=["logistic-concave"],
)

softplus_convex = Result(
    "softplus-convex",
    "Softplus is convex",
    topic=CONVEXITY,
    kind="inequality",
    about=r"The function $\ln(1 + e^x)$ is a smooth version of $\max(x, 0)$, and the heart of the logistic "
    "loss. Its slope is the sigmoid, which only ever rises.",
    given=[r"x \in \mathbb{R}"],
    statements=[
        Statement(
            r"\frac{d^2}{dx^2} \ln(1 + e^x) = \frac{e^x}{(1 + e^x)^2}",
            name="curvature",
            steps=[
                Step(r"\frac{d^2}{dx^2} \ln(1 + e^x) = \frac{d}{dx} \frac{e^x}{1 + e^x}", "The chain rule."),
                Step(r"= \frac{e^x}{(1 + e^x)^2}", "The quotient rule."),
            ],
        ),
        Statement(
            r"\ln(1 + e^x) \text{ strictly convex in } x", name="convex", about="That is always positive."
        ),
    ],
    see=["logistic-concave"],
)

max_convex = Result(
    "max-convex",
    "A maximum of convex functions is convex",
    topic=CONVEXITY,
    kind="inequality",
    about="With the letters of [[convex-combination]]: whichever function is on top between the two points "
    "lies below its own chord, and that chord lies below the chord of the maximum.",
    given=_BELOW_CHORDS,
    statements=[
        Statement(
            rf"\max_{{1 \le i \le m}} z_i \le {_MIXED_MAXIMA}",
            name="chord",
            steps=[
                Step(
                    r"\max_{1 \le i \le m} z_i \le \max_{1 \le i \le m} (t u_i + (1 - t) v_i)",
                    "Each function is below its chord.",
                ),
                Step(
                    rf"\le {_MIXED_MAXIMA}", "Choosing the largest at each end separately can only give more."
                ),
            ],
        ),
        Statement(
            r"\max(f(x), g(x)) \text{ convex in } x",
            name="pair",
            about="The hinge loss and the absolute value are convex for this reason.",
            given=_CONVEX_PAIR,
            alone=True,
        ),
    ],
    mistakes=[
        Mistake(
            "A minimum of convex functions is convex too.",
            "The minimum of two crossing lines has a peak.",
            r"\min(x, -x) \text{ convex in } x",
            given=[r"x \in \mathbb{R}"],
            alone=True,
        )
    ],
)

logistic_concave = Result(
    "logistic-concave",
    "The logistic log-likelihood is concave",
    topic=CONVEXITY,
    kind="inequality",
    about=r"Logistic regression gives class 1 the probability $s(w^\top x)$. Its log-likelihood $L$ has no "
    "closed-form maximiser, but it curves downwards in every direction $v$, so climbing it cannot end on a "
    "false summit.",
    given=[
        r"x_1, \dots, x_n \in \mathbb{R}^d",
        r"y_1, \dots, y_n \in \{0, 1\}",
        r"w, v \in \mathbb{R}^d",
        r"s(t) := \frac{1}{1 + e^{-t}}",
        r"L(w) := \sum_{i=1}^n \left(y_i w^\top x_i - \ln(1 + \exp(w^\top x_i))\right)",
    ],
    statements=[
        Statement(
            r"\nabla_w^2 L(w) = -\sum_{i=1}^n s(w^\top x_i) (1 - s(w^\top x_i)) x_i x_i^\top",
            name="hessian",
            steps=[
                Step(
                    r"\nabla_w L(w) = \sum_{i=1}^n (y_i - s(w^\top x_i)) x_i",
                    "The slope of softplus is the sigmoid.",
                ),
                Step(
                    r"\nabla_w^2 L(w) = -\sum_{i=1}^n s(w^\top x_i) (1 - s(w^\top x_i)) x_i x_i^\top",
                    "The slope of the sigmoid is $s(1 - s)$.",
                ),
            ],
        ),
        Statement(
            r"L(w) \text{ concave in } w",
            name="concave",
            steps=[
                Step(
                    r"v^\top (\nabla_w^2 L(w)) v = -\sum_{i=1}^n s(w^\top x_i) (1 "
                    r"- s(w^\top x_i)) (v^\top x_i)^2",
                    "The curvature along $v$.",
                ),
                Step(r"\le 0", "The sigmoid lies between 0 and 1."),
                Step(r"L(w) \text{ concave in } w", "The Hessian is negative semidefinite everywhere."),
            ],
        ),
    ],
    examples=[
        Example(
            r"w - \ln(1 + e^w) \text{ increasing in } w",
            name="separable",
            about="There may be no summit at all. With one positive example at $x = 1$, a larger weight is "
            "always better.",
            given=[r"w \in \mathbb{R}"],
        )
    ],
    mistakes=[
        Mistake(
            "Concavity guarantees that gradient ascent reaches a maximiser.",
            "Only if there is one. On separable data the likelihood creeps up towards its bound without "
            "reaching it, and the weights grow for ever.",
            r"\max_{w \in \mathbb{R}} \left(w - \ln(1 + e^w)\right) = 0",
            alone=True,
        )
    ],
    see=["softplus-convex", "concave-combination"],
)
