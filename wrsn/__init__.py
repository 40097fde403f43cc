"""An exact, event-driven simulator for wireless rechargeable sensor networks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wrsn.api import load, run, simulate, sustain, tune
    from wrsn.errors import InputError, RunError
    from wrsn.experiment import Results, open_results
    from wrsn.experiment.tuning.outcome import Tuning
    from wrsn.scenario import Scenario
    from wrsn.simulation import Run
    from wrsn.simulation.recording.plugin_metrics import Metric
    from wrsn.strategies import Charge, Itinerary, Move, Refill, Until, View, Visit, Wait
    from wrsn.strategies.mamdani import Mamdani
    from wrsn.strategies.schedulers.tours import tour

__all__ = [
    "Charge",
    "InputError",
    "Itinerary",
    "Mamdani",
    "Metric",
    "Move",
    "Refill",
    "Results",
    "Run",
    "RunError",
    "Scenario",
    "Tuning",
    "Until",
    "View",
    "Visit",
    "Wait",
    "load",
    "open_results",
    "run",
    "simulate",
    "sustain",
    "tour",
    "tune",
]

# Names load on first use, so that `wrsn --help` and `wrsn.clustering` do not pay for the simulator.
_HOMES = {
    "api": ("load", "run", "simulate", "sustain", "tune"),
    "errors": ("InputError", "RunError"),
    "experiment": ("Results", "open_results"),
    "experiment.tuning.outcome": ("Tuning",),
    "scenario": ("Scenario",),
    "simulation": ("Run",),
    "simulation.recording.plugin_metrics": ("Metric",),
    "strategies": ("Charge", "Itinerary", "Move", "Refill", "Until", "View", "Visit", "Wait"),
    "strategies.mamdani": ("Mamdani",),
    "strategies.schedulers.tours": ("tour",),
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("wrsn")
    if name in ("analysis", "clustering", "learning", "report"):
        return import_module(f"wrsn.{name}")
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"wrsn.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'wrsn' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
