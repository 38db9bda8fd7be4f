"""Givens that are kept from one call to the next."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from quod.api.checked import Checked
from quod.api.checking import check, listed_givens
from quod.present.markdown import givens_markdown
from quod.running.settings import TIMEOUT, Settings

if TYPE_CHECKING:
    from quod.api.code import CheckedCode
    from quod.api.simulating import Simulated
    from quod.verdicts import Formula


class Context:
    r"""Keeps its givens, and adds them to every call made through it.

    >>> positive = Context(["x > 0", "y > 0"])
    >>> positive.check(r"\log(x y) = \log x + \log y").verdict
    'proved'
    """

    def __init__(self, given: object = (), *more: object, seed: int = 0, timeout: float = TIMEOUT) -> None:
        self._settings = Settings(seed, timeout)
        self._given: tuple[object, ...] = ()
        self.add(given, *more)

    @property
    def given(self) -> tuple[object, ...]:
        return self._given

    def add(self, *given: object) -> "Context":
        """Keep these too. One that cannot be read is refused at once, and a repeat is passed over."""
        statements = self._with(*given)
        _shown(statements)
        self._given = statements
        return self

    def assuming(self, *given: object) -> "Context":
        """A new context with these givens added. This one stays as it is."""
        return Context(self._with(*given), seed=self._settings.seed, timeout=self._settings.timeout)

    def check(self, claim: object, given: object = (), **options: Any) -> Checked:
        """`quod.check`, with this context's givens before any others."""
        options.setdefault("seed", self._settings.seed)
        options.setdefault("timeout", self._settings.timeout)
        return check(claim, self._with(given), **options)

    def simulate(self, claim: object, given: object = (), **options: Any) -> "Simulated":
        """`quod.simulate`, with this context's givens before any others."""
        from quod.api.simulating import simulate

        options.setdefault("seed", self._settings.seed)
        return simulate(claim, self._with(given), **options)

    def check_code(
        self, function: Callable[..., Any], formula: object, given: object = (), **options: Any
    ) -> "CheckedCode":
        """`quod.check_code`, with this context's givens before any others."""
        from quod.api.code import check_code

        options.setdefault("seed", self._settings.seed)
        return check_code(function, formula, given=self._with(given), **options)

    def _with(self, *given: object) -> tuple[object, ...]:
        return tuple(dict.fromkeys((*self._given, *(one for some in given for one in listed_givens(some)))))

    def __repr__(self) -> str:
        return "\n".join(f"given: {shown}" for shown in _shown(self._given)) or "no givens"

    def _repr_markdown_(self) -> str:
        return givens_markdown(_shown(self._given))


def _shown(given: tuple[object, ...]) -> "tuple[Formula, ...]":
    from quod.read.from_sympy import read_mixed_givens
    from quod.read.stated import stated

    return tuple(stated(read_mixed_givens(given)))
