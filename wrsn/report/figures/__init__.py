"""The figures, with those of one subject in one file."""

from wrsn.report.figures.clustering import clusters, convergence, memberships, validity
from wrsn.report.figures.energies import energy, spread
from wrsn.report.figures.field import deployment, path
from wrsn.report.figures.grids import heatmap
from wrsn.report.figures.lifetimes import lifetime, survival
from wrsn.report.figures.network import maps
from wrsn.report.figures.paired import ladder, ratios
from wrsn.report.figures.sustained import sustain
from wrsn.report.figures.sweeps import bars, sweep
from wrsn.report.figures.timelines import alive, coverage, residual
from wrsn.report.figures.trials import tuning

__all__ = [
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
    "path",
    "ratios",
    "residual",
    "spread",
    "survival",
    "sustain",
    "sweep",
    "tuning",
    "validity",
]
