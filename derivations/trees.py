"""Decision trees on small tables. Counts, gains and trees are all computed from the rows."""

from itertools import pairwise, product

from quod.catalogue import Computed, Mistake, Result, Statement
from quod.derivations.exact_trees import ENTROPY, LabelledTable, Row
from quod.derivations.topics import TREES
from quod.exhibits import Table


def _digits(features: str, rows: str) -> LabelledTable:
    return LabelledTable(tuple(features), tuple(map(tuple, rows.split())))


def _gains_down_the_tree(table: LabelledTable) -> list[Statement]:
    return [
        Statement(part.gain_claim(), name=str(split), about=f"The gain of {split}, on {len(part.rows)} rows:")
        for _, part, split in table.nodes()
        if split
    ]


ABC = _digits("ABC", "1100 1121 1000 0111 0020 0110 0000")

abc_table = Result(
    "abc-table",
    "ID3 on seven rows",
    topic=TREES,
    kind="value",
    about="ID3 splits on the feature with the largest information gain, one branch for each value, and "
    "repeats in every branch whose labels differ. Each gain below is the parent's entropy less the weighted "
    "entropies of its mixed children.",
    tables=[ABC.shown("Three features and a label")],
    given=[ENTROPY],
    statements=[
        Statement(ABC.entropy_claim(), name="entropy", about="The entropy of the label, in bits:"),
        *(Statement(ABC.gain_claim(name), name=name, about=f"The gain of {name}:") for name in ABC.features),
        Statement(
            Computed(
                "B and C gain exactly the same.",
                lambda: ABC.split("B").disorder == ABC.split("C").disorder,
                True,
            )
        ),
        Statement(
            ABC.split("B").parts["1"].gain_claim("C"),
            name="second",
            about="Among the rows with B = 1, C gains:",
        ),
        Statement(
            Computed(
                "With the tie broken alphabetically, the tree asks B and then C. B = 0 gives 0; below B = 1, "
                "the values 0, 1 and 2 of C give 0, a tie and 1.",
                lambda: (ABC.questions(), ABC.leaves()),
                (("B", "C"), ("0", "0", "tie", "1")),
            )
        ),
        Statement(
            Computed(
                "No classifier labels more than six rows correctly.",
                lambda: ABC.best_accuracy() * len(ABC.rows),
                6,
            ),
            name="best",
        ),
    ],
    mistakes=[
        Mistake(
            "A deep enough tree classifies this table perfectly.",
            "The features 0, 1, 1 occur with both labels, so one of those two rows is always wrong.",
            Computed("The best accuracy is 1.", ABC.best_accuracy, 1),
        )
    ],
    see=["split-gain-positive", "contradiction-probability"],
)

DECISIONS = {("F", "low"): (10, 80), ("F", "high"): (95, 20), ("M", "low"): (5, 120), ("M", "high"): (90, 30)}
CREDIT = LabelledTable(
    ("gender", "income"),
    tuple(
        (*group, label)
        for group, counts in DECISIONS.items()
        for label, count in zip("+−", counts, strict=True)
        for _ in range(count)
    ),
)
BY_INCOME = CREDIT.split("income").parts

credit_counts = Result(
    "credit-counts",
    "ID3 on a table of counts",
    topic=TREES,
    kind="value",
    about="Applications for credit were approved (+) or refused (−). ID3 needs only the counts of each.",
    tables=[
        Table(
            "Decisions",
            ["gender", "income", "approved", "refused"],
            [(*group, *counts) for group, counts in DECISIONS.items()],
        )
    ],
    given=[ENTROPY],
    statements=[
        Statement(CREDIT.entropy_claim(), name="entropy", about="The entropy of the decision:"),
        *(
            Statement(CREDIT.gain_claim(name), name=name, about=f"The gain of {name}:")
            for name in CREDIT.features
        ),
        *(
            Statement(
                part.gain_claim("gender"),
                name=income,
                about=f"At {income} income, gender still gains a little:",
            )
            for income, part in BY_INCOME.items()
        ),
        Statement(
            Computed(
                "ID3 asks for income, then for gender on both sides. Whatever the gender, high income is "
                "approved and low income refused.",
                lambda: (
                    CREDIT.questions(),
                    tuple(CREDIT.predict(group) for group in product("FM", ("high", "low"))),
                ),
                (("income", "gender", "gender"), ("+", "−", "+", "−")),
            )
        ),
    ],
    mistakes=[
        Mistake(
            "Women on a low income were approved both 10 times and 80 times.",
            "Each group has two counts, and the 80 are refusals.",
        )
    ],
    remarks="A positive gain need not change any prediction: both splits on gender could be pruned for free.",
)

PEOPLE = ("gender", "income", "age")
AGES = LabelledTable(
    PEOPLE,
    (
        ("M", "low", 22, "+"),
        ("M", "high", 32, "+"),
        ("M", "high", 38, "+"),
        ("M", "high", 39, "−"),
        ("M", "high", 31, "−"),
        ("F", "low", 23, "−"),
        ("F", "high", 32, "+"),
    ),
)


def _thresholds_at_label_changes() -> tuple[str, ...]:
    by_age = sorted((int(row[2]), row[-1]) for row in AGES.rows)
    return tuple(
        f"{(young + old) / 2:g}" for (young, first), (old, second) in pairwise(by_age) if first != second
    )


credit_age = Result(
    "credit-age",
    "Thresholds on a real feature",
    topic=TREES,
    kind="value",
    about="Age is a number, not a category, so it is split in two, at a threshold midway between adjacent "
    "values.",
    tables=[AGES.shown("Seven applicants", "decision")],
    given=[ENTROPY],
    statements=[
        Statement(
            Computed(
                "The candidate thresholds are 22.5, 27, 31.5, 35 and 38.5.",
                lambda: tuple(f"{float(split.threshold):g}" for split in AGES.splits() if split.threshold),
                ("22.5", "27", "31.5", "35", "38.5"),
            )
        ),
        Statement(
            Computed(
                "The label changes only at 22.5, 31.5 and 38.5.",
                _thresholds_at_label_changes,
                ("22.5", "31.5", "38.5"),
            )
        ),
        Statement(
            Computed(
                "ID3 asks only about age: whether it is below 38.5, then 31.5, then 22.5. The answer no "
                "gives −, + and − in turn, and the youngest get +.",
                lambda: (AGES.questions(), AGES.leaves()),
                (("age < 38.5", "age < 31.5", "age < 22.5"), ("−", "+", "−", "+")),
            )
        ),
        Statement(AGES.entropy_claim(), name="entropy", about="The entropy at the root:"),
        *_gains_down_the_tree(AGES),
        Statement(Computed("The tree has seven nodes.", AGES.node_count, 7), name="nodes"),
    ],
)

EDITED = LabelledTable(PEOPLE, (("M", "low", 24, "+"), *AGES.rows[1:]))

credit_age_edit = Result(
    "credit-age-edit",
    "One small edit changes the tree",
    topic=TREES,
    kind="counterexample",
    about="A tree can be unsteady. In the table of [[credit-age]], make the youngest applicant 24 instead "
    "of 22.",
    statements=[
        Statement(Computed("The tree grows from seven nodes to nine.", EDITED.node_count, 9), name="nodes")
    ],
)

ADDED: tuple[Row, ...] = (
    ("F", "low", 23, "−"),
    ("M", "high", 22, "+"),
    ("M", "high", 38, "+"),
    ("M", "low", 31, "−"),
    ("M", "low", 39, "−"),
)
AUGMENTED = LabelledTable(PEOPLE, AGES.rows + ADDED)

credit_age_augment = Result(
    "credit-age-augment",
    "Even agreeing data changes the tree",
    topic=TREES,
    kind="counterexample",
    about="New rows that a tree already classifies correctly can move its root and make it larger. Add five "
    "to the table of [[credit-age]].",
    tables=[LabelledTable(PEOPLE, ADDED).shown("Five more applicants", "decision")],
    given=[ENTROPY],
    statements=[
        Statement(
            Computed(
                "The old tree classifies all five correctly.",
                lambda: all(AGES.predict(row) == row[-1] for row in ADDED),
                True,
            )
        ),
        Statement(Computed("The new root asks for income.", lambda: AUGMENTED.questions()[0], "income")),
        Statement(AUGMENTED.gain_claim(), name="root", about="Its gain:"),
        Statement(Computed("The new tree has eleven nodes.", AUGMENTED.node_count, 11), name="nodes"),
    ],
    remarks="The old tree still fits every row with seven nodes, so the greedy rule need not find the "
    "smallest tree.",
)

BUMP = LabelledTable(("x",), ((1, "0"), (2, "1"), (3, "0")))
TWO_LEVELS = _digits("ABC", "0000 0000 0000 0101 1001 1001 1001 1010")

feature_reused = Result(
    "feature-reused",
    "A path can test one feature twice",
    topic=TREES,
    kind="counterexample",
    about="A category is used up by one split, but a real feature is not.",
    tables=[BUMP.shown("A bump"), TWO_LEVELS.shown("Three features in two levels")],
    statements=[
        Statement(
            Computed(
                "Every single threshold leaves a part with both labels.",
                lambda: all(split.disorder > 1 for split in BUMP.splits()),
                True,
            )
        ),
        Statement(
            Computed(
                "ID3 tests x against 1.5 and then, on the same path, against 2.5.",
                lambda: (BUMP.questions(), BUMP.depth()),
                (("x < 1.5", "x < 2.5"), 2),
            ),
            name="path",
        ),
    ],
    mistakes=[
        Mistake(
            "A tree of depth $k$ uses at most $k$ features.",
            "That holds along each path. Different paths ask different questions, up to $2^k - 1$ in all. "
            "On the second table, ID3 reaches depth 2 and uses all three features.",
            Computed(
                "That tree has depth 2 and uses 2 features.",
                lambda: (TWO_LEVELS.depth(), len(set(TWO_LEVELS.questions()))),
                (2, 2),
            ),
        )
    ],
)

XOR = _digits("AB", "000 011 101 110")

root_gain_not_largest = Result(
    "root-gain-not-largest",
    "The root need not gain the most",
    topic=TREES,
    kind="counterexample",
    about="Let the label be the exclusive or of A and B. Neither says anything about it alone.",
    tables=[XOR.shown("Exclusive or")],
    given=[ENTROPY],
    statements=[
        *(
            Statement(XOR.gain_claim(name), name=name, about=f"At the root, {name} gains nothing:")
            for name in XOR.features
        ),
        *(
            Statement(
                part.gain_claim(), name=f"child {value}", about=f"Where A = {value}, B gains a whole bit:"
            )
            for value, part in XOR.split("A").parts.items()
        ),
    ],
    remarks="A rule that stops when no split gains anything would never start on this table.",
)
