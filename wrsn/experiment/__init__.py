"""Campaigns: the plan, the workers, the store, and the results read from it."""

from wrsn.experiment.results.results import Results, open_results

__all__ = ["Results", "open_results"]
