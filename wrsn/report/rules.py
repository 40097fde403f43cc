"""A strategy in words, from the options that it ran with and never from its name."""

from collections.abc import Collection

from wrsn.experiment import Results
from wrsn.report.settings import Settings, listed

TUNABLES = {
    "fuzzifier": "fuzzifier",
    "feature_weights": "feature weight",
    "urgency_exponent": "urgency exponent",
}
_METHODS = {"hard": "hard c-means", "fuzzy": "fuzzy c-means", "equivalence": "fuzzy equivalence"}
_FEATURES = {"energy": "residual energy", "time_to_live": "time to live"}
_ORDERS = {
    "fcfs": "the oldest request first",
    "edf": "the least time to live first",
    "njnp": "the nearest first, with redirection on the way",
    "inma": "first the one whose service lets the fewest others die",
    "mts": "by a mix of their ranks in distance and time to live",
}
# The options that decide which sentence applies. The others only fill in its numbers.
_SHAPE = ("method", "scheduler", "service", "features", "weighting", "fleet")


def options_of(results: Results, name: str) -> Settings:
    """A strategy's options at every point of the sweep."""
    return Settings(
        entry.options for point in results.points for entry in point.entries if entry.name == name
    )


def placement(options: Settings, omit: Collection[str] = ()) -> str:
    """What is clustered and how, or "" for a strategy without clusters. `omit` names `TUNABLES`."""
    return options.either(lambda group: _placement(group, omit), "method", "features", "weighting")


def service(options: Settings) -> str:
    """Where the chargers go and in what order, as a clause that follows "chargers"."""
    return options.either(_service, *_SHAPE)


def describe(options: Settings) -> str:
    """Both, as one entry of a table."""
    text = "; ".join(filter(None, [placement(options), f"chargers {service(options)}"]))
    return text[0].upper() + text[1:]


def _placement(options: Settings, omit: Collection[str]) -> str:
    if not options.has("features"):
        return ""

    def aside(key: str) -> str:
        return f" ({TUNABLES[key]} {options.text(key)})" * (key not in omit)

    method, features = str(options.value("method")), options.value("features")
    text = _METHODS.get(method, f"the method {method}") + aside("fuzzifier") * (method == "fuzzy")
    if method == "equivalence":
        text += f" ({options.text('similarity')} similarity, cut: {options.text('cut').replace('_', ' ')})"
    text += f" on {listed(_FEATURES.get(feature, feature) for feature in features)}"
    text += aside("feature_weights") * (len(features) > 1)
    weighting = str(options.value("weighting"))
    text += f", weighted by {weighting}" * (weighting != "none")
    return text + aside("urgency_exponent") * (weighting == "urgency")


def _service(options: Settings) -> str:
    method, scheduler = options.value("method"), options.value("scheduler")
    asking = f"nodes that fall below {options.text('threshold', '%')} of capacity"
    filling = f"charging each to {options.text('charge_to', '%')}"
    stops = {"nodes": "the nodes themselves", "anywhere": "points that a linear program chooses"}.get(method)
    stops = stops or f"the centers of {_clusters(options)}"
    renewed = f"renewed at least every {options.text('recluster_every', 's')}"
    if options.value("service") == "members":
        text = (
            f"answer {asking} with a tour of their cluster's members that are below"
            f" {options.text('join_below', '%')}, {filling}"
        )
        if options.has("min_membership"):
            text += f" (a membership of {options.text('min_membership')} is enough to join)"
        text += f", with {_clusters(options)} {renewed}"
    elif scheduler in ("urgent", "planned"):
        text = (
            f"park at {stops}{f', {renewed},' * (method != 'nodes')} and serve the least time to live first"
        )
        text += ", for stays that a linear program sets" * (scheduler == "planned")
    elif scheduler in _ORDERS:
        text = f"visit {asking}, {_ORDERS[scheduler]}, {filling}"
    elif scheduler == "periodic-tsp":
        text = "repeat a short closed tour that gives each node what it uses in a cycle"
    elif scheduler == "none":
        text = "are not used"
    else:
        text = f"follow the scheduler {scheduler}" + f", given {stops}" * bool(method)
    if options.has("parameters"):
        text += f" ({options.text('parameters')})"
    return text + {"territory": ", each in its own territory"}.get(options.value("fleet"), "")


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
