"""What a longer life costs in delay and loss, where chargers collect data or links drop it."""

from collections.abc import Iterable, Sequence
from math import nan

import numpy as np

from wrsn.common.scales import PERCENT, scale_of
from wrsn.common.wording import listed
from wrsn.experiment.results.sample import Sample
from wrsn.experiment.storage.manifest import SweepPoint
from wrsn.simulation.recording.catalog import DATA_COST


def collects(points: Iterable[SweepPoint]) -> bool:
    """Whether the chargers of any strategy collect data."""
    return any("collect" in entry.options for point in points for entry in point.entries)


def has_data_cost(points: Sequence[SweepPoint]) -> bool:
    """Whether tables of lifetime must also give delay and loss."""
    return collects(points) or any(map(_drops_data, points))


def data_cost(sample: Sample) -> dict[str, float]:
    """A strategy's delay and loss: means over the seeds that have a value, and the longest delay of all."""
    cost = {}
    for name in DATA_COST:
        values = sample.columns[name][~np.isnan(sample.columns[name])]
        combine = np.max if name == "max_delay_s" else np.mean
        cost[name] = float(combine(values)) if len(values) else nan
    return cost


def data_cost_note(samples: Iterable[Sample]) -> str:
    """A note on the worst delay and loss of all runs, or "" if none of them keeps data waiting."""
    buffered = [each for each in samples if each.entry.buffers_data and each.values.any()]
    if not buffered:
        return ""
    longest, lost = (
        max(sample.columns[name].max() for sample in buffered) for name in ("max_delay_s", "data_lost_share")
    )
    loss = f"up to {PERCENT.text(lost)} of it is lost" if lost else "none of it is lost"
    return (
        f"Under {listed(sample.entry.name for sample in buffered)}, data waits for a charger: its delay is up"
        f" to {scale_of(longest, 's').text(longest)}, and {loss}."
    )


def dropped_data_note(samples: Iterable[Sample]) -> str:
    """A note on how much data arrives where links drop some, or "" if none do."""
    shares = [data_cost(each)["delivered_share"] for each in samples if _drops_data(each.point)]
    shares = [share for share in shares if not np.isnan(share)]
    if not shares:
        return ""
    span = " to ".join(dict.fromkeys(PERCENT.text(share) for share in (min(shares), max(shares))))
    return (
        f"Where links drop data after the last retry, {span} of it is delivered. What is dropped spares the"
        " relays, so read lifetimes with delivered_share."
    )


def _drops_data(point: SweepPoint) -> bool:
    radio = point.world.get("network", {}).get("radio", {})
    return radio.get("loss") not in (None, "0 %") and isinstance(radio.get("retries"), int)
