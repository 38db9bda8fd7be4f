"""What a simulation is handed: a seeded trial that can evaluate its result's formulas."""

from typing import Any

from quod.catalogue.reading import read_statement, side
from quod.catalogue.result import Result
from quod.montecarlo.numeric import evaluate
from quod.montecarlo.trial import Trial


class Run(Trial):
    def __init__(self, result: Result, seed: int = 0) -> None:
        super().__init__(seed)
        self.result = result

    def formula(self, name: str = "", /, link: int | None = None, **values: Any) -> Any:
        """The right side of the statement or example of this name, at these values of its symbols.

        `link` picks a side of a chain: 0 is the first, and the default is the last. Arrays of values give arrays.
        """
        statement = read_statement(self.result, self.result.part(name))
        return evaluate(side(statement.claim, link), statement.givens, values)
