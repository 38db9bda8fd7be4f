"""A result: statements with their proofs, worked values and common mistakes."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from quod.catalogue.parts import (
    Example,
    Formula,
    Mistake,
    Place,
    Statement,
    Topic,
    here,
    keep_lists,
    require_raw,
)
from quod.errors import QuodError
from quod.exhibits import Table

if TYPE_CHECKING:
    from quod.catalogue.outcome import CheckedResult
    from quod.montecarlo.outcome import SimulationOutcome

# Kinds that rest on measurement, so that no proof of a part makes the whole proved.
MEASURED = ("cost", "empirical")
KINDS = ("identity", "inequality", "optimum", "value", "counterexample", *MEASURED)


@dataclass(frozen=True, repr=False)
class Result:
    """Assign one to a module-level name, and quod finds it."""

    id: str
    title: str = ""
    _: KW_ONLY
    topic: Topic | str = "Results"
    kind: str = "identity"
    about: str = ""
    tables: Sequence[Table] = ()  # data, shown after `about`
    given: Sequence[Formula] = ()
    statements: Sequence[Statement] = ()
    examples: Sequence[Example] = ()
    mistakes: Sequence[Mistake] = ()
    remarks: str = ""  # read after the proofs
    see: Sequence[str] = ()  # ids of related results
    place: Place = field(default_factory=here, compare=False)

    def __post_init__(self) -> None:
        keep_lists(self, tables=Table, given=object, see=str)
        keep_lists(self, statements=Statement, examples=Example, mistakes=Mistake)
        require_raw(*self.given)
        if not re.fullmatch(r"\w[\w.-]*", self.id):
            raise QuodError(f"{self.id!r} cannot be an id: use letters, digits and hyphens")
        if self.kind not in KINDS:
            raise QuodError(f"{self.id}: the kind {self.kind!r} is none of {', '.join(KINDS)}")
        if not self.statements and self.kind not in MEASURED:
            raise QuodError(f"{self.id}: a result needs a statement, unless it is a cost or empirical")
        names = [part.name for part in (*self.statements, *self.examples) if part.name]
        if len(set(names)) < len(names):
            raise QuodError(f"{self.id}: two statements share a name")

    @property
    def chapter(self) -> Topic:
        return self.topic if isinstance(self.topic, Topic) else Topic(self.topic)

    def part(self, name: str = "") -> Statement:
        """The statement or example of this name; by default the first statement."""
        parts = (*self.statements, *self.examples)
        for part in parts:
            if not name or part.name == name:
                return part
        names = ", ".join(part.name for part in parts if part.name) or "none"
        raise QuodError(f"{self.id} has no statement named {name!r} (its names: {names})")

    def sympy(self, name: str = "") -> Any:
        """A statement as an unevaluated SymPy relation."""
        from quod.catalogue.symbolic import statement

        return statement(self, name)

    @property
    def statement(self) -> Any:
        """The first statement, in SymPy."""
        return self.sympy()

    @property
    def formula(self) -> Any:
        """The right side of the first statement, in SymPy."""
        from quod.catalogue.symbolic import formula

        return formula(self)

    @property
    def symbols(self) -> dict[str, Any]:
        """The declared symbols, in SymPy, by name."""
        from quod.catalogue.symbolic import symbols

        return symbols(self)

    def check(self, seed: int = 0) -> "CheckedResult":
        """Check every step in this process, with no time limit. `quod.check` runs under one."""
        from quod.catalogue.checking import check_result

        return check_result(self, seed)

    def simulate(self, seed: int = 0) -> "SimulationOutcome | None":
        from quod.catalogue.simulating import simulate_result

        return simulate_result(self, seed)

    def __repr__(self) -> str:
        from quod.catalogue.checking import outline

        return repr(outline(self))

    def _repr_markdown_(self) -> str:
        from quod.catalogue.checking import outline

        return outline(self)._repr_markdown_()
