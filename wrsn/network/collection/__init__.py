"""The ways in which chargers collect data, a file for each. A strategy names one as its `collect`."""

from wrsn.network.collection.base import Collection
from wrsn.network.collection.buffered import Buffered
from wrsn.network.collection.live import Live
from wrsn.values.model import by_name

COLLECTIONS: dict[str, type[Collection]] = by_name(Live, Buffered)
