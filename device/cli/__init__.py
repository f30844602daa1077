"""The nibmath command."""
