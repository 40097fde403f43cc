"""A rival for the study: clusters that stay at the nodes where c-means starts, with no iteration."""

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.clustering.cmeans import seed_centers
from wrsn.clustering.inputs import WeightedPoints


def seeding_only(points, clusters, weights, rng):
    sample = WeightedPoints.of(points, weights)
    centers = points[cdist(seed_centers(sample, clusters, rng), sample.points).argmin(axis=1)]
    return centers, np.eye(len(centers))[cdist(points, centers).argmin(axis=1)]


METHODS = {"seeding-only": seeding_only}
