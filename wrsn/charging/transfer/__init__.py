"""The transfer models, a file for each."""

from wrsn.charging.transfer.base import Transfer
from wrsn.charging.transfer.contact import Contact
from wrsn.charging.transfer.friis import Friis
from wrsn.charging.transfer.plugin import PluginTransfer
from wrsn.charging.transfer.resonant import Resonant
from wrsn.values.model import by_name

__all__ = ["TRANSFERS_AND_PLUGIN", "TRANSFER_MODELS", "Transfer", "transfer_called"]

TRANSFER_MODELS: dict[str, type[Transfer]] = by_name(Friis, Contact, Resonant)
TRANSFERS_AND_PLUGIN = TRANSFER_MODELS | by_name(PluginTransfer)


def transfer_called(name: str) -> type[Transfer]:
    """Any name that is not built in is a plug-in's."""
    return TRANSFER_MODELS.get(name, PluginTransfer)
