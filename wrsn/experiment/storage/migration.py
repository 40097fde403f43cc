"""The one migration: what a store of format 1 or 2 lacks is filled in as it is read.

The file itself is never changed by this. A metric that an old version did not record stays absent.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from wrsn.experiment.storage.arrays import Tables
from wrsn.experiment.storage.file_names import manifest_without_folders, values_without_folders
from wrsn.experiment.storage.manifest import Manifest
from wrsn.simulation.recording.catalog import LIFETIME

_LAST_MODEL_OF_FORMAT = {1: 1, 2: 3}


def migrated_manifest(
    data: dict[str, Any], format: int, model_of: Callable[[set[str]], int | None]
) -> Manifest:
    """A stored manifest in today's form.

    `model_of` gives the version of the model that computed the results with these keys, if any.
    """
    data["warnings"] = data.pop("file_warnings", [])
    data["scenario"].setdefault("metrics", [LIFETIME])
    data["scenario"].setdefault("report", {})
    for point in data["points"]:
        for entry in point["entries"]:
            entry.setdefault("bound_key", point["key"])  # in format 1, all share the point's bound
    manifest = Manifest.from_data({"own_metrics": {}, "description": None} | data)
    model = model_of(manifest.keys) or _LAST_MODEL_OF_FORMAT[format]
    return manifest_without_folders(replace(manifest, model=model))


def migrated_values(kind: str, values: dict[str, Any]) -> dict[str, Any]:
    """The stored values of a run, a bound or a search, in today's form."""
    if kind == "run":
        summary = values["summary"]
        summary.setdefault("harvested_j", 0.0)
        summary.setdefault("data_lost_share", _data_lost_share(summary))
        summary.setdefault("connected_share", None)
    return values_without_folders(values)


def migrated_arrays(tables: Tables) -> Tables:
    """The stored arrays of a run, in today's form."""
    tables.setdefault("targets", {"x_m": np.empty(0), "y_m": np.empty(0)})
    tables["timeline"].setdefault("connected", np.full(len(tables["timeline"]["time_s"]), np.nan))
    return tables


def _data_lost_share(summary: dict[str, Any]) -> float | None:
    """The share of an old run's data that was lost, where that can be told.

    Without buffers, the undelivered share is all lost only if no node spent time dead.
    """
    if summary.get("made_bit"):
        return float(summary["lost_bit"] / summary["made_bit"])
    if summary["downtime_s"] == 0 and summary["delivered_share"] is not None:
        return float(1 - summary["delivered_share"])
    return None
