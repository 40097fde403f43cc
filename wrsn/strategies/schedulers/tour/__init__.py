"""A tour of all stops under a deadline, as collecting buffered data needs."""
