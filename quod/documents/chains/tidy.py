"""Strip a formula of what only typesets it: labels, colours, sizes, braces with captions, spacing."""

import re
from itertools import islice

from quod.documents.scan.blocks import DISPLAYS
from quod.documents.scan.tokens import Stream, Token, spell

ROW = r"\\"
GAP = r"\quad"
SET_EQUAL = r"\overset{!}{=}"
IID = r"\overset{\text{iid}}{\sim}"


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_DROPPED = _commands(
    "nonumber notag qedhere qed displaystyle textstyle scriptstyle limits nolimits allowbreak displaybreak "
    "small footnotesize scriptsize tiny large Large normalsize hfill hline relax protect xspace pause strut "
    "mathstrut blacksquare square checkmark noindent centering boldmath ! /"
)
_DROPPED_WITH_ARGUMENT = _commands(
    "label tag color vspace vphantom eqref ref footnote require cite intertext"
)
_UNWRAPPED = _commands(
    "boxed Aboxed fbox cancel bcancel xcancel smash mathclap mathllap mathrlap lefteqn MoveEqLeft mathop "
    "mathrel mathbin mathord alert shoveleft shoveright bbox displaylines"
)
_SECOND_ARGUMENT = _commands("textcolor colorbox cancelto mathcolor")
_CAPTIONED = _commands("underbrace overbrace underbracket overbracket")
_SPACES = _commands(", ; : > enspace thinspace space") | {"\\ ", "\\\n", "\\\t", "~"}
_GAPS = _commands("quad qquad")
_GAPS_WITH_ARGUMENT = _commands("hspace phantom hphantom mspace")
_TEXTS = _commands("text textrm textit textnormal textsf texttt textup textsc mbox hbox emph textbf")
_STACKED = _commands("overset stackrel underset")
_SIZES = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
_DEFINED = re.compile(r"def|\\Delta|\\triangle|\\cdot")

_SPELLINGS = {
    r"\le": r"\leq \leqslant \leqq ≤ ⩽",
    r"\ge": r"\geq \geqslant \geqq ≥ ⩾",
    r"\ne": r"\neq ≠",
    r"\approx": r"≈ \simeq \cong \approxeq",
    r"\in": "∈",
    r"\sim": "∼",
    r"\propto": "∝",
    r"\succ": "≻",
    r"\succeq": r"⪰ \succcurlyeq",
    r"\equiv": "≡",
    "=": "＝",
    ":=": r"\coloneqq \coloneq \triangleq \doteq ≔ ≜ \defeq",
    "=:": r"\eqqcolon",
    r"\implies": r"\Rightarrow \Longrightarrow \therefore ⇒ ⟹ ∴ \leadsto",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow ⇔ ⟺",
    r"\to": r"\rightarrow \longrightarrow →",
    r"\gets": r"\leftarrow \longleftarrow ←",
    r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm … ⋯",
    r"\forall": "∀",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    ":": r"\colon",
    "-": "− –",
    ROW: r"\cr \newline",
}
_CANONICAL = {other: name for name, others in _SPELLINGS.items() for other in others.split()}
_JOINED = {(":", "="): ":=", ("=", ":"): "=:", ("<", "="): r"\le", (">", "="): r"\ge", (r"\not", "="): r"\ne"}

CLAIMS = frozenset({"=", "<", ">", SET_EQUAL}) | _commands(
    "le ge ne approx succ succeq prec preceq propto equiv"
)
DEFINES = frozenset({":=", "=:"})
DESCRIBES = _commands("in sim gets to subset subseteq notin perp ll gg mapsto") | {IID}
RELATIONS = CLAIMS | DEFINES | DESCRIBES
ARROWS = _commands("implies iff")


def tidy(tokens: list[Token]) -> list[Token]:
    r"""One spelling for each sign; each `\text{...}` becomes one token, and every wide space `\quad`."""
    stream = Stream(tokens)
    kept: list[Token] = []
    for token in stream:
        text = _CANONICAL.get(token.text, token.text)
        if text[0] == "\\":
            text = _rewrite(token.spelled(text), stream)
        elif text in _SPACES or token.is_blank:
            text = " "
        if kept and (joined := _JOINED.get((kept[-1].text, text))):
            kept[-1] = token.spelled(joined)
        elif text == "." and [earlier.text for earlier in kept[-2:]] == [".", "."]:
            kept[-2:] = [token.spelled(r"\dots")]
        elif (
            text == "}" and kept and kept[-1].text == "{" and (len(kept) < 2 or kept[-2].text[0] not in "\\}")
        ):
            kept.pop()
        elif text:
            kept.append(token if text == token.text else token.spelled(text))
    return kept


def _rewrite(token: Token, stream: Stream) -> str:
    """What a command is replaced by, once the arguments that go with it are taken from the stream."""
    text = token.text
    if text in _DROPPED or DISPLAYS.fullmatch(environment(text)):
        if text.startswith(r"\begin"):
            _skip_option(stream)
        if text.startswith(r"\begin{alignat"):
            stream.argument()
        return ""
    if text in _DROPPED_WITH_ARGUMENT or text in _GAPS_WITH_ARGUMENT:
        stream.take("*")
        stream.argument()
        return GAP if text in _GAPS_WITH_ARGUMENT else ""
    if text in _UNWRAPPED or text in _SECOND_ARGUMENT or text in _CAPTIONED:
        _unwrap(text, stream)
        return " "
    if text in _TEXTS:
        content = stream.argument()
        # `\mbox{\boldmath $x$}` is an old way to write bold.
        formula = re.fullmatch(r"(\\boldmath ?)?\$[^$]*\$", spell(content))
        if formula is None:
            return _as_text(text, content)
        inside = [part for part in content if part.text != "$"]
        stream.push(
            [*[token.spelled(r"\mathbf")] * bool(formula[1]), token.spelled("{"), *inside, token.spelled("}")]
        )
        return ""
    if text in _STACKED:
        return _stacked(token, stream)
    if text == ROW:
        stream.take("*")
        _skip_option(stream)
    if _SIZES.fullmatch(text) and (stream.take(".") or stream.peek() not in ("|", r"\|", r"\vert", "<", ">")):
        return ""
    if text in (r"\left", r"\right") and (stream.take("<") or stream.take(">")):
        return r"\langle" if text == r"\left" else r"\rangle"
    return " " if text in _SPACES else GAP if text in _GAPS else text


def environment(text: str) -> str:
    r"""The name in a `\begin{name}` or `\end{name}` token, else ""."""
    return text[text.index("{") + 1 : -1] if text.startswith((r"\begin{", r"\end{")) else ""


def _skip_option(stream: Stream) -> None:
    """Drop `[2mm]` or `[t]`, but not a bracket that opens the next row."""
    following = list(islice(stream, 20))
    option = re.match(r"\[ *([tbc]|-?[\d.]+ *(pt|mm|cm|em|ex|in)) *\]", "".join(t.text for t in following))
    stream.push(following[len(option[0]) :] if option else following)


def _unwrap(command: str, stream: Stream) -> None:
    stream.optional()
    if command in _SECOND_ARGUMENT:
        stream.argument()
    content = stream.argument()
    if command in _CAPTIONED and (stream.take("_") or stream.take("^")):
        caption = stream.argument()
        if len(caption) == 1 and caption[0].text[0] == "\\" and stream.peek() == "{":
            stream.argument()
    stream.push(content)


def _as_text(command: str, content: list[Token]) -> str:
    pieces = (" " if token.text in _SPACES or token.is_blank else token.text for token in content)
    words = "".join(piece + " " if piece[0] == "\\" else piece for piece in pieces)
    if not words.strip():
        return " "
    if command == r"\textbf" and len(words.strip()) == 1:
        return rf"\mathbf{{{words.strip()}}}"
    return rf"\text{{{words}}}"


def _stacked(token: Token, stream: Stream) -> str:
    r"""A caption over a sign is dropped, but for "def" and "iid"; `\underset{x}{\min}` is `\min_{x}`."""
    caption, below = stream.argument(), stream.argument()
    sign = _CANONICAL.get(spell(below), spell(below))
    if sign == r"\sim":
        return IID if "iid" in spell(caption).lower().replace(".", "") else sign
    if sign in RELATIONS or sign in ARROWS:
        if sign == "=" and re.search(r"!|set", spell(caption)):
            return SET_EQUAL
        return ":=" if sign == "=" and _DEFINED.search(spell(caption)) else sign
    script = "_" if token.text == r"\underset" else "^"
    stream.push([*below, token.spelled(script), token.spelled("{"), *caption, token.spelled("}")])
    return " "
