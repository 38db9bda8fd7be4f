"""Finding results, printing them, and taking them into SymPy."""

import re
import subprocess
import sys

import pytest
import sympy
from support.catalogue import RESULTS

import quod
from quod.catalogue import Computed, Result, Statement, registry
from quod.errors import QuodError

OWN_MODULE = r'''
from quod.catalogue import Result, Statement, simulates
from quod.derivations import ridge_variance

coin = Result("coin", given=[r"p \in [0, 1]", r"X \sim \text{Bernoulli}(p)"],
              statements=[Statement(r"\mathbb{E}[X] = FORMULA")])

@simulates(coin)
def tosses(run):
    """Toss it."""
    run.mean("heads", lambda rng, size: rng.random(size) < 0.3, run.formula(p=0.3))
'''


def load(folder, source):
    (folder / "mine.py").write_text(source)
    return registry.load(folder / "mine.py")


@pytest.mark.parametrize(
    ("formula", "verdicts"), [("p", ("proved", "agrees")), ("p^2", ("refuted", "disagrees"))]
)
def test_a_users_module_is_checked_and_simulated(tmp_path, formula, verdicts):
    (coin,) = load(tmp_path, OWN_MODULE.replace("FORMULA", formula))
    assert (coin.check().verdict, coin.simulate().verdict) == verdicts


def test_a_simulation_that_raises_is_inconclusive_and_names_its_line(tmp_path):
    (coin,) = load(tmp_path, OWN_MODULE.replace("FORMULA", "p").replace("p=0.3", "q=0.3"))
    outcome = coin.simulate()
    assert outcome.verdict == "inconclusive"
    assert "mine.py:11: no symbol is called q" in outcome.reason


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\nx = (", "mine.py:2: SyntaxError"),
        ("\n\nimport absent", "mine.py:3: ModuleNotFoundError"),
        ("raise SystemExit(3)", "mine.py:1: SystemExit"),
        (OWN_MODULE + "again = Result('coin', kind='cost')", "mine.py:12: the id coin is taken by line 5"),
    ],
)
def test_a_broken_module_gets_its_line(tmp_path, source, message):
    with pytest.raises(QuodError, match=message):
        load(tmp_path, source)


def test_results_are_selected_by_id_or_topic_and_found_by_words():
    assert registry.select("Ridge_Variance") == [RESULTS["ridge-variance"]]
    assert [result.id for result in registry.select("PCA")] == [
        "pca-explained-variance",
        "pca-reconstruction",
    ]
    assert RESULTS["out-of-bag"] in registry.search("BOOTSTRAP draws")
    assert not registry.search("bootstrap lasso")
    with pytest.raises(QuodError, match="did you mean ridge-variance"):
        registry.select("ridge-varience")


def test_listing_imports_neither_sympy_nor_numpy():
    code = "import sys, quod.derivations as d; dir(d); assert not {'sympy', 'numpy'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_cross_reference_names_a_result():
    for result in RESULTS.values():
        parts = (*result.statements, *result.examples)
        prose = [result.about, result.remarks, *(mistake.correction for mistake in result.mistakes)]
        prose += [text for part in parts for text in (part.about, *(step.reason for step in part.steps))]
        assert {*result.see, *re.findall(r"\[\[(.*?)\]\]", " ".join(prose))} <= RESULTS.keys() - {result.id}


def test_every_result_prints_without_raw_tex():
    for result in RESULTS.values():
        assert not re.search(r"[\\$]|\[\[|frac|Reason:", repr(result).replace("fraction", "")), result.id


def test_a_checked_result_shows_verdicts_reasons_and_counterexamples():
    checked = RESULTS["nearest-distance-cdf"].check()
    text, markdown = repr(checked), checked._repr_markdown_()
    assert re.search(r"proved +4\. = 1 - \(1 - t\^p\)ⁿ\n +By the first line\.", text)
    assert re.search(r"refuted +Pr\(D ≤ t\) = t\^\(n p\)\n +Counterexample at ", text)
    assert r"4. **proved** &emsp; $\displaystyle = 1 - (1 - t^p)^n$" in markdown
    assert "proved" not in repr(RESULTS["nearest-distance-cdf"])


def test_prose_stays_text_in_a_notebook():
    result = Result("mine", "<script>", about="$a<b$ <img>", statements=[Statement("1 = 1")])
    assert "<" not in result._repr_markdown_()


def test_a_statement_is_a_sympy_object_that_can_be_used_and_checked():
    from quod.derivations import nearest_distance_median as median

    n, p = median.symbols["n"], median.symbols["p"]
    assert median.formula.subs({n: 1, p: 2}) == sympy.sqrt(2) / 2
    assert median.statement.rhs == median.formula
    assert quod.check(median.sympy("rising")).verdict == "proved"


def test_every_statement_converts_to_sympy():
    for result in RESULTS.values():
        for part in result.statements:
            if not isinstance(part.claim, Computed):
                alone = Result("copy", given=result.given, statements=[part])
                assert isinstance(alone.statement, sympy.Basic), result.id
