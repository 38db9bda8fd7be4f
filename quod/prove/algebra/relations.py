"""The equations among the facts, turned into rewrite rules."""

from collections.abc import Iterable, Iterator

from quod.prove.algebra.blocks import partition_at, pieces
from quod.prove.algebra.core import Algebra, WordRule
from quod.prove.algebra.factoring import cleared
from quod.prove.algebra.polynomial import Poly, Undefined, atoms, by_word, of_factors, scaled, to_node
from quod.prove.algebra.words import oriented, reduced, reversed_word, transposed
from quod.prove.scope import is_infinite
from quod.tree import build
from quod.tree.node import Node
from quod.tree.walk import conjuncts, subtrees

GIVEN = "the given equations"
_SYMMETRIC = ("symmetric", "positive definite", "positive semidefinite", "diagonal")


def learn(algebra: Algebra) -> None:
    """General facts wait while others are learnt, since an instance may bring in yet another index."""
    scope, lexicon = algebra.scope, algebra.lexicon
    outermost = not lexicon.learning
    lexicon.learning += 1
    try:
        if len(algebra.lessons) == 2:
            algebra.lessons.pop()
            with scope.uncited():
                _learn_facts(algebra, scope.facts[len(scope.parent.facts) if scope.parent else 0 :])
        if outermost:
            algebra.lessons.pop()
            with scope.uncited():
                _learn_facts(algebra, _new_instances(algebra))
    finally:
        lexicon.learning -= 1


def _learn_facts(algebra: Algebra, given: Iterable[Node]) -> None:
    facts = list(filter(_teaches, given))
    # Properties first, then equations that name a symbol: what follows is read in their light.
    facts.sort(key=lambda fact: (fact.op == "eq", not any(side.op == "symbol" for side in fact.args)))
    equations = [equation for fact in facts for equation in _equations(algebra, fact)]
    for equation in sorted(equations, key=lambda fact: not any(side.op == "symbol" for side in fact.args)):
        try:
            learn_zero(algebra, algebra.of(build.sub(*equation.args)), equation.args[0].shape, equation.args)
        except Undefined:
            continue


def _teaches(fact: Node) -> bool:
    if fact.op in ("forall", "implies"):
        return any(map(_teaches, conjuncts(fact.args[-1])))
    return fact.op in ("eq", "property", "succ", "succeq")


def _new_instances(algebra: Algebra) -> Iterator[Node]:
    scope = algebra.scope
    general = [fact for fact in scope.facts if fact.op in ("forall", "implies") and _teaches(fact)]
    if general:
        integers = [s.node for s in scope.symbols.values() if s.integer and not s.random and not s.node.shape]
        known = {fact for ancestor in algebra.lineage() for fact in ancestor.instances}
        for fact in general:
            for case in scope.instances(fact, (build.ONE, *integers)):
                if case not in known:
                    algebra.instances.add(case)
                    yield case


def _equations(algebra: Algebra, fact: Node) -> Iterator[Node]:
    matrix = fact.args[0]
    if fact.op == "eq":
        yield fact
    elif fact.op == "forall":
        yield from _tabulated(fact)
        body = fact.args[3]
        if (
            body.op == "eq"
            and not any(map(is_infinite, fact.ends))
            and any(p.op == "mul" and p.shape for p in subtrees(body))
        ):
            # The diagonal of a product adds up to its trace, which no rule for entries would reach.
            yield build.relation("eq", *(build.over("sum", matrix, *fact.ends, side) for side in body.args))
    elif fact.op == "implies" or not matrix.shape:
        return
    elif fact.name in _SYMMETRIC or (fact.op != "property" and fact.args[1].op == "zeros"):
        if matrix.op in ("symbol", "member"):
            algebra.symmetric.add(matrix)
            algebra.diagonal.update([matrix] if fact.name == "diagonal" and matrix.op == "symbol" else [])
            algebra.lexicon.learnt += 1
        # Says nothing new unless another equation has replaced the matrix.
        yield build.relation("eq", build.transpose(matrix), matrix)
    elif fact.name == "orthogonal":
        yield build.relation(
            "eq", build.mul(build.transpose(matrix), matrix), build.identity(matrix.shape[0])
        )


def _tabulated(fact: Node) -> Iterator[Node]:
    """What holds of every entry, as one equation between arrays."""
    index, low, size, body = fact.args
    for part in conjuncts(body):
        for equation in _tabulated(part) if part.op == "forall" else [part]:
            if (
                equation.op == "eq"
                and low == build.ONE
                and build.dimensions(equation.args[0])[1] == build.ONE
            ):
                if index.name not in equation.args[0].free | equation.args[1].free or size == build.INFINITY:
                    continue
                if not any(index.name in size.free for size in equation.args[0].shape):
                    yield build.relation("eq", *(build.tabulate(index, size, side) for side in equation.args))


def learn_zero(algebra: Algebra, zero: Poly, shape: tuple[Node, ...], sides: tuple[Node, ...] = ()) -> None:
    if not zero:
        return
    if not shape:
        _learn_number(algebra, zero, sides)
        return
    named = [side for side in sides if side.op == "symbol" and _only_alone(zero, side)]
    rows, columns = partition_at(zero, shape[0], 0), partition_at(zero, shape[1], -1)
    if not named and (rows or columns):
        rows, columns = rows or shape[:1], columns or shape[1:]
        for height, row in zip(rows, pieces(algebra, zero, rows, columns), strict=True):
            for width, piece in zip(columns, row, strict=True):
                part = build.shape_of(height, width)
                learn_zero(algebra, algebra.of(to_node(piece, part)), part)
    elif (skew := _skew_symbol(zero)) and not algebra.scope.is_random(skew):
        # Every skew-symmetric matrix is some B - Bᵀ, and in that form the normal form sees all that follows.
        half = algebra.scope.fresh(skew)[1]
        add_rule(algebra, WordRule((skew,), algebra.of(build.sub(half, build.transpose(half))), GIVEN))
    elif rule := oriented(algebra, zero, GIVEN, (named[0],) if named else None):
        add_rule(algebra, rule)
        _learn_right_inverse(algebra, rule)


def _skew_symbol(zero: Poly) -> Node | None:
    letters = [word[0] for factors, word in zero if len(word) == 1 and not factors]
    symbol = next((letter for letter in letters if letter.op == "symbol"), None)
    balanced = len(zero) == 2 and len(set(zero.values())) == 1
    return symbol if symbol and balanced and build.transpose(symbol) in letters else None


def _only_alone(zero: Poly, symbol: Node) -> bool:
    others = [
        part
        for factors, word in zero
        for part in (*(a for a, _ in factors), *(word if word != (symbol,) else ()))
    ]
    return (symbol,) in by_word(zero) and not any(symbol.name in part.free for part in others)


def add_rule(algebra: Algebra, rule: WordRule) -> None:
    """With its transpose."""
    mirror = reversed_word(algebra, rule.word)
    value = transposed(algebra, rule.value)
    algebra.word_rules.append(rule)
    algebra.lexicon.learnt += 1
    if (
        mirror != rule.word
        and all(word != mirror for _, word in value)
        and reduced(algebra, {((), mirror): 1}) == {((), mirror): 1}
    ):
        algebra.word_rules.append(WordRule(mirror, value, rule.name))
        algebra.lexicon.learnt += 1


def _learn_right_inverse(algebra: Algebra, rule: WordRule) -> None:
    """Among square matrices, AB = I gives BA = I."""
    word = rule.word
    if rule.value == {((), ()): 1} and len(word) == 2 and word[0].shape[0] == word[0].shape[1]:
        algebra.word_rules.append(WordRule(word[::-1], rule.value, rule.name))
        algebra.lexicon.learnt += 1


def _learn_number(algebra: Algebra, zero: Poly, sides: tuple[Node, ...]) -> None:
    """Solve for the most complicated atom that allows it."""
    numerator = cleared(algebra, zero)[0]
    candidates = sorted(
        atoms(numerator),
        key=lambda a: (a.op != "symbol", a in sides[:1], a.name[:1] == "#", len(a.key), a.key),
    )
    for atom in reversed(candidates):
        if (
            atom.op not in ("number", "constant", "add", "neg")
            and atom.free
            and (value := _solved(algebra, numerator, atom))
        ):
            algebra.atom_rules[atom] = value
            algebra.lexicon.learnt += 1
            return


def _solved(algebra: Algebra, zero: Poly, atom: Node) -> Node | None:
    if any(other != atom and _mentions(other, atom) for other in atoms(zero)):
        return None
    slope: Poly = {}
    rest: Poly = {}
    exponents = set()
    for (factors, _), coefficient in zero.items():
        exponent = dict(factors).get(atom)
        exponents.add(exponent or 0)
        (slope if exponent else rest).update(of_factors((f for f in factors if f[0] != atom), coefficient))
    exponent, *others = exponents - {0}
    if others or not algebra.is_nonzero(slope):
        return None
    value = build.divide(to_node(scaled(rest, -1)), to_node(slope))
    if exponent == 1 or not rest:
        return value
    # A root is not negative, so it can be raised; a power can be undone only where the sign is known.
    if exponent.numerator == 1 or (not value.free and algebra.evidently("ge", atom)):
        return build.power(value, build.divide(1, exponent))
    return None


def _mentions(other: Node, atom: Node) -> bool:
    return atom.name in other.free if atom.op == "symbol" else atom in subtrees(other)
