"""From text to tokens in canonical spellings. It needs no givens, and refuses nothing but excess."""

from quod.errors import LimitError
from quod.read.brackets import pair, repaired
from quod.read.lexer import Lexer
from quod.read.limits import MAX_LENGTH
from quod.read.token import NAME, WORD, Token
from quod.read.unicode import as_latex


def _with_stars(tokens: list[Token]) -> list[Token]:
    """A star joins its name, past a subscript too: `w_j^{*T}` becomes `w^*`, `_j`, `^T`."""
    dropped: set[int] = set()
    for place in range(3, len(tokens) - 1):
        if tokens[place].text == "*" and tokens[place - 1].text == "{" and tokens[place - 2].text == "^":
            owner = place - 3
            if tokens[owner].text == "}" and tokens[tokens[owner].partner - 1].text == "_":
                owner = tokens[owner].partner - 2
            name = tokens[owner]
            if owner >= 0 and name.kind in (NAME, WORD) and "*" not in name.text:
                name.kind, name.text, name.twin = NAME, name.key + "^*", name.twin and name.twin + "^*"
                alone = tokens[place + 1].text == "}"
                name.end = tokens[place + alone].end if owner == place - 3 else name.end
                dropped |= {place - 2, place - 1, place, place + 1} if alone else {place}
    return (
        repaired(tokens, [token for place, token in enumerate(tokens) if place not in dropped])
        if dropped
        else tokens
    )


def tokenize(text: str) -> list[Token]:
    """What quod does not know becomes an `unknown` token. Raises nothing but `LimitError`."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"a formula may have at most {MAX_LENGTH:,} characters", (MAX_LENGTH, len(text)))
    source, places = (text, []) if text.isascii() else as_latex(text)
    lexer = Lexer(source)
    try:
        lexer.run()
    except LimitError as error:
        raise LimitError(error.message, (0, len(text)) if places else error.span) from None
    if places:
        for token in lexer.out:
            token.start, token.end = places[min(token.start, len(places) - 1)], places[token.end - 1] + 1
    tokens = pair(lexer.out)
    return _with_stars(tokens) if any(token.text == "*" for token in tokens) else tokens
