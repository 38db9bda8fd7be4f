r"""Symbols that hide what they depend on: an author who writes `\partial y / \partial z` means `y(z)`."""

from quod.documents.terms.term import Kind, Row, Term, bracketed, free_names, rewrite, show, walk


def reached(derivative: Term) -> set[str]:
    """The letters of its operand that its variable is, or is an entry or a row of."""
    letters = {term.text for term in derivative.parts[0][:1]}
    return {form for text in letters for form in (text, text.lower(), text.upper())} & free_names(
        derivative.call
    )


def with_dependence(rows: list[Row]) -> list[Row]:
    """Where all derivatives are by one variable, a name differentiated alone is a function of it."""
    derivatives = [term for row in rows for term in walk(row) if term.is_derivative]
    variables = {show(term.parts[0]): term.parts[0] for term in derivatives}
    if len(variables) != 1 or len(variable := next(iter(variables.values()))) != 1:
        return rows
    alone = {
        term.call[0].text
        for term in derivatives
        if len(term.call) == 1
        and term.call[0].kind is Kind.NAME
        and not term.call[0].call
        and not reached(term)
    }
    if any(map(reached, derivatives)):
        alone -= {"x", "y"}  # data, whose derivative is written out on its way to 0

    def applied(term: Term) -> Term:
        return (
            term.but(call=variable)
            if term.text in alone and term.kind is Kind.NAME and not term.call
            else term
        )

    return [rewrite(row, lambda terms: tuple(map(applied, terms))) for row in rows]


def by_inverses(row: Row, whole: Row) -> Row:
    r"""Where the step differentiates by `\Sigma^{-1}`, that is a symbol, and `\Sigma` its inverse."""
    variables = (part for term in walk(whole) if term.is_derivative for part in term.parts[0])
    inverted = {
        part.text: part.sup for part in variables if part.kind is Kind.NAME and show(part.sup) == "- 1"
    }

    def swapped(term: Term) -> Term:
        if term.text not in inverted or term.kind is not Kind.NAME:
            return term
        symbol = term.but(text=rf"\tilde{{{term.text}}}", sup=())
        if term.sup == inverted[term.text]:
            return symbol
        return bracketed((symbol.but(sup=inverted[term.text]),)).but(sup=term.sup)

    return rewrite(row, lambda terms: tuple(map(swapped, terms))) if inverted else row
