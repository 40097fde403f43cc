"""The transfer models, a file for each."""

from wrsn.charging.transfer.base import Transfer
from wrsn.charging.transfer.contact import Contact
from wrsn.charging.transfer.friis import Friis
from wrsn.charging.transfer.resonant import Resonant
from wrsn.values.model import by_name

__all__ = ["TRANSFER_MODELS", "Transfer"]

TRANSFER_MODELS: dict[str, type[Transfer]] = by_name(Friis, Contact, Resonant)
