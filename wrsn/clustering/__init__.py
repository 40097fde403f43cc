"""Fuzzy clustering on plain arrays: c-means, validity indices and fuzzy equivalence."""

from wrsn.clustering.cmeans import Fit, fuzzy_cmeans, hard_cmeans
from wrsn.clustering.collapse import CollapseWarning, critical_fuzzifier
from wrsn.clustering.equivalence import (
    Cut,
    Equivalence,
    Hierarchy,
    direct_clustering,
    fuzzy_equivalence,
    transitive_closure,
)
from wrsn.clustering.indices import INDICES, Choice, Validity, choose_clusters, validity
from wrsn.clustering.scaling import STANDARDIZATIONS, Scaling
from wrsn.clustering.similarity import SIMILARITIES, similarity_matrix

__all__ = [
    "INDICES",
    "SIMILARITIES",
    "STANDARDIZATIONS",
    "Choice",
    "CollapseWarning",
    "Cut",
    "Equivalence",
    "Fit",
    "Hierarchy",
    "Scaling",
    "Validity",
    "choose_clusters",
    "critical_fuzzifier",
    "direct_clustering",
    "fuzzy_cmeans",
    "fuzzy_equivalence",
    "hard_cmeans",
    "similarity_matrix",
    "transitive_closure",
    "validity",
]
