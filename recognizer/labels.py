"""The names that files give to symbols, turned into the alphabet's characters."""

from .alphabet import GLYPHS

_ALIASES = r"""
    \lt < \gt > \sqrt √ \sqrt{} √ ' ′ * ∗ ~ ∼ \textasciitilde ∼ \ ∖ \backslash ∖ \smallsetminus ∖ \mid | \colon :
    \degree ° \varnothing ∅ \diameter ∅ \leqslant ≤ \geqslant ≥ \dots … \dotsc … \dotsb ⋯ \bot ⊥ \vDash ⊨ \hslash ℏ
    \longrightarrow → \shortrightarrow → \longleftarrow ← \longleftrightarrow ↔ \Longrightarrow ⇒ \Longleftarrow ⇐
    \Longleftrightarrow ⇔ \longmapsto ↦ \thicksim ∼ \thickapprox ≈ \varpropto ∝ \surd √ \dag † \lhd ⊲ \rhd ⊳
    \mathds{N} ℕ \mathds{Z} ℤ \mathds{Q} ℚ \mathds{R} ℝ \mathds{C} ℂ \mathds{P} ℙ \mathds{E} 𝔼 \mathscr{L} ℒ
    \mathscr{F} ℱ \bigoplus ⊕ \bigotimes ⊗ \bigodot ⊙ \bigvee ∨ \bigwedge ∧ \bigsqcup ⊔ \amalg ∐ \ohm Ω
    \Updelta Δ \Upgamma Γ \Uplambda Λ \Upomega Ω \Upphi Φ \Uppi Π \Uppsi Ψ \Upsigma Σ \Uptheta Θ \Upxi Ξ
    \Upupsilon Υ \mathdollar $ \mathsterling £
    - − · ⋅ ∙ ⋅ – − — − ∣ | ∆ Δ ∕ / ⩽ ≤ ⩾ ≥ ’ ′ ∊ ∈ µ μ 〈 ⟨ 〉 ⟩ ⟶ → ⟹ ⇒ ¯ − ― − ‾ − _ − ˆ ^ ˙ . ˜ ∼ ⇀ →
""".split()  # noqa: SIM905

_TEXTS = (
    {glyph.latex: text for text, glyph in GLYPHS.items()}
    | dict(zip(_ALIASES[::2], _ALIASES[1::2], strict=True))
    | {text: text for text in GLYPHS}
)


def text_of(label: str) -> str | None:
    """The alphabet's text for a LaTeX name or a character, or None if it has no such symbol."""
    return _TEXTS.get(label) or _TEXTS.get(label.replace(r"\up", "\\", 1))
