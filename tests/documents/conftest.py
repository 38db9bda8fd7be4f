import pytest

from quod import refute
from quod.documents.check import check_document
from quod.verdicts import Decision, Verdict


def searched(claim, givens, seed):
    """The refuter alone, which is all that tells a step that holds from one that fails."""
    search = refute.search(claim, givens, seed, "quick")
    if search.counterexample:
        return Decision(Verdict.REFUTED, counterexample=search.counterexample)
    return Decision(Verdict.TESTED if search.points else Verdict.UNKNOWN)


@pytest.fixture
def decide():
    return searched


@pytest.fixture
def steps(tmp_path):
    def check(text, name="notes.tex", **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(check_document(path, **{"decide": searched, **options}))

    return check


@pytest.fixture
def verdicts(steps):
    return lambda *arguments, **options: " ".join(
        step.decision.verdict for step in steps(*arguments, **options)
    )
