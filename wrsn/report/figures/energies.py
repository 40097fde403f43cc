"""Where the chargers' energy went, and how much each node has left at the end."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Patch

from wrsn.common.arrays import Floats
from wrsn.common.language import ENGLISH
from wrsn.common.scales import PERCENT, rounded
from wrsn.errors import NothingToDraw
from wrsn.experiment import Results
from wrsn.report.plotting.canvas import Canvas, Target, open_canvas
from wrsn.report.plotting.plot import Plot
from wrsn.report.selection import Selection
from wrsn.simulation import Run

# Neutral shades and hatches, because color stands for a strategy.
_USES = {
    "stored": ("Stored in nodes", "0.25", ""),
    "overflow": ("Sent to full nodes", "0.6", ""),
    "lost": ("Lost in the air", "0.92", ""),
    "travel": ("Travel", "white", "//////"),
    "hover": ("Hovering", "white", "......"),
}


def energy(results: Results | Run, ax: Target = None, **options: Any) -> Plot:
    """Draws what the chargers spent their energy on, as shares over all seeds, beside their mean power.

    Where the loss in the air is not known, neither are the shares. The bars then show each use's mean power.

    Args:
        results: a campaign's results, or a single run.
        ax: the Axes to draw on. By default it makes a figure of its own.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with the shares and the watts of each strategy in `data`.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> wrsn.report.energy(run).data.strategy.unique().tolist()
        ['fcm']
    """
    with open_canvas(results, ax, options) as canvas:
        runs = canvas.shown.runs.set_index("strategy").loc[canvas.shown.names]
        totals = (
            runs[[*(f"{use}_j" for use in _USES), "harvested_j", "ended_s"]]
            .groupby(level=0, sort=False)
            .sum()
        )
        watts = pd.DataFrame({use: totals[f"{use}_j"] / totals["ended_s"] for use in _USES})
        watts = watts[watts.sum(axis=1) > 0]
        if watts.empty:
            raise NothingToDraw("no charger spent any energy", "Run a strategy that charges.")
        canvas.rows([canvas.styles[name].label for name in watts.index])
        draw = _as_shares if runs.loc[watts.index, "lost_j"].notna().all() else _as_power
        data, texts, caption = draw(canvas, watts)

        harvest = (totals["harvested_j"] / totals["ended_s"]).loc[watts.index]
        if harvest.any():
            data["mean_harvest_w"] = harvest
            gained = map(canvas.scale(harvest, "W").text, harvest)
            texts = [f"{stored}; {power}" for stored, power in zip(texts, gained, strict=True)]
            caption += " After the semicolon is the mean power that the nodes stored from their harvest."
        canvas.column(canvas.say("Stored; harvested" if harvest.any() else "Stored"), texts)
        return canvas.finish(data.reset_index(), caption)


def _as_shares(canvas: Canvas, watts: pd.DataFrame) -> tuple[pd.DataFrame, list[str], str]:
    """Draws the bars, and gives the figure's data, the text beside each bar, and the caption."""
    spent = watts.sum(axis=1)
    shares, power = watts.div(spent, axis=0), canvas.scale(spent, "W")
    _stack(canvas, 100 * shares, PERCENT.title(canvas.say("Share of the chargers' energy")))
    canvas.axes[0].set_xlim(0, 100)
    texts = [
        canvas.say("{share} % of {power}", share=rounded(100 * share), power=f"{rounded(drawn)} {power.name}")
        for share, drawn in zip(shares["stored"], spent / power.size, strict=True)
    ]
    caption = (
        f"Where the chargers' energy went, summed over {canvas.shown.seeds}."
        " Runs differ in length, so the share stored is given with the mean power that the chargers drew."
    )
    return shares.add_suffix("_share").assign(mean_power_w=spent), texts, caption


def _as_power(canvas: Canvas, watts: pd.DataFrame) -> tuple[pd.DataFrame, list[str], str]:
    """Like `_as_shares`, where the total is not known."""
    known = watts.drop(columns="lost")
    power = canvas.scale(known.sum(axis=1), "W")
    title = canvas.say("Mean power, without loss in the air")
    _stack(canvas, known / power.size, power.title(title))
    caption = (
        f"The mean power that the chargers put to each use, over {canvas.shown.seeds}."
        " The scenario gives no transmit power, so the loss in the air is not known."
    )
    return known.add_suffix("_w"), [power.text(stored) for stored in known["stored"]], caption


def _stack(canvas: Canvas, widths: pd.DataFrame, title: str) -> None:
    axes, left, entries = canvas.axes[0], 0 * widths["stored"], []
    for use in widths:
        name, shade, hatch = _USES[str(use)]
        if widths[use].max() > 1e-9:
            style: dict[str, Any] = {
                "facecolor": shade,
                "hatch": hatch,
                "edgecolor": "0.15",
                "linewidth": 0.4,
            }
            axes.barh(range(len(widths)), widths[use], 0.68, left, **style)
            entries.append((Patch(**style), canvas.say(name)))
            left = left + widths[use]
    axes.grid(False)
    canvas.x_title(axes, title)
    canvas.legend(entries, length=1.3)


_PERCENTS = np.arange(101.0)
_MARKED_EVERY = 20  # percent
# Each run's arrays must be read from the store, and more seeds than this no longer move a curve.
_MOST_SEEDS = 100


def spread(results: Results | Run, ax: Target = None, **options: Any) -> Plot:
    """Draws the energy that the nodes have left at the end, from the emptiest to the fullest.

    The curves are means over the first 100 seeds. The area under a curve is energy that was never used.

    Args:
        results: a campaign's results, or a single run.
        ax: the Axes to draw on. By default it makes a figure of its own.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with the curve of each strategy in `data`, in joules.

    Examples:
        >>> import wrsn
        >>> run = wrsn.simulate({"network": {"nodes": {"count": 100}}}, "fcm")
        >>> wrsn.report.spread(run).data.strategy.unique().tolist()
        ['fcm']
    """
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
            f" each percentile is a mean over {ENGLISH.seeds(map(len, seeds.values()))}."
            " The area under a curve is energy that was never used."
        )
        return canvas.finish(pd.concat(parts), caption)


def _energy_left(shown: Selection, name: str, seed: int) -> Floats:
    tables = shown.run(name, seed)[1]
    nodes, floor = tables["nodes"], tables["site"]["floor_j"][0]
    shares = (nodes["final_j"] - floor) / (nodes["capacity_j"] - floor)
    return np.asarray(np.percentile(100 * shares, _PERCENTS))
