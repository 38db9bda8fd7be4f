import json
from pathlib import Path

import pytest

from quod.documents.check import check_document

DATA = Path(__file__).parent.parent / "data" / "documents"
EXPECTED = [json.loads(line) for line in (DATA / "expected.jsonl").read_text().splitlines()]
REALS = "% given: a, b, x \\in \\mathbb{R}\n"


@pytest.mark.parametrize("name", sorted({row["file"] for row in EXPECTED}))
@pytest.mark.parametrize("whole_engine", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_annotated_documents_get_their_verdicts(name, whole_engine, decide):
    found = check_document(DATA / name, **({} if whole_engine else {"decide": decide}))
    verdicts = {step.place.line: step.decision.verdict for step in found}
    named = {
        line: "holds" if verdict in ("proved", "tested") else verdict for line, verdict in verdicts.items()
    }
    assert named == {row["line"]: row["expect"] for row in EXPECTED if row["file"] == name}


def test_a_definition_is_carried_forward_and_listed(steps):
    _, right, wrong = steps(REALS + r"\[ s = a + b \] \[ s - a = b \] \[ s - b = b \]")
    assert (right.decision.verdict, wrong.decision.verdict) == ("tested", "refuted")
    assert [premise.formula.text for premise in right.premises] == ["s = a + b"]


@pytest.mark.parametrize("lead", ["Suppose that", "We solve", "% quod: assume\n"])
def test_a_premise_is_assumed_and_its_consequences_are_checked(verdicts, lead):
    text = REALS + lead + r"\begin{align} 2x + a &= b \\ 2x &= b - a \\ \implies x &= b - a \end{align}"
    expected = "assumed assumed assumed" if "%" in lead else "assumed tested refuted"
    assert verdicts(text) == expected


def test_a_slip_is_reported_once(verdicts):
    carried = r"\[ (a + b)^2 = a^2 + ab + b^2 = a (a + b) + b^2 \]"
    mended = r"\[ (a + b)^2 = a^2 + ab + b^2 = a (a + 2b) + b^2 \]"
    assert verdicts(REALS + carried) == verdicts(REALS + mended) == "refuted tested"


def test_a_refuted_step_is_no_premise(verdicts):
    assert verdicts(REALS + r"\[ a + b = a \] Then \[ 2b = b \]") == "refuted refuted"


def test_givens_end_with_their_section_and_global_ones_do_not(verdicts):
    claim = "\\[ |x| = x \\]\n"
    assert (
        verdicts(
            f"{REALS}\\section{{A}}\n% given: x > 0\n{claim}\\subsection{{B}}{claim}\\section{{C}}{claim}"
        )
        == "tested tested refuted"
    )


def test_a_proof_keeps_the_givens_of_its_lemma(verdicts):
    claim = "\\[ |x| = x \\]\n"
    text = (
        f"{REALS}\\begin{{lemma}}\n% given: x > 0\n\\end{{lemma}}\\begin{{proof}}{claim}\\end{{proof}}{claim}"
    )
    assert verdicts(text) == "tested refuted"


def test_declaring_a_symbol_again_ends_what_was_said_of_it(verdicts):
    claim = "\\[ x^2 + x = 2x \\]\n"
    assert (
        verdicts(f"% given: x \\in \\{{0, 1\\}}\n{claim}% given: x \\in \\mathbb{{R}}\n{claim}")
        == "tested refuted"
    )


def test_a_trailing_condition_is_a_given_of_its_step_alone(verdicts):
    assert verdicts(REALS + r"\[ |x| = x \quad \text{for } x > 0 \] \[ |x| = x \]") == "tested refuted"


@pytest.mark.parametrize(
    "text",
    [r"\[ |x| = x \quad \text{for } x \in \mathcal{S} \]", "% given: x \\text{ nice}\n\\[ |x| = x \\]", r"Assume \[ x > \theta^2 \] Then \[ |x| = x \]"],
)  # fmt: skip
def test_a_failure_after_an_unread_condition_is_only_suspect(verdicts, text):
    assert verdicts(REALS + text).endswith("suspect")


def test_a_bad_given_is_reported_at_its_line(steps):
    [step] = steps("\n% given: x \\in \\mathbb{R\n")
    assert (step.place.line, step.decision.verdict) == (2, "unread")


def test_what_the_prose_assumes_excuses_a_step_but_not_firmly(verdicts):
    text = "% given: A \\in \\mathbb{R}^{n \\times n}\nSince $A$ is WORD, \\[ A + A^\\top = 2A \\]"
    assert verdicts(text.replace("WORD", "symmetric")) == "likely"
    assert verdicts(text.replace("WORD", "square")) == "refuted"


def test_shapes_that_do_not_fit_refute(steps):
    [step] = steps("% given: X \\in \\mathbb{R}^{n \\times d}\n\\[ X^\\top X = X X^\\top \\]")
    assert step.decision.verdict == "refuted" and "shapes" in step.decision.counterexample.note


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [(r"\frac{1}{3} = 0.333", "likely"), (r"\frac{1}{3} = 0.343", "refuted"), (r"\log 8 = 3", "likely"), (r"\log 8 = 4", "refuted")],
)  # fmt: skip
def test_arithmetic_may_be_rounded_or_in_bits(verdicts, claim, verdict):
    assert verdicts(rf"\[ {claim} \]") == verdict


def test_a_family_replaces_the_vector_of_its_letter(verdicts):
    text = "% given: z \\in \\mathbb{R}^d\n\\[ z + z = 2z \\]\n% given: z_1, \\dots, z_n \\in \\mathbb{R}\n"
    assert verdicts(text + r"\[ \sum_{i=1}^n (z_i + 1) = \sum_{i=1}^n z_i + n \]") == "tested tested"


@pytest.mark.parametrize("lead", ["With the binomial theorem,", "If we expand,", "When $a$ is real,"])
def test_a_clause_that_is_over_assumes_nothing(verdicts, lead):
    assert verdicts(REALS + lead + r"\[ (a + b)^2 = a^2 + b^2 \]") == "refuted"


def test_the_work_for_a_step_does_not_grow_with_the_document(steps):
    rows = "".join(rf"\[ u_{{{i}}} = {i} x \] \[ 2 u_{{{i}}} = {2 * i} x \]" for i in range(1, 60))
    last = steps(REALS + rows)[-1]
    assert last.decision.verdict == "tested" and list(last.givens.definitions) == ["u_{59}"]


def test_a_value_for_a_free_symbol_is_a_premise(verdicts):
    assert (
        verdicts(REALS + r"The best value is \[ x = a / 2 \] Hence \[ 2x = a \] and \[ x = a \]")
        == "assumed tested refuted"
    )


def test_an_update_is_no_claim_and_no_premise(verdicts):
    assert verdicts(REALS + r"We update \[ x = x - a \] Then \[ a + b = b \]") == "assumed refuted"


def test_forms_beyond_claims_are_read_with_givens_too(verdicts):
    text = REALS + r"\[ e^x = 1 + @ x + O(x^2) \] \[ f(x) = e^{x + a} \propto e^{@ x} \]"
    assert verdicts(text.replace("@", "")) == "likely assumed likely"
    assert verdicts(text.replace("@", "2")) == "suspect assumed suspect"
