"""Any number of different claims, with known truth, from the areas that derivations draw on."""

import itertools
import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

_FALSE_SHARE = 0.1


@dataclass(frozen=True)
class Claim:
    given: list[str]
    text: str
    is_true: bool


# Each form takes `slip`, which is 0 for a true claim and 1 for a false one.
Form = Callable[[random.Random, int], tuple[list[str], str]]


def _expansion(rng: random.Random, slip: int) -> tuple[list[str], str]:
    (x, y), (a, b, c, d) = rng.sample("xyzuvst", 2), rng.sample(range(2, 40), 4)
    right = f"{a * c} {x}^2 + {a * d + b * c + slip} {x} {y} + {b * d} {y}^2"
    return [rf"{x}, {y} \in \mathbb{{R}}"], f"({a} {x} + {b} {y})({c} {x} + {d} {y}) = {right}"


def _logarithm(rng: random.Random, slip: int) -> tuple[list[str], str]:
    (x, y), (a, b, c) = rng.sample("pqrstuv", 2), rng.sample(range(2, 30), 3)
    left = rf"\log\frac{{{x}^{{{a}}} e^{{{c} {x}}}}}{{{y}^{{{b}}}}}"
    return [f"{x} > 0", f"{y} > 0"], rf"{left} = {a} \log({x}) - {b + slip} \log({y}) + {c} {x}"


def _derivative(rng: random.Random, slip: int) -> tuple[list[str], str]:
    x, (a, b, c) = rng.choice("xztus"), rng.sample(range(2, 30), 3)
    power = f"e^{{{b} {x}}}"
    left = rf"\frac{{d}}{{d{x}}} \log({a} + {c} {power})"
    return [rf"{x} \in \mathbb{{R}}"], rf"{left} = \frac{{{b * c + slip} {power}}}{{{a} + {c} {power}}}"


def _trace(rng: random.Random, slip: int) -> tuple[list[str], str]:
    (p, q, r), (a, b) = rng.sample("ABCMNSUV", 3), rng.sample(range(2, 30), 2)
    left = rf"\operatorname{{tr}}(({a} {p} + {b} {q})^\top {r})"
    right = rf"{a} \operatorname{{tr}}({r}^\top {p}) + {b + slip} \operatorname{{tr}}({q} {r}^\top)"
    return [rf"{p}, {q}, {r} \in \mathbb{{R}}^{{m \times n}}"], f"{left} = {right}"


def _gradient(rng: random.Random, slip: int) -> tuple[list[str], str]:
    m, (w, y), (a, b) = rng.choice("ABMX"), rng.sample("uvwyz", 2), rng.sample(range(2, 50), 2)
    given = [rf"{m} \in \mathbb{{R}}^{{n \times d}}", rf"{w} \in \mathbb{{R}}^d", rf"{y} \in \mathbb{{R}}^n"]
    left = rf"\nabla_{w} ({a} \|{m} {w} - {y}\|^2 + {b} \|{w}\|^2)"
    return given, rf"{left} = {2 * a} {m}^\top ({m} {w} - {y}) + {2 * b + slip} {w}"


def _sum(rng: random.Random, slip: int) -> tuple[list[str], str]:
    x, i, (a, b) = rng.choice("abxyz"), rng.choice("ijk"), rng.sample(range(2, 40), 2)
    total = rf"\sum_{{{i}=1}}^n"
    right = f"{a * a} {total} {x}_{i}^2 - {2 * a * b} {total} {x}_{i} + {b * b + slip} n"
    return [rf"{x}_1, \dots, {x}_n \in \mathbb{{R}}"], f"{total} ({a} {x}_{i} - {b})^2 = {right}"


def _variance(rng: random.Random, slip: int) -> tuple[list[str], str]:
    (x, y), (a, b) = rng.sample("UVWXYZ", 2), rng.sample(range(2, 40), 2)
    var, cov = r"\operatorname{Var}", r"\operatorname{Cov}"
    right = f"{a * a} {var}({x}) + {b * b} {var}({y}) + {2 * a * b + slip} {cov}({x}, {y})"
    return [
        rf"{name} \text{{ random in }} \mathbb{{R}}" for name in (x, y)
    ], f"{var}({a} {x} + {b} {y}) = {right}"


def _inequality(rng: random.Random, slip: int) -> tuple[list[str], str]:
    (x, y), (a, b) = rng.sample("xyzuvst", 2), rng.sample(range(2, 40), 2)
    factor = 2 * a * b * (1 + slip)
    return [rf"{x}, {y} \in \mathbb{{R}}"], rf"{a * a} {x}^2 + {b * b} {y}^2 \ge {factor} {x} {y}"


_FORMS: list[Form] = [_expansion, _logarithm, _derivative, _trace, _gradient, _sum, _variance, _inequality]


def claims(count: int, seed: int = 0) -> list[Claim]:
    """No two are alike, and a shorter list has the same mixture as a longer one."""
    rng, forms = random.Random(seed), itertools.cycle(_FORMS)
    found: dict[str, Claim] = {}
    while len(found) < count:
        slip = int(rng.random() < _FALSE_SHARE)
        given, text = next(forms)(rng, slip)
        found[text] = Claim(given, text, not slip)
    return list(found.values())


def write_claims(path: Path, listed: list[Claim]) -> Path:
    rows = ({"id": number, "given": c.given, "claim": c.text} for number, c in enumerate(listed))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def write_document(path: Path, listed: list[Claim]) -> Path:
    lines = [r"\documentclass{article}", r"\begin{document}"]
    for number, claim in enumerate(listed):
        lines += [rf"\section{{Exercise {number}}}"]
        lines += [*(f"% given: {given}" for given in claim.given), "We have", rf"\[ {claim.text} \]"]
    path.write_text("\n".join([*lines, r"\end{document}", ""]), encoding="utf-8")
    return path
