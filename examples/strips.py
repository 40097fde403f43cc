"""A clustering method of your own: west-to-east strips with equally many nodes."""

import numpy as np


def strips(points, clusters, weights, rng):
    ranks = points[:, 0].argsort().argsort()
    memberships = np.eye(clusters)[ranks * clusters // len(points)]
    shares = memberships * (weights[:, None] + 1e-12)
    centers = shares.T @ points / shares.sum(axis=0)[:, None]
    return centers, memberships


METHODS = {"strips": strips}
