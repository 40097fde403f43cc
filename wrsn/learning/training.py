"""Training the policy of the `learned` preset."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from wrsn import simulation
from wrsn.common.arrays import Floats, seconds_to_use
from wrsn.common.files import Folder
from wrsn.errors import InputError, whole_number
from wrsn.experiment.execution.tasks import one_thread
from wrsn.experiment.plugins.discovery import load_plugins
from wrsn.experiment.plugins.outside_state import seeded_globals
from wrsn.experiment.plugins.packing import pack, unpacked
from wrsn.learning.episodes import with_one_strategy
from wrsn.learning.options import training_seed
from wrsn.network import Network, deploy
from wrsn.readers import csv_bytes
from wrsn.scenario import Scenario, ScenarioLike, as_scenario
from wrsn.strategies import Registry, resolve
from wrsn.strategies.schedulers.candidates import USUAL_DOSE

if TYPE_CHECKING:
    import pandas as pd

    from wrsn.report import Plot

# The other features are the same for every candidate that is allowed, so no weight on them has an effect.
WEIGHTED = ("charge", "drain", "time_to_live", "urgency", "distance", "beam_urgency")
# The learning curve is measured on this many networks, the same throughout and never used for a fit.
CURVE_NETWORKS = 5
_FIGURE_FORMATS = ("pdf", "png")
_SHORTEST_LIFE = 1e-9  # seconds, so that a network that is dead at once has a logarithm


@dataclass(frozen=True, eq=False)
class Training:
    """What `train` found.

    Attributes:
        policy: the best policy, as the `learned` preset takes it.
        curve: the learning curve, with a row for each generation from 0.
    """

    policy: dict[str, Any]
    curve: "pd.DataFrame" = field(repr=False)
    _inputs: tuple[Path, ...] = field(repr=False)

    def plot(self) -> "Plot":
        """The learning curve."""
        from wrsn.report.figures.learning_curve import learning_curve

        return learning_curve(self.curve, CURVE_NETWORKS)

    def save(self, path: str | PathLike[str]) -> list[Path]:
        """Writes the policy as JSON, and beside it the learning curve and its numbers."""
        folder, names = policy_files(Path(path), self._inputs)
        figures = self.plot().files("curve", _FIGURE_FORMATS).values()
        policy = f"{json.dumps(self.policy, indent=2)}\n".encode()
        folder.write(dict(zip(names, [policy, csv_bytes(self.curve), *figures], strict=True)))
        return [folder.path / name for name in names]


def policy_files(path: Path, inputs: tuple[Path, ...]) -> tuple[Folder, list[str]]:
    """Where a policy and its curve are written, and under which names."""
    curves = [f"{path.stem}-curve.{format}" for format in ("csv", *_FIGURE_FORMATS)]
    return Folder(path.parent, "policies", inputs), [path.name, *curves]


def train(
    scenario: ScenarioLike,
    strategy: str = "learned",
    seed: int = 0,
    *,
    generations: int = 6,
    population: int = 12,
    networks: int = 2,
    plugins: Iterable[str | PathLike[str]] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Training:
    """Trains a policy by the cross-entropy method, in this process. The same arguments give the same policy.

    Args:
        scenario: a path, a mapping or a loaded scenario. Its seeds and its sweep play no part.
        strategy: the learned strategy whose other keys, such as `method` or `routing`, apply.
        seed: decides the networks and the candidates.
        generations: rounds of drawing candidates and keeping the best.
        population: candidates in each generation.
        networks: new networks in each generation, on which all its candidates are tried.
        plugins: Python files that the strategy needs.
        progress: is told the runs done, and how many there will be.

    Returns:
        The policy and its learning curve.

    Examples:
        >>> import wrsn
        >>> scenario = {"horizon": "3 d", "network": {"nodes": {"count": 100}, "traffic": {"scale": 20}}}
        >>> len(wrsn.learning.train(scenario, generations=1, population=4, networks=1).curve)
        2
    """
    import pandas as pd

    generations = whole_number(generations, "generations", least=1)
    population = whole_number(population, "population", least=4)
    networks = whole_number(networks, "networks", least=1)
    rng = np.random.default_rng(whole_number(seed, "seed", least=0))
    scenario = as_scenario(scenario)
    total = generations * population * networks + (generations + 1) * CURVE_NETWORKS
    registry = load_plugins(plugins).registry
    trials = _Trials(scenario.with_transfers(registry.transfers), strategy, registry, total, progress)

    search = CrossEntropy(len(WEIGHTED) + 1, rng)
    fixed = trials.new_networks(CURVE_NETWORKS, rng)
    means, scores, rows = [], [], []
    with one_thread():
        for generation in range(generations + 1):
            if generation:
                batch, candidates = trials.new_networks(networks, rng), search.draw(population)
                search.fit(candidates, np.array([_score(trials.runs(one, batch)) for one in candidates]))
            runs = trials.runs(search.mean, fixed)
            means.append(search.mean)
            scores.append(_score(runs))
            rows.append(
                {"generation": generation, "runs": generation * population * networks, **_point(runs)}
            )

    best = max(range(len(scores)), key=lambda generation: (scores[generation], generation))
    curve = pd.DataFrame(rows).assign(kept=np.arange(len(rows)) == best)
    return Training(_policy(means[best]), curve, scenario.inputs())


class _Trials:
    """Runs candidates as the strategy that they are trained for."""

    def __init__(
        self,
        scenario: Scenario,
        name: str,
        registry: Registry,
        total: int,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self._name, self._registry = name, registry
        # Its policy file need not exist yet.
        self._keys = {
            key: value for key, value in scenario.strategies.get(name, {}).items() if key != "policy"
        }
        self._progress, self._done, self._total = progress, 0, total
        self._scenario = with_one_strategy(scenario, name, self._keys)
        probe = self._scenario.with_changes({"strategy_defaults.policy": {"weights": {}}})
        strategy = resolve(probe, name, registry)
        if "policy" not in strategy.options:
            remedy = "Name a strategy that has `from: learned` or `scheduler: learned`."
            raise InputError(scenario.problem(("strategies", name), f"'{name}' takes no policy", remedy))

    def new_networks(self, count: int, rng: np.random.Generator) -> list[Network]:
        return [deploy(self._scenario, training_seed(rng)) for _ in range(count)]

    def runs(self, candidate: Floats, networks: list[Network]) -> list[simulation.Run]:
        scenario = with_one_strategy(self._scenario, self._name, {**self._keys, "policy": _policy(candidate)})
        packed, runs = pack(scenario, resolve(scenario, self._name, self._registry)), []
        for network in networks:
            with unpacked(packed) as (_, fresh, _), seeded_globals(network.seed):
                assert fresh is not None
                runs.append(simulation.simulate(scenario, fresh, network.seed, network, frames=False))
            self._done += 1
            if self._progress:
                self._progress(self._done, self._total)
        return runs


def _policy(candidate: Floats) -> dict[str, Any]:
    """The policy that a candidate's numbers stand for.

    The last number is the logarithm of the stay over the usual one. Rounding keeps the file readable.
    """
    *weights, stretch = candidate.tolist()
    dose = min(USUAL_DOSE * math.exp(max(stretch, 0.0)), 1.0)
    return {
        "weights": {name: round(weight, 4) for name, weight in zip(WEIGHTED, weights, strict=True)},
        "stay": f"{100 * dose:.3g} %",
    }


def _score(runs: list[simulation.Run]) -> float:
    """The mean logarithm of the lifetime. A survivor also gets the least time to live that it ends with."""
    seconds = []
    for run in runs:
        nodes, lifetime = run.arrays["nodes"], run.summary["lifetime_s"]
        if run.summary["censored"]:
            usable = nodes["final_j"] - run.arrays["site"]["floor_j"]
            lifetime += min(float(seconds_to_use(usable, nodes["initial_drain_w"]).min()), lifetime)
        seconds.append(lifetime)
    return _mean_logarithm(seconds)


def _point(runs: list[simulation.Run]) -> dict[str, Any]:
    return {
        "lifetime_s": math.exp(_mean_logarithm([run.summary["lifetime_s"] for run in runs])),
        "censored_runs": sum(run.summary["censored"] for run in runs),
    }


def _mean_logarithm(seconds: list[float]) -> float:
    return float(np.log(np.maximum(seconds, _SHORTEST_LIFE)).mean())


# The share of each generation that the next is fitted to.
ELITE_SHARE = 0.25
# Added to the spread in each generation, which a few elites would otherwise shrink to nothing too soon.
EXTRA_SPREAD = 0.1


class CrossEntropy:
    """The cross-entropy method's distribution over candidates. It starts as the standard normal one."""

    def __init__(self, dimensions: int, rng: np.random.Generator) -> None:
        self.mean, self._spread = np.zeros(dimensions), np.ones(dimensions)
        self._rng = rng

    def draw(self, count: int) -> Floats:
        return self.mean + self._spread * self._rng.standard_normal((count, len(self.mean)))

    def fit(self, candidates: Floats, scores: Floats) -> None:
        """Fits the distribution to the candidates with the highest scores."""
        count = max(2, round(ELITE_SHARE * len(candidates)))
        elites = candidates[np.argsort(-scores, kind="stable")[:count]]
        self.mean, self._spread = elites.mean(axis=0), elites.std(axis=0) + EXTRA_SPREAD
