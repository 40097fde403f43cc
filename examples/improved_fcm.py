"""An improved FCM: a feature of its own, and a Gaussian kernel in place of the squared distance.

wrsn run examples/improved_fcm.yaml --plugin examples/improved_fcm.py
"""

import numpy as np
from scipy.spatial.distance import cdist

from wrsn.clustering import Fit, fuzzy_cmeans


def relay_burden(nodes):
    """The traffic that a node carries for each of its neighbors. It is high where few can take over."""
    return nodes.traffic / (1 + nodes.degree)


def kernel_fcm(points, clusters, weights, rng, fuzzifier, width=2.0):
    """FCM with the distance 1 - K, where K = exp(-d² / width²). Far nodes then pull a center less."""
    centers = fuzzy_cmeans(points, clusters, fuzzifier, weights, rng, restarts=1, max_iterations=1).centers
    history = []
    while True:
        kernel = np.exp(-cdist(points, centers, "sqeuclidean") / width**2)
        distance = np.maximum(1 - kernel, 1e-12)
        memberships = (distance.min(axis=1, keepdims=True) / distance) ** (1 / (fuzzifier - 1))
        memberships /= memberships.sum(axis=1, keepdims=True)
        pull = weights[:, None] * memberships**fuzzifier
        history.append((pull * distance).sum())
        if len(history) > 1 and history[-2] - history[-1] <= 1e-3 * history[-1]:
            return Fit(centers, memberships, memberships.argmax(axis=1), np.array(history), True, fuzzifier)
        pull = pull * kernel + 1e-300
        centers = pull.T @ points / pull.sum(axis=0)[:, None]


FEATURES = {"relay_burden": relay_burden}
METHODS = {"kernel": kernel_fcm}
