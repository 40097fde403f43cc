"""The tables and figures that `wrsn cluster` writes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wrsn.errors import InputError, Problem
from wrsn.report.cluster_outcome import Outcome
from wrsn.report.cluster_plots import figures
from wrsn.report.style import Style, paper_style, save_figure
from wrsn.tables import write_csv

# Lists what the last call wrote, so that its leftovers can be told from the user's own files.
_RECORD = ".wrsn-cluster"


def write_outcome(outcome: Outcome, folder: Path, formats: Sequence[str], style: Style = None) -> list[Path]:
    """Write all files, and remove those of an earlier call that no longer belong to them."""
    tables = {folder / f"{name}.csv": frame for name, frame in _tables(outcome)}
    source, record = outcome.columns.path, folder / _RECORD
    try:
        if any(path.exists() and path.samefile(source) for path in tables):
            raise InputError(Problem(str(source), "the results would overwrite it", "Give another --out."))
        with paper_style(style):
            folder.mkdir(parents=True, exist_ok=True)
            for path, frame in tables.items():
                write_csv(frame, path)
            written = list(tables)
            for name, figure in figures(outcome):
                written += save_figure(figure, folder / name, formats)
        earlier = record.read_text("ascii", "replace").split() if record.exists() else []
        for path in list(folder.iterdir()):
            if path.name in earlier and path not in written and not path.samefile(source):
                path.unlink()
        record.write_text("".join(f"{path.name}\n" for path in written), "ascii")
    except OSError as error:
        remedy = (
            "Give a folder that you may write to with --out, and close any program that has its files open."
        )
        place = str(error.filename or folder)
        raise InputError(Problem(place, f"cannot write here ({error.strerror or error})", remedy)) from error
    return written


def _tables(outcome: Outcome) -> Iterator[tuple[str, pd.DataFrame]]:
    columns, fit, found = outcome.columns, outcome.fit, outcome.equivalence
    rows: dict[str, Any] = {"row": columns.rows} | ({} if columns.ids is None else {"id": columns.ids})
    rows["cluster"] = outcome.labels
    if fit is not None:
        rows |= {f"membership_{number}": shares for number, shares in enumerate(fit.memberships.T)}
    yield "memberships", pd.DataFrame(rows)

    centers = pd.DataFrame(outcome.centers, columns=columns.names)
    for name, values in {"rows": outcome.sizes, "cluster": np.arange(len(centers))}.items():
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
    if outcome.scores:
        scores = pd.DataFrame(
            {"clusters": list(outcome.scores), outcome.index: list(outcome.scores.values())}
        )
        if found is not None:
            scores["f_critical"] = [cut.f_critical for cut in found.cuts]
        yield "index", scores
