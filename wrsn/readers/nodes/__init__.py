"""From a table file to the positions and values of nodes or targets."""
