"""Seeded soups of TeX and Markdown: each ends in steps or in a message, never in a traceback.

QUOD_FUZZ sets how many inputs each test takes.
"""

import os
import random
from pathlib import Path

import pytest

from quod.documents.check import check_document
from quod.documents.prose.passages import passages
from quod.documents.scan.document import scan_document
from quod.documents.scan.expansion import expand_all
from quod.documents.scan.packages import standard_macros
from quod.documents.scan.tokens import tokenize
from quod.documents.sources import Source
from quod.errors import QuodError
from quod.verdicts import Decision, Verdict

# ruff: noqa: SIM905

INPUTS = int(os.environ.get("QUOD_FUZZ", "300"))
MACROS = r"""\def \newcommand \renewcommand* \let \DeclareMathOperator \DeclarePairedDelimiter \newenvironment
\NewDocumentCommand \a \b \c \a \b {\a} {\b} { } { } [ ] [1] [2] # #1 #2 ## m = x ( ) , \pdv \dv \abs * \iffalse \fi
\else \begin \end {align} % \relax \newcommand{\a}[1]{#1#1} \def\b#1,{\c#1}""".split()
MARKUP = r"""$ $$ $$ \[ \] \( \) \begin{align} \end{align} \begin{proof} \end{proof} \begin{cases} \end{cases}
\begin{array}{c} \end{array} \begin{verbatim} \section{ \item \input{ \usepackage \verb| { } & \\ = = \le \implies
\text{for} \text{ \quad , \left( \right. \left\{ \overset \underbrace \tag \mbox{$ ``` ```math ` <!-- --> # > ---
%given: <!--given: %quod: x 1 + λ ≤ let where symmetric . \ <pre>""".split()
FORMULA = r"""x y w A X n i \mathbf{x} \mathbf{A} \Sigma \hat{w} \bar{x} 0 1 2 0.5 + - = = = \le \propto := \in \sim ( )
( ) [ ] { } | \| , ; \mid _i _{ij} _0 ^2 ^T ^{-1} ^{(i)} ' ! \dots \sum_i \sum_{i=1}^n \sum \prod_x \int dx \log \exp
\frac{x}{y} \frac \sqrt{x} \nabla \nabla_w \frac{\partial}{\partial} \frac{\partial L}{\partial w} \partial E[ \mathbb{E}
Var( p( p(x|y) f(x) \sigma( O(h^2) \text{const} \arg\min_w \max \operatorname{tr} \det I e \pi \mathbb{R}^n \cdot /
\mathcal{N}(0,1) \begin{pmatrix}x\\y\end{pmatrix} \begin{cases}1&x>0\end{cases} \\ \implies \langle \rangle \{ \}""".split()


def soups(pieces, most):
    rng = random.Random(0)
    for _ in range(INPUTS):
        chosen = rng.choices(pieces, k=rng.randint(1, most))
        yield "".join(piece + rng.choice(["", "", " ", " ", "\n", "\n\n"]) for piece in chosen)


def test_the_macro_expander():
    finished = 0
    for text in soups(MACROS, 20):
        try:
            tokens = expand_all(tokenize(Source(Path(), text)), standard_macros())
        except QuodError:
            continue
        assert all(0 <= token.start < token.end <= len(text) for token in tokens), text
        finished += 1
    assert finished > INPUTS // 2


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
def test_the_scanner(tmp_path, name):
    found = 0
    for text in soups(MARKUP, 30):
        (tmp_path / name).write_text("\\documentclass{a}" * (name == "a.tex") + text)
        try:
            found += len(passages(scan_document(tmp_path / name)))
        except QuodError:
            continue
    assert found > INPUTS


def test_the_checker(tmp_path):
    path, rng, found = tmp_path / "a.md", random.Random(0), 0
    for text in soups(FORMULA, 12):
        left, right = (" ".join(rng.choices(FORMULA, k=rng.randint(1, 2))) for _ in range(2))
        path.write_text(f"Let ${left} = {right}$.\n\n$$\n{right} = {' '.join(text.split())}\n$$\n")
        for step in check_document(path, decide=lambda *_: Decision(Verdict.REFUTED)):
            assert 0 <= step.span[0] <= step.span[1] <= len(step.source), text
            found += 1
    assert found > INPUTS // 2
