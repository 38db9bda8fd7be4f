r"""What notation means when the author does not say: `\bar{x}` is a mean, `\sigma(z)` logistic."""

import re
from collections.abc import Iterator
from dataclasses import replace

from quod.documents.infer.notes import Definition, Notes
from quod.documents.terms.binders import with_binders
from quod.documents.terms.parse import parse
from quod.documents.terms.term import Kind, Row, Term, name, rewrite, show, walk
from quod.documents.terms.vocabulary import letter_of
from quod.tree.plain import plain_name

_METHODS = re.compile(r"(\\text\{)?(MLE?|MAP|O?LS|opt|ridge)\}?", re.IGNORECASE)
_ESTIMATES = (r"\hat{", r"\tilde{")


def formula(text: str) -> Row:
    return with_binders(parse(text))


def unaccented(text: str) -> str:
    r"""`\beta` for `\hat{\beta}` and `\beta^*`."""
    text = text.removesuffix("^*")
    return text[text.index("{") + 1 : -1] if text.startswith(_ESTIMATES) else text


def without_accents(row: Row) -> Row:
    r"""With `\mu` for `\hat{\mu}` and for `\mu_{ML}`."""

    def plain(term: Term) -> Term:
        is_estimate = _METHODS.fullmatch(show(term.sub).replace(" ", ""))
        return term.but(text=unaccented(term.text), sub=() if is_estimate else term.sub)

    return rewrite(row, lambda terms: tuple(map(plain, terms)))


def conventions(use: Term, notes: Notes) -> Iterator[Definition]:
    if use.kind is not Kind.NAME:
        return
    letter = letter_of(use.text)
    if (
        use.text.startswith(r"\bar{")
        and not use.call
        and (count := show(use.sub) or show(notes.count_of(use.text[5:-1])))
    ):
        if not use.sub or count in "nNmM":
            member = name(use.text[5:-1], (name("i"),)).but(bold=use.bold)
            mean = formula(rf"\frac{{1}}{{{count}}} \sum_{{i=1}}^{{{count}}} x")
            yield Definition(
                use.but(sup=()),
                (mean[0], mean[1].but(call=(member,))),
                custom=f"{plain_name(use.text)} is a mean",
            )
    elif use.text == r"\sigma" and use.call and not use.sub:
        yield Definition(
            name(use.text).but(call=(name("t"),)),
            formula(r"\frac{1}{1 + e^{-t}}"),
            custom="σ is the logistic function",
        )
    elif letter.lower() == "softmax" and use.call and use.sub:
        whole = use.but(sub=(), sup=())
        yield Definition(use.but(sup=()), (Term(Kind.GROUP, "(", ((whole,),), use.sub),))
    elif use.text in ("B", r"\text{B}") and sum(term.text == "," for term in use.call) == 1:
        head = name(use.text).but(call=parse("a, b"))
        gamma = [name(r"\Gamma").but(call=parse(argument)) for argument in ("a", "b", "a + b")]
        yield Definition(
            head,
            (Term(Kind.COMMAND, r"\frac", (tuple(gamma[:2]), (gamma[2],))),),
            custom="B is the beta function",
        )
    # Authors drop the hats of estimates once they are fitting them.
    for hatted in notes.definitions(rf"\hat{{{use.text}}}"):
        if not any(term.text == use.text for term in walk(hatted.body)) and any(
            unaccented(term.text) != term.text for term in walk(hatted.body)
        ):
            yield replace(hatted, head=hatted.head.but(text=use.text), body=without_accents(hatted.body))
