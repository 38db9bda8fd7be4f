"""Cases of a rule's name, givens and a claim, in which «true|false» marks what a false neighbour changes."""

from support.proving import WORK, proof


def version(text, choice):
    """The options are parted by ¦ where one of them has a bar."""
    start, mark, rest = text.partition("«")
    if not mark:
        return text
    options, _, end = rest.partition("»")
    return start + options.split("¦" if "¦" in options else "|")[choice] + version(end, choice)


def assert_rule(rule, given, claim, work=WORK):
    """The claim is proved under the rule's name, and its neighbour is not."""
    assert "«" in given + claim
    found = proof(version(given, 0), version(claim, 0), work)
    assert found and not found.provisos
    assert any(rule in name for name in found.rules), found.rules
    assert not proof(version(given, 1), version(claim, 1), work)
