"""The elastic engine: group strokes, name them, attach each symbol to the tree."""
