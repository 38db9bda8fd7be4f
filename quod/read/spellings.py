"""The many ways to write one thing, each mapped to the spelling that the parser knows."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _aliases(table: dict[str, str]) -> dict[str, str]:
    return {alias: meaning for meaning, aliases in table.items() for alias in aliases.split()}


LETTERS = frozenset(
    "\\" + name
    for name in _words(
        "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu"
        " xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda"
        " Xi Pi Sigma Upsilon Phi Psi Omega ell hbar imath jmath"
    )
)
# Two shapes of a letter are one symbol, unless both are declared.
VARIANTS = {r"\varepsilon": r"\epsilon", r"\epsilon": r"\varepsilon"}

ACCENTS = _aliases({
    r"\hat": r"\hat \widehat", r"\bar": r"\bar \overline", r"\tilde": r"\tilde \widetilde",
    r"\check": r"\check", r"\dot": r"\dot", r"\ddot": r"\ddot", r"\breve": r"\breve",
    r"\underline": r"\underline",
})  # fmt: skip
BOLD = _words(r"\mathbf \boldsymbol \bm \pmb \mathbfit \symbf \bold \vec \overrightarrow \mathbold")
ALPHABETS = _aliases({
    r"\mathbb": r"\mathbb \mathbbm \mathds \Bbb", r"\mathcal": r"\mathcal \mathscr",
    r"\mathfrak": r"\mathfrak",
})  # fmt: skip
UPRIGHT = _words(r"\mathrm \mathsf \mathit \mathtt \operatorname \mathop \mathnormal")
TEXT = _words(r"\text \textrm \textit \textsf \texttt \textup \textnormal \textsc \textbf \mbox \hbox \emph")
SWITCHES = {
    r"\bf": r"\mathbf",
    r"\rm": r"\mathrm",
    r"\cal": r"\mathcal",
    r"\sf": r"\mathsf",
    r"\it": r"\mathit",
}
TRANSPARENT = _words(r"\mathrel \mathbin \mathord \ensuremath \substack \smash \mathclap")
GROUPING = _words(r"\boxed \cancel \underbrace \overbrace")
FENCES = {r"\norm": r"\|", r"\abs": "|"}

SPACES = _words(r"\, \; \: \> ~ \quad \qquad \enspace \thinspace \medspace \thickspace") | {
    "\\ ",
    "\\\n",
    "\\\t",
}
IGNORED = _words(
    r"\! $ \( \) \[ \] \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag"
    r" \middle \allowbreak"
    r" \big \Big \bigg \Bigg \bigm \Bigm \biggm \Biggm \mathstrut \strut \/"
)
IGNORED_WITH_ARGUMENT = _words(r"\label \tag \hspace \phantom \vphantom \hphantom \color \textcolor")
OPENERS = _words(r"\left \mleft \bigl \Bigl \biggl \Biggl")
CLOSERS = _words(r"\right \mright \bigr \Bigr \biggr \Biggr")
ARGUMENT_COUNTS = {"^": 1, "_": 1, r"\frac": 2, r"\binom": 2, r"\sqrt": 1}

OPEN = _aliases({
    "(": r"( \lparen", "[": r"[ \lbrack", r"\{": r"\{ \lbrace", "|": r"\lvert", r"\|": r"\lVert",
    r"\langle": r"\langle", r"\lceil": r"\lceil", r"\lfloor": r"\lfloor",
})  # fmt: skip
CLOSE = _aliases({
    ")": r") \rparen", "]": r"] \rbrack", r"\}": r"\} \rbrace", "|": r"\rvert", r"\|": r"\rVert",
    r"\rangle": r"\rangle", r"\rceil": r"\rceil", r"\rfloor": r"\rfloor",
})  # fmt: skip
SIGNS = {
    sign: sign
    for sign in _words(
        r"+ - / ^ _ ! ' , ; . & \\ \% \pm \times \odot \otimes \circ \infty \partial \nabla \sum \prod \int"
        r" \sqrt \in \notin \sim \approx \equiv \propto \succ \prec \forall \mid \over \choose \dagger \perp"
        r" \mapsto \downarrow \uparrow \cup \cap \bigcup \bigcap \exists"
    )
} | _aliases({
    "=": "= ==", "<": r"< \lt", ">": r"> \gt", r"\le": r"\le \leq \leqslant \leqq <=",
    r"\ge": r"\ge \geq \geqslant \geqq >=", r"\ne": r"\ne \neq !=", r"\succeq": r"\succeq \succcurlyeq",
    r"\preceq": r"\preceq \preccurlyeq", ":=": r":= \coloneqq \coloneq \triangleq \doteq", ":": r": \colon",
    r"\implies": r"\implies \Rightarrow \Longrightarrow =>",
    r"\impliedby": r"\impliedby \Leftarrow \Longleftarrow",
    r"\iff": r"\iff \Leftrightarrow \Longleftrightarrow <=>", r"\to": r"\to \rightarrow \longrightarrow ->",
    r"\dots": r"\dots \ldots \cdots \dotsc \dotsb \dotsm ...", r"\cdot": r"\cdot \cdotp \bullet \centerdot",
    "*": r"* \ast \star", "/": r"\div", r"\top": r"\top \intercal",
    r"\frac": r"\frac \dfrac \tfrac \cfrac \nicefrac",
    r"\binom": r"\binom \dbinom \tbinom", "|": r"| \vert", r"\|": r"\| \Vert \parallel", "'": r"\prime",
    r"\setminus": r"\setminus \backslash", r"\perp": r"\bot \indep \Perp", r"\downarrow": r"\searrow",
    r"\uparrow": r"\nearrow",
})  # fmt: skip
SUBJECT_TO = ("st", "subject", "such")
DISPLAYS = _words("align aligned equation split gather gathered multline eqnarray displaymath")
NEGATED = {"=": r"\ne", r"\in": r"\notin"}
COMMAND_WORDS = {
    "\\" + word: word
    for word in _words(
        "log ln exp sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth det max min sup inf lim"
        " arg argmin argmax Pr tr Tr trace diag sign sgn Var var Cov cov rank erf median"
    )
} | _aliases({"and": r"\land \wedge", "or": r"\lor \vee", "not": r"\neg \lnot"})
COMMAND_SETS = {r"\R": "R", r"\N": "N", r"\Z": "Z", r"\E": "E", r"\Reals": "R", r"\reals": "R"}

# Built-in words, in lower case, and the name that the parser knows each by.
BUILT_IN = {
    word: word
    for word in _words(
        "log exp sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth det max min sup inf lim arg"
        " argmin argmax diag rank erf median abs sqrt floor ceil digamma relu sigmoid softplus logit softmax"
        " logsumexp erfc"
    )
} | _aliases({
    "log": "ln", "tr": "tr trace", "sign": "sign sgn", "var": "var variance", "cov": "cov covariance",
    "pr": "pr prob", "corr": "corr cor", "sd": "sd std", "median": "med", "arcsin": "asin", "arccos": "acos",
    "arctan": "atan", "artanh": "artanh arctanh atanh", "arsinh": "arsinh arcsinh asinh",
    "arcosh": "arcosh arccosh acosh",
})  # fmt: skip
# Words that join formulas or say something of them, and so are never a factor.
PROSE = _words(
    "and or not if iff implies then otherwise else for all every each any when where with is are an in of on"
    " over only strictly convex concave increasing decreasing nondecreasing nonincreasing symmetric positive"
    " definite semidefinite invertible nonsingular orthogonal diagonal full column row rows columns"
    " psd spd pd"
    " eigenvalues singular values random independent iid identically distributed mutually jointly has have"
    " the integer even odd nonnegative differentiable idempotent PSD SPD PD twice negative"
    " nonpositive nonzero integers some whenever"
    " uncorrelated independently orthonormal upper lower triangular uppertriangular"
    " lowertriangular skew skewsymmetric antisymmetric positivedefinite positivesemidefinite fullrank unit"
    " vector vectors matrix matrices variable variables function functions st subject to such that"
)
# Runs of letters that are a word even without a backslash or `\text`.
BARE_WORDS = (
    {word for word in PROSE if len(word) > 3}
    | {word for word in BUILT_IN if len(word) > 3}
    | _words("log exp sin cos tan det max min Var var Cov cov sgn tr Tr ln Pr iid ReLU")
)
COMMANDS = frozenset(
    name
    for names in (
        LETTERS, ACCENTS, BOLD, ALPHABETS, UPRIGHT, TEXT, OPENERS, CLOSERS, OPEN, CLOSE, SIGNS, COMMAND_WORDS,
        IGNORED, (r"\begin", r"\end"),
    )
    for name in names
    if name.startswith("\\")
)  # fmt: skip
