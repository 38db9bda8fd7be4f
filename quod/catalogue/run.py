"""What a simulation is handed: a seeded trial that can evaluate its result's formulas."""

from functools import cache, partial
from typing import Any

from quod.catalogue.averaging import evaluate_averaging
from quod.catalogue.parts import Computed
from quod.catalogue.reading import read_statement, sides
from quod.catalogue.result import Result
from quod.errors import QuodError
from quod.montecarlo.trial import Trial
from quod.read import read_expression


class Run(Trial):
    """Symbols take their values by keyword: `X`, `sigma`, `lambda_`, `w_star`, `hat_w`.

    Arrays of values give arrays. A random symbol takes a list of equally likely outcomes.
    """

    def __init__(self, result: Result, seed: int = 0) -> None:
        super().__init__(seed)
        self.result = result
        self._statement = cache(partial(read_statement, result))

    def formula(self, name: str = "", /, link: int = -1, **values: Any) -> Any:
        """The last side of the statement or example of this name. `link` picks another, counting from 0."""
        claim, givens = self._statement(name)
        found = sides(claim)
        if not -len(found) <= link < len(found):
            raise QuodError(f"link={link} is out of range: the statement has {len(found)} sides")
        return evaluate_averaging(found[link], givens, values)

    def value(self, expression: str, name: str = "", /, **values: Any) -> Any:
        """Any expression in LaTeX, read under the givens and definitions of the statement of this name."""
        _, givens = self._statement(name)
        return evaluate_averaging(read_expression(expression, givens), givens, values)

    def computed(self, name: str = "") -> Any:
        """The value that a `Computed` statement claims."""
        claim = self.result.part(name).claim
        if not isinstance(claim, Computed):
            raise QuodError(f"{self.result.id}: this statement is a formula; ask for it with `formula`")
        return claim.equals
