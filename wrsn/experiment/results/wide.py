"""A sweep in one table: a row for each sweep point, and a column for each strategy."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from wrsn.common.language import Locale
from wrsn.common.scales import Scale, at_least
from wrsn.experiment.results.caveats import CHARGERS_COSTS
from wrsn.experiment.results.sample import Sample
from wrsn.experiment.results.tables import aligned_numbers
from wrsn.simulation.recording.catalog import LIFETIME, MetricInfo

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class WideTable:
    """The means of one metric, in SI. Both frames have a row for each sweep point, in the sweep's order."""

    info: MetricInfo
    means: "pd.DataFrame"
    censored: "pd.DataFrame"  # whether a mean is only a lower limit
    is_geometric: bool
    ranks: bool  # whether a better mean is a better strategy
    unranked: list[str]  # the strategies with no charger, where the metric is what chargers spend

    @classmethod
    def of(cls, column: str, info: MetricInfo, points: list[list[Sample]], ends_differ: bool) -> Self:
        import pandas as pd

        geometric = column == LIFETIME and all((one.values > 0).all() for point in points for one in point)

        def mean(sample: Sample) -> float:
            if not sample.seeds:
                return np.nan
            return float(np.exp(np.log(sample.values).mean()) if geometric else sample.values.mean())

        means = pd.DataFrame([{one.entry.name: mean(one) for one in point} for point in points])
        censored = pd.DataFrame([{one.entry.name: one.censored.any() for one in point} for point in points])
        unranked = [one.entry.name for one in points[0] if column in CHARGERS_COSTS and not one.entry.charges]
        return cls(info, means, censored, geometric, info.better is not None and not ends_differ, unranked)

    @property
    def merit(self) -> "pd.DataFrame":
        """The means, with their signs turned where lower is better. Those that are not ranked are NaN."""
        means = self.means.assign(**dict.fromkeys(self.unranked, np.nan))
        return -means if self.info.better == "lower" else means

    def scale(self, locale: Locale) -> Scale:
        return locale.scale(self.means.stack().dropna(), self.info.unit)

    def title(self, locale: Locale) -> str:
        """Such as "Lifetime (d), as the geometric mean over seeds"."""
        return locale.say(
            "{title}, as the {mean} over seeds",
            title=self.scale(locale).title(locale.say(self.info.title)),
            mean=locale.say("geometric mean" if self.is_geometric else "mean"),
        )

    def cells(self, locale: Locale) -> "pd.DataFrame":
        """The means as text."""
        texts = self.means.map(aligned_numbers(self.means.stack().dropna(), self.scale(locale)))
        return texts.mask(self.censored, texts.map(lambda text: at_least(text, True)))
