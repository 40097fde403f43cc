"""Where chargers may stop: the placements, and the keeper that says when stops are placed again."""
