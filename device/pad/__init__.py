"""The pad screen."""
