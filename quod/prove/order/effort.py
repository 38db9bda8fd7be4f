"""Sharing out the budget, so that one fruitless search does not starve those after it."""

from collections.abc import Callable

from quod.prove.scope import OutOfWork, Scope


def attempted(scope: Scope, search: Callable[[], bool], work: int | None = None) -> bool:
    """Run a search on at most `work` of the budget. If it fails, the rules that it cited are dropped."""
    attempt = scope.attempt
    start = len(attempt.rules)
    reserve = 0 if work is None else max(attempt.work - work, 0)
    attempt.work -= reserve
    try:
        found = search()
    except OutOfWork:
        if not reserve:
            raise
        found = False
    finally:
        attempt.work += reserve
    if not found:
        del attempt.rules[start:]
    return found


def cited(scope: Scope, rule: str) -> bool:
    """True, to end a chain of conditions with the rule that they justify."""
    scope.cite(rule)
    return True
