"""A user's own metrics: each is a function of a finished run, and becomes a column of its summary."""

import copy
import math
import re
import traceback
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real

import numpy as np

from wrsn.common.wording import one_line
from wrsn.errors import InputError, Problem, RunError
from wrsn.simulation.recording.catalog import (
    BOUND_METRICS,
    BUILT_IN_METRICS,
    COLUMN_NAME,
    Better,
    MetricInfo,
    info_from_name,
)
from wrsn.simulation.recording.run import Run

Measure = Callable[[Run], float | None]

# The other columns of runs.csv, swept keys without a dot, and what figures take in place of a column.
_TAKEN = (
    *BUILT_IN_METRICS, *BOUND_METRICS, "strategy", "seed", "censored", "first_dead_node",
    "horizon", "lifetime", "run_until", "network", "chargers", "strategy_defaults",
    "ratio", "sustain_traffic", "sustain_chargers",
)  # fmt: skip


@dataclass(frozen=True)
class Metric:
    """A metric of your own, with what tables and figures need to know of it.

    Attributes:
        measure: a function of a `Run` that gives a number, or None.
        title: by default, from the metric's name.
        unit: the SI unit of the number, or "%" for a share from 0 to 1; by default, from the name's suffix.
        better: "higher" or "lower", if either is.
        total: whether it adds up over a run, so that runs of different lengths do not compare.
        event: whether it is the time of an event. None then means that the run ended before the event,
            and comparisons treat that run as censored.
    """

    measure: Measure
    _: KW_ONLY
    title: str | None = None
    unit: str | None = None
    better: Better = None
    total: bool = False
    event: bool = False

    def __call__(self, run: Run) -> float | None:
        return self.measure(run)

    def info(self, name: str) -> MetricInfo:
        guessed = info_from_name(name)
        unit = guessed.unit if self.unit is None else one_line(self.unit)
        title = one_line(self.title or guessed.title)
        return MetricInfo(title, unit, self.better, bool(self.total), bool(self.event))


def checked_metric(name: str, code: Measure, place: str) -> Metric:
    """A plug-in's entry as a Metric, if its name can be that of a column and of a file."""
    metric = code if isinstance(code, Metric) else Metric(code)
    if not re.fullmatch(COLUMN_NAME, name):
        fault = f"'{name}' cannot name a metric", "Use letters, digits and _, as in longest_drive_m."
    elif name.lower() in _TAKEN:
        fault = f"the metric '{name}' has a name that wrsn uses", "Give it another."
    elif not callable(metric.measure):
        fault = f"the metric '{name}' has no function", "Write wrsn.Metric(your_function, title=...)."
    elif metric.better not in ("higher", "lower", None):
        fault = f"the metric '{name}' has better={metric.better!r}", 'Give "higher", "lower" or None.'
    else:
        return metric
    raise InputError(Problem(place, *fault))


def with_metrics(run: Run, metrics: Mapping[str, Measure]) -> Run:
    """The run with a value for each of `metrics` at the end of its summary."""
    if not metrics:
        return run
    values = {name: _measured(name, measure, run) for name, measure in metrics.items()}
    return replace(run, summary={**run.summary, **values})


def _measured(name: str, measure: Measure, run: Run) -> float | None:
    where = f"{run.summary['strategy']}, seed {run.summary['seed']}: the metric '{name}'"
    # A copy, so that a function which sorts or edits a table changes nothing that is stored.
    own = replace(run, summary=dict(run.summary), arrays=copy.deepcopy(run.arrays))
    try:
        value: object = measure(own)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[:2][-1]  # the user's function, if it was entered
        cause = f"{type(error).__name__}: {error} ({frame.filename}:{frame.lineno})"
        raise RunError(f"{where} failed: {cause}") from error
    if value is None:
        return None
    if not isinstance(value, Real | np.bool_):
        raise RunError(f"{where} gave a {type(value).__name__}. Return one number, or None.")
    return None if math.isnan(value) else float(value)
