"""Training the stroke-graph network."""
