"""`wrsn tune`: the same search for the best keys of every strategy. Start at `search.py`."""
