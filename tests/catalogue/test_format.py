"""Results as users write them: how steps chain, what may be assumed, and what bad input is told."""

from fractions import Fraction

import pytest
import sympy

import quod
from quod.catalogue import Computed, Example, Mistake, Result, Run, Statement, Step
from quod.catalogue.checking import check_result
from quod.engine.decide import decide
from quod.errors import QuodError
from quod.verdicts import Decision, Verdict

REALS = [r"a, b \in \mathbb{R}"]


def result_of(claim, *steps, given=REALS, **fields):
    return Result(
        "mine", given=given, statements=[Statement(claim, [Step(step) for step in steps])], **fields
    )


SQUARES = ("a^2 + b^2 = (a - b)^2 + 2 a b", r"\ge 2 a b")


@pytest.mark.parametrize(
    ("claim", "steps"),
    [
        (r"a^2 + b^2 \ge 2 a b", SQUARES),
        (r"2 a b \le a^2 + b^2", SQUARES),
        (r"a^2 + b^2 \ge 2 a b", ("= (a - b)^2 + 2 a b", r"&\ge 2 a b \\")),
        (r"$a^2 + b^2 \ge 2 a b$", ("$a^2 + b^2 = (a - b)^2 + 2 a b$", r"$\ge 2 a b$")),
        (r"b^2 + a^2 \ge 2 b a", SQUARES),
        (r"a^2 + b^2 + 1 > 2 a b", ("a^2 + b^2 + 1 > a^2 + b^2", r"\ge 2 a b")),
        (r"a < b \iff 2 a - 2 b < 0", (r"a < b \iff a - b < 0", r"\iff 2 a - 2 b < 0")),
        (r"a > 2 \implies a^2 > 1", (r"a > 2 \implies a > 1", r"\implies a^2 > 1")),
        (r"\sqrt{8} \approx 2.83", (r"\sqrt{8} = 2 \sqrt{2}", r"\approx 2.83")),
    ],
)
def test_steps_that_lead_to_the_statement_prove_it(claim, steps):
    assert result_of(claim, *steps).check().verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "steps"),
    [
        ("a^2 + 2 > 0", (r"a^2 + 2 \ge 1", r"\ge 0")),  # no step is strict
        (r"a^2 + 2 \ge 0", (r"a^2 + 2 \le a^2 + 3", r"\ge 0")),  # the orders point both ways
        (r"a > 1 \iff a^3 > 1", (r"a > 1 \implies a^3 > 1",)),
        (r"a^2 + 2 \ge 0", (r"a^2 + 2 \ge 2", r"1 \ge 0")),
        (r"a^2 \ge 0", ("b = b",)),
    ],
)
def test_true_steps_that_stop_short_of_a_true_statement_leave_it_unknown(claim, steps):
    checked = result_of(claim, *steps).check()
    assert all(step.decision.verdict == "proved" for step in checked.statements[0].steps)
    assert checked.verdict == "unknown"
    assert "the steps do not lead to the statement" in checked.reason


def test_two_slips_that_cancel_are_both_found():
    checked = result_of("a + a = 2 a", "a + a = 3 a", "= 2 a").check()
    assert [step.decision.verdict for step in checked.statements[0].steps] == ["refuted", "refuted"]
    assert not checked


def test_a_gap_leaves_the_result_tested_and_is_no_lemma():
    lemmas = []

    def engine(claim, givens, seed):
        lemmas.extend(givens.lemmas)
        return Decision(Verdict.TESTED) if claim.op == "eq" else decide(claim, givens, seed)

    assert check_result(result_of(r"a^2 + b^2 \ge 2 a b", *SQUARES), decide=engine).verdict == "tested"
    assert all(lemma.op != "eq" for lemma in lemmas)


def test_what_was_proved_under_more_givens_is_not_used_under_fewer():
    lemmas = []

    def engine(claim, givens, seed):
        lemmas.append(len(givens.lemmas))
        return Decision(Verdict.PROVED)

    statements = [
        Statement("|a| = a", given=["a > 0"]),
        Statement(r"\mathbb{E}[a] = a"),
        Statement("b = b", given=[r"a \text{ random in } \mathbb{R}"]),
        Statement("a^3 > 0", given=["a > 0", "b > 0"]),
    ]
    check_result(Result("mine", given=REALS, statements=statements), decide=engine)
    assert lemmas == [0, 0, 0, 2]


def test_a_steps_proviso_is_the_statements_too():
    conclusion = result_of("b = b + 0", r"b = \frac{a b}{a}", "= b + 0").check().statements[0].conclusion
    assert conclusion.verdict == "proved"
    assert list(map(str, conclusion.provisos)) == ["a ≠ 0"]


def test_a_true_claim_listed_as_a_mistake_fails_the_result():
    checked = result_of("a = a", mistakes=[Mistake("Wrong.", "Right.", "a + b = b + a")]).check()
    assert checked.verdict == "refuted"
    assert "listed as a mistake is true" in checked.reason


def test_a_wrong_worked_value_fails_the_result():
    assert result_of("a = a", examples=[Example("2^3 = 6")]).check().verdict == "refuted"


def test_a_measured_result_is_never_proved():
    assert result_of("a = a", kind="empirical").check().verdict == "tested"


@pytest.mark.parametrize(
    ("compute", "equals", "verdict"),
    [
        (lambda: Fraction(2, 4), Fraction(1, 2), "proved"),
        (lambda: (1, "no"), (1, "yes"), "refuted"),
        (lambda: 0.5, Fraction(1, 2), "unknown"),
        (lambda: 1 // 0, 0, "unknown"),
    ],
)
def test_a_computation_settles_a_claim_only_when_exact(compute, equals, verdict):
    assert result_of(Computed("A table.", compute, equals)).check().verdict == verdict


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (result_of("a = c"), "`c`"),
        (result_of("= a"), "nothing to continue"),
        (result_of("a = a", mistakes=[Mistake("Wrong.", "Right.", "a = c")]), "`c`"),
        (result_of("a = a", r"a = \frac{a", "= a"), "{"),
        (result_of("a = a", given=[r"a \in"]), "in the given"),
        (result_of(sympy.Eq(sympy.Symbol("a"), sympy.Symbol("a"))), "quod.Eq"),
    ],
)
def test_what_cannot_be_read_is_unread_with_its_cause(result, cause):
    checked = result.check()
    assert checked.verdict == "unread"
    assert cause in checked.reason
    assert cause in " ".join(repr(result).split())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Result("two words", statements=[Statement("1 = 1")]), "cannot be an id"),
        (lambda: Step("\frac{a}{2} = 1"), "raw string"),
        (lambda: result_of("a = a", given=["\theta > 0"]), "raw string"),
        (lambda: Result("mine"), "needs a statement"),
        (lambda: Result("mine", kind="lemma", statements=[Statement("1 = 1")]), "none of identity"),
        (lambda: Result("mine", statements=["1 = 1"]), "takes a list of Statement"),
        (lambda: Result("mine", statements=[Statement("1 = 1", name="x")] * 2), "share a name"),
        (lambda: result_of("a = a").part("other"), "no statement named 'other'"),
        (lambda: Run(result_of("a = a")).formula(), "needs a value for a"),
        (lambda: Run(result_of("a = a")).formula(link=2, a=1), "has 2 sides"),
    ],
)
def test_misuse_gets_a_message(make, message):
    with pytest.raises(QuodError, match=message):
        make()


def test_sympy_and_latex_mix_in_one_proof():
    n, d = sympy.symbols("n d", positive=True, integer=True)
    x, s = sympy.MatrixSymbol("X", n, d), sympy.Symbol("s", positive=True)
    left = sympy.Trace(s * x * x.T)
    result = result_of(
        quod.Ge(left, 0), quod.Eq(left, s * sympy.Trace(x.T * x)), r"= s \|X\|_F^2", r"\ge 0", given=[]
    )
    checked = result.check()
    assert checked.verdict == "proved"
    assert "s > 0" in [given.text for given in checked.statements[0].given]
    assert result_of(quod.Le(left, 0), given=[]).check().verdict == "refuted"


def test_random_symbols_are_averaged_over_their_outcomes():
    run = Run(
        result_of(
            r"\mathbb{E}[Z^2] = \operatorname{Var}(Z) + \Pr(Z > 1)",
            given=[r"Z \text{ random in } \mathbb{R}"],
        )
    )
    assert run.formula(link=0, Z=[0, 1, 5]) == pytest.approx(26 / 3)
    assert run.formula(Z=[0, 1, 5]) == pytest.approx(14 / 3 + 1 / 3)
