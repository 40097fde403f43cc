"""The error of a figure for which the results hold nothing."""

from wrsn.errors import InputError, Problem


class NothingToDraw(InputError):
    """A full report leaves such a figure out without complaint."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(Problem("figure", cause, remedy))
