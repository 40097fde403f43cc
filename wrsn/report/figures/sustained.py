"""What each strategy sustains to the horizon, against the bound."""

from typing import Unpack

import numpy as np

from wrsn.experiment import Results
from wrsn.experiment.results.data_cost import collects
from wrsn.report.labels.names import DERIVED_METRICS, sustain_mean
from wrsn.report.nothing_to_draw import NothingToDraw
from wrsn.report.plotting.canvas import Target, open_canvas
from wrsn.report.plotting.options import FigureOptions
from wrsn.report.plotting.plot import Plot
from wrsn.report.plotting.strategy_styles import bound_style
from wrsn.report.selection import rows_at
from wrsn.values.scales import quantity, ratio_text


def sustain(
    results: Results, ax: Target = None, *, find: str | None = None, **options: Unpack[FigureOptions]
) -> Plot:
    """What `wrsn sustain` found: `find` is "traffic" or "chargers", by default the first searched."""
    with open_canvas(results, ax, options) as canvas:
        shown, table = canvas.shown, canvas.shown.results.sustain
        if table is not None:
            find = find or table["quantity"].iloc[0]
            table = rows_at(table[table["quantity"] == find], shown.point).dropna(subset="value")
        if table is None or table.empty:
            raise NothingToDraw(f"no search for {find or 'traffic'} is stored", "Run wrsn sustain first.")
        own = table[~table["is_bound"]]
        order = [row for name in shown.strategies for row in own.index[own["strategy"] == name]]
        data = table.loc[[*order, *table.index[table["is_bound"]]]]
        data = data[["strategy", "is_bound", "quantity", "runs", "value", "low", "high", "kind"]]
        styles = [
            bound_style(row.strategy, str(find), canvas.lettering)
            if row.is_bound
            else canvas.styles[row.strategy]
            for row in data.itertuples()
        ]

        axes = canvas.rows([style.label for style in styles])
        right = np.nanmax(data[["value", "high"]].clip(upper=2 * data["value"].max())) or 1
        for y, (row, style) in enumerate(zip(data.itertuples(), styles, strict=True)):
            if row.is_bound:
                axes.axvline(row.value, linewidth=0.6, zorder=1.5, **style.line())
            canvas.interval(
                y,
                style,
                row.value,
                (row.low, row.high),
                row.value + 0.11 * right if row.kind != "exact" else None,
            )
        axes.set_xlim(0, right * (1.05 if (data["kind"] == "exact").all() else 1.14))
        intervals = data["low"].notna().any()
        texts = [ratio_text(row.value, row.low, row.high, row.kind) for row in data.itertuples()]
        canvas.column(canvas.lettering.heading("Mean", intervals), texts)
        canvas.x_title(axes, canvas.say(DERIVED_METRICS[f"sustain_{find}"].title))

        most = "most traffic, as a multiple of the scenario's," if find == "traffic" else "fewest chargers"
        caption = f"The {most} with which the network outlives {quantity(shown.horizon, 's')}:"
        caption += f" the {sustain_mean(str(find))} over seeds"
        caption += ", with its 95 % confidence interval." if intervals else "."
        if data["is_bound"].any() and collects(results.points):
            caption += " A bound is for fixed sinks, and chargers that collect data can beat it."
        elif data["is_bound"].sum() == 1:
            caption += " No schedule can beat the bound."
        elif data["is_bound"].any():
            caption += " No schedule can beat the bound for its routes."
        if (data["kind"] != "exact").any():
            caption += " A hollow marker is a lower limit: the search stopped at its largest value."
        return canvas.finish(data, caption)
