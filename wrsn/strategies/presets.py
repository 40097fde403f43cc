"""The named strategies. A preset fixes only what defines it, never a tunable."""

from typing import Any

from wrsn.strategies.rules import RULES

_POSITION, _ALL = ["position"], ["position", "energy", "traffic"]

# Schedulers that go to the nodes themselves, and those that go to a method's stops.
NODE_VISITING = (*RULES, "periodic-tsp")
STOP_VISITING = ("urgent", "planned")
# Methods that place stops without clusters, and all of them.
UNCLUSTERED = ("nodes", "anywhere")
METHODS = ("hard", "fuzzy", "equivalence", *UNCLUSTERED)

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
    "fcm-unweighted": {"method": "fuzzy", "features": _ALL, "weighting": "none"},
    "kmeans-weighted": {"method": "hard", "features": _POSITION, "weighting": "urgency"},
    "hcm": {"method": "hard", "features": _ALL, "weighting": "urgency"},
    "fcm-weighted": {"method": "fuzzy", "features": _POSITION, "weighting": "urgency"},
    "fcm": {"method": "fuzzy", "features": _ALL, "weighting": "urgency"},
    "equivalence": {"method": "equivalence", "features": _ALL, "weighting": "urgency"},
    "every-node": {"method": "nodes"},
    "lp": {"method": "anywhere", "scheduler": "planned"},
    **{name: {"scheduler": name} for name in NODE_VISITING},
}

# A user's own strategy or plug-in may have had such a name before it became a preset, and keeps it.
LATER_PRESETS = ("kmeans-members", "kmeans-neediest")
