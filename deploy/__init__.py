"""Putting nibmath on a board. Not installed."""
