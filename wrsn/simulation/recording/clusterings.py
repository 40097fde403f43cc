"""A run's first clustering as the arrays that the store keeps, and back."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wrsn.common.arrays import Floats
from wrsn.strategies.fcm import Clustering
from wrsn.strategies.methods.clustered import ClusteringLog

CLUSTERING = "clustering"
# Beyond this many memberships, each node keeps only its largest few, so that the size grows with n alone.
_MOST_MEMBERSHIPS, _KEPT_FOR_A_NODE = 50_000, 4


def clustering_table(log: ClusteringLog) -> dict[str, dict[str, NDArray[Any]]]:
    """The table of the first clustering. A run that made none has no table."""
    if not log.kept:
        return {}
    first = log.kept[0]
    memberships, count = first.memberships, len(first.centers)
    clusters = np.broadcast_to(np.arange(count), memberships.shape)
    if memberships.size > _MOST_MEMBERSHIPS and count > _KEPT_FOR_A_NODE:
        blocks = np.array_split(memberships, -(-memberships.size // _MOST_MEMBERSHIPS))  # to spare memory
        clusters = np.vstack(
            [np.argpartition(block, -_KEPT_FOR_A_NODE)[:, -_KEPT_FOR_A_NODE:].copy() for block in blocks]
        )
        memberships = np.take_along_axis(memberships, clusters, axis=1)
    precision = np.float64 if len(first.nodes) * count <= _MOST_MEMBERSHIPS else np.float32
    return {
        CLUSTERING: {
            "time_s": np.array([first.time_s, log.first_until]),
            "nodes": first.nodes.astype(np.int32),
            "feature_names": np.array(first.feature_names),
            "points": first.points.astype(precision),
            "weights": first.weights.astype(precision),
            "centers": first.centers,
            "stops": first.stops,
            "objective": first.objective,
            "scores": np.array(list(first.scores.items()), float).reshape(-1, 2),
            "fuzzifier": np.array([first.fuzzifier], float),
            "memberships": memberships.astype(precision),
            "member_of": clusters.astype(np.int32),
        }
    }


def stored_clustering(table: Mapping[str, NDArray[Any]]) -> Clustering:
    """The clustering that `clustering_table` holds. Memberships that it left out are 0."""
    fuzzifier = float(table["fuzzifier"][0])
    return Clustering(
        float(table["time_s"][0]),
        table["nodes"].astype(np.intp),
        tuple(table["feature_names"].tolist()),
        table["points"].astype(float),
        table["weights"].astype(float),
        table["centers"],
        table["stops"],
        table["objective"],
        {int(count): score for count, score in table["scores"].tolist()},
        None if np.isnan(fuzzifier) else fuzzifier,
        partial(_all_memberships, table),
    )


def _all_memberships(table: Mapping[str, NDArray[Any]]) -> Floats:
    memberships = np.zeros((len(table["nodes"]), len(table["centers"])))
    np.put_along_axis(memberships, table["member_of"], table["memberships"], axis=1)
    return memberships
