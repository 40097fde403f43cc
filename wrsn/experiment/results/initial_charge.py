"""How far what `wrsn sustain` found rests on the energy that the batteries started with."""

from collections.abc import Iterable, Mapping
from math import isnan, nan
from typing import Any

import numpy as np

from wrsn.experiment.results.sample import Sample
from wrsn.simulation.recording.catalog import INITIAL_SHARE

# Above this share of the consumed energy, the answer is several times the search's precision too good.
LEANING = 0.05


def mean_initial_share(sample: Sample) -> float:
    """Over the seeds that have one. With no charger there is none, since it would say nothing."""
    shares = sample.columns[INITIAL_SHARE][~np.isnan(sample.columns[INITIAL_SHARE])]
    return float(shares.mean()) if len(shares) and sample.entry.charges else nan


def leaning(rows: Iterable[Mapping[Any, Any]]) -> float | None:
    """The greatest share in these rows of sustain.csv, if it is worth a warning."""
    greatest = max((row[INITIAL_SHARE] for row in rows if not isnan(row[INITIAL_SHARE])), default=0.0)
    return greatest if greatest > LEANING else None
