"""Symbols of every kind to read formulas against, and generators of formulas, sound and broken."""

import json
import re
from pathlib import Path

from quod.errors import ReadError
from quod.read import read_claim, read_expression, read_givens, read_readings
from quod.read.stated import stated
from quod.tree.latex import latex
from quod.tree.plain import plain

DECLARED = (
    r"X \in \mathbb{R}^{n \times d}",
    r"A, B \in \mathbb{R}^{d \times d}",
    r"w, v \in \mathbb{R}^d",
    r"y \in \mathbb{R}^n",
    r"x, t, \lambda, \sigma, \mu \in \mathbb{R}",
    r"p \in (0, 1)",
    r"a_1, \dots, a_n \in \mathbb{R}",
    r"z_1, \dots, z_n \in \mathbb{R}^d",
    r"j, k \in \{1, \dots, d\}",
    r"f : \mathbb{R} \to \mathbb{R}",
    r"g : \mathbb{R}^d \to \mathbb{R}",
    r"Y, Z \text{ random in } \mathbb{R}",
    r"U_1, \dots, U_n \text{ random in } \mathbb{R}",
    r"W \text{ random in } \mathbb{R}^d",
    r"r := y - X w",
    r"h(s) := s^2 + x",
    r"G := \{Y > 1\}",
)
GIVENS = read_givens(DECLARED)
CLAIMS = [
    json.loads(line)
    for name in ("headline", "claims")
    for line in (Path(__file__).parent.parent / "data" / f"{name}.jsonl").read_text("utf-8").splitlines()
]

# `#` and a letter stand for a further formula: a number, vector, matrix or statement.
_FORMS = {
    "s": r"""x ; t ; \lambda ; 2 ; 0.25 ; \pi ; n ; w_j ; A_{jk} ; a_1 ; Y ;;
        #s + #s ; #s - #s ; -(#s) ; (#s) (#s) ; 3 \cdot (#s) ; \frac{#s}{#s} ; (#s)^{#s} ; (#s)^2 ; e^{#s} ;
        \sqrt{#s} ; \sqrt[3]{#s} ; \log(#s) ; \log_2(#s) ; \tanh(#s) ; \left|#s\right| ; \lfloor #s \rfloor ;
        (#s)! ; \binom{#s}{#s} ; \max(#s, #s) ; f(#s) ; f'(#s) ; h(#s) ; g(#v) ; (#v)^\top (#v) ; (#v)_j ;
        (#m)_{jk} ; \langle #v, #v \rangle ; \left\|#v\right\|_1 ; \left\|#m\right\|_F^2 ; \det(#m) ;
        \operatorname{tr}(#m) ; \sum_{i=1}^n a_i (#s) ; \sum_{l \ne j} w_l (#s) ; \prod_{m=0}^{n-1} (#s) ;
        \max_{1 \le i \le n} a_i (#s) ; \int_0^{#s} (#s) \, dt ; \lim_{x \to 0^+} (#s) ; \frac{d}{dx} (#s) ;
        \frac{\partial}{\partial w_j} (#s) ; \min_{t \in [0, 1]} (#s) ; \mathbb{E}[#s] ;
        \mathbb{E}[#s \mid Z] ; \operatorname{Var}(#s) ; \operatorname{Cov}(#s, #s) ; \Pr(#p \mid #p) ;
        \mathbb{1}[#p] ; \begin{cases} #s & #p \\ #s & \text{otherwise} \end{cases} ; [#s]_{x=0}^{1}""",
    "v": r"""w ; v ; W ; z_1 ; X^\top r ; \mathbf{1}_d ;;
        #v + #v ; -(#v) ; (#s) (#v) ; (#m) (#v) ; \frac{#v}{#s} ; (#v) \odot (#v) ; \nabla_w (#s) ;
        \exp(#v) ; \mathbb{E}[#v] ; \sum_{i=1}^n (z_i - (#v)) ; \arg\min_{w \in \mathbb{R}^d} (#s)""",
    "m": r"""A ; B ; I_d ; X^\top X ;;
        #m - (#m) ; (#m) (#m) ; (#m)^\top ; (#m)^{-1} ; (#m)^3 ; (#v) (#v)^\top ; \operatorname{diag}(#v) ;
        \operatorname{Cov}(#v) ; \nabla_w^2 (#s) ; \nabla_A (#s)""",
    "p": r"""Y > 0 ; x \le t ; Z = 1 ; G ;;
        #s = #s ; #s < #s ; #s \ge #s ; #v = #v ; (#p) \text{ and } (#p) ; (#p) \text{ or } (#p)""",
    "c": r"""x = t ;; #p ; #s = #s \le #s ; #m \succeq #m ; #m \text{ symmetric} ; #s \text{ convex in } x ;
        (#p) \implies (#p) ; (#p) \iff (#p) ; #s \approx 0.50 ; a_i \le #s \text{ for all } i""",
}
_CHOICES = {
    kind: [[form.strip() for form in forms.split(";")] for forms in text.split(";;")]
    for kind, text in _FORMS.items()
}
_PIECE = re.compile(r"\\text\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S")
_SOURCES = [*DECLARED, *_FORMS.values(), *(text for c in CLAIMS for text in (c["claim"], *c["given"]))]
_STRAY = r"""
    \left \right \begin \end \substack \overset \underset \underbrace \hat \mathbf \text \norm \pm \exists
    \forall \perp \dots \\ & ' ^* \setminus \Delta \bigcup \chi \otimes \% $ λ ² ᵢ ‖ ̂ √ ٣ ﻿ 𝐱 \text{for}
    \text{iid} \text{s.t.} \text{odd} \text{Rademacher} \text{of} \text{mean} \text{with} {} _{} ^{} ^c G 1e5 .5 00 :
"""
_PIECES = sorted({piece for text in _SOURCES for piece in _PIECE.findall(text)} | set(_STRAY.split()))


def well_formed(random, kind="c", depth=3):
    leaves, compound = _CHOICES[kind]
    form = random.choice(compound if depth and random.random() < 0.85 else leaves)
    return re.sub("#(.)", lambda hole: well_formed(random, hole[1], depth - 1), form)


def damaged(random, text):
    """With a few pieces dropped, repeated, replaced or put in."""
    pieces = _PIECE.findall(text)
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(pieces) + 1)
        stop = start + random.choice([0, 0, 1, 1, 2, 5, 99])
        new = random.choices(_PIECES, k=random.randint(0, 2))
        pieces[start:stop] = random.choice([new, new, pieces[start:stop] * 2])
    return random.choice([" ", " ", ""]).join(pieces)


def read_something_broken(random):
    """It is read and printed, or refused with a place inside the text. Nothing else may happen."""
    case = random.choice(CLAIMS)
    given, text = random.choice([(case["given"], case["claim"]), (DECLARED, well_formed(random, depth=2))])
    text = damaged(random, random.choice([text, text, random.choice([*given, *DECLARED])]))
    givens, how = read_givens(given), random.randrange(5)
    try:
        if how < 2:
            stated(read_givens([text], givens if how else None))
            return
        read = (read_claim, read_expression, read_readings)[how - 2](text, givens)
        for node in read if isinstance(read, list) else [read]:
            assert latex(node) and plain(node)
    except ReadError as error:
        assert error.span is None or 0 <= error.span[0] <= error.span[1] <= len(text), (text, error.span)
    except Exception as error:
        raise AssertionError(f"{how}: {text}") from error
