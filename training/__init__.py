"""Rebuilds every shipped model. Not installed."""
