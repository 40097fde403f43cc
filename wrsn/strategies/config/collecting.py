"""How a strategy's `collect` goes with its other keys."""

from collections.abc import Iterator, Mapping
from typing import Any

from wrsn.network.collection.buffered import Buffered
from wrsn.strategies.schedulers.tour.scheduler import Tour
from wrsn.values.model import Conflict

NO_COLLECTION = "none"


def implied_scheduler(given: Mapping[str, Any], chosen: Mapping[str, Any]) -> dict[str, str]:
    """Buffered collection brings its scheduler, unless the keys `chosen` for this strategy name one."""
    if given["collect"] == Buffered.name and "scheduler" not in chosen:
        return {"scheduler": Tour.name}
    return {}


def collection_conflicts(given: Mapping[str, Any]) -> Iterator[Conflict]:
    """A node that is never visited sends nothing and lives longest, so only a tour may collect buffers."""
    if given["collect"] != Buffered.name:
        return
    if given["scheduler"] != Tour.name:
        cause = f"buffered data needs a visit to every stop, and {given['scheduler']} does not promise that"
        yield Conflict("collect", cause, "Set `scheduler: tour`, or `collect: live` or `none`.")
    elif given["service"] == "members":
        cause = "buffered data is collected at the stops, and `service: members` leaves them"
        yield Conflict("collect", cause, "Set `service: center`, or `collect: live` or `none`.")
