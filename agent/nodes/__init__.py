"""One module for each node of the graph. A node that branches returns the next phase."""
