"""Counterexamples: found where they exist, small, replayable, and never wrong."""

import json
from pathlib import Path

import pytest
from support.refuting import searched

DATA = Path(__file__).parents[1] / "data"
SQUARE = r"A, B \in \mathbb{R}^{n \times n}"
RANDOM = r"X \text{ random in } \mathbb{R}"


def records(truth, *names):
    found = (json.loads(line) for name in names for line in (DATA / name).read_text().splitlines())
    return [record for record in found if record["true"] is truth]


def search_record(record, effort):
    return searched(record["claim"], "; ".join(record["given"]), effort)


@pytest.mark.slow
def test_every_false_labelled_claim_is_refuted():
    false = records(False, "headline.jsonl", "claims.jsonl")
    assert [record["id"] for record in false if not search_record(record, "full").counterexample] == []


def test_the_quick_search_refutes_no_true_labelled_claim():
    true = records(True, "headline.jsonl", "claims.jsonl")
    assert [record["id"] for record in true if search_record(record, "quick").counterexample] == []


@pytest.mark.parametrize(
    ("claim", "given", "shown"),
    [
        (r"\sqrt{x^2} = x", r"x \in \mathbb{R}", "at x = -1: left = 1, right = -1"),
        (r"\log x < x - 1", "x > 0", "at x = 1: left = 0, right = 0"),
        (r"2^n \ge n^2", r"n \in \mathbb{N}", "at n = 3: left = 8, right = 9"),
        (
            r"\det(Q) = 1",
            r"Q \in \mathbb{R}^{n \times n}; Q \text{ orthogonal}",
            "at n = 1, Q = -1: left = -1, right = 1",
        ),
        (r"\frac{1}{2^{99}} = \frac{1}{2^{98}}", "", "left = 1.57772…e-30, right = 3.15544…e-30"),
        (r"\min_{u \in (0, 1)} u = 0", "", "there is no minimum: 0 is approached, and never reached"),
        (r"\pi \approx 3.1415", "", "left = 3.14159…, right = 3.1415"),
        (
            r"\log(x^2) = 2 \log x",
            r"x \in \mathbb{R}",
            "at x = -1: the right side is undefined (the logarithm of a negative number), and the other is 0",
        ),
        (
            r"\operatorname{Var}(X) > 0",
            RANDOM,
            "at X = 0 always: left = 0, right = 0",
        ),
    ],
)
def test_counterexamples_are_the_smallest(claim, given, shown):
    assert str(searched(claim, given).counterexample) == shown


def test_a_printed_counterexample_can_be_rechecked_with_numpy():
    import numpy as np

    found = searched("A B = B A", SQUARE).counterexample
    values = {
        name: np.array(json.loads(text)) for name, text in (str(part).split(" = ") for part in found.point)
    }
    a, b = values["A"], values["B"]
    assert values["n"] == 2 and abs(a).max() == abs(b).max() == 1
    assert (a @ b).tolist() == json.loads(found.left.text) != json.loads(found.right.text) == (b @ a).tolist()


@pytest.mark.parametrize(
    ("claim", "given", "rescue"),
    [
        (r"A B = (B A)^\top", SQUARE, r"A \text{ symmetric}; B \text{ symmetric}; A B = B A"),
        (r"A^2 = A", rf"{SQUARE}; A \succeq 0; I \succeq A", r"A \text{ orthogonal}"),
        (r"\operatorname{Var}(X + Y) = 2", r"X, Y \sim \mathcal{N}(0, 1)", r"X, Y \text{ independent}"),
        (
            r"\mathbb{E}[X Y] = 0",
            r"X \sim \mathcal{N}(0, 1); Y \sim \text{Exponential}(1)",
            r"X, Y \text{ independent}",
        ),
        (r"\Pr(X \ge t) \le \frac{|\mathbb{E}[X]|}{t}", f"{RANDOM}; t > 0", r"X \ge 0"),
        (
            r"f(\mathbb{E}[X]) \le \mathbb{E}[f(X)]",
            rf"{RANDOM}; f : \mathbb{{R}} \to \mathbb{{R}}",
            r"f \text{ convex}",
        ),
        (r"x^3 \text{ convex in } x", r"x \in \mathbb{R}", r"x \ge 0"),
        (r"x y = 0 \implies x = 0", r"x, y \in \mathbb{R}", r"y \ne 0"),
        (r"x^2 \ne 2", r"x \in \mathbb{R}", "|x| < 1"),
        (r"x \log x \ge -0.3678", "x > 0", r"x \ge 0.4"),
        (r"\sum_{k=0}^\infty r^k = \frac{1}{1 - r}", "r > 0", "r < 1"),
        (r"\max_{\|v\|_2 \le 1} a^\top v = \|a\|_1", r"a \in \mathbb{R}^d", "d < 2"),
    ],
)
def test_one_given_separates_the_false_from_the_true(claim, given, rescue):
    assert searched(claim, given).counterexample
    rescued = searched(claim, f"{given}; {rescue}")
    assert rescued.counterexample is None and rescued.points


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\log(1 + e^x) - x > 0", r"x \ge 1000"),
        (r"\sqrt{x + 1} - \sqrt{x} = \frac{1}{\sqrt{x + 1} + \sqrt{x}}", "x > 10^{20}"),
        (r"\lfloor \log_2 (2^n) \rfloor = n", r"n \in \mathbb{N}"),
        (r"\frac{x^2 - 1}{x - 1} = x + 1", r"x \in \mathbb{R}"),
        (r"\log(x y) = \log(y x)", r"x, y \in \mathbb{R}"),
        (r"e^{-t} \sum_{k=0}^\infty \frac{t^k}{k!} = 1", "t > 0"),
        (
            r"\mathbb{E}[z \mid W z + e] = W^\top (W W^\top + I)^{-1} (W z + e)",
            r"W \in \mathbb{R}^{2 \times 2}; z, e \overset{\text{iid}}{\sim} \mathcal{N}(0, I_2)",
        ),
        (r"X^2 > 0", r"X \sim \mathcal{N}(0, 1)"),
        (r"\frac{d}{dp} \mathbb{E}[X] = 1", r"p \in (0, 1); X \sim \text{Bernoulli}(p)"),
        (r"\lim_{n \to \infty} \frac{(-1)^n}{n} = 0", ""),
        (r"-2 \ge 2 \iff -2 k \ge 2 k", r"k \in \mathbb{N}"),
    ],
)
def test_cancellation_provisos_and_null_events_refute_nothing(claim, given):
    found = searched(claim, given)
    assert found.counterexample is None and found.points


def test_a_counterexample_needs_the_givens_that_the_claim_does_not_mention():
    found = searched("x = 0", r"x \in \mathbb{R}; y > 1; y < 0")
    assert found.counterexample is None and "no point found that satisfies the givens" in found.reason


def test_a_limit_in_the_size_of_a_family_is_left_open():
    found = searched(r"\lim_{n \to \infty} \frac{\|x\|_2^2}{n} = 1", r"x \in \mathbb{R}^n; \|x\|_2^2 = n")
    assert (found.counterexample, found.points) == (None, 0) and "cannot vary" in found.reason


def test_a_simulated_probability_refutes_and_says_so_but_not_through_cancellation():
    given = r"U, V, W \overset{\text{iid}}{\sim} \text{Uniform}(0, 1)"
    assert "simulated" in searched(r"\Pr(\sin(9 U V) > W U) = 0.9", given).counterexample.note
    assert searched(r"\Pr(e^{500 + U V} (1 - \Phi(9 + U V)) > 1) = 1", given).counterexample is None


def test_an_estimate_alone_neither_refutes_nor_confirms():
    found = searched(r"\lim_{n \to \infty} \left(\sum_{k=1}^n \frac{1}{k} - \log n\right) = 0")
    assert (found.counterexample, found.points) == (None, 0) and "estimates" in found.reason


def test_the_extent_names_the_sizes_that_were_tried():
    assert (
        "admissible points, n from 1 to "
        in searched(r"\operatorname{tr}(A B) = \operatorname{tr}(B A)", SQUARE).extent
    )


def test_the_seed_alone_fixes_the_result():
    claim, given = r"\operatorname{tr}(A B)^2 \le \|A\|_F^2", SQUARE
    assert searched(claim, given, seed=5) == searched(claim, given, seed=5)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"(x + 1)^{100000} = x^{100000} + 1", r"x \in \mathbb{R}"),
        (r"(10^9)! < 10^9", ""),
        (r"\sum_{k=1}^{10^{12}} \frac{1}{k} < 20", ""),
    ],
)
def test_huge_numbers_are_refuted_without_being_written_out(claim, given):
    assert len(str(searched(claim, given).counterexample)) in range(10, 120)


@pytest.mark.parametrize(
    ("claim", "given", "reason"),
    [
        (r"9^{9^{9^9}} = 1", "", "too large"),
        (r"A^\top = A", r"A \in \mathbb{R}^{10^6 \times 10^6}", "past the limit of 250,000 entries"),
    ],
)
def test_what_is_past_a_limit_gets_a_reason(claim, given, reason):
    found = searched(claim, given)
    assert found.counterexample is None and reason in found.reason
