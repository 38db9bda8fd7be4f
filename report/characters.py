"""Teaches pdfTeX the Unicode characters that a report uses. The other engines need no teaching."""

import unicodedata

from quod.report.markup import BREAK

_SYMBOL_NAMES = r"""
− - ≤ \le ≥ \ge ≠ \ne ≈ \approx ≡ \equiv ∼ \sim ≃ \simeq ∝ \propto ≪ \ll ≫ \gg ≻ \succ ≺ \prec ⪰ \succeq
⪯ \preceq ≽ \succeq ≼ \preceq ∈ \in ∉ \notin ⊂ \subset ⊆ \subseteq ∪ \cup ∩ \cap ∅ \emptyset ∞ \infty
∂ \partial ∇ \nabla ∑ \Sigma ∏ \Pi ∫ \smallint √ \surd ⋅ \cdot ∘ \circ ⊙ \odot ⊗ \otimes ⊕ \oplus ⊤ \top
⊥ \bot ∓ \mp → \to ← \gets ↔ \leftrightarrow ↦ \mapsto ⇒ \Rightarrow ⟹ \Longrightarrow ⇔ \Leftrightarrow
⟺ \Longleftrightarrow ∀ \forall ∃ \exists ∧ \wedge ∨ \vee ‖ \| ∥ \| ∣ | ⟨ \langle ⟩ \rangle ⌈ \lceil
⌉ \rceil ⌊ \lfloor ⌋ \rfloor ′ {}' ″ {}'' ∗ * ⋯ \cdots ⋮ \vdots ≔ :\!= ℓ \ell ✓ \checkmark ϵ \epsilon
ϕ \phi ε \varepsilon φ \varphi ς \varsigma ϑ \vartheta λ \lambda Λ \Lambda 𝟙 \mathbf{1}
"""
_SYMBOLS = dict(zip(_SYMBOL_NAMES.split()[::2], _SYMBOL_NAMES.split()[1::2], strict=True))
_LATIN_LOOKALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_NATIVE = "–—‘’“”„…•€†‡‰ŁłĐđŒœıĄąĘę"
_ACCENTS = {
    mark: "\\" + command
    for mark, command in zip(
        "\u0300\u0301\u0302\u0303\u0304\u0305\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~==u.\"rHvdc",
        strict=True,
    )
}
_ALPHABETS = {"DOUBLE-STRUCK CAPITAL": r"\mathbb", "SCRIPT CAPITAL": r"\mathcal", "BOLD": r"\mathbf"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def declarations(source: str) -> list[str]:
    """One line of preamble for each character of the source that LaTeX's T1 encoding lacks."""
    unknown = (character for character in set(source) if character > "ÿ" and character not in _NATIVE)
    return [rf"\DeclareUnicodeCharacter{{{ord(c):04X}}}{{{_spelling(c)}}}" for c in sorted(unknown)]


def _spelling(character: str) -> str:
    if character == BREAK:
        return r"\allowbreak"
    if character in _ACCENTS:
        return rf"\llap{{{_ACCENTS[character]}{{}}}}"
    if formula := _formula(character):
        return rf"\ensuremath{{{{{formula}}}}}"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\mbox{{{_ACCENTS[marks[0]]}{{{letter}}}}}"
    return rf"\mbox{{\footnotesize[U+{ord(character):04X}]}}\allowbreak"


def _formula(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character in _LATIN_LOOKALIKES:
        return rf"\mathrm{{{_LATIN_LOOKALIKES[character]}}}"
    name = unicodedata.name(character, "")
    if "Α" <= character <= "Ω" and name:
        return "\\" + name.split()[-1].capitalize()
    if "α" <= character <= "ω":
        return "\\" + name.split()[-1].lower()
    plain = unicodedata.normalize("NFKC", character)
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if plain == character or not (kind in _SCRIPTS or kind == "<font>"):
        return ""
    inner = plain if plain.isascii() else _formula(plain)
    if kind in _SCRIPTS:
        return inner and f"{{}}{_SCRIPTS[kind]}{{{inner}}}"
    alphabet = next((command for words, command in _ALPHABETS.items() if words in name), "")
    return inner and f"{alphabet}{{{inner}}}"
