"""The tables and figures that `wrsn cluster` writes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wrsn.cli.clustering.partition import ClusteredTable
from wrsn.cli.clustering.plots import figures
from wrsn.common.files import Folder
from wrsn.readers import csv_bytes
from wrsn.report.plotting.fonts import fallback_fonts
from wrsn.report.plotting.formats import figure_files
from wrsn.report.plotting.style import Style, paper_style, style_files


def write_clusters(
    clustered: ClusteredTable, folder: Path, formats: Sequence[str], style: Style = None
) -> list[Path]:
    """Write all files, and remove those of an earlier call that no longer belong to them."""
    files = {f"{name}.csv": csv_bytes(frame) for name, frame in _tables(clustered)}
    with paper_style(style), fallback_fonts():
        for name, figure in figures(clustered):
            files |= figure_files(figure, name, formats)
    ours = Folder(folder, "cluster", (clustered.columns.path, *style_files(style)))
    ours.write(files, remove=[file.name for file in ours.recorded()])
    return [folder / name for name in files]


def _tables(clustered: ClusteredTable) -> Iterator[tuple[str, pd.DataFrame]]:
    columns, fit, found = clustered.columns, clustered.fit, clustered.equivalence
    rows: dict[str, Any] = {"row": columns.rows} | ({} if columns.ids is None else {"id": columns.ids})
    rows["cluster"] = clustered.labels
    if fit is not None:
        rows |= {f"membership_{number}": shares for number, shares in enumerate(fit.memberships.T)}
    yield "memberships", pd.DataFrame(rows)

    centers = pd.DataFrame(clustered.centers, columns=columns.names)
    for name, values in {"rows": clustered.sizes, "cluster": np.arange(len(centers))}.items():
        while name in centers:  # the file's columns keep their names
            name += "_"
        centers.insert(0, name, values)
    yield "centers", centers

    if fit is not None:
        yield (
            "objective",
            pd.DataFrame({"iteration": np.arange(1, fit.iterations + 1), "objective": fit.history}),
        )
    if found is not None:
        levels = found.hierarchy.levels()
        yield "diagram", pd.DataFrame({"clusters": list(levels), "level": list(levels.values())})
    if clustered.scores:
        scores = pd.DataFrame(
            {"clusters": list(clustered.scores), clustered.index: list(clustered.scores.values())}
        )
        if found is not None:
            scores["f_critical"] = [cut.f_critical for cut in found.cuts]
        yield "index", scores
