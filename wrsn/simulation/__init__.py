"""The event-driven engine: a scenario, a strategy and a seed in, one `Run` out."""

from wrsn.network import Network, deploy
from wrsn.scenario import Scenario
from wrsn.simulation.engine import Engine
from wrsn.simulation.recording.run import Run
from wrsn.strategies import Strategy

__all__ = ["MODEL_VERSION", "Engine", "Run", "simulate"]

# Part of every stored run's identity. Raise it with any change that gives a scenario other numbers.
MODEL_VERSION = 4


def simulate(
    scenario: Scenario,
    strategy: Strategy,
    seed: int,
    network: Network | None = None,
    *,
    frames: bool = True,
    trace: bool = False,
) -> Run:
    """Runs one strategy on one seed.

    `network`, if given, is `deploy(scenario, seed)`, made once for several strategies.
    """
    network = network or deploy(scenario, seed)
    if strategy.routing:  # a network that its rule cannot connect is bad input, and no failure of the run
        network.link_graph(strategy.routing.model)
    engine = Engine(network, strategy, frames=frames, trace=trace)
    with engine.naming_failures():
        scheduler = strategy.scheduler(engine.views[0]) if engine.views else None
        for view in engine.decisions():
            assert scheduler is not None
            engine.act(scheduler.decide(view))
        run = engine.result()
        if scheduler:
            scheduler.finish(engine.views[0])
    return run
