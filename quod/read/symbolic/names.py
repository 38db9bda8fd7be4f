"""The name that a SymPy symbol goes by, which is the one that LaTeX givens would use for it."""

import re
from functools import lru_cache
from typing import Any

import sympy

from quod.errors import ReadError
from quod.read.reading import read_name
from quod.tree.givens import Givens

_WORD = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]{2,}(?![^{]*\})")


@lru_cache(maxsize=1024)
def _canonical(name: str) -> str:
    spelled = name if "\\" in name else _WORD.sub(r"\\text{\g<0>}", sympy.latex(sympy.Symbol(name)))
    try:
        return read_name(spelled)
    except ReadError:
        if not (word := "".join(re.findall("[a-zA-Z0-9]", name))) or not word[0].isalpha():
            raise ReadError(f"quod cannot use {name!r} as the name of a symbol") from None
        return rf"\text{{{word}}}"


def name_of(symbol: Any) -> str:
    return _canonical(str(symbol.name))


def declared_name(symbol: Any, givens: Givens) -> str | None:
    """A vector may be declared as a family, and the other way round."""
    name = name_of(symbol)
    keys = {sympy.IndexedBase: (name + "_", name), sympy.MatrixSymbol: (name, name + "_")}.get(
        type(symbol), (name,)
    )
    return next((key for key in keys if key in givens.symbols or key in givens.definitions), None)
