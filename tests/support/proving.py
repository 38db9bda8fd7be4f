"""The prover alone, with no refuter to guard it. Givens are separated by semicolons."""

from quod.prove.kernel import open_scope, prove
from quod.read import read_claim, read_givens
from quod.tree.walk import unfold

WORK = 30_000


def read(given, claim):
    givens = read_givens(tuple(part.strip() for part in given.split(";") if part.strip()))
    return read_claim(claim, givens), givens


def proof(given, claim, work=WORK):
    return prove(*read(given, claim), work)


def is_evident(given, claim):
    node, givens = read(given, claim)
    return open_scope(givens).evident(unfold(node))
