"""Every published figure. Not installed."""
