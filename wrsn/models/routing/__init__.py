"""Who can talk to whom, and the way that each node's data takes to a sink."""
