"""The commands and words that formulas are made of, by what they do."""

import re
import unicodedata


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


LETTERS = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho "
    "sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "ell varrho varsigma varpi varkappa"
)
BOLD = commands("mathbf boldsymbol bm pmb vec bold mathbfit symbf bf boldmath underline overrightarrow")
UPRIGHT = commands("mathrm text textrm operatorname mathit mathsf mathtt textit rm textup mbox textnormal")
SWITCHES = commands("bf rm cal boldmath")
ALPHABETS = {
    r"\mathcal": r"\mathcal", r"\mathscr": r"\mathcal", r"\cal": r"\mathcal", r"\mathbb": r"\mathbb",
    r"\mathbbm": r"\mathbb", r"\mathds": r"\mathbb", r"\Bbb": r"\mathbb", r"\mathfrak": r"\mathcal",
}  # fmt: skip
ACCENTS = {
    r"\hat": r"\hat", r"\widehat": r"\hat", r"\bar": r"\bar", r"\overline": r"\bar", r"\tilde": r"\tilde",
    r"\widetilde": r"\tilde", r"\check": r"\check", r"\dot": r"\dot",
}  # fmt: skip
PAIRS = {
    **dict.fromkeys(commands("frac dfrac tfrac cfrac"), r"\frac"),
    **dict.fromkeys(commands("binom dbinom tbinom"), r"\binom"),
}
SIGNS = {
    **{r"\var" + letter[1:]: letter for letter in LETTERS if letter[1].isupper()},
    **dict.fromkeys(commands("vert lvert rvert"), "|"),
    **dict.fromkeys(commands("Vert lVert rVert parallel") | {"‖"}, r"\|"),
    **dict.fromkeys(commands("intercal") | {"⊤", "ᵀ"}, r"\top"),
    **dict.fromkeys(commands("ast star") | {"∗"}, "*"),
    **dict.fromkeys(("·", "⋅"), r"\cdot"),
    **dict.fromkeys(commands("vdots ddots"), r"\dots"),
    "×": r"\times", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∂": r"\partial", "∇": r"\nabla",
    "∞": r"\infty",
    "√": r"\sqrt", "ℓ": r"\ell", "ϵ": r"\epsilon", "ϕ": r"\phi", "µ": r"\mu", "ε": r"\varepsilon", "′": "'",
    "’": "'",
}  # fmt: skip

EXPECTATION, VARIANCE, COVARIANCE = r"\mathbb{E}", r"\operatorname{Var}", r"\operatorname{Cov}"
MOMENTS = frozenset({EXPECTATION, VARIANCE, COVARIANCE})
INDICATOR, NORMAL = r"\mathbb{1}", r"\mathcal{N}"
TRACE = r"\operatorname{tr}"
RANGES = commands("sum prod")
OPTIMA = commands("min max sup inf") | {r"\arg\min", r"\arg\max"}
INTEGRALS = commands("int iint")
ELEMENTARY = commands("log ln exp sin cos tan tanh sinh cosh arctan arccos arcsin")
OPERATORS = RANGES | OPTIMA | INTEGRALS | ELEMENTARY | commands("det lim nabla partial arg")
# Words that are operators in any type face, by their lower case.
WORDS = {
    **{command[1:]: command for command in ELEMENTARY | commands("det min max lim arg")},
    "argmin": r"\arg\min", "argmax": r"\arg\max", "tr": TRACE, "trace": TRACE, "var": VARIANCE,
    "cov": COVARIANCE, "diag": r"\operatorname{diag}", "sign": r"\operatorname{sign}",
    "sgn": r"\operatorname{sign}", "rank": r"\operatorname{rank}",
}  # fmt: skip
CASE_WORDS = frozenset({"if", "for", "when", "otherwise", "else", "and", "or"})
# What an author who leaves out the backslash or `\text` means as one word.
BARE_WORD = re.compile(
    r"(?:(?:arg)?(?:min|max)|log|ln|exp|tanh|sign|sin|cos|det|diag|[Vv]ar|[Cc]ov)(?![a-z]{2})"
    r"|[Tt]r(?:ace)?(?=\s*[(\[]|\s*\\\{)"
    r"|[RTE]SS|SS[ERT]|MSE|MAE|KL|ELBO|NLL|Pr|[A-Za-z](?=[a-z]*[aeiou])[a-z]{3,}|[A-Z][a-z]{2}(?=\s*\()"
)
MATRIX_PROPERTIES = (
    "symmetric", "positive definite", "positive semidefinite", "invertible", "orthogonal", "diagonal",
    "full column rank",
)  # fmt: skip


def canonical(character: str) -> str:
    r"""`λ` as `\lambda`, and each sign in one spelling."""
    if character in SIGNS or character.isascii():
        return SIGNS.get(character, character)
    words = unicodedata.name(character[0], "").replace("LAMDA", "LAMBDA").split()
    if len(words) == 4 and words[0] == "GREEK":
        return "\\" + (words[3].capitalize() if words[1] == "CAPITAL" else words[3].lower())
    return character


def bold_letter(command: str) -> str:
    r"""The letter of a macro such as `\bX` or `\thetabf`, which sites define where no document shows it."""
    found = re.fullmatch(r"\\(?:b[fm]?|v|m(?!p$))([a-zA-Z]+)|\\([a-zA-Z]+)bf", command)
    letter = (found[1] or found[2]) if found else ""
    return letter if len(letter) == 1 else "\\" + letter if "\\" + letter in LETTERS else ""


def letter_of(text: str) -> str:
    r"""The letter under a name's accents and stars: `beta` for `\hat{\beta}^*`."""
    words = re.findall(r"[A-Za-z]+", text.partition("^")[0])
    return words[-1] if words else ""
