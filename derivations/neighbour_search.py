"""The cost of finding nearest neighbours, and the chance that a random projection misses one."""

import math
from fractions import Fraction
from itertools import product

from quod.catalogue import Computed, Example, Mistake, Result, Statement, Step
from quod.derivations.topics import NEIGHBOUR_SEARCH

exhaustive_search_cost = Result(
    "exhaustive-search-cost",
    "Exhaustive search",
    topic=NEIGHBOUR_SEARCH,
    kind="cost",
    about="The distances from a query to $n$ points in $d$ dimensions take $n d$ subtractions. Quickselect "
    "then picks out the $k$ least without sorting them, in a number of comparisons that is linear in $n$ on "
    "average, whatever $k$ is. The whole search is of order $n d$.",
    given=[r"n \in \mathbb{N}"],
    statements=[
        Statement(
            r"\sum_{j=1}^n \sum_{i=1}^{j-1} \frac{2}{j} \le 2n",
            name="comparisons",
            about="For $k = 1$, the points of ranks $i < j$ are compared when one of them is the first "
            "pivot among the nearest $j$. That has chance $2/j$, so the mean number of comparisons is at "
            "most $2n$.",
            steps=[
                Step(
                    r"\sum_{j=1}^n \sum_{i=1}^{j-1} \frac{2}{j} = \sum_{j=1}^n \frac{2 (j - 1)}{j}",
                    "The inner terms are equal.",
                ),
                Step(r"\le 2n", "Each term is below 2."),
            ],
        )
    ],
)

heap_search_cost = Result(
    "heap-search-cost",
    "Search with a heap",
    topic=NEIGHBOUR_SEARCH,
    kind="cost",
    about="Keep the $k$ nearest points so far in a max-heap. Each further point is compared with the top, "
    r"and replacing the top takes at most $2 \log_2 k$ more comparisons. With the distances and the final "
    r"vote, the worst case is of order $n d + n \log k$. It arises when the points come farthest first.",
    given=[
        r"n \in \mathbb{N}",
        r"k \in \mathbb{N}",
        r"k < n",
        r"Z_1, \dots, Z_n \text{ random in } \mathbb{R}",
        r"\mathbb{E}[Z_i] = \min(1, \frac{k}{i}) \text{ for all } i",
    ],
    statements=[
        Statement(
            r"\mathbb{E}\left[\sum_{i=k+1}^n Z_i\right] = \sum_{i=k+1}^n \frac{k}{i}",
            name="replacements",
            about="Let $Z_i$ be 1 if point $i$ enters the heap, and 0 otherwise. In random order that point "
            "is equally likely to have any rank among the first $i$, so replacements are rare.",
            steps=[
                Step(
                    r"\mathbb{E}\left[\sum_{i=k+1}^n Z_i\right] = \sum_{i=k+1}^n \mathbb{E}[Z_i]",
                    "Linearity.",
                ),
                Step(r"= \sum_{i=k+1}^n \frac{k}{i}", "Of those $i$ ranks, $k$ enter."),
            ],
        )
    ],
    examples=[
        Example(
            r"\sum_{i=11}^{1000} \frac{10}{i} \approx 45.565",
            name="thousand",
            about="For ten neighbours among a thousand points:",
        )
    ],
)

monomial_lift_cost = Result(
    "monomial-lift-cost",
    "Search among polynomial features",
    topic=NEIGHBOUR_SEARCH,
    kind="cost",
    about="Replace each point by all its monomials of degree at most $p$. There are $M$ of them, counted "
    r"below, which is of order $d^p$ for fixed $p$. A search with a heap then costs of order $n M + n \log "
    "k$.",
    given=[r"d, p \in \mathbb{N}"],
    statements=[
        Statement(
            r"\sum_{j=0}^p \binom{d + j - 1}{j} = \binom{d + p}{p}",
            name="monomials",
            about="A monomial of degree $j$ is a choice of $j$ of the $d$ coordinates, with repetition.",
        )
    ],
    examples=[Example(r"\binom{2 + 3}{3} = 10", about="Cubics in the plane:")],
    mistakes=[
        Mistake(
            "The lift has exactly $d^p$ coordinates.",
            "That counts ordered products, and of the top degree only.",
            r"\binom{d + p}{p} = d^p",
        )
    ],
    see=["heap-search-cost"],
)

QUERY = (Fraction(99, 100), Fraction(1, 2))
OUTSIDER = (Fraction(2), Fraction(1, 2))


def far_corners() -> list[tuple[Fraction, ...]]:
    """In the query's unit cell and each one touching it, a point just inside the corner farthest from the
    query."""
    inset = Fraction(1, 1000)
    return [
        tuple(
            max(low + inset, low + 1 - inset, key=lambda end: abs(end - at))
            for low, at in zip(cell, QUERY, strict=True)
        )
        for cell in product((-1, 0, 1), repeat=2)
    ]


def _cells_to_the_nearest() -> int:
    nearest = min([*far_corners(), OUTSIDER], key=lambda p: (p[0] - QUERY[0]) ** 2 + (p[1] - QUERY[1]) ** 2)
    return max(abs(math.floor(coordinate)) for coordinate in nearest)


CELLS = r"\sum_{j=0}^d \binom{d}{j} 2^j"

grid_search_cost = Result(
    "grid-search-cost",
    "Search on a grid",
    topic=NEIGHBOUR_SEARCH,
    kind="cost",
    about="File the points in the cells of a grid, and search only the query's cell and those that touch "
    r"it: 3 cells on a line, 9 in the plane. With one point to a cell the cost is of order $d \cdot 3^d$, "
    "whatever $n$ is.",
    given=[r"d \in \mathbb{N}"],
    statements=[
        Statement(
            f"{CELLS} = 3^d",
            name="cells",
            about="Choose the $j$ coordinates in which a cell differs from the query's, and a side for each.",
        )
    ],
    mistakes=[
        Mistake(
            "The search visits $2^d$ cells.", "Those are only the cells around one corner.", f"{CELLS} = 2^d"
        ),
        Mistake("It visits $2d + 1$ cells.", "That leaves out the diagonal neighbours.", f"{CELLS} = 2d + 1"),
        Mistake(
            "With a point in every cell, the adjacent cells contain the nearest neighbour.",
            "On the unit grid, query at (0.99, 0.5) and put each of the nine cells' points near its far "
            "corner. All are over 1.1 away, but the point (2, 0.5), two cells along, is 1.01 away.",
            Computed("The nearest of these ten points is 1 cell away.", _cells_to_the_nearest, 1),
        ),
    ],
)

ANGLE = [r"\theta \sim \text{Uniform}(0, \pi)", r"\alpha \in (0, \pi)", r"\rho \in (0, 1]"]
INVERTED = r"\Pr(|\cos(\theta)| \le \rho \, |\cos(\theta - \alpha)|)"
ARC = r"1 - \frac{2}{\pi} \arccos(\rho)"

projection_inversion = Result(
    "projection-inversion",
    "How often a projection reverses two distances",
    topic=NEIGHBOUR_SEARCH,
    kind="inequality",
    about=r"Put the query at the origin, with a far point $a$ and a nearer point $b$ at an angle $\alpha$ "
    r"to it, and let $\rho$ be the ratio of their distances. Projected on a random direction $u$, the far "
    "point may look the nearer. Only the component of $u$ in the plane of $a$ and $b$ matters. Call its "
    r"angle from $a$, up to a half turn, $\theta$; by symmetry it is uniform.",
    given=ANGLE,
    statements=[
        Statement(
            rf"{INVERTED} \le {ARC}",
            name="bound",
            steps=[
                Step(rf"{INVERTED} \le \Pr(|\cos(\theta)| \le \rho)", "A cosine is at most 1 in size."),
                Step(
                    r"= \Pr(\arccos(\rho) \le \theta \text{ and } \theta \le \pi - \arccos(\rho))",
                    r"The cosine falls throughout $(0, \pi)$.",
                ),
                Step(f"= {ARC}", "The share of the range that this arc takes."),
            ],
        ),
        Statement(
            rf"\Pr(|a^\top u| \le |b^\top u|) \le {ARC}",
            name="sphere",
            about="In terms of the vectors themselves:",
            given=[
                r"a, b \in \mathbb{R}^d",
                r"d \ge 2",
                r"u \sim \text{UniformSphere}(d)",
                r"\|b\|_2 < \|a\|_2",
                r"\rho := \frac{\|b\|_2}{\|a\|_2}",
            ],
            alone=True,
        ),
    ],
    examples=[
        Example(
            rf"{ARC} = \frac{{1}}{{3}}",
            given=[r"\rho := \frac{1}{2}"],
            about="At half the distance, the bound is:",
        ),
        Example(
            r"\frac{2}{\pi} \arctan(\frac{1}{2}) \approx 0.295167",
            name="perpendicular",
            about=r"For perpendicular vectors the event is $|\cos \theta| \le \rho \, |\sin \theta|$, with "
            "chance:",
        ),
    ],
)

COUNT = r"\sum_{i=1}^n \mathbb{1}[Y_i > 0]"

at_least_m_events = Result(
    "at-least-m-events",
    "The chance that many events occur",
    topic=NEIGHBOUR_SEARCH,
    kind="inequality",
    about="Take any $n$ events, however they depend on one another, and write them as $Y_i > 0$. The union "
    "bound is the case $m = 1$ of the following.",
    given=[
        r"Y_1, \dots, Y_n \text{ random in } \mathbb{R}",
        r"m \in \mathbb{N}",
        r"p_1, \dots, p_n \in [0, 1]",
        r"\Pr(Y_i > 0) = p_i \text{ for all } i",
    ],
    statements=[
        Statement(
            rf"\Pr\left({COUNT} \ge m\right) \le \frac{{1}}{{m}} \sum_{{i=1}}^n p_i",
            name="bound",
            steps=[
                Step(
                    rf"\Pr\left({COUNT} \ge m\right) \le \frac{{1}}{{m}} \mathbb{{E}}\left[{COUNT}\right]",
                    "Markov's inequality, since a count is never negative.",
                ),
                Step(
                    r"= \frac{1}{m} \sum_{i=1}^n \mathbb{E}[\mathbb{1}[Y_i > 0]]",
                    "Linearity needs no independence.",
                ),
                Step(
                    r"= \frac{1}{m} \sum_{i=1}^n p_i",
                    "The mean of an indicator is its event's probability.",
                ),
            ],
        )
    ],
)

CROWDED_OUT = r"\Pr\left(\sum_{i=2}^n \mathbb{1}[D_i \le D_1] \ge K\right)"
ARCS = r"\frac{1}{K} \sum_{i=2}^n \left(1 - \frac{2}{\pi} \arccos(\frac{r_1}{r_i})\right)"

projection_failure = Result(
    "projection-failure",
    "When a projection misses the nearest neighbour",
    topic=NEIGHBOUR_SEARCH,
    kind="inequality",
    about="Point $i$ lies at distance $r_i$ from the query, the first being the nearest, and at distance "
    "$D_i$ along one random direction. A search examines only the $K$ points with the least $D_i$. To miss "
    "the first point, it must find $K$ others ahead of it. The last given is the bound of "
    "[[projection-inversion]].",
    given=[
        r"r_1, \dots, r_n > 0",
        r"r_1 \le r_i \text{ for all } i",
        r"K \in \mathbb{N}",
        r"D_1, \dots, D_n \text{ random in } \mathbb{R}",
        r"\Pr(D_i \le D_1) \le 1 - \frac{2}{\pi} \arccos(\frac{r_1}{r_i}) \text{ for all } i",
    ],
    statements=[
        Statement(
            rf"{CROWDED_OUT} \le {ARCS}",
            name="bound",
            steps=[
                Step(
                    rf"{CROWDED_OUT} \le \frac{{1}}{{K}} \sum_{{i=2}}^n \Pr(D_i \le D_1)",
                    "As in [[at-least-m-events]].",
                ),
                Step(rf"\le {ARCS}", "Bound each term."),
            ],
        )
    ],
    remarks="The bound is small when most points are much farther than the nearest. In many dimensions they "
    "are not.",
    see=["nearest-distance-median"],
)

search_cost_curves = Result(
    "search-cost-curves",
    "The three searches compared",
    topic=NEIGHBOUR_SEARCH,
    kind="cost",
    about="Exhaustive search is linear in both $n$ and $d$. A grid's cost is flat in $n$ but exponential in "
    "$d$, until searching everything is cheaper. A projection is sublinear in $n$, and loses that edge as "
    "$d$ grows: for Gaussian points queried at their centre, the number that must be examined to succeed "
    "nine times in ten grows like $n^{0.55}$ in two dimensions and $n^{0.91}$ in ten.",
    see=["exhaustive-search-cost", "grid-search-cost", "projection-failure"],
)
