"""What a report holds: its figures, each with its own options, and the metrics of its tables."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wrsn.errors import InputError, Problem, suggest
from wrsn.report.labels.names import DERIVED_METRICS
from wrsn.report.plotting.formats import DEFAULT_FORMATS, check_formats
from wrsn.report.plotting.options import (
    AXIS_KEYS,
    OWN_KEYS,
    checked,
    for_every_figure,
    layered,
    stored_options,
)
from wrsn.simulation.recording.catalog import LIFETIME

# The figures in the order of the page, with their headings.
FIGURES = {
    "sweep": "Sweep",
    "heatmap": "Two swept keys",
    "bars": "By strategy",
    "lifetime": "Lifetime",
    "ratios": "Paired ratios",
    "ladder": "What each ingredient adds",
    "survival": "Survival",
    "sustain": "Sustain",
    "maps": "One network",
    "deployment": "The deployment",
    "clusters": "The first clusters",
    "path": "The first visits",
    "memberships": "Memberships",
    "convergence": "Convergence",
    "validity": "Validity",
    "residual": "Residual energy",
    "spread": "Energy left at the end",
    "alive": "Nodes alive",
    "coverage": "Coverage",
    "energy": "The chargers' energy",
}
OF_A_METRIC = ("sweep", "heatmap", "bars")
_OF_LIFETIMES = ("lifetime", "ratios", "ladder", "survival", "maps", "alive")
# The figures that show one network, and the keywords that each takes besides `seed`.
_OF_A_SEED = {
    **dict.fromkeys(
        ["residual", "alive", "coverage", "deployment", "clusters", "memberships", "convergence"], ()
    ),
    "maps": ("layers",),
    "path": ("visits",),
    "validity": ("index",),
}


@dataclass(frozen=True)
class Drawing:
    """One figure file of a report: the `figure`, and the `metric` or the searched quantity that it shows."""

    figure: str
    metric: str | None = None

    @property
    def name(self) -> str:
        if self.metric is None:
            return self.figure
        subject = self.metric.removeprefix("sustain_") if self.figure == "sustain" else self.metric
        return f"{self.figure}-{subject}"

    @property
    def shows_lifetime(self) -> bool:
        return self.figure in _OF_LIFETIMES or self.metric in (LIFETIME, *DERIVED_METRICS)


class Contents:
    """The keywords of `write_report`, on top of the scenario's `report` section.

    Attributes:
        options: both together.
        metrics: those to draw, with the one that leads the page first.
        columns: those of them that are columns of runs.csv, or none if the lifetime's own table says all.
    """

    def __init__(
        self,
        scenario: Mapping[str, Any],
        searched: Sequence[str] = (),
        keywords: Mapping[str, Any] | None = None,
    ) -> None:
        self._stored, self._given = stored_options(scenario), checked(keywords or {})
        self.options = layered(self._stored, self._given)
        self.formats = check_formats(self.options.get("formats", DEFAULT_FORMATS))
        self.with_page = "figures" not in self._given
        self._chosen: list[str] = list(dict.fromkeys(self.options.get("figures", [])))
        for name in self._chosen:
            if name not in FIGURES:
                raise InputError(Problem("figure", f"'{name}' is not a figure", suggest(name, FIGURES)))

        self._searches = [f"sustain_{quantity}" for quantity in searched]
        self._free_keys = len(scenario["sweep"]) - len(self.options.get("at", ()))
        self._has_sweep = self._free_keys > 0
        self._has_sweep |= bool(scenario["sweep"]) and "x" in self.options
        self._has_targets = any("targets" in key for key in (*scenario["network"], *scenario["sweep"]))
        self._compared: list[str] = scenario["metrics"]
        named = self.options.get("metrics", [])
        self._only_named = any(
            "figures" in each and "metrics" in each for each in (self._stored, self._given)
        )
        self.metrics: list[str] = list(
            dict.fromkeys(named if self._only_named else [*named, *self._compared])
        )
        self.columns = [metric for metric in self.metrics if metric not in DERIVED_METRICS]
        if self.columns == [LIFETIME] and LIFETIME not in named:
            self.columns = []

    def check_names(self, metrics: Collection[str]) -> None:
        """Refuses options that would reach no figure, given all the `metrics` that can be drawn."""
        known = [*FIGURES, *metrics]
        files = [Drawing(figure, metric).name for figure in (*OF_A_METRIC, "sustain") for metric in metrics]
        for layer in (self._stored, self._given):
            for name in layer.get("per_figure", {}):
                if name not in known and name not in files:
                    cause = f"'{name}' is neither a figure nor a metric"
                    remedy = suggest(name, files if "-" in name else known)
                    raise InputError(Problem("per_figure", cause, remedy))
        for key in self._given.keys() & set(AXIS_KEYS):
            if not any(key in self._axis_options(self._given, each) for each in self.drawings()):
                remedy = "Name the figure with --figure, or a metric with --metric."
                raise InputError(Problem(key, "this report has no figure of a metric to put it on", remedy))

    def drawings(self) -> Iterator[Drawing]:
        for figure in self._chosen or FIGURES:
            if figure == "sweep":
                yield from self._sweeps()
            elif figure == "heatmap":
                if self._chosen or self._free_keys >= 2:
                    yield from (Drawing(figure, metric) for metric in self.metrics)
            elif figure == "bars":
                yield from self._bars()
            elif figure == "sustain" and self._searches:
                yield from (Drawing(figure, search) for search in self._searches)
            elif figure != "coverage" or self._chosen or self._has_targets:
                yield Drawing(figure)

    def keywords(self, drawing: Drawing) -> dict[str, Any]:
        """The keywords to call a figure's function with."""
        layers = []
        for layer in (self._stored, self._given):
            own = {key: layer[key] for key in layer.keys() & OWN_KEYS}
            layers.append(for_every_figure(layer) | own | self._axis_options(layer, drawing))
            names = (drawing.figure, drawing.metric, drawing.name)
            layers += [layer["per_figure"][name] for name in names if name in layer.get("per_figure", {})]
        keywords = layered(*layers)
        own = {key: keywords.pop(key, None) for key in OWN_KEYS}
        if drawing.figure in OF_A_METRIC:
            return keywords | {"metric": drawing.metric, "x": own["x"]}
        if drawing.metric:
            return keywords | {"find": drawing.metric.removeprefix("sustain_")}
        if drawing.figure in _OF_A_SEED:
            return keywords | {key: own[key] for key in ("seed", *_OF_A_SEED[drawing.figure])}
        return keywords

    def is_wanted(self, drawing: Drawing) -> bool:
        """Whether a figure was named, and so is drawn even if it shows little."""
        if drawing.figure in OF_A_METRIC and drawing.metric in self.metrics:
            return True
        return bool(self._chosen)

    def is_required(self, drawing: Drawing) -> bool:
        """Whether this call asked for a figure, so that it is an error if the results hold nothing for it."""
        if drawing.figure in OF_A_METRIC and drawing.metric in self._given.get("metrics", ()):
            return True
        is_first = drawing == next(each for each in self.drawings() if each.figure == drawing.figure)
        return is_first and ("figures" in self._given or (drawing.figure == "sweep" and "x" in self._given))

    def _sweeps(self) -> list[Drawing]:
        if not (self._has_sweep or self._chosen):
            return [Drawing("sweep")] if "x" in self._given else []
        metrics = list(self.metrics)
        if not self._only_named:
            metrics += ["ratio", *self._searches] if LIFETIME in metrics else self._searches
        return [Drawing("sweep", metric) for metric in dict.fromkeys(metrics)]

    def _bars(self) -> list[Drawing]:
        """The bar figures to draw.

        Unless they are chosen, they stand in for the curves where there is no sweep.
        """
        if self._chosen:
            return [Drawing("bars", metric) for metric in self.metrics]
        if self._has_sweep:
            return []
        named = self.options.get("metrics", ())
        return [Drawing("bars", metric) for metric in self.metrics if metric != LIFETIME or metric in named]

    def _axis_options(self, layer: Mapping[str, Any], drawing: Drawing) -> dict[str, Any]:
        """The axis options that one source of options gives a figure.

        They go only to the figures that it names, and those for y only to its metrics.
        """
        scope = layered(self._stored, layer)
        if drawing.figure not in scope.get("figures", ("sweep", "bars")):
            return {}
        is_other = drawing.figure in OF_A_METRIC and drawing.metric not in scope.get(
            "metrics", self._compared
        )
        return {key: layer[key] for key in AXIS_KEYS if key in layer and not (is_other and key[0] == "y")}
