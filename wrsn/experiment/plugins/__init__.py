"""A user's code: finding it, telling when it has changed, and sending a copy with each run."""
