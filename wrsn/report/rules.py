"""A strategy in words, from the options that it ran with and never from its name."""

from collections.abc import Collection

from wrsn.experiment import Results
from wrsn.report.settings import Settings, listed

# Numbers that a paragraph can give once for all strategies: their names and units.
TUNABLES = {
    "fuzzifier": ("fuzzifier", ""),
    "feature_weights": ("feature weight", ""),
    "urgency_exponent": ("urgency exponent", ""),
    "threshold": ("battery level at which a node asks", "%"),
    "charge_to": ("level that it is charged to", "%"),
    "join_below": ("level below which a member joins a tour", "%"),
    "min_membership": ("membership that lets a node count in a second cluster", ""),
}
_METHODS = {"hard": "hard c-means", "fuzzy": "fuzzy c-means", "equivalence": "fuzzy equivalence"}
_FEATURES = {"energy": "residual energy", "time_to_live": "time to live"}
_STOPS = {
    "center": "the centers of",
    "nearest_node": "the member nearest to the center in each of",
    "neediest": "the member with the least time to live in each of",
}
_ORDERS = {
    "fcfs": "oldest first",
    "edf": "by least time to live",
    "njnp": "nearest first, with redirection on the way",
    "inma": "so that the fewest other nodes die",
    "mts": "by a mix of ranks in distance and time to live",
}
# The options that decide which sentence applies. The others only fill in its numbers.
_SHAPE = ("method", "scheduler", "service", "stop", "features", "weighting", "fleet")


def options_of(results: Results, name: str) -> Settings:
    """A strategy's options at every point of the sweep."""
    return Settings(
        entry.options for point in results.points for entry in point.entries if entry.name == name
    )


def placement(options: Settings, omit: Collection[str] = ()) -> str:
    """What is clustered and how, or "" for a strategy without clusters. `omit` names `TUNABLES`."""
    return options.either(lambda group: _placement(group, omit), "method", "features", "weighting")


def service(options: Settings, omit: Collection[str] = ()) -> str:
    """Where the chargers go and in what order, as a clause that follows "chargers"."""
    return options.either(lambda group: _service(group, omit), *_SHAPE)


def describe(options: Settings) -> str:
    """Both, as one entry of a table."""
    text = "; ".join(filter(None, [placement(options), f"chargers {service(options)}"]))
    return text[0].upper() + text[1:]


def _aside(options: Settings, omit: Collection[str], *keys: str) -> str:
    """In parentheses, those of the tunables that the strategy uses."""
    given = [key for key in keys if key not in omit and options.values(key)[0] is not None]
    texts = [f"{TUNABLES[key][0]}: {options.text(key, TUNABLES[key][1])}" for key in given]
    return f" ({'; '.join(texts)})" if texts else ""


def _placement(options: Settings, omit: Collection[str]) -> str:
    if not options.has("features"):
        return ""
    method, weighting = str(options.value("method")), str(options.value("weighting"))
    text = _METHODS.get(method, f"the method {method}")
    if method == "equivalence":
        text += f" ({options.text('similarity')} similarity, cut: {options.text('cut').replace('_', ' ')})"
    text += f" on {listed(_FEATURES.get(feature, feature) for feature in options.value('features'))}"
    text += f", weighted by {weighting}" * (weighting != "none")
    return text + _aside(options, omit, "fuzzifier", "feature_weights", "urgency_exponent")


def _service(options: Settings, omit: Collection[str]) -> str:
    method, scheduler = options.value("method"), options.value("scheduler")
    stops = {"nodes": "the nodes themselves", "anywhere": "points that a linear program chooses"}.get(method)
    stops = stops or f"{_STOPS[options.value('stop') or 'center']} {_clusters(options)}"
    renewed = f"renewed at least every {options.text('recluster_every', 's')}"
    if options.value("service") == "members":
        text = "answer a request with a tour of that cluster's members that are low or would soon ask"
        text += f", with {_clusters(options)} {renewed}"
    elif scheduler in ("urgent", "planned"):
        text = (
            f"park at {stops}{f', {renewed},' * (method != 'nodes')} and serve the least time to live first"
        )
        text += ", for stays that a linear program sets" * (scheduler == "planned")
    elif scheduler in _ORDERS:
        text = f"serve requests {_ORDERS[scheduler]}"
    elif scheduler == "periodic-tsp":
        text = "repeat a short closed tour that gives each node what it uses in a cycle"
    elif scheduler == "none":
        text = "are not used"
    else:
        text = f"follow the scheduler {scheduler}" + f", given {stops}" * bool(method)
    if options.has("parameters"):
        text += f" ({options.text('parameters')})"
    text += {"territory": ", each in its own territory"}.get(options.value("fleet"), "")
    return text + _aside(options, omit, "threshold", "charge_to", "join_below", "min_membership")


def _clusters(options: Settings) -> str:
    def count(group: Settings) -> str:
        match group.value("clusters"):
            case None:
                return "the classes"
            case "cover":
                return "as many clusters as it takes to reach every node"
            case str(index):
                return f"as many clusters as the {index.replace('_', '-')} index picks"
        most = "up to " * (group.value("method") == "equivalence")
        return f"{most}{group.text('clusters')} cluster{'s' * (group.text('clusters') != '1')}"

    named = any(isinstance(value, str | None) for value in options.values("clusters"))
    return options.either(count, *["clusters"] * named).replace("; or ", " or ")
