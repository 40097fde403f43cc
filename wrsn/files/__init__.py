"""Writing files: whole or not at all, and never over one of the user's."""

from wrsn.files.folder import Folder
from wrsn.files.whole import write_whole, writing

__all__ = ["Folder", "write_whole", "writing"]
