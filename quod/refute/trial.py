"""One point, built and judged on a budget of work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from quod.refute.evaluate import Value
from quod.refute.exact.meter import NoValue, OutOfWork, metered
from quod.refute.exact.reals import Real
from quod.refute.finding import Finding, Status, silent
from quod.refute.points.construct import Point, construct
from quod.refute.points.draws import PLAIN, Draws, Key, NoPoint, Style
from quod.refute.points.plan import Plan
from quod.tree.node import Node
from quod.tree.plain import plain

TOO_MUCH_WORK = "evaluating it takes more work than the search may spend"
_OVERHEAD = 40


@dataclass(frozen=True)
class Trial:
    finding: Finding
    work: int
    point: Point | None = None  # one that satisfies the givens
    estimated: bool = False
    simulated: bool = False

    @property
    def refutes(self) -> bool:
        return self.finding.status is Status.FAILS and not self.estimated

    @property
    def preset(self) -> dict[Key, Real]:
        return {key: drawn.value for key, drawn in self.point.draws.taken.items()} if self.point else {}


def _obstacle(failure: NoPoint) -> str:
    facts = [f"`{plain(part)}` could not be met" for part in failure.args if isinstance(part, Node)]
    causes = [f" ({part})" for part in failure.args if isinstance(part, NoValue)]
    return "".join(facts + causes)


@dataclass(frozen=True)
class Trials:
    plan: Plan
    test: Callable[[Point], Finding]
    rng: Random
    landmarks: Sequence[Real] = ()
    fixed: Mapping[str, Value] = field(default_factory=dict)

    _settled: set[tuple[tuple[int, int], ...]] = field(
        default_factory=set
    )  # points with nothing more to tell

    def fresh(self, style: Style, work: int) -> Trial:
        return self._run(Draws(self.rng, style, self.landmarks), work)

    def replay(self, preset: Mapping[Key, Real], work: int) -> Trial:
        return self._run(Draws(self.rng, PLAIN, self.landmarks, preset), work)

    def _run(self, draws: Draws, work: int) -> Trial:
        point = None
        with metered(work) as meter:
            try:
                built = construct(self.plan, draws, self.fixed)
                if meter.estimated or meter.simulated:
                    raise NoPoint
                point, drawn = built, len(draws.taken)
                key = tuple((int(each.value.p), int(each.value.q)) for each in draws.taken.values())
                if not draws.replaying and key in self._settled:
                    finding = silent()
                else:
                    finding = self.test(point)
                    self._settled.update([key] if drawn == len(draws.taken) else [])
            except NoPoint as failure:
                finding = silent(_obstacle(failure))
            except NoValue as error:
                finding = silent(error)
            except (OutOfWork, RecursionError):
                finding = silent(TOO_MUCH_WORK)
        spent = work - max(meter.left, 0) + _OVERHEAD + 8 * len(draws.taken)
        return Trial(finding, spent, point, meter.estimated, meter.simulated)
