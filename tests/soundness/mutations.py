"""True claims with one thing changed: a sign, factor, transpose, order, index range, strictness or given."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from quod.engine.repair.edits import LAST_RESORT, LIKELY, UNLIKELY, edits
from quod.read import read_claim, read_givens
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree import build
from quod.tree.node import BEHAVIOURS, PROPERTIES, RELATIONS, Node
from quod.tree.walk import conjuncts, subtrees, unfold

DATA = Path(__file__).parents[1] / "data"
WEAKER = {"gt": "ge", "lt": "le", "succ": "succeq"}
WEAKER_PROPERTIES = {"positive definite": "positive semidefinite", "positive semidefinite": "symmetric"}


@cache
def true_claims():
    files = [DATA / "headline.jsonl", DATA / "claims.jsonl", *sorted((DATA / "fresh").glob("*.jsonl"))]
    records = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    return [record for record in records if record["true"]]


def _renamed(node, op=None, name=None):
    return Node(op or node.op, node.args, name or node.name, node.value, node.shape)


def edited(claim, givens, rng):
    if claim.op == "behaves":
        variable, body = claim.args
        return claim.with_args(variable, _edited_body(body, givens, rng))
    kinds = list(LIKELY + UNLIKELY + LAST_RESORT)
    rng.shuffle(kinds)
    for kind in kinds:
        if found := list(edits(claim, givens, (kind,))):
            return rng.choice(found).claim
    return claim


def _edited_body(body, givens, rng):
    changed = edited(build.relation("eq", build.ZERO, body), givens, rng)
    return changed.args[1] if changed.op == "eq" else body


def restated(claim, rng):
    """Another relation or property of the same things."""
    if claim.op == "behaves":
        names = [name for name in BEHAVIOURS if "con" in name or not claim.args[0].shape]
        return _renamed(claim, name=rng.choice(names))
    if claim.op == "property" and not claim.name.startswith("full"):
        return _renamed(claim, name=rng.choice(PROPERTIES))
    if claim.op in ("implies", "iff"):
        return Node(rng.choice(("implies", "iff")), claim.args[::-1])
    if claim.op in RELATIONS - {"approx"}:
        rows, columns = build.dimensions(claim.args[0])
        ops = ["eq", "ne", "lt", "le", "gt", "ge"] if rows == columns == build.ONE else ["eq", "ne"]
        return _renamed(claim, rng.choice(ops + ["succ", "succeq"] * (rows == columns != build.ONE)))
    return claim


def _weakened(fact):
    if fact.op == "forall":
        body = _weakened(fact.args[3])
        return body and fact.with_args(*fact.args[:3], body)
    if fact.op in WEAKER:
        return _renamed(fact, WEAKER[fact.op])
    if fact.op == "property" and fact.name in WEAKER_PROPERTIES:
        return _renamed(fact, name=WEAKER_PROPERTIES[fact.name])
    return None


def loosened(givens, rng):
    """One fact dropped or weakened, but not one without which a law or an array has no meaning."""
    givens = givens.unfolded()
    laws = [part for fact in givens.facts for part in subtrees(fact) if part.op == "law"]
    needed = {
        name
        for law in laws
        for part in conjuncts(DISTRIBUTIONS[law.name].domain(*law.args))
        for name in part.free
    }
    needed |= {name for symbol in givens.symbols.values() for size in symbol.node.shape for name in size.free}
    loose = [
        fact
        for fact in givens.facts
        if not fact.free <= needed and all(part.op != "distributed" for part in subtrees(fact))
    ]
    if not loose:
        return givens
    fact = rng.choice(loose)
    weaker = [_weakened(fact)] if rng.random() < 0.5 else []
    return replace(givens, facts=(*(other for other in givens.facts if other != fact), *filter(None, weaker)))


def mutated(claim, givens, rng):
    claim = rng.choice(claim.args) if claim.op == "chain" else claim
    change = rng.choice(("edit", "edit", "edit inside", "restate", "loosen", "loosen"))
    if change == "loosen":
        return claim, loosened(givens, rng)
    if change == "restate":
        return restated(claim, rng), givens
    return edited(unfold(claim) if change == "edit inside" else claim, givens, rng), givens


def mutant(rng):
    record = rng.choice(true_claims())
    givens = read_givens(record["given"])
    return mutated(read_claim(record["claim"], givens), givens, rng)
