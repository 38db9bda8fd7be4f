"""Surprise, entropy and divergence."""

from quod.catalogue import Example, Mistake, Result, Statement, Step
from quod.derivations.topics import INFORMATION

BINARY_ENTROPY = r"h(p) := -p \log_2 p - (1 - p) \log_2(1 - p)"
_DIVERGENCE = r"D := \sum_{i=1}^n p_i \ln \frac{p_i}{q_i}"
_SUM_TO_ONE = [r"\sum_{i=1}^n p_i = 1", r"\sum_{i=1}^n q_i = 1"]
_POSITIVE_PAIR = [r"p_1, \dots, p_n > 0", r"q_1, \dots, q_n > 0", *_SUM_TO_ONE, _DIVERGENCE]
_COINS = r"D(p, q) := p \log_2 \frac{p}{q} + (1 - p) \log_2 \frac{1 - p}{1 - q}"

surprise = Result(
    "surprise",
    "Surprise",
    topic=INFORMATION,
    kind="value",
    about="The surprise of an outcome, in bits, is the number of fair coin tosses that would be as unlikely. "
    "Think of drawing a ball from a bag that holds only black ones.",
    given=[r"p, q \in (0, 1]", r"S(p) := -\log_2 p"],
    statements=[
        Statement("S(1) = 0", name="certain", about="A black ball is certain, and tells us nothing."),
        Statement(
            r"\lim_{t \to 0^+} S(t) = \infty",
            name="impossible",
            about="A white one would be infinitely surprising.",
        ),
        Statement(
            "S(p q) = S(p) + S(q)",
            name="additive",
            about="The logarithm is chosen so that independent surprises add.",
        ),
    ],
)

bag_entropy = Result(
    "bag-entropy",
    "The entropy of a bag of ten balls",
    topic=INFORMATION,
    kind="optimum",
    about="Entropy is expected surprise. If $k$ of ten balls are black and the rest white, a draw has "
    "entropy $h(k/10)$. It is least when one colour fills the bag, and greatest when the two are even.",
    given=[BINARY_ENTROPY],
    statements=[
        Statement(
            r"\min_{0 \le k \le 10} h\left(\frac{k}{10}\right) = 0",
            name="least",
            steps=[
                Step("h(0) = h(1) = 0", "With one colour there is no surprise; see [[zero-log-zero]]."),
                Step(r"\min_{1 \le k \le 9} h\left(\frac{k}{10}\right) > 0", "Any mixed bag has some."),
                Step(r"\min_{0 \le k \le 10} h\left(\frac{k}{10}\right) = 0", "Those are all the bags."),
            ],
        ),
        Statement(
            r"\max_{0 \le k \le 10} h\left(\frac{k}{10}\right) = 1",
            name="greatest",
            steps=[
                Step(r"h\left(\frac{1}{2}\right) = 1", "Five of each is a fair coin."),
                Step(r"\max_{0 \le k \le 4} h\left(\frac{k}{10}\right) < 1", "Fewer black balls give less."),
                Step(
                    r"\max_{0 \le k \le 10} h\left(\frac{k}{10}\right) = 1",
                    "Swapping the colours changes nothing.",
                ),
            ],
        ),
    ],
    see=["entropy-concave"],
)

entropy_concave = Result(
    "entropy-concave",
    "Entropy is strictly concave",
    topic=INFORMATION,
    kind="inequality",
    about="Mixing two coins gives more uncertainty than they had on average: the graph of the binary "
    "entropy lies above its chords. This is why splitting a set of examples can only gain information.",
    given=[r"p \in (0, 1)", BINARY_ENTROPY],
    statements=[
        Statement(
            r"\frac{d^2}{dp^2} h(p) = -\frac{1}{p (1 - p) \ln 2}",
            name="curvature",
            steps=[
                Step(
                    r"\frac{d}{dp} h(p) = \log_2(1 - p) - \log_2 p", "The product rule; the constants cancel."
                ),
                Step(
                    r"\frac{d^2}{dp^2} h(p) = -\frac{1}{\ln 2} \left(\frac{1}{1 - p} + \frac{1}{p}\right)",
                    "Differentiate again.",
                ),
                Step(r"= -\frac{1}{p (1 - p) \ln 2}", "Use a common denominator."),
            ],
        ),
        Statement(
            r"h(p) \text{ strictly concave in } p",
            name="concave",
            about="That is negative throughout the interval.",
        ),
    ],
    see=["split-gain-positive"],
)

zero_log_zero = Result(
    "zero-log-zero",
    "An impossible outcome adds no entropy",
    topic=INFORMATION,
    kind="value",
    about="A rare outcome is very surprising, but it seldom happens, and the rarity wins. To keep entropy "
    r"continuous we therefore give $0 \log 0$ the value zero.",
    statements=[
        Statement(
            r"\lim_{p \to 0^+} p \log_2 \frac{1}{p} = 0",
            steps=[
                Step(
                    r"\lim_{p \to 0^+} p \log_2 \frac{1}{p} = \lim_{u \to \infty} \frac{u}{2^u}",
                    "Put $p = 2^{-u}$.",
                ),
                Step("= 0", "An exponential outgrows any power."),
            ],
        )
    ],
)

kl_nonnegative = Result(
    "kl-nonnegative",
    "Divergence is never negative",
    topic=INFORMATION,
    kind="inequality",
    about="The Kullback-Leibler divergence $D$ is the extra surprise that we expect if outcomes follow $p$ "
    "while we believe $q$. No belief does better than the truth. We use natural logarithms; another base "
    "only rescales $D$.",
    statements=[
        Statement(
            r"D \ge 0",
            name="gibbs",
            given=_POSITIVE_PAIR,
            steps=[
                Step(r"D = -\sum_{i=1}^n p_i \ln \frac{q_i}{p_i}", "Turn the ratios over."),
                Step(
                    r"\ge -\sum_{i=1}^n p_i \left(\frac{q_i}{p_i} - 1\right)",
                    r"Use $\ln x \le x - 1$ in each term.",
                ),
                Step(r"= \sum_{i=1}^n p_i - \sum_{i=1}^n q_i", "Multiply out."),
                Step("= 0", "Both sums are 1."),
            ],
        ),
        Statement(
            "D > 0",
            name="strict",
            about="The bound on the logarithm is tight only at $x = 1$, so $D$ is zero only if $p$ and $q$ "
            "agree.",
            given=[*_POSITIVE_PAIR, r"j \in \{1, \dots, n\}", r"p_j \ne q_j"],
            steps=[
                Step(
                    r"p_i \ln \frac{p_i}{q_i} - p_i + q_i \ge 0 \text{ for all } i",
                    "The same bound, term by term.",
                ),
                Step(
                    r"D = \sum_{i=1}^n \left(p_i \ln \frac{p_i}{q_i} - p_i + q_i\right)",
                    "The added terms sum to zero.",
                ),
                Step(r"\ge p_j \ln \frac{p_j}{q_j} - p_j + q_j", "No term is negative, so keep just one."),
                Step("> 0", r"Here $q_j / p_j \ne 1$."),
            ],
        ),
        Statement(
            r"D \ge 0",
            name="zeros",
            about="Outcomes that cannot occur do no harm, by [[zero-log-zero]].",
            given=[r"p_1, \dots, p_n \ge 0", r"q_1, \dots, q_n > 0", *_SUM_TO_ONE, _DIVERGENCE],
        ),
        Statement(
            r"\lim_{t \to 0^+} a \ln \frac{a}{t} = \infty",
            name="infinite",
            about="But ruling out an outcome that can occur makes its term, and the divergence, infinite.",
            given=[r"a \in (0, 1]"],
        ),
    ],
    mistakes=[
        Mistake(
            r"$\log x \le x - 1$ for every $x$, in any base.",
            "It needs $x > 0$ and the natural logarithm. In base 2 it fails between 1 and 2.",
            r"\log_2 x \le x - 1",
            given=["x > 0"],
        )
    ],
    see=["kl-asymmetric", "mutual-information-nonnegative"],
)

kl_asymmetric = Result(
    "kl-asymmetric",
    "Divergence is not symmetric",
    topic=INFORMATION,
    kind="counterexample",
    about="Mistaking a fair coin for a biased one does not cost the same as the reverse. Here $D(p, q)$ is "
    "the divergence in bits when heads has probability $p$ and we believe $q$.",
    given=[_COINS],
    statements=[
        Statement(
            r"D(1/2, 1/4) > D(1/4, 1/2)",
            steps=[
                Step(r"D(1/2, 1/4) = 1 - \frac{1}{2} \log_2 3", "The ratios are $2$ and $2/3$."),
                Step(r"> \frac{3}{4} \log_2 3 - 1", "Because $2^8 > 3^5$."),
                Step("= D(1/4, 1/2)", "The ratios are $1/2$ and $3/2$."),
            ],
        )
    ],
    examples=[
        Example(r"D(1/2, 1/4) \approx 0.207519", name="forward", alone=False),
        Example(r"D(1/4, 1/2) \approx 0.188722", name="reverse", alone=False),
    ],
    mistakes=[
        Mistake(
            "The divergence is a distance between distributions.",
            "A distance is the same in both directions.",
            "D(p, q) = D(q, p)",
            given=[r"p, q \in (0, 1)"],
        )
    ],
)

mutual_information_nonnegative = Result(
    "mutual-information-nonnegative",
    "Information never hurts, on average",
    topic=INFORMATION,
    kind="inequality",
    about="Let $P_{ij}$ be the probability that $X = i$ and $Y = j$, with marginals $a$ and $b$. The mutual "
    r"information $M$ is the entropy of $Y$ less what remains once $X$ is known, $H(Y) - H(Y \mid X)$. It "
    "turns out to be the divergence of the joint law from the product of its marginals.",
    given=[
        r"P \in \mathbb{R}^{m \times n}",
        r"P_{ij} > 0 \text{ for all } i, j",
        r"\sum_{i=1}^m \sum_{j=1}^n P_{ij} = 1",
        r"a := P \mathbf{1}_n",
        r"b := P^\top \mathbf{1}_m",
        r"M := -\sum_{j=1}^n b_j \ln b_j + \sum_{i=1}^m \sum_{j=1}^n P_{ij} \ln \frac{P_{ij}}{a_i}",
    ],
    statements=[
        Statement(
            r"M = \sum_{i=1}^m \sum_{j=1}^n P_{ij} \ln \frac{P_{ij}}{a_i b_j} \ge 0",
            name="divergence",
            steps=[
                Step(
                    r"M = \sum_{i=1}^m \sum_{j=1}^n P_{ij} \left(\ln \frac{P_{ij}}{a_i} - \ln b_j\right)",
                    "Write $b_j$ as the sum of a column.",
                ),
                Step(
                    r"= \sum_{i=1}^m \sum_{j=1}^n P_{ij} \ln \frac{P_{ij}}{a_i b_j}", "Join the logarithms."
                ),
                Step(
                    r"\ge \sum_{i=1}^m \sum_{j=1}^n (P_{ij} - a_i b_j)",
                    r"Use $\ln x \ge 1 - 1/x$ in each term.",
                ),
                Step("= 0", "Both tables sum to 1."),
            ],
        ),
        Statement(
            "M = 0",
            name="independent",
            about="If $X$ and $Y$ are independent, every logarithm is zero.",
            given=[r"P_{ij} = a_i b_j \text{ for all } i, j"],
        ),
        Statement(
            "M > 0",
            name="dependent",
            about="If a single cell departs from independence, there is some information.",
            given=[
                r"k \in \{1, \dots, m\}",
                r"l \in \{1, \dots, n\}",
                r"P_{kl} \ne a_k b_l",
                r"g(p, q) := p \ln \frac{p}{q} - p + q",
            ],
            steps=[
                Step(r"g(P_{ij}, a_i b_j) \ge 0 \text{ for all } i, j", "The same bound, cell by cell."),
                Step(r"M = \sum_{i=1}^m \sum_{j=1}^n g(P_{ij}, a_i b_j)", "The added terms sum to zero."),
                Step(r"\ge \sum_{j=1}^n g(P_{kj}, a_k b_j)", "Keep one row."),
                Step(r"\ge g(P_{kl}, a_k b_l)", "Keep one cell."),
                Step("> 0", "The bound is tight only where its two arguments agree."),
            ],
        ),
    ],
    remarks="Tables with empty cells follow by continuity; see [[zero-log-zero]].",
    see=["independent-zero-gain"],
)
