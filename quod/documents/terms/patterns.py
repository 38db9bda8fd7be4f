"""Match a term against the head of a definition, and put the arguments into its body."""

from collections.abc import Mapping

from quod.documents.terms.calls import SEPARATORS
from quod.documents.terms.term import Kind, Row, Term, bracketed, free_names, name, show, split, walk

Binding = dict[str, Row]
DENSITIES = frozenset("pqP")
_SPARE_INDICES = "abcuvrs"


def spelling(term: Term) -> str:
    """A name with its subscript, as one symbol."""
    return show((term.but(sup=(), call=()),))


def indices(term: Term) -> list[Row]:
    """A subscript as a list of indices, or none if it is only a label such as `MLE`."""
    pieces = split(term.sub, ",")
    if len(pieces) == 1 and all(part.kind in (Kind.NAME, Kind.NUMBER) for part in term.sub):
        pieces = [(part,) for part in term.sub]
    letters = [part.text for piece in pieces for part in piece if part.kind is Kind.NAME]
    return pieces if len(pieces) < 3 and all(pieces) and all(map(is_index_letter, letters)) else []


def is_index_letter(text: str) -> bool:
    text = text.rstrip("'")
    return (len(text) == 1 and text not in "xyzwXYZ") or text == r"\ell"


def match(head: Term, body: Row, use: Term) -> Binding | None:
    """The values that `use` gives to the indices and parameters of `head`, if it is a use of it."""
    if (head.kind, head.text, head.primes) != (use.kind, use.text, use.primes):
        return None
    if head.sup and show(head.sup) != show(use.sup):
        return None
    binding: Binding = {}
    if head.kind is not Kind.NAME:
        variable = {part.text for term in walk((head,)) for part in term.sub if part.kind is Kind.NAME}
        return binding if _alike((head.but(sup=()),), (use.but(sup=()),), variable, binding) else None
    if use.call and not head.call:
        return None
    # `J` alone stands for `J(w)`, but `p` is not the density `p(x)`.
    if head.call and not use.call and (head.text in DENSITIES or head.text == r"\sigma"):
        return None
    if not _alike(head.sub, use.sub, free_names(body), binding):
        return None
    return binding if not use.call or _bind_arguments(head, body, use, binding) else None


def _alike(pattern: Row, row: Row, variables: set[str], binding: Binding) -> bool:
    if len(pattern) == 1 and pattern[0].is_bare_name and pattern[0].text in variables and row:
        if len(row) > 1 and all(term.kind is not Kind.SIGN or term.text == "," for term in row):
            return False
        return show(binding.setdefault(pattern[0].text, row)) == show(row)
    if len(pattern) != len(row):
        return False
    if len(pattern) != 1:
        return all(
            _alike((one,), (other,), variables, binding) for one, other in zip(pattern, row, strict=True)
        )
    one, other = pattern[0], row[0]
    if (one.text, one.primes, len(one.parts)) != (other.text, other.primes, len(other.parts)):
        return False
    return all(_alike(a, b, variables, binding) for a, b in zip(one.rows, other.rows, strict=True))


def _bind_arguments(head: Term, body: Row, use: Term, binding: Binding) -> bool:
    parameters, arguments = split(head.call, *SEPARATORS), split(use.call, *SEPARATORS)
    if len(parameters) != len(arguments):
        return False
    density = head.text in DENSITIES
    if density and [t.text for t in head.call if t.text in SEPARATORS] != [
        t.text for t in use.call if t.text in SEPARATORS
    ]:
        return False
    for parameter, argument in zip(parameters, arguments, strict=True):
        if show(parameter) == show(argument):
            continue
        if len(parameter) != 1 or parameter[0].kind is not Kind.NAME or not argument:
            if density or len(parameter) != 1 or not parameter[0].is_bracket:
                return False
            continue  # a data set in braces, spelled another way
        if density and (parameter[0].text, not parameter[0].sub) != (argument[0].text, not argument[0].sub):
            return False  # `p(x)` and `p(y)` are different functions
        is_point = parameter[0].text.endswith("^*") or (
            len(parameters) == 1 and show(parameter[0].sub) == "0"
        )
        if is_point or (parameter[0].text not in free_names(body) and len(parameters) == 1):
            return False  # `f(x^*) = ...` gives one value of `f`
        value = split(argument, "=")[-1]
        if show(parameter[0].sup) == "2":
            squared = len(value) == 1 and show(value[0].sup) == "2"
            value = (value[0].but(sup=()),) if squared else (Term(Kind.COMMAND, r"\sqrt", (value,)),)
        binding[spelling(parameter[0])] = value
    return True


def substitute(row: Row, binding: Mapping[str, Row]) -> Row:
    """Replace free names, all at once; a binder's variable is renamed where it would capture."""
    return tuple(_substitute(term, binding) for term in row) if binding else row


def _substitute(term: Term, binding: Mapping[str, Row]) -> Term:
    if not any(key.startswith(text) for text in term.free for key in binding):
        return term
    if term.bound:
        binding = {key: value for key, value in binding.items() if key != term.bound}
        incoming = set().union(*map(free_names, binding.values()))
        if term.bound in incoming:
            taken = incoming | {inner.text for inner in walk((term,))}
            spare = next((letter for letter in _SPARE_INDICES if letter not in taken), term.bound)
            binding = {**binding, term.bound: (name(spare),)}
    inside = term.mapped(lambda row: substitute(row, binding))
    if term.kind is not Kind.NAME or term.call:
        return inside
    if spelling(term) in binding:
        return with_scripts(binding[spelling(term)], inside.but(sub=()))
    return with_scripts(binding[term.text], inside) if term.text in binding and is_of_letter(term) else inside


def is_of_letter(term: Term) -> bool:
    """`w` is itself and `w_i` its entry, but `w_0` and a bold `w_i` are other vectors."""
    return not term.sub or (not term.bold and bool(indices(term)) and show(term.sub) != "0")


def with_scripts(value: Row, scripts: Term) -> Term:
    """The value in the place of a term, under that term's subscript and power."""
    simple = len(value) == 1 and value[0].kind in (Kind.NAME, Kind.NUMBER) and not value[0].sup
    if simple and not (scripts.sub and value[0].call):
        return value[0].but(sub=value[0].sub + scripts.sub, sup=scripts.sup)
    return bracketed(value).but(sub=scripts.sub, sup=scripts.sup)
