"""How much energy each node has left when its run ends."""

from typing import Unpack

import numpy as np
import pandas as pd

from wrsn.arrays import Floats
from wrsn.experiment import Results
from wrsn.report.plotting.canvas import Target, open_canvas
from wrsn.report.plotting.options import FigureOptions
from wrsn.report.plotting.plot import Plot
from wrsn.report.selection import Selection
from wrsn.simulation import Run
from wrsn.values.scales import PERCENT

_PERCENTS = np.arange(101.0)
_MARKED_EVERY = 20  # percent
# Each run's arrays must be read from the store, and more seeds than this no longer move a curve.
_MOST_SEEDS = 100


def spread(results: Results | Run, ax: Target = None, **options: Unpack[FigureOptions]) -> Plot:
    """The energy that nodes have left at the end, from the emptiest to the fullest."""
    with open_canvas(results, ax, options) as canvas:
        shown, parts = canvas.shown, []
        (axes,) = canvas.panels(1, 2.2 * canvas.zoom, width=canvas.for_curves())
        seeds = {name: shown.of(name)["seed"].tolist()[:_MOST_SEEDS] for name in shown.names}
        for index, name in enumerate(shown.names):
            left = np.mean([_energy_left(shown, name, seed) for seed in seeds[name]], axis=0)
            style = canvas.styles[name]
            axes.plot(_PERCENTS, left, **style.line())
            # Each curve has its markers at other places, so that curves which coincide can be told apart.
            marked = slice(_MARKED_EVERY * (index + 1) // (len(shown.names) + 1), None, _MARKED_EVERY)
            axes.plot(_PERCENTS[marked], left[marked], zorder=3, clip_on=False, **style.points(scale=0.9))
            parts.append(pd.DataFrame({"strategy": name, "nodes_percent": _PERCENTS, "left_percent": left}))
        axes.set(xlim=(0, 100), ylim=(0, 102), ylabel=PERCENT.title(canvas.say("Usable energy left")))
        canvas.x_title(axes, PERCENT.title(canvas.say("Nodes, from the emptiest")))
        canvas.legend(canvas.curves(shown.names))
        caption = (
            "The energy that nodes have left when the run ends, as a share of their usable capacity:"
            f" each percentile is a mean over {shown.seeds_in(map(len, seeds.values()))}."
            " The area under a curve is energy that was never used."
        )
        return canvas.finish(pd.concat(parts), caption)


def _energy_left(shown: Selection, name: str, seed: int) -> Floats:
    tables = shown.run(name, seed)[1]
    nodes, floor = tables["nodes"], tables["site"]["floor_j"][0]
    shares = (nodes["final_j"] - floor) / (nodes["capacity_j"] - floor)
    return np.asarray(np.percentile(100 * shares, _PERCENTS))
