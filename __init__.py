"""Handwritten mathematics to MathML."""
