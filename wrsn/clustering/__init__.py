"""Fuzzy clustering on plain arrays: c-means, validity indices and fuzzy equivalence."""

from wrsn.clustering.cmeans import fuzzy_cmeans, hard_cmeans
from wrsn.clustering.collapse import CollapseWarning, critical_fuzzifier
from wrsn.clustering.fit import Fit

__all__ = ["CollapseWarning", "Fit", "critical_fuzzifier", "fuzzy_cmeans", "hard_cmeans"]
