import json

import pytest

from quod.documents import sources
from quod.documents.check import check_document
from quod.errors import LimitError, QuodError


def texts(found):
    return ["".join(step.text.split()) for step in found]


@pytest.mark.parametrize(
    "wrap",
    [
        r"\[ X \]", "$$ X $$", r"\begin{equation} X \label{a} \end{equation}", r"\begin{align*} X \tag{1} \end{align*}",
        r"\begin{gather} X . \end{gather}", r"\begin{equation}\begin{split} X \end{split}\end{equation}",
        r"\begin{alignat}{2} X \nonumber \end{alignat}", r"\[ \boxed{X} \]", r"\begin{multline} X \end{multline}",
        r"\[ \left\{ \begin{aligned} X \end{aligned} \right. \]",
    ],
)  # fmt: skip
@pytest.mark.parametrize("name", ["a.tex", "a.md"])
def test_every_kind_of_display_is_found(steps, wrap, name):
    assert texts(steps("So\n" + wrap.replace("X", "1 + 1 = 2") + "\n", name)) == ["1+1=2"]


def test_rows_make_chains_and_keep_their_lines(steps):
    found = steps(
        "\\begin{align}\n2 + 2 &= 1 + {} \\\\\n &\\quad 3 && \\text{by counting} \\\\\n"
        " &\\overset{(a)}{\\le} \\underbrace{5}_{\\text{five}} \\\\\n 6 &= 6 \n\\end{align}"
    )
    assert texts(found) == ["2+2=1+3", r"1+3\le5", "6=6"]
    assert [(step.place.line, step.place.column, step.continues) for step in found] == [
        (2, 8, False),
        (4, 3, True),
        (5, 5, False),
    ]


def test_the_span_covers_the_step_on_its_line(steps):
    _, second = steps(r"So \[ 1 + 1 = 2 = 4 - 2 . \] Done.")
    assert second.source[slice(*second.span)] == "= 4 - 2"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "% \\[ 1 = 2 \\]"), ("a.tex", r"\begin{verbatim} \[ 1 = 2 \] \end{verbatim}"),
        ("a.tex", r"\iffalse \[ 1 = 2 \] \fi"), ("a.tex", r"\end{document} \[ 1 = 2 \]"),
        ("a.tex", "% quod: skip\n\\[ 1 = 2 \\]"), ("a.md", "```python\n$$ 1 = 2 $$\n```"), ("a.md", "`$$ 1 = 2 $$`"),
        ("a.md", "<!-- $$ 1 = 2 $$ -->"), ("a.md", "It costs $1 = 2 pounds, or $3."),
    ],
)  # fmt: skip
def test_code_and_comments_hold_no_steps(steps, name, text):
    assert steps(text, name) == []


def test_a_notebook_gives_cells_and_lines(steps):
    cells = [
        {"cell_type": "markdown", "source": [r"$\newcommand{\two}{2}$"]},
        {"cell_type": "code", "source": ["$$ 1 = 3 $$"]},
        {"cell_type": "markdown", "source": ["Text\n", "\n", r"$$ 1 = \two $$"]},
    ]
    [step] = steps(json.dumps({"cells": cells}), "a.ipynb")
    assert (step.place.cell, step.place.line, step.decision.verdict) == (3, 3, "refuted")


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        (r"\newcommand{\half}[1]{\frac{#1}{2}}", r"\half{6}"), (r"\def\half#1{\frac{#1}{2}}", r"\half 6"),
        (r"\newcommand*\add[2][1]{#1 + #2}", r"\add{2}"), (r"\def\add(#1,#2){#1 + #2}", r"\add(1,2)"),
        (r"\DeclarePairedDelimiter{\size}{\lvert}{\rvert}", r"\size*{-3}"), (r"\def\a{3}\let\b\a\def\a{4}", r"\b"),
    ],
)  # fmt: skip
def test_macros_are_expanded(verdicts, definition, use):
    assert verdicts(rf"{definition} \[ {use} = 3 \] \[ {use} = 4 \]") == "tested refuted"


def test_macros_come_from_inputs_packages_parents_and_the_option(verdicts, tmp_path):
    (tmp_path / "own.sty").write_text(r"\def\a{1}")
    (tmp_path / "defs.tex").write_text(r"\def\b{2}")
    (tmp_path / "other.sty").write_text(r"\def\d{4}")
    (tmp_path / "main.tex").write_text(
        "\\documentclass{book}\\usepackage{own}\n\\input{defs}\\def\\c{3}\n\\include{parts/one}"
    )
    text = r"\[ \a + \b + \c + \d = 10 \]"
    assert verdicts(text, "parts/one.tex", macros=[tmp_path / "other.sty"]) == "tested"
    assert verdicts(text, "parts/one.tex") == "unread"


@pytest.mark.parametrize(
    "macros",
    [r"\def\a{\a}", r"\def\a{x\b}\def\b{\a}", r"\def\e{xxxxxxxxxx}" + "".join(rf"\def\{a}{{{f'{chr(92)}{b}' * 20}}}" for a, b in zip("dcba", "edcb", strict=True))],
)  # fmt: skip
def test_runaway_macros_are_refused_with_their_place(steps, macros):
    with pytest.raises(LimitError, match=r"notes.tex:2:4: the macro \\a is recursive, or expands past"):
        steps(macros + "\n" + r"\[ \a = 1 \]")


def test_an_input_cycle_is_named(steps, tmp_path):
    (tmp_path / "b.tex").write_text(r"\input{a}")
    with pytest.raises(QuodError, match=r"cycle: .*a\.tex"):
        steps(r"\documentclass{article}\input{b}", "a.tex")


@pytest.mark.parametrize("name", ["../private", "link", "{absolute}"])
def test_no_file_outside_the_project_is_read(steps, tmp_path, name):
    private = tmp_path / "private.tex"
    private.write_text(r"\[ 41 + 1 = 42 \]")
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "link.tex").symlink_to(private)
    [step] = steps(rf"\documentclass{{article}}\input{{{name.format(absolute=private)}}}", "project/a.tex")
    assert step.decision.verdict == "unread" and "outside the project" in step.decision.reason


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    path = tmp_path / "large.md"
    path.write_bytes(b" " * (sources.MAX_CHARACTERS + 1))
    with pytest.raises(LimitError, match="limit of 5 MB"):
        check_document(path)


CLEAN = "% given: \\lambda > 0\nLet \\( \\lambda \\) be small.\n\\[ \\lambda \\le 2 \\lambda \\]\n\\[ \\lambda^2 \\le \\lambda \\]\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"), CLEAN.replace("\n", "\r"), "\ufeff" + CLEAN, CLEAN.replace("small", "très petit, 很小"),
        CLEAN.replace(r"\lambda", "λ").replace(r"\le", "≤").replace("^2", "²"), CLEAN.replace(" ", "\u00a0"),
    ],
)  # fmt: skip
def test_how_a_file_is_saved_changes_nothing(steps, text):
    assert [(step.place.line, step.decision.verdict) for step in steps(text)] == [
        (3, "tested"),
        (4, "refuted"),
    ]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_another_encoding_is_named(steps, encoding):
    with pytest.raises(QuodError, match="encoding is not UTF-8"):
        steps(CLEAN.replace("small", "très petit").encode(encoding))


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"cells": [1]}', '{"cells": [{"cell_type": "markdown", "source": 3}]}']
)
def test_a_broken_notebook_gets_a_message(steps, text):
    with pytest.raises(QuodError, match="not a notebook"):
        steps(text, "a.ipynb")


def test_one_unread_formula_stops_nothing(verdicts):
    assert (
        verdicts("\\[ (1 + 1 = 2 \\]\n\\[ 1 = \\strange \\]\n\\[ 1 = 1 \n\n\\[ 1 + 1 = 2 \\]")
        == "unread unread unread tested"
    )
