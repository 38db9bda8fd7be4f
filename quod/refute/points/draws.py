"""The numbers from which a point is built. Building again from altered ones shrinks a point, or moves it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TypeAlias, TypeVar

from flint import fmpq

from quod.refute.exact.reals import HALF, ONE, ZERO, Real, is_whole

Key: TypeAlias = tuple[Hashable, ...]
Option = TypeVar("Option")


class NoPoint(Exception):
    """These draws lead to no point that satisfies the givens. Its arguments say what failed."""


@dataclass(frozen=True)
class Domain:
    """Where to draw one number from. Only a guide: every fact is verified afterwards."""

    low: Real | None = None
    high: Real | None = None
    excluded: tuple[Real, ...] = ()
    integer: bool = False
    members: tuple[Real, ...] = ()

    def above(self, bound: Real, strictly: bool) -> "Domain":
        low = fmpq(bound.floor() + 1 if strictly else bound.ceil()) if self.integer else bound
        excluded = (*self.excluded, bound) if strictly else self.excluded
        return replace(self, low=low if self.low is None else max(low, self.low), excluded=excluded)

    def below(self, bound: Real, strictly: bool) -> "Domain":
        high = fmpq(bound.ceil() - 1 if strictly else bound.floor()) if self.integer else bound
        excluded = (*self.excluded, bound) if strictly else self.excluded
        return replace(self, high=high if self.high is None else min(high, self.high), excluded=excluded)

    def __contains__(self, x: Real) -> bool:
        return (
            (self.low is None or x >= self.low)
            and (self.high is None or x <= self.high)
            and x not in self.excluded
            and (not self.integer or is_whole(x))
            and (not self.members or x in self.members)
        )

    def listing(self, most: int) -> list[Real]:
        """Its values, if there are only so many."""
        values, low, high = list(self.members), self.low, self.high
        if not values and self.integer and low is not None and high is not None and high - low < most:
            values = [low + k for k in range(int((high - low).p) + 1)]
        return [value for value in values if value in self] if len(values) <= most else []


LINE = Domain()
POSITIVE = Domain(ZERO, excluded=(ZERO,))
NONNEGATIVE = Domain(ZERO)


@dataclass(frozen=True)
class Style:
    kinds: tuple[str, ...]  # each number is of one of these kinds, which `Draws._raw` defines
    sizes: tuple[int, ...]
    adventure: float  # the chance that a choice of structure is not the first, plainest one


_SMALL_SIZES, _ANY_SIZES = (2, 2, 3), (1, 2, 2, 3, 3, 4, 5)
PLAIN = Style(("plain",), _SMALL_SIZES, 0.0)
SIMPLEST = Style(("unit", "edge"), (1, 1, 2), 0.5)
VARIED = Style(("plain", "plain", "fine"), _SMALL_SIZES, 0.7)
EDGES = Style(("edge", "edge", "repeat", "plain"), (1, 1, 2, 2, 3, 4), 0.6)
STYLES = (
    PLAIN,
    VARIED,
    EDGES,
    Style(("small", "fine"), (1, 2, 3), 0.5),
    Style(("plain", "wide"), _ANY_SIZES, 0.5),
    Style(("plain", "landmark", "repeat"), _ANY_SIZES, 0.7),
    Style(("fine",), _ANY_SIZES, 0.5),
    Style(("edge", "unit", "repeat"), (2, 3, 4, 4), 0.8),
    Style(("wide", "extreme", "plain"), (1, 2, 2, 3), 0.5),
    Style(("near",), (2, 3, 4), 0.3),
    Style(("small",), (1, 2, 3, 4), 0.5),
    Style(("plain", "edge", "small"), (2, 4, 6, 7, 9), 0.4),
)
_PLAIN = (*map(fmpq, (1, 2, 2, 3, 3, 4, 5)), HALF, fmpq(3, 2), fmpq(1, 3))
_SHARES = tuple(
    fmpq(p, q) for p, q in ((1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5), (2, 5), (4, 5), (9, 10))
)


@dataclass(frozen=True)
class Drawn:
    value: Real
    domain: Domain
    kind: str  # size, option or number


class Draws:
    """Gives the preset number for a key where that fits, and otherwise a fresh one; and records them all."""

    def __init__(
        self,
        rng: Random,
        style: Style,
        landmarks: Sequence[Real] = (),
        preset: Mapping[Key, Real] | None = None,
    ) -> None:
        self.style = style
        self.replaying = preset is not None
        self.taken: dict[Key, Drawn] = {}
        self._rng = rng
        self._landmarks = landmarks
        self._preset = preset or {}
        self._last = ONE
        self._restless = False

    def rewind(self, count: int) -> None:
        """Forget all but the first draws, which led nowhere, and be more varied from here on."""
        while len(self.taken) > count:
            self.taken.popitem()
        self._restless = True

    def _take(self, key: Key, domain: Domain, kind: str, value: Real) -> Real:
        self.taken[key] = Drawn(value, domain, kind)
        return value

    def _known(self, key: Key, domain: Domain) -> Real | None:
        value = self.taken[key].value if key in self.taken else self._preset.get(key)
        return value if value is not None and value in domain else None

    def pick(self, key: Key, options: Sequence[Option]) -> Option:
        """The options come plainest first."""
        if len(options) == 1:
            return options[0]
        domain = Domain(ZERO, fmpq(len(options) - 1), integer=True)
        index = self._known(key, domain)
        if index is None:
            adventurous = self._rng.random() < (0.8 if self._restless else self.style.adventure)
            index = fmpq(self._rng.randrange(len(options)) if adventurous else 0)
        return options[int(self._take(key, domain, "option", index).p)]

    def size(self, key: Key, domain: Domain) -> Real:
        """A whole number on which the work depends."""
        value = self._known(key, domain)
        if value is None:
            if domain.listing(4):
                return self.number(key, domain)
            value = fmpq(self._rng.choice(self.style.sizes))
            if domain.low is not None and (
                value < domain.low or (domain.low < 1 and self._rng.random() < 0.3)
            ):
                value = domain.low + self._rng.choice((0, 0, 1, 2))
            if self._restless and self._rng.random() < 0.5:
                value += self._rng.choice((1, 1, 2, 3, 5, 8))
            value = value if domain.high is None else min(value, domain.high)
        return self._take(key, domain, "size", value)

    def number(self, key: Key, domain: Domain = LINE) -> Real:
        value = self._known(key, domain)
        for _ in range(8):
            if value is not None and value in domain:
                break
            value = self._fresh(domain)
        self._last = value
        return self._take(key, domain, "number", value)

    def _fresh(self, domain: Domain) -> Real:
        rng, low, high = self._rng, domain.low, domain.high
        if domain.members:
            return rng.choice(domain.members)
        kind = rng.choice(self.style.kinds + (("plain", "small", "wide") if self._restless else ()))
        x = self._raw(kind)
        if domain.integer:
            x = fmpq(x.floor() if abs(x) >= 1 or not x else (1 / x).floor())
        if low is None or high is None:
            if x in domain and rng.random() < 0.7:
                return x
            return low + abs(x) if low is not None else x if high is None else high - abs(x)
        if kind in ("repeat", "landmark", "near") and x in domain:
            return x
        if kind == "edge":
            share = rng.choice((ZERO, ONE, HALF))
        elif kind == "fine":
            share = fmpq(rng.randint(1, 99), 100)
        elif kind in ("plain", "unit") or not x:
            share = rng.choice(_SHARES)
        else:
            share = min(abs(x), 1 / abs(x)) if x > 0 else 1 - min(-x, -1 / x)
        value = low + share * (high - low)
        return fmpq((value + HALF).floor()) if domain.integer else value

    def _raw(self, kind: str) -> Real:
        rng = self._rng
        side = rng.choice((1, -1))
        match kind:
            case "unit":
                return ONE
            case "edge":
                return fmpq(rng.choice((0, 0, 1, -1)))
            case "repeat":
                return self._last * rng.choice((1, 1, 1, -1))
            case "near":
                return self._last + fmpq(side * rng.randint(1, 9), rng.choice((20, 100, 1000)))
            case "fine":
                return fmpq(side * rng.randint(1, 60), rng.choice((10, 20)))
            case "small":
                return fmpq(side * rng.randint(1, 9), rng.choice((10, 10, 20, 100)))
            case "wide":
                return (
                    side
                    * rng.choice((1, 2, 3, 5, 7))
                    * fmpq(10) ** rng.choice((-3, -2, -1, 0, 1, 1, 1, 2, 3))
                )
            case "extreme":
                return side * fmpq(10) ** (rng.choice((1, -1)) * rng.choice((3, 4, 5, 6, 9, 12, 15, 20)))
            case "landmark" if self._landmarks:
                mark = rng.choice(self._landmarks)
                return rng.choice((mark, mark, -mark, 1 / mark, mark + side, mark + fmpq(side, 100)))
        return side * rng.choice(_PLAIN)
