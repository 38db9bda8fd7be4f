"""Claims and givens that are LaTeX or SymPy, in any mixture. SymPy is imported only if one needs it."""

from collections.abc import Sequence

from quod.errors import ReadError
from quod.read.errors import UndeclaredError
from quod.read.reading import read_claim, read_givens
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.walk import conjuncts


def read_statement_under(formula: object, givens: Givens) -> Node:
    if isinstance(formula, str):
        return read_claim(formula, givens)
    from quod.read.symbolic.expressions import read_statement

    return read_statement(formula, givens)


def read_mixed_givens(given: Sequence[object], mentioned: Sequence[object] = ()) -> Givens:
    """The givens, with a declaration for each SymPy symbol in them or in `mentioned`."""
    texts = [formula for formula in given if isinstance(formula, str)]
    objects = [formula for formula in (*given, *mentioned) if not isinstance(formula, str)]
    if not objects:
        return read_givens(texts)
    from quod.read.symbolic.symbols import declare, free_symbols, is_symbol

    symbols = free_symbols(objects)
    # LaTeX may say more of a symbol than SymPy can, or define it, so SymPy's word waits until it is needed.
    base = Givens()
    while True:
        try:
            givens = read_givens(texts, base)
            break
        except UndeclaredError as error:
            name = error.name.removesuffix("_")
            if name not in symbols or {name, name + "_"} & base.symbols.keys():
                raise
            base = declare(base, [symbols[name]], objects)
    givens = declare(givens, list(symbols.values()), objects)
    stated = [formula for formula in given if not isinstance(formula, str) and not is_symbol(formula)]
    facts = [part for formula in stated for part in conjuncts(read_statement_under(formula, givens))]
    return givens.assuming(*(fact for fact in dict.fromkeys(facts) if fact not in givens.facts))


def read_mixed(claim: object, given: Sequence[object] = ()) -> tuple[Node, Givens]:
    try:
        givens = read_mixed_givens(given, [claim])
        return read_statement_under(claim, givens), givens
    except RecursionError:
        raise ReadError("this SymPy expression is nested too deeply") from None
