"""Pen and touch input from evdev, live or recorded."""
