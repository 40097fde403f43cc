"""How a strategy's `heads` and `aggregate` go with its other keys."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from wrsn.network.collection import Buffered
from wrsn.scenario import Scenario
from wrsn.strategies.config.registry import Registry
from wrsn.strategies.heads.rule import HeadRule
from wrsn.values.model import Conflict


def implied_by_heads(given: Mapping[str, Any], scenario: Scenario, registry: Registry) -> dict[str, Any]:
    """The defaults that heads change."""
    rule, placement = registry.choose_heads(given)
    implied: dict[str, Any] = {}
    if rule and given["routing"] is None and scenario.network.radio.range == math.inf:
        implied["routing"] = "direct"
    if placement and "recluster_every" not in given:
        implied["recluster_every"] = given.get("round", scenario.network.round or HeadRule.Keys().round)
    return implied


def head_keys(complete: Mapping[str, Any], registry: Registry) -> set[str]:
    """The keys on heads and aggregation that have an effect."""
    rule, placement = registry.choose_heads(complete)
    used = set() if complete["aggregate"] == "heads" else {"aggregate"}
    if rule:
        used |= {"heads", *rule.used_keys(complete)}
    if placement:
        used |= {"method", *placement.used_keys(complete)} - {"stop"}
    return used


def head_conflicts(given: Mapping[str, Any], scenario: Scenario, registry: Registry) -> Iterator[Conflict]:
    rule = registry.choose_heads(given)[0]
    method = registry.placement_models.get(given["method"])
    if rule and rule.needs_clusters and not (method and method.makes_clusters):
        yield Conflict("heads", f"{given['heads']} needs clusters", "Add `method: hard` or `method: fuzzy`.")
    buffers = given["collect"] == Buffered.name and registry.choose(given)[0].charges
    if buffers and given["aggregate"] == "relays":
        cause = "a relay cannot merge buffered data, since the nodes upload one after another"
        yield Conflict("aggregate", cause, "Leave it out, use `heads`, or set `collect: live`.")
    if scenario.network.has_given_drains and (rule or given["aggregate"] == "relays"):
        giver = "network.drain" if scenario.network.drain else "the node file"
        cause = f"{giver} fixes each drain, so heads and aggregation would neither cost nor save anything"
        yield Conflict(
            "heads" if rule else "aggregate", cause, "Give the nodes data rates instead of drains."
        )
