"""One line that says why a run failed."""

import traceback
from collections.abc import Callable
from pathlib import Path

from wrsn.errors import RunError

_PACKAGE = Path(__file__).parent.parent


class naming_failures:
    """A context that can be entered again and again, and cheaply, as an environment does at each step."""

    def __init__(self, strategy: str, seed: int, now: Callable[[], float]) -> None:
        self._run, self._now = f"strategy '{strategy}', seed {seed}", now

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is not None and isinstance(error, Exception | SystemExit):
            raise RunError(f"{self._run}, at {self._now():.10g} s: {_explain(error)}") from error


def _explain(error: BaseException) -> str:
    """The error, with the line of the user's own code that led to it."""
    # SimPy raises a copy of a process's exception, with the original as its cause.
    while type(error.__cause__) is type(error) and error.__cause__.args == error.args:
        error = error.__cause__
    if isinstance(error, RunError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if _PACKAGE not in Path(frame.filename).parents]
    own = [frame for frame in outside if "site-packages" not in frame.filename]
    frame = (own or outside or frames)[-1]
    return (
        f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno}, in {frame.name})"
    )
