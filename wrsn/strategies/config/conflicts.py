"""What a strategy's collection, heads, chargers and features imply for its keys, and cannot go with."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from wrsn.common.model import Conflict
from wrsn.errors import Problem, suggest
from wrsn.network.collection import Buffered
from wrsn.scenario import Scenario
from wrsn.strategies.config.registry import Registry, has_service
from wrsn.strategies.fcm import FEATURES, POSITION, FeatureKeys
from wrsn.strategies.heads.rules import HeadRule
from wrsn.strategies.schedulers.collecting import Tour
from wrsn.strategies.schedulers.members import Members
from wrsn.strategies.schedulers.periodic import PeriodicStops, PeriodicTour
from wrsn.strategies.schedulers.plugin import KeyedFactory, PluginScheduler
from wrsn.strategies.schedulers.standing import Standing, StandingAtCenters
from wrsn.strategies.sleep import ALL_AWAKE
from wrsn.strategies.urgent import Urgent

NO_COLLECTION = "none"


def implied_scheduler(given: Mapping[str, Any], chosen: Mapping[str, Any], clusters: bool) -> dict[str, str]:
    """The scheduler that buffered collection needs, unless the keys `chosen` for this strategy name one.

    And where the strategy's preset makes `clusters`, the periodic tour goes to their stops.
    """
    if given["collect"] == Buffered.name and "scheduler" not in chosen:
        return {"scheduler": Tour.name}
    if clusters and given["scheduler"] == PeriodicTour.name:
        return {"scheduler": PeriodicStops.name}
    return {}


def collection_conflicts(given: Mapping[str, Any]) -> Iterator[Conflict]:
    """The keys that do not go with the strategy's collection.

    A node that is never visited sends nothing and lives longest, so only a tour may collect buffers.
    """
    if given["collect"] != NO_COLLECTION and given["awake"] != ALL_AWAKE:
        cause = "who must be awake depends on the sinks, and chargers that collect data are sinks that move"
        yield Conflict("awake", cause, "Set `awake: all`, or `collect: none`.")
    if given["collect"] != Buffered.name:
        return
    if given["scheduler"] != Tour.name:
        cause = f"buffered data needs a visit to every stop, and {given['scheduler']} does not promise that"
        yield Conflict("collect", cause, "Set `scheduler: tour`, or `collect: live` or `none`.")
    elif given["service"] == "members":
        cause = "buffered data is collected at the stops, and `service: members` leaves them"
        yield Conflict("collect", cause, "Set `service: center`, or `collect: live` or `none`.")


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


# Where no charger moves, the default scheduler gives way. Any other was asked for, and cannot be followed.
_GIVE_WAY = (Urgent, Standing, StandingAtCenters)


def implied_by_standing(given: Mapping[str, Any], scenario: Scenario, registry: Registry) -> dict[str, str]:
    fleet = scenario.fleet
    if fleet.moving or registry.choose(given)[0] not in _GIVE_WAY:
        return {}
    return {"scheduler": StandingAtCenters.name if fleet.placed_count else Standing.name}


def hardware_conflicts(
    name: str, given: Mapping[str, Any], scenario: Scenario, registry: Registry
) -> Iterator[Conflict]:
    """The chargers that the strategy's scheduler cannot drive.

    `name` is the strategy's, and `given` has its keys and defaults.
    """
    fleet, (scheduler, placement) = scenario.fleet, registry.choose(given)
    if not scheduler.charges:
        return
    key = "scheduler"
    if has_service(scheduler, placement) and given["service"] == "members":
        key = "service"
    who = f"'{name}'" if given[key] == name else f"'{name}' ({key}: {given[key]})"
    if not fleet.moving and scheduler not in (*_GIVE_WAY, PluginScheduler):
        cause = f"{who} sends chargers to places, and with `speed: 0` none can move"
        yield Conflict(key, cause, "Use kmeans, fcm or `scheduler: standing`, or add a charger that moves.")
        return
    if fleet.moving and issubclass(scheduler, Standing):
        yield Conflict(key, f"{who} drives no charger", "Set chargers.speed to 0, or use another scheduler.")
        return
    if fleet.placed_count and not (placement and placement.makes_clusters):
        cause = f"'{name}' forms no clusters, so it cannot place the standing chargers that have no depot"
        yield Conflict("method", cause, "Give those a depot, or use a strategy such as kmeans or fcm.")
    elif fleet.placed_count and placement and "clusters" not in placement.used_keys(given):
        cause = f"'{name}' finds its own number of clusters, and each standing charger needs one"
        yield Conflict("method", cause, "Give the chargers depots, or leave out the level of `cut`.")
    if not (fleet.moves_alike or scheduler.supports_mixed_fleet):
        cause = f"{who} needs the chargers that move to be alike, and at one depot"
        yield Conflict(key, cause, "Give one section of them, or use a strategy such as fcm or edf.")
    if not scheduler.supports_beams and any(kind.transfer_model().is_directional for kind in fleet.moving):
        cause = f"{who} counts on charging in all directions, and the beam has an `angle`"
        yield Conflict(key, cause, "Leave the angle out, or use a strategy such as fcm or edf.")
    if scheduler.needs_refills and any(kind.has_one_battery for kind in fleet.moving):
        cause = f"{who} plans with refills, and the chargers have `refill: never`"
        yield Conflict(key, cause, "Allow refills, or use a strategy such as fcm or edf.")
    if scheduler.needs_range and any(kind.transfer_model().serves_one for kind in fleet.moving):
        cause = f"{who} counts on charging all the nodes around a stop, and the chargers serve one at a time"
        yield Conflict(key, cause, "Use the preset periodic-tsp, which goes to the nodes.")
    has_standing = fleet.moving_count < fleet.count
    if has_standing and given["collect"] == Buffered.name:
        cause = f"'{name}' has every charger tour for buffered data, and one with `speed: 0` cannot"
        yield Conflict("collect", cause, "Set `collect: live` or `none`, or let all chargers move.")
    is_policy = isinstance(registry.schedulers.get(given["scheduler"]), KeyedFactory)
    if is_policy and (has_standing or not fleet.moves_alike):
        cause = "a policy chooses places for chargers that all move and are alike"
        yield Conflict("scheduler", cause, "Give one section of chargers, with a speed above 0.")


def hardware_warnings(
    name: str, given: Mapping[str, Any], scenario: Scenario, registry: Registry
) -> Iterator[Conflict]:
    """Warnings for a strategy that runs, but never uses some of the chargers' abilities."""
    fleet, (scheduler, placement) = scenario.fleet, registry.choose(given)
    if scheduler is Urgent and not (fleet.moving or fleet.placed_count):
        cause = f"every charger stands at its depot, so '{name}' places none"
        yield Conflict("method", cause, "Leave the depots out, or use a strategy with `scheduler: standing`.")
    parks = has_service(scheduler, placement) and scheduler is not Members and given["stop"] == "center"
    has_range = [kind.transfer_model().range > 0 for kind in fleet.moving]
    if parks and any(has_range) and not all(has_range):
        cause = f"'{name}' parks at centers, where a charger by contact reaches no node, and so is left idle"
        yield Conflict("stop", cause, "Set `stop: neediest`, or use a strategy such as edf.")


def unknown_transfers(scenario: Scenario, registry: Registry) -> Iterator[Problem]:
    for key, kind in scenario.fleet.by_key():
        if kind.has_plugin and (name := kind.transfer.model) not in registry.transfers:
            remedy = f"{suggest(name, registry.transfer_models)} A plug-in's is known with --plugin FILE."
            yield scenario.problem((*key, "transfer"), f"no transfer model is called {name!r}", remedy)


def feature_conflicts(
    keys: FeatureKeys, scenario: Scenario, registry: Registry, has_own_weights: bool
) -> Iterator[Conflict]:
    """Features that are unknown or could mean two things, and weights for features that are not in use."""
    table = scenario.network.nodes.table
    named = {POSITION, *FEATURES, *registry.features}
    weighted = list(keys.feature_weights) if isinstance(keys.feature_weights, dict) else []
    for name in dict.fromkeys([*keys.features, *weighted]):
        key = "features" if name in keys.features else "feature_weights"
        column = table.find(name) if table else None
        if name not in named and column is None:
            known = [*sorted(named), *(table.columns if table else ())]
            remedy = (
                f"{suggest(name, known)} A plug-in's features are known once it is loaded with --plugin FILE."
            )
            yield Conflict(key, f"no feature or column of the node file is called {name!r}", remedy)
        elif key == "feature_weights":
            if has_own_weights:  # a default may weigh features that only other strategies have
                yield Conflict(key, f"{name} is not a feature here", "Add it to features.")
        elif name not in named and table and column and column in table.faults:
            yield Conflict(key, f"{name} is not a number for every node", table.faults[column])
        elif name not in named and table and len(set(table.column(name))) == 1 < len(table.ids):
            yield Conflict(
                key, f"the column {name} is the same for every node", "Remove it from the features."
            )
        elif name in named - {POSITION, "energy", "traffic", "drain"} and table and column in table.unread:
            yield Conflict(
                key, f"{name} is both a feature and a column of the node file", "Rename the column."
            )
    if POSITION in weighted:
        yield Conflict("feature_weights", "position always has the weight 1", "Weigh the others against it.")
