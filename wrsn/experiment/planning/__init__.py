"""From a scenario to the work that the store still lacks."""
