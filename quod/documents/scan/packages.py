"""Commands of common packages and of MathJax, rewritten as plain notation."""

from quod.documents.scan.macros import Macro, Macros, macro
from quod.documents.scan.tokens import Stream, Token, spell

_SHORTHANDS = {
    **{rf"\{letter}": macro(rf"\mathbb{{{letter}}}") for letter in "RNZE"},
    r"\reals": macro(r"\mathbb{R}"),
    r"\dd": macro(r"\,\mathrm{d}"),
    r"\abs": Macro(macro(r"\left|#1\right|").body, ("",), starred=True),
    r"\norm": Macro(macro(r"\left\|#1\right\|").body, ("",), starred=True),
    r"\nicefrac": macro(r"\frac{#1}{#2}", 2),
    r"\sfrac": macro(r"\frac{#1}{#2}", 2),
    r"\vb": macro(r"\mathbf{#1}", 1),
    **dict.fromkeys((r"\nn", r"\non"), macro(r"\nonumber")),
    r"\mathchoice": macro("#1", 4),
    r"\ensuremath": macro("#1", 1),
    r"\qq": macro(r"\quad\text{ #1 }\quad", 1),
    r"\gt": macro(">"),
    r"\lt": macro("<"),
}
_DERIVATIVES = {r"\pdv": r"\partial", r"\dv": "d", r"\odv": "d"}


def standard_macros() -> Macros:
    return Macros(dict(_SHORTHANDS))


def expand_derivative(token: Token, stream: Stream) -> bool:
    r"""Rewrite `\pdv[2]{f}{x}` and its kin, whose number of arguments varies."""
    if token.text not in _DERIVATIVES:
        return False

    def made(*texts: str) -> list[Token]:
        return [token.spelled(text) for text in texts]

    sign = _DERIVATIVES[token.text]
    stream.take("*")
    order = spell(stream.optional() or [])
    arguments = [stream.argument()]
    while len(arguments) < 3 and stream.peek() == "{":
        arguments.append(stream.argument())
    operand = arguments.pop(0) if len(arguments) > 1 else []
    power = made("^", "{", *order, "}") if order else []
    below = [part for variable in arguments for part in (*made(sign, " "), *variable, *power)]
    above = made(sign) + (made("^", "2") if len(arguments) == 2 else power) + made(" ") + operand
    stream.push(made(r"\frac", "{") + above + made("}", "{") + below + made("}"))
    return True
