"""The named strategies. A preset fixes only what defines it, never a tunable."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from wrsn.strategies.built_in import SCHEDULERS

_POSITION, _ALL = ["position"], ["position", "energy", "traffic"]
_RICHEST = {"scheduler": "none", "heads": "richest", "features": _POSITION, "weighting": "none"}
_JOINT = {"routing": "priced", "scheduler": "priced"}


class Preset(NamedTuple):
    meaning: str  # the manual shows its first paragraph
    keys: dict[str, Any]


# From `kmeans` to `fcm`, each differs from a neighbor in one thing, so a gain can be credited to its cause.
DESCRIBED_PRESETS = {
    "none": Preset("No charger comes. This is the control.", {"scheduler": "none"}),
    "kmeans": Preset(
        "K-means clusters the positions, and the charger stops at the centers.",
        {"method": "hard", "features": _POSITION, "weighting": "none"},
    ),
    "kmeans-members": Preset(
        "This is `kmeans`, but the charger drives to the members of a cluster one by one.",
        {"method": "hard", "features": _POSITION, "weighting": "none", "service": "members"},
    ),
    "kmeans-neediest": Preset(
        "This is `kmeans`, but the charger stops at the neediest member of each cluster.",
        {
            "method": "hard",
            "features": _POSITION,
            "weighting": "none",
            "service": "center",
            "stop": "neediest",
        },
    ),
    "fcm-position": Preset(
        "This is `kmeans` with fuzzy clusters.",
        {"method": "fuzzy", "features": _POSITION, "weighting": "none"},
    ),
    "hcm-unweighted": Preset(
        "This is `kmeans` with energy and traffic as further features.",
        {"method": "hard", "features": _ALL, "weighting": "none"},
    ),
    "fcm-unweighted": Preset(
        "Plain fuzzy c-means clusters position, energy and traffic. All nodes count equally.",
        {"method": "fuzzy", "features": _ALL, "weighting": "none"},
    ),
    "kmeans-weighted": Preset(
        "This is `kmeans` with each node weighted by its urgency.",
        {"method": "hard", "features": _POSITION, "weighting": "urgency"},
    ),
    "hcm": Preset(
        "This is `fcm` with hard clusters.", {"method": "hard", "features": _ALL, "weighting": "urgency"}
    ),
    "fcm-weighted": Preset(
        "This is `fcm` with position as the only feature.",
        {"method": "fuzzy", "features": _POSITION, "weighting": "urgency"},
    ),
    "fcm": Preset(
        "Fuzzy c-means clusters position, energy and traffic, with each node weighted by its urgency.",
        {"method": "fuzzy", "features": _ALL, "weighting": "urgency"},
    ),
    "equivalence": Preset(
        "The charger stops at the weighted centers of fuzzy equivalence classes.",
        {"method": "equivalence", "features": _ALL, "weighting": "urgency"},
    ),
    "every-node": Preset("The charger can stop at every node. There are no clusters.", {"method": "nodes"}),
    "lp": Preset(
        "The charger stops where the linear program of the upper bound parks it.",
        {"method": "anywhere", "scheduler": "planned"},
    ),
    # Routes, stops and the charger all follow the nodes' prices.
    "kmeans-joint": Preset(
        "Routes and charging follow the nodes' prices. K-means places the stops.",
        {**_JOINT, "method": "hard", "features": _POSITION, "weighting": "none"},
    ),
    "hcm-joint": Preset(
        "This is `kmeans-joint` with each node weighted by its price.",
        {**_JOINT, "method": "hard", "features": _POSITION, "weighting": "price"},
    ),
    "fcm-joint": Preset(
        "This is `hcm-joint` with fuzzy clusters.",
        {**_JOINT, "method": "fuzzy", "features": _POSITION, "weighting": "price"},
    ),
    "joint": Preset(
        "Routes and charging follow the nodes' prices. A linear program over all routings places the stops.",
        {**_JOINT, "method": "flow_lp"},
    ),
    # The features and the weighting are for when it has `clusters` of its own: see `implied_method`.
    "q-charging": Preset(
        "The charger chooses its next stop from a Q-table, which it learns during the run.",
        {
            "scheduler": "q-charging",
            "method": "nodes",
            "features": _POSITION,
            "weighting": "none",
            "recluster_every": "never",
        },
    ),
    "learned": Preset("The charger follows a policy from `wrsn train`.", {"scheduler": "learned"}),
    # Cluster heads, with no charger.
    "leach": Preset(
        "Nodes take random turns as cluster heads, as in LEACH. There is no charger.",
        {"scheduler": "none", "heads": "leach"},
    ),
    "sep": Preset(
        "This is `leach`, but a node with more initial energy is head more often.",
        {"scheduler": "none", "heads": "sep"},
    ),
    "leach-c": Preset(
        "Heads are chosen among the nodes with at least the mean energy, so that each"
        " node is near a head. There is no charger.",
        {"scheduler": "none", "heads": "leach_c"},
    ),
    "kmeans-heads": Preset(
        "The fullest member of each K-means cluster is its head. There is no charger.",
        {**_RICHEST, "method": "hard"},
    ),
    "fcm-heads": Preset("This is `kmeans-heads` with fuzzy clusters.", {**_RICHEST, "method": "fuzzy"}),
    # A scheduler that goes to the nodes themselves is a whole strategy.
    **{
        name: Preset(model.__doc__ or "", {"scheduler": name})
        for name, model in SCHEDULERS.items()
        if model.visits_nodes
    },
}
PRESETS = {name: preset.keys for name, preset in DESCRIBED_PRESETS.items()}


def implied_method(preset: str | None, own: Mapping[str, Any]) -> dict[str, str]:
    """`q-charging` stops at K-means centers if the strategy's `own` keys say how many, and name no method."""
    return {"method": "hard"} if preset == "q-charging" and "clusters" in own and "method" not in own else {}
