"""What each strategy sustains to the horizon, against the bound."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wrsn.common.scales import PERCENT, ratio_text
from wrsn.errors import NothingToDraw
from wrsn.experiment import Results
from wrsn.experiment.results.data_cost import collects
from wrsn.experiment.results.sustain_table import high_initial_share, horizon_text
from wrsn.experiment.results.tables import search_mean
from wrsn.report.labels.names import sustain_title
from wrsn.report.plotting.canvas import Target, open_canvas
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.strategy_styles import bound_style
from wrsn.report.selection import rows_at

_HALF_ROW = 0.45  # a little short of the next row


def sustain(results: Results, ax: Target = None, *, find: str | None = None, **options: Any) -> Plot:
    """Draws what `wrsn.sustain` found for each strategy.

    Args:
        results: a campaign's results.
        ax: the Axes to draw on. By default it makes a figure of its own.
        find: "traffic" or "chargers"; by default the first that was searched.
        **options: the options of every figure, such as `labels` and `width`.

    Returns:
        The figure, with a row of `data` for each strategy and bound.

    Examples:
        >>> import wrsn
        >>> scenario = {"seeds": 2, "network": {"nodes": {"count": 100}}, "strategies": ["none"]}
        >>> results = wrsn.sustain(scenario, "searched", jobs=1, report=False)
        >>> wrsn.report.sustain(results).data.strategy.tolist()
        ['none', 'bound']
    """
    with open_canvas(results, ax, options) as canvas:
        shown, table = canvas.shown, canvas.shown.results.sustain
        if table is not None:
            find = find or table["quantity"].iloc[0]
            table = rows_at(table[table["quantity"] == find], shown.point).dropna(subset="value")
        if table is None or table.empty:
            raise NothingToDraw(f"no search for {find or 'traffic'} is stored", "Run wrsn sustain first.")
        own = table[~table["is_bound"]]
        order = [row for name in shown.strategies for row in own.index[own["strategy"] == name]]
        hidden = set(shown.bound_names.values()) - {shown.bound_names[name] for name in shown.strategies}
        data = table.loc[[*order, *table.index[table["is_bound"] & ~table["strategy"].isin(hidden)]]]
        rows, canvas.searches = data.to_dict("records"), data
        data = data[["strategy", "is_bound", "quantity", "runs", "value", "low", "high", "kind", "horizon_s"]]
        styles = [
            bound_style(row.strategy, str(find), canvas.locale)
            if row.is_bound
            else canvas.styles[row.strategy]
            for row in data.itertuples()
        ]

        axes = canvas.rows([style.label for style in styles])
        right = np.nanmax(data[["value", "high"]].clip(upper=2 * data["value"].max())) or 1
        for y, (row, style) in enumerate(zip(data.itertuples(), styles, strict=True)):
            canvas.interval(
                y,
                style,
                row.value,
                (row.low, row.high),
                row.value + 0.11 * right if row.kind != "exact" else None,
            )
        _mark_bounds(axes, data, shown.bound_names)
        axes.set_xlim(0, right * (1.05 if (data["kind"] == "exact").all() else 1.14))
        intervals = data["low"].notna().any()
        texts = [ratio_text(row.value, row.low, row.high, row.kind) for row in data.itertuples()]
        canvas.column(canvas.locale.heading("Mean", intervals), texts)
        canvas.x_title(axes, sustain_title(str(find), data, canvas.locale))

        most = "most traffic, as a multiple of the scenario's," if find == "traffic" else "fewest chargers"
        caption = f"The {most} with which the network outlives {horizon_text(rows, canvas.locale.one_round)}:"
        caption += f" the {search_mean(str(find))} over seeds"
        caption += ", with its 95 % confidence interval." if intervals else "."
        if data["is_bound"].any() and collects(results.points):
            caption += " A bound is for fixed sinks, and chargers that collect data can beat it."
        elif data["is_bound"].sum() == 1:
            caption += " No schedule can beat the bound."
        elif data["is_bound"].any():
            caption += " No schedule can beat the bound for its routes, which is the dashed line in its row."
        if initial_share := high_initial_share(rows):
            caption += f" The initial charge gave up to {PERCENT.text(initial_share)} of the energy used."
        if (data["kind"] != "exact").any():
            caption += " A hollow marker is a lower limit: the search stopped at its largest value."
        return canvas.finish(data, caption)


def _mark_bounds(axes: Axes, data: pd.DataFrame, bound_names: Mapping[str, str]) -> None:
    """Draws the bounds.

    A lone bound runs through all rows. Of several, each stands in the rows of the strategies it limits.
    """
    bounds = data[data["is_bound"]].set_index("strategy")["value"]
    look: dict[str, Any] = {"linewidth": 0.6, "zorder": 1.5, **bound_style("bound").line()}
    if len(bounds) == 1:
        axes.axvline(bounds.iloc[0], **look)
        return
    for y, row in enumerate(data.itertuples()):
        if not row.is_bound and (name := bound_names[row.strategy]) in bounds:
            axes.plot([bounds[name]] * 2, [y - _HALF_ROW, y + _HALF_ROW], scaley=False, **look)
