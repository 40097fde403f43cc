"""From the store to tables, statistics and the verdict."""
