"""Every symbol that nibmath knows: its character, its LaTeX, its role, and how it sits on the line."""

from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    DIGIT = auto()
    LETTER = auto()
    FUNCTION = auto()
    OPERATOR = auto()
    RELATION = auto()
    BIG_OPERATOR = auto()
    OPEN = auto()
    CLOSE = auto()
    FENCE = auto()
    PUNCTUATION = auto()
    POSTFIX = auto()
    ROOT = auto()
    ACCENT = auto()


class Build(Enum):
    """Which part of the line's height a symbol fills."""

    SMALL = auto()  # x
    TALL = auto()  # b
    DEEP = auto()  # p
    FULL = auto()  # f, (
    CENTRED = auto()  # +
    LOW = auto()  # ,
    HIGH = auto()  # ′


@dataclass(frozen=True)
class Glyph:
    text: str
    latex: str
    role: Role
    build: Build


BAR = "−"
"""The minus sign, and with rows above and below it the fraction bar."""
ROOT = "√"

# An entry is the text, followed by its LaTeX where that differs.
_TABLE = (
    (Role.DIGIT, Build.TALL, "0 1 2 3 4 5 6 7 8 9"),
    (Role.LETTER, Build.SMALL, r"a c e m n o r s u v w x z ∞\infty"),
    (Role.LETTER, Build.SMALL, r"α\alpha ε\varepsilon ϵ\epsilon ι\iota κ\kappa ν\nu ο\mathit{o} π\pi σ\sigma τ\tau"),
    (Role.LETTER, Build.SMALL, r"υ\upsilon ω\omega ϖ\varpi"),
    (Role.LETTER, Build.TALL, r"b d h i k l t δ\delta θ\theta ϑ\vartheta λ\lambda ℓ\ell ℏ\hbar ∂\partial"),
    (Role.LETTER, Build.DEEP, r"g p q y γ\gamma η\eta μ\mu ρ\rho ϱ\varrho φ\varphi χ\chi ς\varsigma ℘\wp"),
    (Role.LETTER, Build.FULL, r"f j β\beta ζ\zeta ξ\xi ϕ\phi ψ\psi"),
    (Role.LETTER, Build.TALL, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z"),
    (Role.LETTER, Build.TALL, r"Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega"),
    (Role.LETTER, Build.TALL, r"Α\mathrm{A} Β\mathrm{B} Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Ι\mathrm{I} Κ\mathrm{K}"),
    (Role.LETTER, Build.TALL, r"Μ\mathrm{M} Ν\mathrm{N} Ο\mathrm{O} Ρ\mathrm{P} Τ\mathrm{T} Χ\mathrm{X}"),
    (Role.LETTER, Build.TALL, r"ℕ\mathbb{N} ℤ\mathbb{Z} ℚ\mathbb{Q} ℝ\mathbb{R} ℂ\mathbb{C} ℙ\mathbb{P} 𝔼\mathbb{E}"),
    (Role.LETTER, Build.TALL, r"ℒ\mathcal{L} ℱ\mathcal{F} ℵ\aleph ℜ\Re ℑ\Im ∅\emptyset ∇\nabla ⊤\top □\square"),
    (Role.LETTER, Build.TALL, r"△\triangle $\$ £\pounds"),
    (Role.FUNCTION, Build.TALL, r"sin\sin tan\tan lim\lim"),
    (Role.FUNCTION, Build.SMALL, r"cos\cos"),
    (Role.FUNCTION, Build.FULL, r"log\log"),
    (Role.OPERATOR, Build.CENTRED, r"+ −- ±\pm ∓\mp ×\times ÷\div ⋅\cdot ∗\ast ∘\circ ⋆\star ⋯\cdots ⋮\vdots ⋱\ddots"),
    (Role.OPERATOR, Build.CENTRED, r"∪\cup ∩\cap ∧\wedge ∨\vee ¬\neg ⊕\oplus ⊗\otimes ⊖\ominus ⊙\odot ⊔\sqcup"),
    (Role.OPERATOR, Build.CENTRED, r"⊓\sqcap ⋄\diamond ⋉\ltimes ⋊\rtimes"),
    (Role.OPERATOR, Build.FULL, r"/ ∖\setminus"),
    (Role.OPERATOR, Build.TALL, r"∀\forall ∃\exists ∄\nexists ∠\angle #\# &\& ∴\therefore ∵\because"),
    (Role.RELATION, Build.CENTRED, r"= ≠\neq < > ≤\leq ≥\geq ≪\ll ≫\gg ≈\approx ∼\sim ≃\simeq ≅\cong ≡\equiv :"),
    (Role.RELATION, Build.CENTRED, r"≢\not\equiv ∝\propto ≺\prec ≻\succ ⪯\preceq ⪰\succeq ≲\lesssim ≳\gtrsim"),
    (Role.RELATION, Build.CENTRED, r"≰\nleq ≱\ngeq ≐\doteq ≜\triangleq ⊲\triangleleft ⊳\triangleright"),
    (Role.RELATION, Build.CENTRED, r"∈\in ∉\notin ∋\ni ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ⊊\subsetneq"),
    (Role.RELATION, Build.CENTRED, r"⊈\nsubseteq →\rightarrow ←\leftarrow ↔\leftrightarrow ⇒\Rightarrow ⇐\Leftarrow"),
    (Role.RELATION, Build.CENTRED, r"⇔\Leftrightarrow ↦\mapsto ↪\hookrightarrow ⇌\rightleftharpoons ↗\nearrow"),
    (Role.RELATION, Build.CENTRED, r"↘\searrow ⇏\nRightarrow"),
    (Role.RELATION, Build.TALL, r"↑\uparrow ↓\downarrow ⊥\perp ⊢\vdash ⊨\models"),
    (Role.RELATION, Build.FULL, r"∤\nmid ∥\parallel"),
    (Role.BIG_OPERATOR, Build.FULL, r"∑\sum ∏\prod ∐\coprod ∫\int ∮\oint ⋃\bigcup ⋂\bigcap"),
    (Role.OPEN, Build.FULL, r"( [ {\{ ⟨\langle ⌊\lfloor ⌈\lceil"),
    (Role.CLOSE, Build.FULL, r") ] }\} ⟩\rangle ⌋\rfloor ⌉\rceil"),
    (Role.FENCE, Build.FULL, r"| ‖\|"),
    (Role.PUNCTUATION, Build.LOW, r". , …\ldots"),
    (Role.PUNCTUATION, Build.DEEP, ";"),
    (Role.POSTFIX, Build.TALL, r"! ? %\% †\dagger"),
    (Role.POSTFIX, Build.HIGH, r"′\prime °{}^\circ"),
    (Role.ROOT, Build.FULL, r"√\surd"),
    (Role.ACCENT, Build.HIGH, r"^\hat{}"),
)


def _glyph(entry: str, role: Role, build: Build) -> Glyph:
    length = 3 if role is Role.FUNCTION else 1
    return Glyph(entry[:length], entry[length:] or entry, role, build)


GLYPHS = {
    glyph.text: glyph
    for role, build, entries in _TABLE
    for glyph in (_glyph(entry, role, build) for entry in entries.split())
}

ACCENTS = {BAR: r"\overline", "^": r"\hat", ".": r"\dot", "→": r"\vec", "∼": r"\tilde"}
"""Marks that are an accent when a row lies below them and none above, with their LaTeX commands."""

# Characters that are written alike. The first of each names the shape, and context picks among them.
_TWINS = "AΑ BΒ EΕ ZΖ HΗ IΙ KΚ MΜ NΝ OΟ PΡ TΤ XΧ oο∘° ∑Σ ∏Π ∪⋃ ∩⋂ .⋅ …⋯ Δ△ ∧Λ^ ∥‖ φϕ"
TWINS = {text: tuple(twins) for twins in _TWINS.split() for text in twins}


def glyph_of(text: str) -> Glyph:
    """The glyph for `text`; a symbol that is not in the table counts as a capital letter."""
    return GLYPHS.get(text) or Glyph(text, text, Role.LETTER, Build.TALL)


def shape_of(text: str) -> str:
    """The character that stands for all those written like `text`."""
    return TWINS.get(text, (text,))[0]
