"""Which keys a strategy uses. The others are no part of its validation or its identity."""

from collections.abc import Mapping
from typing import Any

from wrsn.clustering import INDICES
from wrsn.strategies.presets import NODE_VISITING, STOP_VISITING, UNCLUSTERED


def used_keys(keys: Mapping[str, Any], fleet: bool, custom_method: bool) -> set[str]:
    """`keys` is every key's value, not yet validated; `fleet` says whether there are several chargers."""
    scheduler, method = keys["scheduler"], keys["method"]
    used = {"scheduler"}
    if scheduler == "none":
        return used
    custom = scheduler not in (*NODE_VISITING, *STOP_VISITING)
    if custom:
        used |= {"threshold", "parameters"}
    elif scheduler in NODE_VISITING and scheduler != "periodic-tsp":
        used |= {"threshold", "charge_to"}
    elif scheduler in STOP_VISITING and method not in UNCLUSTERED:
        used.add("service")
        if keys["service"] == "members":
            used = {"service", "threshold", "charge_to", "join_below"}
            used |= {"min_membership"} if method == "fuzzy" or custom_method else set()

    if method is not None and scheduler not in NODE_VISITING:
        used |= _for_stops(keys, custom_method)
        if method not in UNCLUSTERED and "scheduler" in used:
            used.add("stop")
    if fleet and not custom:
        used |= set() if scheduler == "periodic-tsp" else {"fleet"}
        if keys["fleet"] == "territory" or scheduler == "periodic-tsp":
            used |= {"restarts"} | ({"method"} if method else set())
            used |= {"fuzzifier", "min_membership"} if method == "fuzzy" else set()
    return used


def _for_stops(keys: Mapping[str, Any], custom_method: bool) -> set[str]:
    method, used = keys["method"], {"method", "recluster_every"}
    if method in UNCLUSTERED:
        return used
    conditions = {
        "features": True,
        "weighting": True,
        "clusters": method != "equivalence" or isinstance(keys["cut"], str),
        "feature_weights": keys["features"] not in (["position"], ("position",)),
        "urgency_exponent": keys["weighting"] == "urgency",
        "fuzzifier": method == "fuzzy" or keys["clusters"] in tuple(INDICES),
        "restarts": method in ("hard", "fuzzy"),
        "similarity": method == "equivalence",
        "cut": method == "equivalence",
        "parameters": custom_method,
    }
    return used | {key for key, holds in conditions.items() if holds}
