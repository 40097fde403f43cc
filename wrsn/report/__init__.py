"""Figures, tables, the HTML report and the replay, all drawn from stored results.

Each figure is a function `figure(results, ax=None, **options)` that returns a `Plot`.
docs/reference/figures.md lists the options.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wrsn.report.figures import (
        alive,
        bars,
        clusters,
        convergence,
        coverage,
        deployment,
        energy,
        heatmap,
        ladder,
        lifetime,
        maps,
        memberships,
        path,
        ratios,
        residual,
        spread,
        survival,
        sustain,
        sweep,
        tuning,
        validity,
    )
    from wrsn.report.figures.replay import write_replay
    from wrsn.report.plotting.plot import Plot
    from wrsn.report.plotting.style import paper_style
    from wrsn.report.writer import write_report

__all__ = [
    "Plot",
    "alive",
    "bars",
    "clusters",
    "convergence",
    "coverage",
    "deployment",
    "energy",
    "heatmap",
    "ladder",
    "lifetime",
    "maps",
    "memberships",
    "paper_style",
    "path",
    "ratios",
    "residual",
    "spread",
    "survival",
    "sustain",
    "sweep",
    "tuning",
    "validity",
    "write_replay",
    "write_report",
]


def __getattr__(name: str) -> Any:
    # On first use, so that the plots of `wrsn cluster` do not load the simulator.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = {
        "Plot": "plotting.plot",
        "paper_style": "plotting.style",
        "write_replay": "figures.replay",
        "write_report": "writer",
    }.get(name, "figures")
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return __all__
