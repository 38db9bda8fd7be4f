"""Decide a step whose symbols all have givens."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from quod.documents.declared import Declared, Statement, letters
from quod.documents.relations import Finding, Relation, undecided
from quod.documents.steps import Decide, Premise
from quod.errors import ReadError, ShapeError
from quod.read import AmbiguityError, UndeclaredError, read_claim, read_givens, read_readings
from quod.read.stated import stated
from quod.tree import build
from quod.tree.givens import Givens
from quod.tree.node import Node
from quod.tree.walk import subtrees
from quod.verdicts import Formula, Verdict

_DECIMAL = re.compile(r"\d*\.(\d+)")


def texts(statements: Iterable[Statement]) -> list[str]:
    return [statement.text for statement in statements if statement.is_readable]


class Firm:
    def __init__(self, declared: Declared, decide: Decide, seed: int) -> None:
        self._declared = declared
        self._decide = decide
        self._seed = seed

    def error_in(self, statement: Statement) -> ReadError | None:
        """Why a statement cannot be read beside the others in force, if it cannot."""
        others = [other for other in self._declared.relevant(statement.letters)[0] if other is not statement]
        while True:
            try:
                read_givens([*texts(others), statement.text])
            except ReadError as error:
                if error.given in (statement.text, None):
                    return error
                others = [other for other in others if other.text != error.given]
            else:
                return None

    def read(self, text: str) -> Node | None:
        try:
            return read_readings(text, read_givens(texts(self._declared.relevant(letters(text))[0])))[0]
        except ReadError:
            return None

    def judge(
        self, relation: Relation, conditions: Sequence[str], prose: Sequence[str], after: Relation | None
    ) -> Finding | None:
        """None where a symbol has no given. With `after`, as a consequence of that and of no other premise.

        `conditions` trail the formula. `prose` is what the text says of its symbols, used only to excuse it.
        """
        text = relation.text
        wanted = letters(" ".join([text, *conditions, after.text if after else ""]))
        statements, is_complete = self._declared.relevant(wanted)
        if after:
            statements = [s for s in statements if s.is_given or s.subjects]
        try:
            givens = read_givens(texts(statements))
            givens, unread = _with_each(givens, conditions)
            if after:
                givens = givens.assuming(read_readings(after.text, givens)[0])
            found = self._first_reading(text, givens)
        except UndeclaredError:
            return None
        except ReadError as error:
            is_declared = all(
                any(letter in s.letters for s in statements)
                for letter in wanted - set("ijk")
                if "_" not in letter
            )
            return undecided(Verdict.UNREAD, error.message) if statements and is_declared else None
        used = [Premise(s.place, s.text) for s in statements if s.is_readable and not s.is_given]
        found = replace(found, premises=(*used, *([after.premise] if after else [])))
        if not found.fails:
            return found
        for other in self._excuses(relation, givens, prose):
            if other.holds:
                return replace(other, premises=found.premises).inferred()
        known = wanted.union(*(statement.letters for statement in statements if statement.is_readable))
        unread += [
            statement.text
            for statement in statements
            if not statement.is_readable
            and (not statement.subjects or known.intersection(statement.subjects.values()))
        ]
        if unread or not is_complete or (wanted and not givens.symbols and not _binds(found.claim)):
            return found.inferred(*(f"without the condition `{text}`" for text in unread))
        return found

    def _first_reading(self, text: str, givens: Givens) -> Finding:
        try:
            return self._decided(read_claim(text, givens), givens)
        except AmbiguityError:
            findings = [self._decided(claim, givens) for claim in read_readings(text, givens)]
            return next(
                (f for f in findings if f.holds), next((f for f in findings if not f.fails), findings[0])
            )
        except ShapeError as error:
            return self._misfit(error, givens)

    def _misfit(self, error: ShapeError, givens: Givens) -> Finding:
        """Shapes that do not fit refute a step, if the givens let the two sizes differ."""
        if error.sizes:
            decision = self._decide(build.relation("eq", *error.sizes), givens, self._seed)
            if found := decision.counterexample:
                counterexample = replace(found, left=None, right=None, note=error.message)
                return Finding(replace(decision, claim=None, counterexample=counterexample), givens=givens)
        raise error

    def _excuses(self, relation: Relation, givens: Givens, prose: Sequence[str]) -> Iterator[Finding]:
        """The step as its author may have meant it."""
        text = relation.text
        variants: list[tuple[str, Givens, Sequence[Formula | str], int]] = [(text, givens, (), 1)]
        described, _ = _with_each(givens, prose)
        if described.facts != givens.facts:
            variants.append((text, described, stated(described, since=givens), 0))
        variants += [(other, givens, (note,), 0) for other, note in loosely(relation, not givens.symbols)]
        for variant, known, reading, start in variants:
            try:
                claims = read_readings(variant, known)[start:]
            except ReadError:
                continue
            for claim in claims:
                found = self._decided(claim, known)
                shown = found.decision.claim
                yield replace(found, reading=tuple(reading or filter(None, [shown])))

    def _decided(self, claim: Node, givens: Givens) -> Finding:
        return Finding(self._decide(claim, givens, self._seed), claim, givens)


def loosely(relation: Relation, any_base: bool) -> Iterator[tuple[str, str]]:
    """Arithmetic as people write it, with rounded decimals and logarithms to base 2, each with a note."""
    left, right = relation.left.text, relation.right.text
    forms = [(left, right, "")]
    if any_base and re.search(r"\\log(?!_)", relation.text):
        first, second = (re.sub(r"\\log(?!_)", r"\\log_2", side) for side in (left, right))
        forms.append((first, second, "logarithms are to base 2"))
        yield f"{first} {relation.sign} {second}", forms[1][2]
    places = [len(digits) for digits in _DECIMAL.findall(right) or _DECIMAL.findall(left)]
    rounded_inputs = len(_DECIMAL.findall(relation.text)) > 1
    if (places and relation.sign == "=") or (relation.sign == r"\approx" and any_base):
        slack = rf"10^{{-{min(places, default=0)}}}" + rf" + 0.01 |{right}|" * rounded_inputs
        for first, second, note in forms:
            yield (
                rf"|({first}) - ({second})| < {slack}",
                "; ".join(filter(None, (note, "decimals are rounded"))),
            )


def _with_each(givens: Givens, facts: Sequence[str]) -> tuple[Givens, list[str]]:
    """The givens with those of the facts that can be read, and the others."""
    unread = []
    for fact in facts:
        try:
            givens = read_givens([fact], givens)
        except ReadError:
            unread.append(fact)
    return givens, unread


def _binds(claim: Node | None) -> bool:
    """Whether its letters are bound variables. A lone `\\pi` or `e` may be the author's own symbol."""
    return claim is not None and any(node.op == "symbol" for node in subtrees(claim))
