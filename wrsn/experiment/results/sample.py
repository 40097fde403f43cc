"""One strategy's values at one sweep point, by seed: what every statistic is computed from."""

from dataclasses import dataclass, replace

import numpy as np

from wrsn.experiment.storage.manifest import Entry, SweepPoint

SAME_END = 1e-9  # runs that end within this share of each other differ by rounding alone


@dataclass(frozen=True)
class Sample:
    """The finished runs of `entry`. Arrays have a value per finished seed; NaN is "did not happen"."""

    point: SweepPoint
    entry: Entry
    seeds: list[int]
    values: np.ndarray
    censored: np.ndarray
    columns: dict[str, np.ndarray]

    def of(self, values: np.ndarray, censored: np.ndarray | None = None) -> "Sample":
        """The same runs on another metric, without those that have no value for it."""
        known = np.isfinite(values)
        return replace(
            self,
            seeds=[seed for seed, has_value in zip(self.seeds, known, strict=True) if has_value],
            values=values[known],
            censored=(np.zeros(len(values), bool) if censored is None else censored)[known],
            columns={name: column[known] for name, column in self.columns.items()},
        )

    def against(self, other: "Sample") -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The arguments of a paired statistic, over the seeds that both have finished."""
        ours, theirs = self._shared_with(other), other._shared_with(self)
        return self.values[ours], self.censored[ours], other.values[theirs], other.censored[theirs]

    def ended_with(self, other: "Sample") -> np.ndarray:
        """For each seed that both have finished, whether the two runs ended at the same time."""
        ours = self.columns["ended_s"][self._shared_with(other)]
        theirs = other.columns["ended_s"][other._shared_with(self)]
        return np.asarray(np.isclose(ours, theirs, rtol=SAME_END, atol=0))

    def _shared_with(self, other: "Sample") -> np.ndarray:
        finished = set(other.seeds)
        return np.array([seed in finished for seed in self.seeds], dtype=bool)


def baseline_of(samples: list[Sample]) -> Sample:
    """The baseline among the samples of one sweep point."""
    return next(sample for sample in samples if sample.entry.name == sample.point.baseline)
