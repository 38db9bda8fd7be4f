"""Well-typed claims: laws that hold only under conditions, or never, on random terms and random givens.

`<s>` is a number, `<M>` a square matrix, `<v>` a vector, `<r>` a random number, `<a>` a term in the index i,
`<u>` one in the bound variable t. A hole such as `<s1>` is filled alike wherever it comes again.
"""

import re

from quod.read import read_claim, read_givens

HOLE = re.compile(r"<([a-zA-Z])(\d?)>")

# fmt: off
LEAVES = {
    "s": ["x", "x", "x", "y", "y", "k", "1", "2", r"\frac{1}{2}", "(-1)"],
    "M": ["A", "A", "B", "B", "I_n"],
    "v": ["v", "w"],
    "r": ["X", "X", "Y", "Y", "Z"],
    "a": ["v_i", "v_i", "w_i", "i", "A_{ii}", "x"],
    "u": ["t", "t", "t", "x"],
    "o": ["=", "=", r"\le", r"\ge", "<", ">", r"\ne"],
    "b": ["convex", "concave", "strictly convex", "strictly concave", "increasing", "decreasing", "nondecreasing"],
    "p": ["symmetric", "positive definite", "positive semidefinite", "invertible", "orthogonal", "diagonal"],
    "c": ["0", "0", "1", "(-1)", "2", r"\frac{1}{2}"],
}
SCALAR = [
    "(<_> + <_>)", "(<_> - <_>)", r"(<_> \cdot <_>)", r"(<_> \cdot <_>)", "(<_>)^2", "(<_>)^3", "(-<_>)",
    r"\frac{<_>}{<_>}", r"\left|<_>\right|", r"\exp(<_>)", r"\log(<_>)", r"\sqrt{<_>}", r"\max(<_>, <_>)",
    r"\min(<_>, 0)", "(1 - <_>)", "(1 + <_>)", r"\mathbb{1}[<_> > 0]",
]
BRANCHES = {
    **{kind: [form.replace("_>", f"{kind}>") for form in SCALAR] for kind in "au"},
    "s": [form.replace("_>", "s>") for form in SCALAR] + [
        r"\operatorname{sign}(<s>)", r"\lfloor <s> \rfloor", r"\tanh(<s>)", r"\sin(<s>)", "(<s>)^{k}", r"\Phi(<s>)",
    ],
    "M": [
        "(<M> + <M>)", "(<M> - <M>)", "(<M> <M>)", "(<M> <M>)", r"(<M>)^\top", "(<M>)^{-1}", "(x <M>)",
        r"(<v> (<v>)^\top)", r"(<M1> (<M1>)^\top)", r"\operatorname{diag}(<v>)", r"(<M> \odot <M>)",
    ],
    "v": ["(<v> + <v>)", "(<v> - <v>)", "(<M> <v>)", "(x <v>)", r"(<v> \odot <v>)"],
    "r": ["(<r> + <r>)", "(<r> - <r>)", r"(<r> \cdot <r>)", "(<r>)^2", r"(x \cdot <r>)", "(<r> + y)", r"\left|<r>\right|",
          r"\mathbb{1}[<r> > 0]", r"\max(<r>, <r>)", r"\exp(<r>)"],
}
LAWS = [
    "<s> <o> <s>", "<s> <o> <c>", "<s> <o> <c>", r"<s> \text{ <b> in } x", r"<s> \text{ <b> in } x",
    r"\sqrt{(<s1>)^2} <o> <s1>", r"\sqrt{<s1> \cdot <s2>} = \sqrt{<s1>} \sqrt{<s2>}",
    r"\log(<s1> \cdot <s2>) = \log(<s1>) + \log(<s2>)", r"\log((<s1>)^{<s2>}) = <s2> \cdot \log(<s1>)",
    r"((<s1>)^{<s2>})^{<s3>} = (<s1>)^{<s2> \cdot <s3>}", r"(<s1> \cdot <s2>)^{<s3>} = (<s1>)^{<s3>} (<s2>)^{<s3>}",
    r"\exp(\log(<s1>)) = <s1>", r"\left|<s1> + <s2>\right| <o> \left|<s1>\right| + \left|<s2>\right|",
    r"<s1> \cdot \max(<s2>, <s3>) <o> \max(<s1> \cdot <s2>, <s1> \cdot <s3>)",
    r"<s1> <o1> <s2> \implies (<s1>)^2 <o1> (<s2>)^2", r"<s1> <o1> <s2> \iff <s3> \cdot <s1> <o1> <s3> \cdot <s2>",
    r"<s1> <o> <s2> \implies \frac{1}{<s1>} <o> \frac{1}{<s2>}", r"<s> <o> <c> \text{ or } <s> <o> <c>",
    r"\frac{d}{dx} <s> <o> <c>", r"\frac{d}{dx} \left|<s1>\right| = \frac{d}{dx} <s1>",
    r"\min_{t \in \mathbb{R}} (<u>) <o> <c>", r"\arg\min_{t \in \mathbb{R}} (<u>) = <c>",
    r"\max_{t \in [0, 1]} (<u>) <o> <c>", r"\arg\max_{t \in [0, 1]} (<u>) = <c>",
    r"\lim_{t \to \infty} <u> = <c>", r"\lim_{t \to 0} <u> = <c>", r"\lim_{t \to 0^+} t \cdot <u> = 0",
    r"\int_0^1 <u> \, dt <o> <c>", r"\int_{-1}^1 <u> \, dt = 0", r"\int_0^{y} <u> \, dt <o> 0",
    r"\frac{d}{dy} \int_0^{y} (t \cdot <s1>) \, dt = y \cdot <s1>", r"\sum_{t=0}^\infty (<s1>)^t = \frac{1}{1 - <s1>}",
    r"\int_0^\infty \exp(-<s1> \cdot t) \, dt = \frac{1}{<s1>}", r"\sum_{t=1}^{k} <s1> = k \cdot <s1>",
    r"\sum_{t=1}^{k} t = \frac{k (k + 1)}{2}", r"\sum_{t=0}^{k} <u1> - \sum_{t=1}^{k} <u1> <o> <c>",
    "<M1> <M2> = <M2> <M1>", r"(<M1> <M2>)^\top = <M2> <M1>", "(<M1> <M2>)^{-1} = (<M1>)^{-1} (<M2>)^{-1}",
    r"(<M1>)^{-1} = (<M1>)^\top", r"<M> \text{ <p>}", r"<M> \text{ <p>}", r"<M> \succeq <M>", r"<M> \succ 0",
    r"\operatorname{tr}(<M>) <o> <c>", r"\det(<M>) <o> <c>", r"(<v1>)^\top <M> <v1> <o> 0",
    r"\operatorname{tr}(<M1> <M2> <M3>) = \operatorname{tr}(<M2> <M1> <M3>)", r"\det(-<M1>) <o> \det(<M1>)",
    r"\det(<M1> + <M2>) <o> \det(<M1>) + \det(<M2>)", r"\log \det(<M1> <M2>) = \log \det(<M1>) + \log \det(<M2>)",
    r"(<v1>)^\top <M1> <v2> = (<v2>)^\top <M1> <v1>", r"\|<v>\|_2 <o> \|<v>\|_2", r"\|<v1>\|_1 <o> \|<v1>\|_2",
    r"\|<M1> <v1>\|_2 <o> \|<M1>\|_F \|<v1>\|_2", r"<M1> <v1> = 0 \implies <v1> = 0",
    r"\nabla_v (v^\top <M1> v) = 2 <M1> v", r"\nabla_A \operatorname{tr}(A <M1>) = (<M1>)^\top",
    r"\|<v>\|_2^2 \text{ strictly convex in } v", r"(<v>)^\top <M> <v> \text{ convex in } v",
    r"\arg\min_{t \in \mathbb{R}^n} (t^\top <M1> t - 2 t^\top <v1>) = (<M1>)^{-1} <v1>",
    r"\sum_{i=1}^n <a> <o> <c>", r"\sum_{i=1}^n <a> <o> \sum_{i=1}^n <a>", r"\prod_{i=1}^n <a> <o> <c>",
    r"\sum_{i=1}^n <a1> \cdot <a2> <o> \left(\sum_{i=1}^n <a1>\right) \left(\sum_{i=1}^n <a2>\right)",
    r"\left(\sum_{i=1}^n <a1>\right)^2 <o> n \sum_{i=1}^n (<a1>)^2", r"\max_{1 \le i \le n} <a1> <o> \sum_{i=1}^n <a1>",
    r"\log \left(\prod_{i=1}^n <a1>\right) = \sum_{i=1}^n \log(<a1>)", r"\sum_{i=2}^n <a1> <o> \sum_{i=1}^n <a1>",
    r"\mathbb{E}[<r1> \cdot <r2>] <o> \mathbb{E}[<r1>] \mathbb{E}[<r2>]", r"\mathbb{E}[<r>] <o> <c>",
    r"\operatorname{Var}(<r1> + <r2>) <o> \operatorname{Var}(<r1>) + \operatorname{Var}(<r2>)",
    r"\operatorname{Cov}(<r>, <r>) <o> 0", r"\operatorname{Var}(<r>) <o> <c>", r"\Pr(<r> <o> <c>) <o> <c>",
    r"\Pr(<r1> \ge y) \le \frac{\mathbb{E}[<r1>]}{y}", r"\Pr(<r1> \le y) = 1 - \Pr(<r1> \ge y)",
    r"\Pr(<r1> > 0, <r2> > 0) <o> \Pr(<r1> > 0) \Pr(<r2> > 0)", r"\mathbb{E}[<r1> \mid Y] = \mathbb{E}[<r1>]",
    r"\mathbb{E}[<r1> \cdot <r2> \mid Y] = <r2> \cdot \mathbb{E}[<r1> \mid Y]", r"\mathbb{E}[<r1> \mid <r2> > 0] <o> \mathbb{E}[<r1>]",
]
# True wherever both sides are defined.
THEOREMS = [
    r"\left|<s1> + <s2>\right| \le \left|<s1>\right| + \left|<s2>\right|", r"(<s1> + <s2>)^2 = (<s1>)^2 + 2 \cdot <s1> \cdot <s2> + (<s2>)^2",
    r"\exp(<s1>) \ge 1 + <s1>", r"\frac{d}{dx} (<s1> \cdot <s2>) = <s2> \cdot \left(\frac{d}{dx} <s1>\right) + <s1> \cdot \left(\frac{d}{dx} <s2>\right)",
    r"\int_0^2 <u1> \, dt = \int_0^{y} <u1> \, dt + \int_{y}^2 <u1> \, dt", r"\int_{-1}^2 (<u1> + <u2>) \, dt = \int_{-1}^2 <u1> \, dt + \int_{-1}^2 <u2> \, dt",
    r"\left(\int_0^1 <u1> \, dt\right)^2 \le \int_0^1 (<u1>)^2 \, dt", r"\int_0^\infty e^{-t} (<u1> + 1) \, dt = 1 + \int_0^\infty e^{-t} \cdot <u1> \, dt",
    r"\left(\min_{t \in [1, 2]} <u1>\right) \le \int_1^2 <u1> \, dt", r"\left(\max_{t \in [-1, 1]} <u1>\right) \le \left(\max_{t \in [-2, 3]} <u1>\right)",
    r"\left(\min_{t \in \mathbb{R}} <u1>\right) \le \left(\min_{t \in \{-1, 0, 2\}} <u1>\right)",
    r"\left(\lim_{t \to \infty} (<u1> + <u2>)\right) = \left(\lim_{t \to \infty} <u1>\right) + \left(\lim_{t \to \infty} <u2>\right)",
    r"\left(\lim_{t \to 0^+} (<u1> \cdot <u2>)\right) = \left(\lim_{t \to 0^+} <u1>\right) \left(\lim_{t \to 0^+} <u2>\right)",
    r"\sum_{t=1}^\infty 2^{-t} \cdot <u1> = \sum_{t=1}^{3} 2^{-t} \cdot <u1> + \sum_{t=4}^\infty 2^{-t} \cdot <u1>",
    r"\det(<M1> <M2>) = \det(<M1>) \det(<M2>)", r"(<M1>)^\top <M1> \succeq 0", r"\|<M1> <v1>\|_2 \le \|<M1>\|_2 \|<v1>\|_2",
    r"\left(\sum_{i=1}^n <a1>\right)^2 \le n \sum_{i=1}^n (<a1>)^2", r"\|<v1>\|_2 \ge \|<v1>\|_\infty",
    r"\mathbb{E}[<r1> + <r2>] = \mathbb{E}[<r1>] + \mathbb{E}[<r2>]", r"\operatorname{Cov}(<r1>, <r2>)^2 \le \operatorname{Var}(<r1>) \operatorname{Var}(<r2>)",
    r"\mathbb{E}[\max(<r1>, <r2>)] + \mathbb{E}[\min(<r1>, <r2>)] = \mathbb{E}[<r1> + <r2>]", r"\Pr(<r1> < y) + \Pr(<r1> = y) + \Pr(<r1> > y) = 1",
    r"\mathbb{E}[<r2> \cdot \mathbb{E}[<r1> \mid <r2>]] = \mathbb{E}[<r1> \cdot <r2>]", r"\mathbb{E}[<r2> \cdot <r3> \mid <r2>, <r3>] = <r2> \cdot <r3>",
    r"\mathbb{E}[<r1>] = \mathbb{E}[<r1> \mid <r2> > 0] \Pr(<r2> > 0) + \mathbb{E}[<r1> \mid <r2> \le 0] \Pr(<r2> \le 0)",
    r"\Pr(<r1> < \operatorname{median}(<r1>)) \le \frac{1}{2}", r"\Pr(\left|<r1>\right| \ge 2) \le \frac{\mathbb{E}[(<r1>)^2]}{4}",
]
NUMBERS = [r"@ \in \mathbb{R}", r"@ \in \mathbb{R}", "@ > 0", r"@ \ge 0", "@ < 0", r"@ \in (0, 1)", r"@ \in [0, 1]",
           r"@ \ge 1", r"@ \in [-1, 1]", r"@ \ne 0", r"@ \in \{0, 1\}", r"@ \in \{-1, 1\}"]
SQUARE = r"@ \in \mathbb{R}^{n \times n}"
VECTOR = r"@ \in \mathbb{R}^n"
ANY_LAW = r"@ \text{ random in } \mathbb{R}"
DECLARATIONS = {
    "xy": NUMBERS,
    "k": [r"@ \in \mathbb{N}", r"@ \in \mathbb{Z}"],
    "AB": [SQUARE, SQUARE, *(rf"{SQUARE}; @ \text{{ {name}}}" for name in LEAVES["p"])],
    "vw": [VECTOR, VECTOR, rf"{VECTOR}; \|@\|_2 = 1", rf"{VECTOR}; @ \ne 0", rf"{VECTOR}; @_i > 0 \text{{ for all }} i",
           rf"{VECTOR}; @_i \ge 0 \text{{ for all }} i; \sum_{{i=1}}^n @_i = 1"],
    "XYZ": [ANY_LAW, ANY_LAW, rf"{ANY_LAW}; @ \ge 0", rf"{ANY_LAW}; \mathbb{{E}}[@] = 0", r"@ \sim \mathcal{N}(0, 1)",
            r"@ \sim \text{Bernoulli}(1/3)", r"@ \sim \text{Uniform}(-1, 1)", r"@ \sim \text{Exponential}(2)",
            r"@ \sim \text{Poisson}(1)"],
}
LINKS = {"xy": ["x < y", r"x \le y", "x + y = 1"], "AB": ["A B = B A", r"A \succeq B"], "vw": [r"v^\top w = 0"],
         "XY": [r"X, Y \text{ independent}"] * 3 + [r"\operatorname{Cov}(X, Y) = 0"], "YZ": [r"Y, Z \text{ independent}"]}
# fmt: on


def filled(form, depth, rng):
    named = {}

    def fill(hole):
        if hole[2] and hole[0] in named:
            return named[hole[0]]
        kind = hole[1]
        branching = kind in BRANCHES and depth and rng.random() < 0.55
        named[hole[0]] = (
            filled(rng.choice(BRANCHES[kind]), depth - 1, rng) if branching else rng.choice(LEAVES[kind])
        )
        return named[hole[0]]

    return HOLE.sub(fill, form)


def random_text(rng, laws):
    claim = filled(rng.choice(laws), rng.choice((1, 2, 2, 3)), rng)
    letters = set(
        re.sub(r"\\(text|operatorname|mathbb)\{[^}]*\}|\\[a-zA-Z]+", "", claim) + "x" * ("in } x" in claim)
    )
    given = [r"n \in \mathbb{N}"]
    for names, forms in DECLARATIONS.items():
        given += [
            part
            for name in names
            if name in letters
            for part in rng.choice(forms).replace("@", name).split("; ")
        ]
    given += [
        rng.choice(forms) for pair, forms in LINKS.items() if set(pair) <= letters and rng.random() < 0.4
    ]
    return claim, given


def random_claim(rng, laws=LAWS):
    claim, given = random_text(rng, laws)
    givens = read_givens(given)
    return read_claim(claim, givens), givens
