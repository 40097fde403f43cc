"""One strategy's values at one sweep point, by seed: what every statistic is computed from."""

from dataclasses import dataclass, replace

import numpy as np

from wrsn.experiment.storage.manifest import Entry, SweepPoint


@dataclass(frozen=True)
class Sample:
    """The finished runs of `entry`. Arrays have a value per finished seed; NaN is "did not happen"."""

    point: SweepPoint
    entry: Entry
    seeds: list[int]
    values: np.ndarray
    censored: np.ndarray
    columns: dict[str, np.ndarray]
    lacking: int = 0  # finished runs that are left out because they have no value

    def of(self, values: np.ndarray) -> "Sample":
        """The same runs on another metric, without those that have no value for it."""
        known = np.isfinite(values)
        seeds = [seed for seed, has_value in zip(self.seeds, known, strict=True) if has_value]
        return replace(
            self,
            seeds=seeds,
            values=values[known],
            censored=np.zeros(len(seeds), bool),
            columns={},
            lacking=len(values) - len(seeds),
        )

    def against(self, other: "Sample") -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The arguments of a paired statistic, over the seeds that both have finished."""
        shared = set(self.seeds) & set(other.seeds)
        ours = np.array([seed in shared for seed in self.seeds], dtype=bool)
        theirs = np.array([seed in shared for seed in other.seeds], dtype=bool)
        return self.values[ours], self.censored[ours], other.values[theirs], other.censored[theirs]


def baseline_of(samples: list[Sample]) -> Sample:
    """The baseline among the samples of one sweep point."""
    return next(sample for sample in samples if sample.entry.name == sample.point.baseline)
