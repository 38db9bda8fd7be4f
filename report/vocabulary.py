"""The TeX that may reach an engine as mathematics: symbols and layout that all three engines know."""

import re

_COMMANDS = frozenset(
    """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho
    varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon
    Phi Psi Omega ell hbar infty partial nabla top bot perp intercal prime star ast dagger emptyset forall
    varkappa imath jmath exists neg lnot dots ldots cdots vdots ddots
    hat widehat bar overline underline tilde widetilde dot ddot vec check breve acute grave
    mathbb mathcal mathbf mathrm mathit mathsf mathtt mathfrak boldsymbol text textrm operatorname
    frac tfrac dfrac binom sqrt overset underset stackrel substack underbrace overbrace limits displaystyle
    sum prod int iint lim limsup liminf sup inf min max arg det dim deg gcd ker exp log ln lg Pr bmod
    sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth bigcup bigcap
    le leq ge geq ne neq approx equiv sim simeq cong propto ll gg succ succeq prec preceq not in notin subset
    subseteq supset supseteq mid parallel to gets mapsto rightarrow leftarrow Rightarrow Leftarrow uparrow
    downarrow leftrightarrow Leftrightarrow Longrightarrow Longleftrightarrow implies iff colon
    pm mp times div cdot circ odot otimes oplus cup cap setminus wedge vee land lor
    left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr lvert rvert lVert rVert vert Vert
    langle rangle lceil rceil lfloor rfloor lbrace rbrace quad qquad
    """.split()  # noqa: SIM905
)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{([pbvV]?matrix|cases)\}")
_TOKEN = re.compile(rf"{_ENVIRONMENT.pattern}|\\[a-zA-Z]+|\\.?|\^\^|[{{}}%#$&]", re.DOTALL)
_CONTROL_SYMBOLS = frozenset(",;:! {}|_%#&$")


def is_mathematics(source: str) -> bool:
    """Whether the source uses only known commands, and closes whatever it opens."""
    opened: list[str] = []
    for match in _TOKEN.finditer(source):
        token, side, environment = match.group(0, 1, 2)
        if token in ("{", r"\left") or side == "begin":
            opened.append(environment or token)
        elif token in ("}", r"\right") or side == "end":
            if not opened or opened.pop() != (environment or {"}": "{", r"\right": r"\left"}[token]):
                return False
        elif token in ("&", "\\\\"):
            if not opened:
                return False
        elif not (token[0] == "\\" and (token[1:] in _COMMANDS or token[1:] in _CONTROL_SYMBOLS)):
            return False
    return not opened and bool(source.strip())
