"""Group a document's blocks into sentences, and displays with the words before and after them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from quod.documents.chains.chain import Chain, chains
from quod.documents.prose.cues import Cue, cue_of
from quod.documents.scan.blocks import Begin, Block, Directive, End, Given, Heading, Math, Problem, Prose
from quod.documents.scan.tokens import Token

# Stands for an inline formula in a sentence's text.
FORMULA = "§"
_FULL_STOP = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!r\.t)(?<!i\.d)(?<!\b[eE]q)(?<!r\.v)[.?!](?=\s)|\n[ \t]*\n|。"
)
_QUALIFIES = re.compile(
    r"\W*(where|with|for|if|when|whenever|since|because|provided|as long as|here"
    r"|in which|assuming|using|by)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sentence:
    """`formulas` has the chains of each `FORMULA` in the text."""

    text: str = ""
    formulas: tuple[list[Chain], ...] = ()

    @cached_property
    def cued(self) -> list[tuple[Chain, Cue]]:
        """Each chain that has a relation, with what the words before it make of it."""
        ends = (match.start() for match in re.finditer(FORMULA, self.text))
        return [
            (chain, cue_of(self.text[max(0, end - 400) : end]))
            for end, formula in zip(ends, self.formulas, strict=False)
            for chain in formula
            if chain.signs
        ]


@dataclass(frozen=True)
class Display:
    """`lead` is the sentence that runs into it, and `tail` one such as "where ..." that runs on from it."""

    opening: Token
    chains: list[Chain]
    lead: str
    directive: str = ""
    tail: Sentence = Sentence()


Passage = Heading | Begin | End | Given | Problem | Sentence | Display


def passages(blocks: list[Block]) -> list[Passage]:
    found: list[Passage] = []
    run: list[Prose | Math] = []
    lead = directive = ""
    for block in [*_with_lone_formulas_displayed(blocks), End("")]:
        if isinstance(block, Prose) or (isinstance(block, Math) and not block.display):
            run.append(block)
            continue
        if isinstance(block, Directive):
            directive = block.word
            continue
        for at, sentence in enumerate(_sentences(run)):
            before = found[-1] if found else None
            if at == 0 and isinstance(before, Display) and _qualifies(sentence):
                found[-1] = replace(before, tail=sentence)
            else:
                found.append(sentence)
            lead = sentence.text
        run.clear()
        if isinstance(block, Math):
            if displayed := chains(block.tokens):
                found.append(Display(block.opening, displayed, lead, directive))
                lead = directive = ""
        else:
            found.append(block)
            lead = "" if isinstance(block, Heading) else lead
    return found[:-1]


def words_of(text: str, source: Token) -> Sentence:
    r"""The content of a `\text{...}`, with its `$...$` as formulas placed at `source`."""
    parts = text.split("$")
    formulas = (
        chains([source.spelled(piece) for piece in re.findall(r"\\[a-zA-Z]+|\\?.", part)])
        for part in parts[1::2]
    )
    return Sentence(FORMULA.join(parts[::2]) + FORMULA * (len(parts) % 2 == 0), tuple(formulas))


def _qualifies(sentence: Sentence) -> bool:
    """A capital starts a new thought, which may lead to the next formula, unless it is "Here" or "Where"."""
    match = _QUALIFIES.match(sentence.text)
    return match is not None and (match[1].islower() or match[1] in ("Here", "Where"))


def _sentences(run: list[Prose | Math]) -> Iterator[Sentence]:
    pieces = []
    for block in run:
        if isinstance(block, Prose):
            pieces.append(block.text.replace(FORMULA, ""))
        else:
            last = next((token.text for token in reversed(block.tokens) if not token.is_blank), "")
            pieces.append(FORMULA + (last if last in ".," else ""))
    formulas = (chains(block.tokens) for block in run if isinstance(block, Math))
    for text in _FULL_STOP.split("".join(pieces)):
        if re.search(rf"\w|{FORMULA}", text):
            yield Sentence(" ".join(text.split()), tuple(next(formulas) for _ in range(text.count(FORMULA))))


def _with_lone_formulas_displayed(blocks: list[Block]) -> Iterator[Block]:
    """Some authors write a derivation as inline formulas, one a line."""
    for at, block in enumerate(blocks):
        if isinstance(block, Math) and not block.display and 0 < at < len(blocks) - 1:
            before, after = blocks[at - 1], blocks[at + 1]
            if isinstance(before, Prose) and isinstance(after, Prose):
                opens = re.search(r"\n\s*\Z", before.text[-40:])
                closes = re.match(r"[ .,\\]*\n", after.text)
                if opens and closes and any(token.text == "=" for token in block.tokens):
                    block = replace(block, display=True)
        yield block
