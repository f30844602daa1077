"""Naming a symbol by elastic matching against prototypes."""
