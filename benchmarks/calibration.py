"""How often `quod.simulate` rejects true claims: `python -m benchmarks.calibration`."""

import quod

NORMAL = [r"Z \sim \mathcal{N}(0, 1)"]
WAIT = [r"T \sim \text{Exponential}(1)"]
CLAIMS = {
    "smooth": (r"\mathbb{E}[\cos(Z)] = e^{-1/2}", NORMAL),
    "indicator": (r"\Pr(Z > 1) = 1 - \Phi(1)", NORMAL),
    "rare indicator": (r"\Pr(Z > 3) = 1 - \Phi(3)", NORMAL),
    "skewed": (r"\mathbb{E}[T^2] = 2", WAIT),
    "very skewed": (r"\mathbb{E}[e^{2Z}] = e^2", NORMAL),
    "median": (r"\operatorname{median}(T) = \ln 2", WAIT),
    "variance": (r"\operatorname{Var}(T) = 1", WAIT),
    "kink": (r"|\mathbb{E}[Z]| = 0", NORMAL),
}
LEVELS = (0.05, 0.01)
# With no tolerance a simulation never stops to agree, so it takes every look and has every chance to err.
# With few draws it has one look, and so spends the whole level where the normal approximation is worst.
BUDGETS = (2_000, 50_000)


def rejections(name: str, level: float, draws: int, seeds: int) -> int:
    claim, given = CLAIMS[name]
    return sum(
        quod.simulate(claim, given, seed=seed, level=level, tolerance=0, draws=draws).verdict == "disagrees"
        for seed in range(seeds)
    )


def main() -> None:
    cases = [(level, draws) for level in LEVELS for draws in BUDGETS]
    print("false alarms in 1,000 seeds, at (level, draws) =", *cases)
    for name in CLAIMS:
        print(f"{name:16}", *(f"{rejections(name, *case, seeds=1000):5}" for case in cases), flush=True)


if __name__ == "__main__":
    main()
