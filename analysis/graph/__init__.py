"""The graph engine: from the network's scores to the best well-formed tree."""
