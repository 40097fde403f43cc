"""What each strategy sustains to the horizon, against the bound."""

from typing import Unpack

import numpy as np

from wrsn.experiment import Results
from wrsn.report.labels.names import metric_name, sustain_mean
from wrsn.report.labels.scales import quantity, ratio_text
from wrsn.report.plotting.canvas import Options, Plot, Target, open_sheet
from wrsn.report.plotting.strategy_styles import bound_look
from wrsn.report.selection import NothingToDraw, rows_at


def sustain(
    results: Results, ax: Target = None, *, find: str | None = None, **options: Unpack[Options]
) -> Plot:
    """What `wrsn sustain` found: `find` is "traffic" or "chargers", by default the first searched."""
    with open_sheet(results, ax, options) as sheet:
        shown, table = sheet.shown, results.sustain
        if table is not None:
            find = find or table["quantity"].iloc[0]
            table = rows_at(table[table["quantity"] == find], shown.point).dropna(subset="value")
        if table is None or table.empty:
            raise NothingToDraw(f"no search for {find or 'traffic'} is stored", "Run wrsn sustain first.")
        own = table[~table["is_bound"]]
        order = [row for name in shown.strategies for row in own.index[own["strategy"] == name]]
        data = table.loc[[*order, *table.index[table["is_bound"]]]]
        data = data[["strategy", "is_bound", "quantity", "runs", "value", "low", "high", "kind"]]
        bound = bound_look(str(find))
        looks = [bound if row.is_bound else sheet.looks[row.strategy] for row in data.itertuples()]

        axes = sheet.rows([look.label for look in looks])
        right = np.nanmax(data[["value", "high"]].clip(upper=2 * data["value"].max())) or 1
        for y, (row, look) in enumerate(zip(data.itertuples(), looks, strict=True)):
            if row.is_bound:
                axes.axvline(row.value, linewidth=0.6, zorder=1.5, **look.line())
            sheet.interval(
                y,
                look,
                row.value,
                (row.low, row.high),
                row.value + 0.11 * right if row.kind != "exact" else None,
            )
        axes.set_xlim(0, right * (1.05 if (data["kind"] == "exact").all() else 1.14))
        intervals = data["low"].notna().any()
        texts = [ratio_text(row.value, row.low, row.high, row.kind) for row in data.itertuples()]
        sheet.column("Mean [95 % CI]" if intervals else "Mean", texts)
        sheet.x_title(axes, metric_name(f"sustain_{find}")[0])

        most = "most traffic, as a multiple of the scenario's," if find == "traffic" else "fewest chargers"
        caption = f"The {most} with which the network outlives {quantity(shown.horizon, 's')}:"
        caption += f" the {sustain_mean(str(find))} over seeds"
        caption += ", with its 95 % confidence interval." if intervals else "."
        if data["is_bound"].any():
            caption += " No schedule can beat the bound."
        if (data["kind"] != "exact").any():
            caption += " A hollow marker is a lower limit: the search stopped at its largest value."
        return sheet.finish(data, caption)
