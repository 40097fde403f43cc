"""The table that tells a run's chargers apart, for the maps."""

from collections.abc import Sequence

import numpy as np

from wrsn.scenario.sections.fleet import Fleet
from wrsn.simulation.recording.run import Columns
from wrsn.strategies import View


def charger_table(fleet: Fleet, views: Sequence[View]) -> dict[str, Columns]:
    """A row for each charger. There is no table where `site` says it all."""
    if fleet.is_plain:
        return {}
    rows = [(*view.depot, view.speed, view.charging_range, view.beam_angle) for view in views]
    names = ("depot_x_m", "depot_y_m", "speed_m_s", "range_m", "angle_rad")
    return {"chargers": dict(zip(names, np.reshape(rows, (-1, len(names))).T, strict=True))}
