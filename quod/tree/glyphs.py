"""The Unicode character for each LaTeX command that has one."""

_PAIRS = (
    "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ"
    " varkappa ϰ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ"
    " varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ"
    " Omega Ω ell ℓ hbar ℏ le ≤ ge ≥ ne ≠ approx ≈ equiv ≡ succ ≻ succeq ⪰ prec ≺ preceq ⪯ in ∈ notin ∉ sim ∼"
    " propto ∝ implies ⇒ iff ⇔ to → infty ∞ partial ∂ nabla ∇ sum ∑ prod ∏ int ∫ cdot · times × odot ⊙ circ ∘"
    " otimes ⊗ pm ± dots … forall ∀ top ⊤ perp ⊥ langle ⟨ rangle ⟩ lceil ⌈ rceil ⌉ lfloor ⌊ rfloor ⌋ | ‖"
    " dagger † cup ∪ cap ∩"
)

GLYPHS = {"\\" + name: glyph for name, glyph in zip(_PAIRS.split()[::2], _PAIRS.split()[1::2], strict=True)}
ACCENT_MARKS = {
    r"\hat": "\u0302", r"\bar": "\u0304", r"\tilde": "\u0303", r"\check": "\u030c", r"\dot": "\u0307",
    r"\ddot": "\u0308", r"\breve": "\u0306", r"\underline": "\u0332",
}  # fmt: skip
