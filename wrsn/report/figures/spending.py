"""Where the chargers' energy went."""

from typing import Any, Unpack

import pandas as pd
from matplotlib.patches import Patch

from wrsn.experiment import Results
from wrsn.report.nothing_to_draw import NothingToDraw
from wrsn.report.plotting.canvas import Target, open_canvas
from wrsn.report.plotting.options import FigureOptions
from wrsn.report.plotting.plot import Plot
from wrsn.simulation import Run
from wrsn.values.scales import PERCENT, rounded

# Neutral shades and hatches, because color stands for a strategy.
_USES = {
    "stored": ("Stored in nodes", "0.25", ""),
    "overflow": ("Sent to full nodes", "0.6", ""),
    "lost": ("Lost in the air", "0.92", ""),
    "travel": ("Travel", "white", "//////"),
    "hover": ("Hovering", "white", "......"),
}


def energy(results: Results | Run, ax: Target = None, **options: Unpack[FigureOptions]) -> Plot:
    """The shares of all that the chargers spent, over all seeds, beside the mean power that they drew."""
    with open_canvas(results, ax, options) as canvas:
        shown, columns = canvas.shown, [f"{use}_j" for use in _USES]
        summed = [
            *columns,
            "ended_s",
            *shown.runs.columns.intersection(["harvested_j"]),
        ]  # older runs have none
        totals = shown.runs.groupby("strategy")[summed].sum().loc[shown.names]
        totals = totals[totals[columns].sum(axis=1) > 0]
        if totals.empty:
            raise NothingToDraw("no charger spent any energy", "Run a strategy that charges.")
        spent = totals[columns].sum(axis=1)
        data = pd.DataFrame({f"{use}_share": totals[f"{use}_j"] / spent for use in _USES})
        data["mean_power_w"] = spent / totals["ended_s"]
        if harvests := "harvested_j" in totals and totals["harvested_j"].any():
            data["mean_harvest_w"] = totals["harvested_j"] / totals["ended_s"]

        axes = canvas.rows([canvas.styles[name].label for name in data.index])
        left, entries = 0 * spent, []
        for use, (title, shade, hatch) in _USES.items():
            percent = 100 * data[f"{use}_share"]
            if percent.max() > 1e-9:
                style: dict[str, Any] = {
                    "facecolor": shade,
                    "hatch": hatch,
                    "edgecolor": "0.15",
                    "linewidth": 0.4,
                }
                axes.barh(range(len(data)), percent, 0.68, left, **style)
                entries.append((Patch(**style), canvas.say(title)))
                left = left + percent
        power = canvas.scale(data["mean_power_w"], "W")
        axes.set_xlim(0, 100)
        axes.grid(False)
        canvas.x_title(axes, PERCENT.title(canvas.say("Share of the chargers' energy")))
        texts = [
            canvas.say(
                "{share} % of {power}",
                share=rounded(100 * row.stored_share),
                power=f"{rounded(row.mean_power_w / power.size)} {power.name}",
            )
            for row in data.itertuples()
        ]
        if harvests:
            gained = map(canvas.scale(data["mean_harvest_w"], "W").text, data["mean_harvest_w"])
            texts = [f"{stored}; {watts}" for stored, watts in zip(texts, gained, strict=True)]
        canvas.column(canvas.say("Stored; harvested" if harvests else "Stored"), texts)
        canvas.legend(entries, length=1.3)
        caption = (
            f"Where the chargers' energy went, summed over {shown.seeds}."
            " Runs differ in length, so the share stored is given with the mean power that the chargers drew."
        )
        if harvests:
            caption += " After it is the mean power that the nodes stored from their harvest."
        return canvas.finish(data.reset_index(), caption)
