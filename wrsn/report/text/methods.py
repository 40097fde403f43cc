"""The methods paragraph: what was simulated and how it was compared, from the resolved scenario."""

from collections.abc import Mapping, Sequence

from wrsn.common.language import ENGLISH
from wrsn.common.scales import ROUNDS, Scale
from wrsn.common.wording import counted, in_sentence, listed
from wrsn.experiment import Results
from wrsn.experiment.results.key_words import key_name, spelled
from wrsn.experiment.storage.manifest import idle_everywhere, shared_round
from wrsn.models.routing.rules import ROUTING_RULES
from wrsn.models.traffic import TRAFFIC_PATTERNS
from wrsn.network.collection import COLLECTIONS
from wrsn.report.labels.stored_keys import StoredKeys
from wrsn.report.plotting.strategy_styles import StrategyStyle
from wrsn.report.selection import Selection
from wrsn.report.text import strategy_descriptions, surroundings
from wrsn.report.text.chargers import charger_sentences, kinds_of
from wrsn.report.text.tuning import tuning_sentences
from wrsn.scenario.parsing.document import keeps_load_factor
from wrsn.scenario.serialization import FROM_THE_FILE, without_keys

_LAYOUTS = {
    "uniform": "placed uniformly at random",
    "clustered": "placed at random in {groups} Gaussian groups",
    "grid": "placed on a grid",
    "corridor": "placed at random along a corridor",
    "ring": "placed at random in a ring",
}


def model_sentences(shown: Selection, styles: Mapping[str, StrategyStyle]) -> list[str]:
    """The sentences that describe the rules of today's model. They are stored with the runs."""
    settings = deciding_keys(shown.results)
    sentences = _network(settings, shown)
    if any(entry.charges for point in shown.results.points for entry in point.entries):
        sentences += charger_sentences(settings)
    sentences += _strategies(shown, styles)
    sentences += _collection(settings, shown, styles)
    ending = settings.either(lifetime, "lifetime")
    sentences.append(f"Lifetime is the time until {ending}, censored at {horizon(settings, shown.results)}")
    if set(settings.values("run_until")) == {"horizon"}:
        sentences.append("Runs go on after that, until the horizon")
    return list(filter(None, sentences))


def deciding_keys(results: Results) -> StoredKeys:
    """The scenario at every point of its sweep, without the keys that decided no run."""
    idle = idle_everywhere(results.points)
    return StoredKeys(without_keys(world, idle) for world in StoredKeys.of(results).variants)


def field(settings: StoredKeys) -> str:
    """The field's sides: "200 m × 200 m"."""
    sides = filter(None, settings.values("network.field"))
    return listed([" × ".join(spelled(side, "m") for side in pair) for pair in sides], "or")


def horizon(settings: StoredKeys, results: Results) -> str:
    if one_round := shared_round(results.points):
        rounds = Scale(ROUNDS, one_round)
        return listed((rounds.text(point.horizon, 6) for point in results.points), "or")
    return settings.text("horizon", "s")


def routing(settings: StoredKeys) -> str:
    """The words for what the routes minimize."""
    return ROUTING_RULES[settings.value("network.routing")].describe(settings.within("network"))


def lifetime(settings: StoredKeys) -> str:
    """The words for the event that ends a network's life."""
    match settings.value("lifetime"):
        case {"dead": share}:
            return f"{spelled(share, '%')} of the nodes are dead"
        case "coverage_lost":
            source = "a target's" if settings.has("network.targets") else "any node's"
            return f"{source} data no longer reaches a sink"
    return "the first node dies"


def _network(s: StoredKeys, shown: Selection) -> list[str]:
    version = shown.results.versions.get("wrsn", "")
    nodes = s.either(_nodes, "network.nodes.layout", "network.nodes.file")
    capacity = s.text("network.battery.capacity", "J", "what the file gives")
    initial = s.text("network.battery.initial", "J", "given by the file")
    death = f"A node dies at {s.text('network.battery.floor', 'J')}"
    if s.has("network.battery.revive_at"):
        death += f" and revives when charged to {s.text('network.battery.revive_at', 'J', 'never')}"
    elif "network.battery.revive_at" not in idle_everywhere(shown.results.points):
        death += " and stays dead"
    sensing = ""
    if s.has("network.targets"):
        node = "node that is awake and" if _any_strategy_has(shown, "awake") else "live node"
        sensing = f"Every {node} within {s.text('network.targets.sensing_range', 'm')} of a target reports it"
    return [
        f"We used {f'wrsn {version}'.strip()}, an event-driven simulator, on {nodes}",
        _connected(s),
        _obstacles(s),
        f"Each battery holds {capacity}, and its initial energy is {initial}",
        _advanced(s),
        death,
        sensing,
        *_rates(s, shown.results),
        *(_pattern(s, name) for name in TRAFFIC_PATTERNS),
        *_routes(s, shown),
        *_drains(s),
        *surroundings.harvest(s),
        _aggregation(s, shown),
        _sleep(s, shown),
        *surroundings.loss(s),
    ]


def _connected(s: StoredKeys) -> str:
    if set(s.values("network.allow_disconnected")) != {False}:
        return ""
    return "Where data is relayed, a layout is drawn again until every node has a path to a sink"


def _obstacles(s: StoredKeys) -> str:
    counts = [len(polygons or ()) for polygons in s.values("network.obstacles")]
    if not any(counts):
        return ""
    number = (
        counted(counts[0], "obstacle")
        if len(set(counts)) == 1
        else f"{listed(map(str, counts), 'or')} obstacles"
    )
    sentences = [f"The field has {number}, which chargers on the ground pass by the shortest way around"]
    if any(any(kind.values("hover")) for kind in kinds_of(s)):
        sentences.append("Drones fly over obstacles")
    if s.has("network.nodes.layout"):
        sentences.append("No node is placed inside an obstacle")
    return ". ".join([*sentences, "Obstacles do not block data"])


def _rates(s: StoredKeys, results: Results) -> list[str]:
    if "network.traffic.rate" in idle_everywhere(results.points):
        return []
    source = "target's" if s.has("network.targets") else "node's"
    rate, kept = s.text("network.traffic.rate", "bit/s", "given by the file"), ""
    if s.has("network.traffic.load"):
        rate += (
            ", times a factor for each network that makes its total drain at the start"
            f" {s.text('network.traffic.load', '%', 'any share')} of the chargers' combined peak power of"
            f" {listed((spelled(watts, 'W') for watts in s.values('load_power') if watts), 'or')}"
        )
        kept = _kept_factor(s, results)
    if any(scale not in (None, 1) for scale in s.values("network.traffic.scale")):
        rate += f", times {s.text('network.traffic.scale')}"
    return [f"A {source} data rate is {rate}", kept]


def _kept_factor(s: StoredKeys, results: Results) -> str:
    """Says at which values of the swept keys the load holds, where the others keep its factor."""
    keys = list(filter(keeps_load_factor, results.swept))
    if not keys:
        return ""
    sentence = f"That factor stays the same as {listed(in_sentence(key_name(key)) for key in keys)} varies"
    if len(keys) > 1:
        sentence = sentence.removesuffix("varies") + "vary"
    # The chargers count only by their power, which is given already.
    written = StoredKeys(
        {"network": one.get("load_basis", one["network"])} for one in StoredKeys.of(results).variants
    )
    values = [
        f"{in_sentence(key_name(key))} at {written.text(key, results.swept[key], 'none')}"
        for key in keys
        if key.startswith("network.")
    ]
    return f"{sentence}. It is found with {listed(values)}" if values else sentence


def _drains(s: StoredKeys) -> list[str]:
    drains, radios = s.values("network.drain"), "Radios follow the first-order energy model"
    if all(drain is None for drain in drains):
        return [radios]
    fixed = listed((spelled(drain, "W") for drain in drains if drain is not None), "or")
    fixed = fixed.replace(FROM_THE_FILE, "given by the node file")
    if None in drains:
        return [f"{radios}, except where a node's drain is fixed. It is then {fixed}, whatever it carries"]
    chooses_routes = s.has("network.radio.transmit") or s.has("network.radio.free_space")
    return [
        f"Whatever it carries, a node's drain is {fixed}",
        "The first-order energy model of the radio serves only to choose routes" if chooses_routes else "",
    ]


def _advanced(s: StoredKeys) -> str:
    if not s.has("network.battery.advanced"):
        return ""
    share, factor = (s.text(f"network.battery.advanced.{key}", unset="none") for key in ("share", "factor"))
    return f"A random {share} of the nodes have {factor} times that capacity and energy"


def _sleep(s: StoredKeys, shown: Selection) -> str:
    if not _any_strategy_has(shown, "awake"):
        return ""
    text = f"A node that sleeps neither senses nor relays, and uses {s.text('network.radio.sleep', 'W')}"
    if s.has("network.radio.idle"):
        text += f", where one that is awake and idle uses {s.text('network.radio.idle', 'W')}"
    return text


def _aggregation(s: StoredKeys, shown: Selection) -> str:
    if not _any_strategy_has(shown, "heads", "aggregate"):
        return ""
    output = s.either(_aggregated, "network.aggregation.output")
    cost = s.text("network.aggregation.cost", "J/bit", "nothing")
    return (
        f"A node that aggregates pays {cost} for what it gathers, its own data included, and sends {output}"
    )


def _aggregated(s: StoredKeys) -> str:
    output = s.value("network.aggregation.output")
    return "at the rate of its fastest input" if output == "max" else f"{output or 'all'} of it"


def _any_strategy_has(shown: Selection, *keys: str) -> bool:
    options = [strategy_descriptions.options_of(shown.results, name) for name in shown.strategies]
    return any(each.has(key) for each in options for key in keys)


def _nodes(s: StoredKeys) -> str:
    if s.has("network.nodes.file"):
        return f"the nodes listed in {s.value('network.nodes.file')}"
    how = _LAYOUTS.get(s.value("network.nodes.layout"), "placed").format(
        groups=s.text("network.nodes.groups")
    )
    return f"{s.text('network.nodes.count')} nodes {how} in a field of {field(s)}"


def _routes(s: StoredKeys, shown: Selection) -> list[str]:
    reach = f"The radio range is {s.text('network.radio.range', 'm')}" if s.has("network.radio.range") else ""
    if not s.has("network.routing"):
        return [reach]
    overruled = _any_strategy_has(shown, "routing", "heads", "collect")
    start = "Unless a strategy sends it another way, data flows" if overruled else "Data flows"
    if all(ROUTING_RULES[rule].ignores_range for rule in s.values("network.routing")):
        return [f"{start} straight to a sink" if overruled else "Each node sends straight to a sink", reach]
    return [
        f"{start} to a sink along routes of {s.either(routing, 'network.routing')}",
        f"{reach}, and routes are rebuilt when a node dies" if reach else "",
    ]


def _pattern(s: StoredKeys, name: str) -> str:
    """The sentence on a traffic pattern, from the sweep points that use it.

    A list of steps gets one for each length.
    """
    keys = StoredKeys(variant for variant in s.within("network.traffic").variants if variant.get(name))
    is_list = any(isinstance(value, list) for value in keys.values(name))
    return keys.either(TRAFFIC_PATTERNS[name].describe, *([name] if is_list else []))


def _strategies(shown: Selection, styles: Mapping[str, StrategyStyle]) -> list[str]:
    """The sentences on the strategies.

    Strategies that serve nodes alike share a sentence, and a number that all agree on is given once.
    """
    options = {name: strategy_descriptions.options_of(shown.results, name) for name in shown.strategies}
    used = {
        key: {each.text(key, unit) for each in options.values()} - {"unset"}
        for key, (_, unit) in strategy_descriptions.TUNABLES.items()
    }
    shared = {key: texts.pop() for key, texts in used.items() if len(texts) == 1}
    services: dict[str, list[str]] = {}
    placements: dict[str, list[str]] = {}
    routings: dict[str, list[str]] = {}
    idle = []
    for name, each in options.items():
        if how := strategy_descriptions.routing(each, omit=shared):
            routings.setdefault(how, []).append(styles[name].label)
        if how := strategy_descriptions.placement(each, omit=shared):
            placements.setdefault(how, []).append(styles[name].label)
        if not any(
            entry.charges for point in shown.results.points for entry in point.entries if entry.name == name
        ):
            idle.append(name)
            continue
        services.setdefault(strategy_descriptions.service(each, omit=shared), []).append(styles[name].label)
    uses = [
        f"{listed(labels)} {'uses' if len(labels) == 1 else 'use'} {how}"
        for how, labels in placements.items()
    ]
    numbers = [f"the {strategy_descriptions.TUNABLES[key][0]} is {text}" for key, text in shared.items()]
    return [
        *(f"Under {listed(labels)}, {how}" for how, labels in routings.items()),
        *(f"Under {listed(labels)}, chargers {how}" for how, labels in services.items()),
        _without_chargers(idle, options, styles) if idle and services else "",
        f"To form clusters, {'; '.join(uses)}" if uses else "",
        *dict.fromkeys(
            sentence for each in options.values() for sentence in strategy_descriptions.definitions(each)
        ),
        f"Where they apply, {listed(numbers)}" if numbers else "",
    ]


def _without_chargers(
    names: list[str], options: Mapping[str, StoredKeys], styles: Mapping[str, StrategyStyle]
) -> str:
    if not any(strategy_descriptions.routing(options[name]) for name in names):
        return "A network without chargers is the control"
    return f"Under {listed(styles[name].label for name in names)}, there are no chargers"


def _collection(s: StoredKeys, shown: Selection, styles: Mapping[str, StrategyStyle]) -> list[str]:
    """How chargers collect data, and then what the ways that are used need to have said of the network."""
    ways: dict[str, list[str]] = {}
    names = []
    for name in shown.strategies:
        options = strategy_descriptions.options_of(shown.results, name)
        if how := strategy_descriptions.collection(options):
            ways.setdefault(how, []).append(styles[name].label)
            names += options.values("collect")
    used = [model for name, model in COLLECTIONS.items() if name in names]
    return [
        *(f"Under {listed(labels)}, {how}" for how, labels in ways.items()),
        *(sentence for model in used for sentence in model.definitions(s.within("network"))),
    ]


def comparison_sentences(
    shown: Selection, styles: Mapping[str, StrategyStyle], metrics: Sequence[str]
) -> list[str]:
    """The sentences on the sweep, the seeds and the statistics. They hold for the runs of any model."""
    results, seeds = shown.results, len(shown.results.seeds)
    varied = [
        f"{in_sentence(key_name(key))} ({'; '.join(shown.text(key, value) for value in shown.values(key))})"
        for key in results.swept
    ]
    compared, runs = len(results.strategies) > 1, ENGLISH.seeds(results.comparison["runs"])
    sentences = []
    if len(varied) > 1:
        sentences.append(f"We varied {listed(varied)} in all combinations")
    elif varied:
        sentences.append(f"We varied {varied[0]}")
    sentences += tuning_sentences(shown, styles)
    design = f"Each {'combination' if varied else 'strategy'} was run with {runs}"
    if compared:
        design += ", and for a given seed all strategies met the same network"
    sentences.append(design)
    if isinstance(results.scenario["network"]["nodes"].get("file"), list):
        sentences.append("Each seed used a different node file")
    if not compared or seeds == 1:
        return sentences
    baseline = styles[shown.baseline].label
    sentences.append(
        f"Ratios to {baseline} are geometric means of the paired ratios,"
        " with Student's 95 % intervals on their logarithms"
    )
    if metrics:
        titles = listed(in_sentence(results.about(metric).title) for metric in metrics)
        sentences.append(
            f"For {titles} we give the mean paired difference from {baseline}, with Student's 95 % interval"
            " and a paired test, corrected by Holm's method over the strategies"
        )
    return sentences
