"""The ways in which chargers collect data. A strategy names one as its `collect`."""

from wrsn.common.model import by_name
from wrsn.network.collection.buffered import Buffered
from wrsn.network.collection.live import Collection, Live

__all__ = ["COLLECTIONS", "Buffered", "Collection", "Live"]

COLLECTIONS: dict[str, type[Collection]] = by_name(Live, Buffered)
