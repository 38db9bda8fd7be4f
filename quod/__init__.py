"""Prove, refute, simulate and typeset the derivations of machine learning and statistics.

>>> import quod
>>> quod.check(r"(x + 1)^2 = x^2 + 2x + 1", given=[r"x \\in \\mathbb{R}"]).verdict
'proved'
"""

import importlib

__version__ = "0.1.0"

# Each name is imported when first used, so that `import quod` costs next to nothing.
_EXPORTS = {
    "check": "quod.api.checking",
    "Checked": "quod.api.checked",
    "Context": "quod.api.context",
    "simulate": "quod.api.simulating",
    "check_code": "quod.api.code",
    **dict.fromkeys(("Eq", "Ne", "Lt", "Le", "Gt", "Ge"), "quod.api.relations"),
    "QuodError": "quod.errors",
    "Verdict": "quod.verdicts",
}
_PACKAGES = ("catalogue", "derivations", "simulations")
__all__ = list(_EXPORTS)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from quod.api.checked import Checked as Checked
    from quod.api.checking import check as check
    from quod.api.code import check_code as check_code
    from quod.api.context import Context as Context
    from quod.api.relations import Eq as Eq
    from quod.api.relations import Ge as Ge
    from quod.api.relations import Gt as Gt
    from quod.api.relations import Le as Le
    from quod.api.relations import Lt as Lt
    from quod.api.relations import Ne as Ne
    from quod.api.simulating import simulate as simulate
    from quod.errors import QuodError as QuodError
    from quod.verdicts import Verdict as Verdict


def __getattr__(name: str) -> object:
    if name in _PACKAGES:
        return importlib.import_module(f"{__name__}.{name}")
    if name not in _EXPORTS:
        raise AttributeError(f"module 'quod' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(_EXPORTS[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*_EXPORTS, *_PACKAGES, "__version__"]
