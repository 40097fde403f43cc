"""The named strategies. A preset fixes only what defines it, never a tunable."""

from collections.abc import Mapping
from typing import Any

from wrsn.strategies.built_in import SCHEDULERS

_POSITION, _ALL = ["position"], ["position", "energy", "traffic"]
_RICHEST = {"scheduler": "none", "heads": "richest", "features": _POSITION, "weighting": "none"}
_JOINT = {"routing": "priced", "scheduler": "priced"}

# From `kmeans` to `fcm`, each differs from a neighbor in one thing, so a gain can be credited to its cause.
PRESETS: dict[str, dict[str, Any]] = {
    "none": {"scheduler": "none"},
    "kmeans": {"method": "hard", "features": _POSITION, "weighting": "none"},
    "kmeans-members": {"method": "hard", "features": _POSITION, "weighting": "none", "service": "members"},
    "kmeans-neediest": {
        "method": "hard",
        "features": _POSITION,
        "weighting": "none",
        "service": "center",
        "stop": "neediest",
    },
    "fcm-position": {"method": "fuzzy", "features": _POSITION, "weighting": "none"},
    "hcm-unweighted": {"method": "hard", "features": _ALL, "weighting": "none"},
    "fcm-unweighted": {"method": "fuzzy", "features": _ALL, "weighting": "none"},
    "kmeans-weighted": {"method": "hard", "features": _POSITION, "weighting": "urgency"},
    "hcm": {"method": "hard", "features": _ALL, "weighting": "urgency"},
    "fcm-weighted": {"method": "fuzzy", "features": _POSITION, "weighting": "urgency"},
    "fcm": {"method": "fuzzy", "features": _ALL, "weighting": "urgency"},
    "equivalence": {"method": "equivalence", "features": _ALL, "weighting": "urgency"},
    "every-node": {"method": "nodes"},
    "lp": {"method": "anywhere", "scheduler": "planned"},
    # Routes, stops and the charger all follow the nodes' prices.
    "kmeans-joint": {**_JOINT, "method": "hard", "features": _POSITION, "weighting": "none"},
    "hcm-joint": {**_JOINT, "method": "hard", "features": _POSITION, "weighting": "price"},
    "fcm-joint": {**_JOINT, "method": "fuzzy", "features": _POSITION, "weighting": "price"},
    "joint": {**_JOINT, "method": "flow_lp"},
    # The features and the weighting are for when it has `clusters` of its own: see `implied_method`.
    "q-charging": {
        "scheduler": "q-charging",
        "method": "nodes",
        "features": _POSITION,
        "weighting": "none",
        "recluster_every": "never",
    },
    "learned": {"scheduler": "learned"},
    # Cluster heads, with no charger.
    "leach": {"scheduler": "none", "heads": "leach"},
    "sep": {"scheduler": "none", "heads": "sep"},
    "leach-c": {"scheduler": "none", "heads": "leach_c"},
    "kmeans-heads": {**_RICHEST, "method": "hard"},
    "fcm-heads": {**_RICHEST, "method": "fuzzy"},
    # A scheduler that goes to the nodes themselves is a whole strategy.
    **{name: {"scheduler": name} for name, model in SCHEDULERS.items() if model.visits_nodes},
}


def implied_method(preset: str | None, own: Mapping[str, Any]) -> dict[str, str]:
    """`q-charging` stops at K-means centers if the strategy's `own` keys say how many, and name no method."""
    return {"method": "hard"} if preset == "q-charging" and "clusters" in own and "method" not in own else {}
