"""What moves with a variable though the formula does not show it: laws, spectra and tied symbols."""

from quod.prove.order.formulas import with_values
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.node import Node
from quod.tree.walk import has_moments, subtrees


def _core(fact: Node) -> Node:
    return _core(fact.args[-1]) if fact.op in ("forall", "implies") else fact


def _sizes(node: Node) -> set[str]:
    return {name for part in subtrees(node) for size in part.shape for name in size.free}


def _tied(variable: Node, scope: Scope) -> set[str]:
    """The symbols that an equation, a law or a spectrum may make depend on the variable."""
    random = {name for name, symbol in scope.symbols.items() if symbol.random}
    links = [
        ({name}, s.node.free | (s.count.free if s.count else set()))
        for name, s in scope.symbols.items()
        if s.random
    ]
    for fact in scope.facts:
        core = _core(fact)
        if core.op in ("eigenvalues", "singular_values"):
            links.append(({core.args[0].name}, fact.free))
        elif fact.free & random:
            links.append((random, fact.free))
        elif core.op == "eq":
            links.append((set(fact.free) - _sizes(fact), fact.free))
    tied = {variable.name}
    while more := {name for moved, causes in links if causes & tied for name in moved} - tied:
        tied |= more
    return tied - {variable.name}


def _extreme_eigenvalues(scope: Scope) -> dict[Node, Node]:
    """As optima of the Rayleigh quotient."""
    found = {}
    for family, matrix in (
        fact.args for fact in scope.facts if fact.op == "eigenvalues" and fact.args[0].shape
    ):
        v = build.symbol("#v", family.shape)
        unit, form = build.relation("eq", build.norm(v), 1), build.mul(build.transpose(v), matrix, v)
        for op, place in (("maximum", build.ONE), ("minimum", family.shape[0])):
            found[build.entry(family, place)] = build.optimum(op, v, unit, form)
    return found


def explicit(variable: Node, body: Node, scope: Scope) -> Node | None:
    """The body in a form that shows all its dependence on the variable, if there is one."""
    tied = _tied(variable, scope)
    body = with_values(body, _extreme_eigenvalues(scope))
    if body.free & tied:
        kept = (f for f in scope.facts if _core(f).op != "eq" or has_moments(f) or not f.free & tied)
        body = scope.keeping(tuple(kept)).simplify(body)
    return None if body.free & tied or variable.name in _sizes(body) else body
