"""A strategy in words, from the options that it ran with and never from its name."""

from collections.abc import Collection

from wrsn.common.declarations import declarations
from wrsn.common.wording import in_sentence
from wrsn.experiment import Results
from wrsn.network.collection import COLLECTIONS
from wrsn.report.labels.stored_keys import StoredKeys
from wrsn.strategies import StrategyKeys
from wrsn.strategies.config.registry import (
    heads_in_results,
    models_in_results,
    rule_in_results,
    sleep_in_results,
)
from wrsn.strategies.methods.clustered import Clustered

# Numbers that a paragraph can give once for all strategies: their names and units.
TUNABLES = {key: (in_sentence(title), unit) for key, title, unit in declarations(StrategyKeys) if title}


def options_of(results: Results, name: str) -> StoredKeys:
    """A strategy's options at every point of the sweep."""
    return StoredKeys(
        entry.options for point in results.points for entry in point.entries if entry.name == name
    )


def placement(options: StoredKeys, omit: Collection[str] = ()) -> str:
    """What is clustered and how, or "" for a strategy without clusters. `omit` names `TUNABLES`."""
    return options.either(lambda group: _placement(group, omit), *options.names())


def service(options: StoredKeys, omit: Collection[str] = ()) -> str:
    """Where the chargers go and in what order, as a clause that follows "chargers"."""
    return options.either(lambda group: _service(group, omit), *options.names())


def routing(options: StoredKeys, omit: Collection[str] = ()) -> str:
    """How data flows, or "" for a strategy that keeps to the scenario's routing with all nodes awake."""
    if not any(map(options.has, ("routing", "heads", "aggregate", "awake"))):
        return ""
    return options.either(lambda group: _data_path(group, omit), *options.names())


def collection(options: StoredKeys) -> str:
    """How chargers collect data, or "" if they do not."""
    if not options.has("collect"):
        return ""
    return options.either(_collection, "collect")


def describe(options: StoredKeys) -> str:
    """A strategy's placement, service, routing and collection, as one entry of a table."""
    text = "; ".join(
        filter(
            None, [routing(options), placement(options), f"chargers {service(options)}", collection(options)]
        )
    )
    return text[0].upper() + text[1:]


def definitions(options: StoredKeys) -> list[str]:
    """The sentences that explain the terms of its models."""
    return [
        sentence
        for variant in options.variants
        for model in (*models_in_results(variant), rule_in_results(variant))
        if model
        for sentence in model.definitions(StoredKeys([variant]))
    ]


def _data_path(options: StoredKeys, omit: Collection[str]) -> str:
    rule = heads_in_results(options.variants[0])[0]
    if rule is None:
        text = _routing(options, omit)
    else:
        text = rule.describe(options) + _aside(options, set(rule.Keys.model_fields) - set(omit))
        if options.value("routing") == "direct":
            text += ", with one hop to a head and one to a sink"
        elif options.value("routing"):
            text += f", and on the way to a head and on to a sink {_routing(options, omit)}"
    if options.value("aggregate") == "relays":
        text += ", and every relay on the way to a sink aggregates"
    if sleep := sleep_in_results(options.variants[0]):
        text += f", and {sleep.describe(options)}"
    return text


def _routing(options: StoredKeys, omit: Collection[str]) -> str:
    rule = rule_in_results(options.variants[0])
    if rule is None:
        return "data follows the network's own routes"
    if rule.ignores_range:
        return "each node sends straight to a sink, whatever the radio range"
    aside = _aside(options, set(rule.Keys.model_fields) - set(omit))
    return f"data follows routes of {rule.describe(options)}{aside}"


def _collection(options: StoredKeys) -> str:
    model = COLLECTIONS.get(options.value("collect"))
    return model.describe(options) if model else "chargers collect no data"


def _placement(options: StoredKeys, omit: Collection[str]) -> str:
    stops, for_heads = models_in_results(options.variants[0])[1], heads_in_results(options.variants[0])[1]
    if for_heads and not stops:
        assert issubclass(for_heads, Clustered)
        aside = _aside(options, set(for_heads.Keys.model_fields) - set(omit))
        made = f"{for_heads.describe_count(options)}, {for_heads.describe_renewal(options)}"
        return f"{for_heads.describe_clustering(options)}{aside}, for {made}"
    if stops is None or not stops.makes_clusters:
        return ""
    return stops.describe_clustering(options) + _aside(options, set(stops.Keys.model_fields) - set(omit))


def _service(options: StoredKeys, omit: Collection[str]) -> str:
    scheduler, stops = models_in_results(options.variants[0])
    said = {*omit, *(stops.Keys.model_fields if stops else ())}
    return scheduler.describe(options, stops) + _aside(options, set(scheduler.Keys.model_fields) - said)


def _aside(options: StoredKeys, keys: Collection[str]) -> str:
    """The values of those `tunables` that the strategy uses, in parentheses."""
    texts = [
        f"{title}: {options.text(key, unit)}"
        for key, (title, unit) in TUNABLES.items()
        if key in keys and options.value(key) is not None
    ]
    return f" ({'; '.join(texts)})" if texts else ""
