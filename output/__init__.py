"""Getting results out: MathML, LaTeX, typesetting, files and links."""
