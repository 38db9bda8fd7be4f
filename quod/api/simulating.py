"""`quod.simulate`. It runs in the caller's process, where a user's sampler lives."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from quod.api.checked import Explanation
from quod.api.formulas import read_formula
from quod.catalogue.result import Result
from quod.errors import QuodError
from quod.exhibits import Figure, Table
from quod.montecarlo import summary
from quod.montecarlo.claims import Request, simulate_claim
from quod.montecarlo.outcome import SimulationOutcome
from quod.montecarlo.samplers import OwnSampler
from quod.montecarlo.sequential import Options
from quod.tree import build
from quod.tree.givens import Givens, Symbol
from quod.tree.node import Node
from quod.tree.walk import unused_symbol

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


@dataclass(frozen=True, repr=False)
class Simulated(SimulationOutcome):
    """What a simulation found. It is truthy only if it agrees."""

    def plot(self) -> "Canvas":
        """Formula against simulation, as a matplotlib figure."""
        from quod.report.figures.show import as_figure

        figures = (exhibit for exhibit in self.exhibits if isinstance(exhibit, Figure))
        return as_figure(next(figures, None) or summary.overview(self.comparisons))

    def explain(self) -> Explanation:
        """The table of comparisons, what was run, and at which settings."""
        tables = [exhibit.as_text() for exhibit in self.exhibits if isinstance(exhibit, Table)]
        words = " ".join(filter(None, (self.process, self.shortcuts)))
        explanation = Explanation("\n\n".join([repr(self), words, *tables]))
        explanation.markdown = f"```\n{explanation}\n```"
        return explanation


def simulate(
    claim: object,
    given: object = (),
    *,
    at: Mapping[str, Any] | None = None,
    sweep: Mapping[str, Iterable[float]] | None = None,
    sampler: Callable[..., Any] | None = None,
    seed: int = 0,
    level: float = 1e-6,
    tolerance: float = 0.02,
    absolute: float | None = None,
    bounds: tuple[float, float] | None = None,
    draws: int | None = None,
) -> Simulated:
    r"""Check a claim about means, variances, probabilities or medians by drawing from its givens.

    `at` fixes some symbols and quod chooses the rest; `sweep` gives one symbol a list of values.
    `sampler(rng, size, ...)` draws the random symbols instead; if the claim is only a formula, it draws the
    quantity whose mean that is, within `bounds` if those are known. A true claim disagrees with chance at
    most `level`. To agree, an interval must be no wider than `tolerance` times the value, or than `absolute`.
    `draws` caps each comparison.

    >>> simulate(r"\mathbb{E}[X^2] = \frac{1}{3}", given=[r"X \sim \text{Uniform}(0, 1)"]).verdict
    'agrees'
    """
    if isinstance(claim, Result):
        return _simulate_result(claim, seed, asked_more=bool(given or at or sweep or sampler))
    if not all(isinstance(values, Mapping) for values in (at or {}, sweep or {})):
        raise QuodError('`at` and `sweep` are dictionaries, as in at={"p": 0.3}, sweep={"n": [2, 5, 10]}')
    if draws is not None and not draws >= 100:
        raise QuodError("a simulation needs at least 100 draws")
    tree, givens = read_formula(claim, given)
    own = OwnSampler(sampler) if sampler is not None else None
    options = Options(level=level, tolerance=tolerance)
    if absolute is not None:
        options["absolute"] = absolute
    if tree.is_proposition and bounds:
        raise QuodError("`bounds` are for a sampler that is paired with a formula")
    if not tree.is_proposition:
        if own is None:
            raise QuodError("this is a formula, not a claim; pass the `sampler` whose mean it should be")
        tree, givens, own = _as_mean(tree, givens, own)
        if bounds:
            options["bounds"] = bounds
    request = Request(at or {}, sweep or {}, own, seed, draws and int(draws), options=options)
    return Simulated(**vars(simulate_claim(tree, givens, request)))


def _as_mean(formula: Node, givens: Givens, sampler: OwnSampler) -> tuple[Node, Givens, OwnSampler]:
    draw = unused_symbol(build.symbol(r"\text{draw}", formula.shape), givens.symbols)
    givens = replace(givens, symbols={**givens.symbols, draw.name: Symbol(draw, random=True)})
    sampler = replace(sampler, draws=draw.name, must_know=formula.free)
    return build.relation("eq", build.expectation(draw), formula), givens, sampler


def _simulate_result(result: Result, seed: int, asked_more: bool) -> Simulated:
    if asked_more:
        raise QuodError("a Result has its own givens and its own simulation, and takes only a seed")
    outcome = result.simulate(seed)
    if outcome is None:
        raise QuodError(f"{result.id} has no simulation")
    return Simulated(**vars(outcome))
