"""How a policy's lifetime grew while it was trained."""

import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from wrsn.common.scales import scale_of
from wrsn.report.plotting.axes import whole_ticks
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.strategy_styles import styles_of
from wrsn.report.plotting.style import paper_style


def learning_curve(curve: pd.DataFrame, networks: int) -> Plot:
    """Draws the `curve` of a `wrsn.learning.Training`, which was measured on so many `networks`."""
    style, time = styles_of(["learned"])["learned"], scale_of(curve["lifetime_s"], "s")
    x, y = curve["generation"], curve["lifetime_s"] / time.size
    censored, kept = curve["censored_runs"] > 0, curve["kept"]
    with paper_style():
        figure = Figure()
        FigureCanvasAgg(figure)
        axes = figure.subplots()
        axes.plot(x, y, color=style.color)
        axes.plot(x[~censored], y[~censored], **style.points())
        if censored.any():
            axes.plot(x[censored], y[censored], label="Some outlive the horizon", **style.points(hollow=True))
        axes.plot(x[kept], y[kept], "o", ms=9, mfc="none", mec="black", label="The policy that was kept")
        axes.set(xlabel="Generation", ylabel=time.title("Lifetime"), ylim=(0, 1.1 * y.max()))
        whole_ticks(axes.xaxis)
        axes.grid(axis="y")
        axes.legend(loc="lower right")
    caption = f"The geometric mean lifetime under each generation's policy, on {networks} training networks."
    return Plot(figure, [axes], curve, caption)
