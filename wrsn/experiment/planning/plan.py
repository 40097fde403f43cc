"""The plan of a campaign: every sweep point and strategy, validated, with the keys of its runs."""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from wrsn.analysis.bound import terms_of
from wrsn.common.wording import listed
from wrsn.errors import InputError, Problem, suggest
from wrsn.experiment.execution.search import fleet_strategies
from wrsn.experiment.planning import sweep
from wrsn.experiment.planning.idle_keys import deciding_keys, idle_keys_of_all
from wrsn.experiment.plugins.discovery import Plugins
from wrsn.experiment.plugins.fingerprint import fingerprint
from wrsn.experiment.plugins.packing import pack
from wrsn.experiment.storage.manifest import Entry, Manifest, SweepPoint, idle_everywhere
from wrsn.network import deploy
from wrsn.scenario import Scenario
from wrsn.simulation import MODEL_VERSION
from wrsn.simulation.recording.catalog import BOUND_METRICS
from wrsn.simulation.recording.plugin_metrics import Measure
from wrsn.strategies import Registry, Strategy, resolve_all

_MOST_PROBLEMS = 20


@dataclass(frozen=True)
class Plan:
    """All that a campaign has to do.

    `scenarios`, `strategies` and `manifest.points` each have an item for every sweep point.
    """

    scenario: Scenario
    registry: Registry
    scenarios: list[Scenario]
    strategies: list[list[Strategy]]
    manifest: Manifest
    model_version: int
    measures: dict[str, Measure] = field(default_factory=dict)  # the user's own metrics

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The scenario's file, and the node and target files of all its points."""
        return tuple({path for point in (self.scenario, *self.scenarios) for path in point.inputs()})

    @property
    def warnings(self) -> list[Problem]:
        """What is easy to misread in the results of any sweep point."""
        doubts = [
            doubt
            for point in self.strategies
            for one in point
            for doubt in one.warnings
            if doubt not in (*one.ignored_keys, *one.idle_keys)
        ]
        ignored = sweep.at_every_point([[one.ignored_keys for one in point] for point in self.strategies])
        return list(dict.fromkeys([*doubts, *ignored]))

    def check_networks(self, seeds: Sequence[Collection[int]] | None = None) -> None:
        """Deploys each point's network for all seeds, or for the `seeds` given for that point."""
        checked = set()
        for index, scenario in enumerate(self.scenarios):
            rules = {strategy.routing.model for strategy in self.strategies[index] if strategy.routing}
            collecting = [strategy for strategy in self.strategies[index] if strategy.collection]
            collectors = frozenset((strategy.collection, scenario.fleet.count) for strategy in collecting)
            world = scenario.identity()
            network = _digest(world["network"], world.get("load_power")), frozenset(rules), collectors
            for seed in self.manifest.seeds if seeds is None else sorted(seeds[index]):
                if (network, seed) not in checked:
                    deployed = deploy(scenario, seed)
                    for rule in rules:  # one may need links that the scenario's own does not
                        deployed.link_graph(rule)
                    for strategy in collecting:
                        if problem := strategy.problem_with(deployed):
                            raise InputError(problem)
                    checked.add((network, seed))

    def resolved_files(self) -> dict[str, bytes]:
        """resolved.yaml and its copies. An option that varies along the sweep stays as it was given."""
        written = {
            name: {**(own or {}), **sweep.shared([point[index].written() for point in self.strategies])}
            for index, (name, own) in enumerate(self.scenario.strategies.items())
        }
        for name, own in self.scenario.strategies.items():
            if "from" in own:  # it may name a strategy whose keys are swept
                written[name]["from"] = own["from"]
        return self.scenario.resolved_files(written)


def make_plan(scenario: Scenario, plugins: Plugins | None = None) -> Plan:
    """Validates every sweep point and strategy, and reports their problems together."""
    plugins = plugins or Plugins()
    scenario = scenario.with_transfers(plugins.registry.transfers)
    scenarios, strategies, values = [], [], []
    problems: dict[Problem, None] = {}
    for changes in sweep.combinations(scenario):
        try:
            scenarios.append(point := scenario.at_sweep_point(changes))
            strategies.append(resolve_all(point, plugins.registry))
            values.append({key: sweep.cell(point, key, raw) for key, raw in changes.items()})
        except InputError as error:
            problems |= dict.fromkeys(error.problems)
            if len(problems) >= _MOST_PROBLEMS:
                break
    if problems:
        raise InputError(*problems)
    sweep.check_own_keys(strategies)
    for strategy in strategies[0]:
        if strategy.code or plugins.metrics:
            pack(scenarios[0], strategy, plugins.measures)  # refuses code that cannot reach a worker

    points = _points(scenarios, strategies, values, plugins)
    if scenario.sweep:
        runs = [
            _digest([(deciding_keys(point, one), _beyond_options(one)) for one in resolved])
            for point, resolved in zip(scenarios, strategies, strict=True)
        ]
        sweep.check_effect(scenario, values, runs, idle_everywhere(points))
    described = {
        name: sweep.shared([_described(point[index]) for point in strategies])
        for index, name in enumerate(scenario.strategies)
    }
    resolved = scenario.resolved() | {"strategies": described, "baseline": points[0].baseline}
    swept = {key: sweep.unit(key) for key in scenario.sweep}
    own_metrics = {name: metric.info(name) for name, metric in plugins.metrics.items()}
    manifest = Manifest(
        scenario.name, resolved, list(scenario.seeds), scenario.bound, swept, points, own_metrics=own_metrics
    )
    every = [one for point in strategies for one in point]
    features = {name for one in every for name in one.options.get("features", ())}
    by_plugins = any(one.columns_digest and one.code for one in every)
    unread = dict.fromkeys(line for point in scenarios for line in point.unread_columns(features, by_plugins))
    manifest = replace(manifest, warnings=list(unread))
    check_metrics(scenario, manifest)
    return Plan(scenario, plugins.registry, scenarios, strategies, manifest, MODEL_VERSION, plugins.measures)


def _points(
    scenarios: list[Scenario],
    strategies: list[list[Strategy]],
    values: list[dict[str, Any]],
    plugins: Plugins,
) -> list[SweepPoint]:
    identities: dict[int, list[str]] = {}

    def identity(strategy: Strategy) -> list[object]:
        for code in strategy.code:
            if id(code) not in identities:
                identities[id(code)] = plugins.identity(code)
        return [
            strategy.options,
            [identities[id(code)] for code in strategy.code],
            *_beyond_options(strategy),
        ]

    first = next((strategy for strategy in strategies[0] if strategy.charges), strategies[0][0])
    measured = {name: plugins.identity(measure) for name, measure in plugins.measures.items()}
    points = []
    for scenario, resolved, swept in zip(scenarios, strategies, values, strict=True):
        world = scenario.identity()
        point_key, entries = _digest(MODEL_VERSION, world), []
        try:
            searched = fleet_strategies(scenario, plugins.registry)
        except InputError:  # a key that only a fleet uses is refused when a search needs it
            searched = {}
        for strategy, bound in zip(resolved, _bounds(scenario, resolved, point_key), strict=True):
            key, fleet_key = _digest(point_key, *identity(strategy)), ""
            if fleet := searched.get(strategy.name):
                fleet_key = _digest(point_key, identity(fleet.alone), identity(fleet))
            entry = Entry(strategy.name, key, strategy.charges, strategy.options, fleet_key, *bound)
            if measured:  # a metric needs the whole run, of which the store keeps only a part
                columns = filter(None, [scenario.digest_of_further_columns()])
                entry = replace(entry, key=_digest(key, measured, *columns), traffic_key=key)
            entries.append(entry)
        baseline = scenario.baseline or first.name
        idle = sorted(idle_keys_of_all(scenario, resolved))
        points.append(SweepPoint(swept, point_key, scenario.horizon, baseline, entries, world, idle))
    return points


def _beyond_options(strategy: Strategy) -> list[object]:
    """What decides a strategy's runs, and its options as JSON do not tell apart.

    In JSON, infinity is the same as None, and the key 1 the same as "1". A plug-in's parameters differ by
    them.
    """
    parameters = strategy.written().get("parameters")
    return list(filter(None, [parameters and fingerprint(parameters), strategy.columns_digest]))


def _bounds(scenario: Scenario, strategies: list[Strategy], point_key: str) -> list[tuple[str, str]]:
    """The key and the name of each strategy's bound. Where all share one, it is plainly "bound"."""
    own, each = terms_of(scenario), [terms_of(scenario, strategy) for strategy in strategies]
    shared = all(terms == each[0] for terms in each)
    bounds = []
    for terms in each:
        key = point_key if terms == own else _digest(point_key, "bound", asdict(terms))
        name = f"bound, {terms.words}"
        if terms.obstacle:  # several may be unknown, each for a reason of its own
            sharing = [one.name for one, theirs in zip(strategies, each, strict=True) if theirs == terms]
            name += f" for {listed(sharing)}"
        bounds.append((key, "bound" if shared else name))
    return bounds


def _described(strategy: Strategy) -> dict[str, Any]:
    preset = strategy.written().get("from")
    return {"from": preset, **strategy.options} if preset else strategy.options


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def check_metrics(scenario: Scenario, manifest: Manifest) -> None:
    """Refuses a name under `metrics` that will be no column of runs.csv."""
    known, problems = manifest.metrics, []
    for name in scenario.metrics:
        if name in known:
            continue
        remedy = suggest(name, known)
        if name in BOUND_METRICS:
            remedy = "It is one with `bound: true`."
        elif not remedy.startswith("Did you mean"):
            remedy += " For a metric of your own, load its plug-in."
        problems.append(scenario.problem("metrics", f"'{name}' is not a metric", remedy))
    if problems:
        raise InputError(*problems)
