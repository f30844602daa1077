"""The stroke-graph network."""
