import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy
from support.command import FALSE, TRUE, UNREAD

import quod
from quod.catalogue import Result, Statement, Step

REAL = [r"x \in \mathbb{R}"]


def test_only_a_proved_claim_is_truthy():
    results = [quod.check(claim, REAL) for claim in (TRUE, FALSE, UNREAD)]
    assert [result.verdict for result in results] == ["proved", "refuted", "unread"]
    assert list(map(bool, results)) == [True, False, False]


def test_a_refutation_prints_its_counterexample_and_a_fix_that_is_proved():
    result = quod.check(FALSE, REAL)
    assert "counterexample: x = " in repr(result) and "fix: " in repr(result)
    assert quod.check(result.fix.claim.latex, REAL)
    assert quod.check(FALSE, REAL, fix=False).fix is None


def test_shapes_that_do_not_fit_are_refuted_and_mended():
    result = quod.check(
        r"\nabla_x y^\top A x = A y",
        [r"A \in \mathbb{R}^{m \times n}", r"x \in \mathbb{R}^n", r"y \in \mathbb{R}^m"],
    )
    assert result.verdict == "refuted" and result.fix.claim.latex.endswith(r"A^\top y")


def test_the_explanation_adds_the_rules():
    result = quod.check(TRUE, REAL)
    assert result.rules[0] in result.explain() and result.rules[0] not in repr(result)
    assert repr(result.explain()) == str(result.explain())


def test_a_proviso_is_never_hidden():
    result = quod.check(r"\frac{x}{x} = 1", REAL)
    assert "provided: x ≠ 0" in repr(result)
    assert r"$x \ne 0$" in result._repr_markdown_()


def test_an_unread_claim_is_underlined_at_its_fault():
    *_, source, underline = repr(quod.check(UNREAD, REAL)).splitlines()
    assert source[underline.index("^") : len(underline)] == r"\frobnicate"


def test_an_unread_given_is_underlined_in_the_given():
    *_, source, underline = repr(quod.check(TRUE, [r"x \in \frobnicate"])).splitlines()
    assert source[underline.index("^") : len(underline)] == r"\frobnicate"


def test_a_missing_r_before_a_string_is_named():
    assert "raw string" in quod.check("\frac{x}{2} = x / 2", REAL).reason


def test_a_chain_has_a_step_for_each_relation():
    result = quod.check("2 (x + 1) = 2 x + 2 = 2 x + 1", REAL)
    assert (result.verdict, [step.verdict for step in result.steps]) == ("refuted", ["proved", "refuted"])
    assert result.steps[1].sympy().rhs.subs(*result.steps[1].sympy().free_symbols, 3) == 7


def test_users_text_is_no_markup_in_a_notebook():
    markdown = quod.check(r"<img src=a> $\frobnicate$", REAL)._repr_markdown_()
    assert "<img" not in markdown and "$" not in markdown


def test_sympy_objects_bring_their_assumptions():
    x, p = sympy.Symbol("x"), sympy.Symbol("p", positive=True)
    assert quod.check(quod.Eq(sympy.sqrt(x**2), x)).verdict == "refuted"
    assert quod.check(quod.Eq(sympy.sqrt(x**2), x), given=[x > 0])
    assert quod.check(quod.Ge(p + 1 / p, 2))


def test_sympy_matrices_keep_their_order():
    n = sympy.Symbol("n", integer=True, positive=True)
    a, b = sympy.MatrixSymbol("A", n, n), sympy.MatrixSymbol("B", n, n)
    assert quod.check(quod.Eq(sympy.Trace(a * b), sympy.Trace(b * a)))
    assert quod.check(quod.Eq(a * b, b * a)).verdict == "refuted"


def test_a_claim_survives_the_trip_through_sympy():
    assert [quod.check(quod.check(claim, REAL).sympy()).verdict for claim in (TRUE, FALSE)] == [
        "proved",
        "refuted",
    ]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda x: quod.check(x + 1 == 1 + x), "evaluated to True.*quod.Eq"),
        (lambda x: quod.check(sympy.Eq(x, x)), "evaluated to True"),
        (lambda x: quod.check(TRUE, [False]), "given was evaluated"),
        (lambda x: quod.check("notes.tex"), "command `quod check notes.tex`"),
        (lambda x: quod.check("ridge-variance", REAL), "its own givens"),
        (lambda x: quod.check(3), "not int"),
        (lambda x: quod.check(TRUE, {"x": 1}), "not dict"),
        (lambda x: quod.check(TRUE, REAL, timeout=0), "timeout"),
        (lambda x: quod.check(TRUE, REAL, seed=-1), "seed"),
        (lambda x: quod.Eq("x", x), "takes SymPy expressions"),
    ],
)
def test_misuse_is_refused_with_its_cause(call, cause):
    with pytest.raises(quod.QuodError, match=cause):
        call(sympy.Symbol("x"))


def test_a_context_keeps_its_givens_and_a_branch_leaves_them_alone():
    real, claim = quod.Context(REAL), r"\sqrt{x^2} = x"
    assert real.assuming("x > 0").check(claim)
    assert real.check(claim, given="x > 0")
    assert real.check(claim).verdict == "refuted"
    assert real.add("x > 0").add("x > 0").check(claim)
    assert len(real.given) == 2 and "x > 0" in repr(real)


def test_a_context_refuses_a_bad_given_at_once_and_stays_usable():
    real = quod.Context(REAL)
    with pytest.raises(quod.QuodError, match="frobnicate"):
        real.add(r"y \in \frobnicate")
    assert real.check(TRUE)


@pytest.mark.parametrize(("middle", "verdict"), [("x^2 + x + x + 1", "proved"), ("x^2 + x + 1", "refuted")])
def test_a_result_is_checked_step_by_step(middle, verdict):
    steps = [Step(f"(x + 1)^2 = {middle}"), Step("= x^2 + 2x + 1")]
    assert quod.check(Result("square", given=REAL, statements=[Statement(TRUE, steps)])).verdict == verdict


def test_the_catalogue_completes_by_tab():
    assert {"check", "derivations", "simulate"} <= set(dir(quod))
    assert "ridge_variance" in dir(quod.derivations)


@pytest.mark.slow
def test_threads_get_their_own_verdicts():
    with ThreadPoolExecutor(2) as threads:
        verdicts = list(threads.map(lambda claim: quod.check(claim, REAL).verdict, [TRUE, FALSE] * 3))
    assert verdicts == ["proved", "refuted"] * 3


@pytest.mark.parametrize("source", [pytest.param("script.py", marks=pytest.mark.slow), "-"])
def test_a_script_needs_no_main_guard_and_imports_no_sympy(tmp_path, source):
    script = f"import quod, sys\nresult = quod.check({TRUE!r}, {REAL!r})\n"
    script += "print(result.verdict, {'sympy', 'numpy'} & set(sys.modules))"
    (tmp_path / "script.py").write_text(script)
    run = subprocess.run([sys.executable, source], input=script, capture_output=True, text=True, cwd=tmp_path)
    assert (run.stdout, run.stderr) == ("proved set()\n", "")
