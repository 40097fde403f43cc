"""The top level of a scenario, which holds the other sections."""

from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    PrivateAttr,
    StrictBool,
    WithJsonSchema,
)

from wrsn.common.arrays import Floats
from wrsn.common.limits import MAX_RUNS, SEED_LIMIT
from wrsn.common.quantities import Duration, Section, Text, as_percent, read_count, read_share
from wrsn.errors import InputError, suggest
from wrsn.models.travel import Travel
from wrsn.scenario.sections.chargers import Chargers, ChargersSection, Fleet
from wrsn.scenario.sections.network import NetworkSection
from wrsn.scenario.sections.report import ReportSection
from wrsn.scenario.sections.tuning import Ranges, TuningRecord

_MILESTONES = ("first_death", "coverage_lost")


class DeadShare(Section):
    dead: float


def _lifetime(value: Any) -> str | DeadShare:
    if isinstance(value, dict) and list(value) == ["dead"]:
        return DeadShare(dead=read_share(value["dead"]))
    if value not in _MILESTONES:
        raise ValueError(
            f"{value!r:.60} is not a lifetime. {suggest(str(value), [*_MILESTONES, '{dead: 30 %}'])}"
        )
    return str(value)


def _seeds(value: Any) -> tuple[int, ...]:
    if not isinstance(value, list | tuple):
        if not 1 <= (count := read_count(value)) <= MAX_RUNS:
            raise ValueError(
                f"{value} is out of range. Give a count from 1 up to the limit of {MAX_RUNS:,} runs."
            )
        return tuple(range(count))
    seeds = tuple(map(read_count, value))
    if not seeds or not all(0 <= seed < SEED_LIMIT for seed in seeds):
        raise ValueError("these are not seeds. Give a count, or a list of whole numbers from 0 to 2^53.")
    _refuse_repeats(seeds)
    return seeds


def _strategies(value: Any) -> dict[str, Any]:
    if isinstance(value, list | tuple) and all(isinstance(name, str) for name in value):
        _refuse_repeats(value)
        value = dict.fromkeys(value)
    if not isinstance(value, dict) or not value or not all(str(name).strip() for name in value):
        raise ValueError(
            "these are not strategies. Give a list of names, as [kmeans, fcm], or a mapping, as"
            " {kmeans: {}, sharp: {from: fcm, fuzzifier: 1.5}}."
        )
    return {str(name): {} if keys is None else keys for name, keys in value.items()}


def _metrics(value: Any) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not names or not all(isinstance(name, str) for name in names):
        raise ValueError("these are not metrics. Give columns of runs.csv, as [dead_nodes, mean_wait_s].")
    _refuse_repeats(names)
    return tuple(names)


def _refuse_repeats(values: Any) -> None:
    value, times = next(iter(Counter(values).most_common(1)), (None, 0))
    if times > 1:
        raise ValueError(f"{value!r} is listed {times} times. List it once.")


class Sections(Section):
    """The keys alone. `Scenario` adds what can be done with them."""

    name: Annotated[Text, Field(min_length=1)] = Field(
        default="scenario",
        description="The name of the experiment. Its results go to `results/NAME`. The default is the file's"
        " name.",
    )
    seeds: Annotated[
        tuple[int, ...],
        PlainValidator(_seeds),
        PlainSerializer(lambda seeds: len(seeds) if seeds == tuple(range(len(seeds))) else list(seeds)),
        WithJsonSchema({"type": ["integer", "array"]}),
    ] = Field(
        default=tuple(range(10)),
        description="Each seed gives one random network. A count such as `30` means the seeds 0 to 29, and a"
        " list names them.",
    )
    horizon: Duration = Field(default=365 * 86400.0, description="A run ends at this time at the latest.")
    lifetime: Annotated[
        str | DeadShare,
        PlainValidator(_lifetime),
        PlainSerializer(lambda kind: kind if isinstance(kind, str) else {"dead": as_percent(kind.dead)}),
        WithJsonSchema({"anyOf": [{"enum": list(_MILESTONES)}, {"type": "object", "required": ["dead"]}]}),
    ] = Field(
        default="first_death",
        description="This event ends the network's life: `first_death`, `coverage_lost`, or a share of dead"
        " nodes such as `{dead: 30 %}`.",
    )
    run_until: Literal["lifetime", "horizon"] = Field(
        default="lifetime",
        description="A run stops at the end of the `lifetime`, or goes on through deaths until the"
        " `horizon`.",
    )
    bound: StrictBool = Field(
        default=False,
        description="With `true`, wrsn also works out the upper bound on the time of the first death.",
    )
    network: NetworkSection = Field(
        description="This section describes the nodes, their batteries, their traffic and their radio."
    )
    chargers: Chargers = Field(
        default_factory=ChargersSection,
        description="This section describes the chargers. A list of such sections gives chargers of several"
        " kinds.",
    )
    strategy_defaults: dict[str, Any] = Field(
        default={}, description="These strategy keys apply to every strategy that uses them."
    )
    strategies: Annotated[dict[str, dict[str, Any]], BeforeValidator(_strategies)] = Field(
        default={"none": {}, "kmeans": {}, "fcm": {}},
        description="These strategies are compared. Give a list of presets, or a mapping from names to"
        " strategy keys.",
    )
    baseline: Text | None = Field(
        default=None,
        description="Ratios and differences are relative to this strategy. The default is the first strategy"
        " that charges.",
    )
    sweep: dict[str, list[Any]] = Field(
        default={},
        description="Each dotted key gets a list of values, as in `{chargers.count: [1, 2]}`. Every"
        " combination is run.",
    )
    metrics: Annotated[
        tuple[str, ...],
        PlainValidator(_metrics),
        PlainSerializer(list),
        WithJsonSchema({"type": ["array", "string"]}),
    ] = Field(
        default=("lifetime_s",),
        description="The strategies are compared on these columns of `runs.csv`. The first one leads the"
        " summary.",
    )
    report: Annotated[ReportSection, BeforeValidator(lambda keys: {} if keys is None else keys)] = Field(
        default_factory=ReportSection,
        description="This section says how figures and tables look. No run depends on it.",
    )
    tune: Ranges | None = Field(
        default=None,
        description="`wrsn tune` searches these ranges of strategy keys, as in `{clusters: [5, 40]}`.",
    )
    tuned: TuningRecord | None = Field(
        default=None, description="`wrsn tune` records its budget here, for the methods paragraph."
    )
    _document: Any = PrivateAttr()
    _replicates: tuple[Self, ...] = PrivateAttr(())

    @property
    def fleet(self) -> Fleet:
        """The chargers, in one form whether they are a section or a list."""
        if isinstance(self.chargers, tuple):
            return Fleet(self.chargers, is_listed=True)
        return Fleet((self.chargers,), is_listed=False)

    def travel_of(self, kind: ChargersSection) -> Travel:
        """The ways that the chargers of this section drive. Drones fly over obstacles."""
        return Travel() if kind.hover else self.network.ground

    def for_parking(self, places: Floats) -> Floats:
        """The (k, 2) places, moved out of any obstacle unless all chargers are drones."""
        if all(kind.hover and not kind.stands for kind in self.fleet.kinds):
            return places
        return self.network.ground.outside(places)

    def remember(self, document: Any, replicates: tuple[Self, ...] = ()) -> None:
        """Keeps the document that this was read from, for later faults and changes, and any replicates."""
        self._document, self._replicates = document, replicates

    @property
    def replicates(self) -> tuple[Self, ...]:
        """A scenario for each file in a list of node files. Without such a list, only this one."""
        return self._replicates or (self,)

    def for_seed(self, seed: int) -> Self:
        """The scenario of one seed. Of a list of node files, it has just that seed's."""
        if self._replicates and len(self._replicates) <= seed < SEED_LIMIT:
            cause = f"seed i uses node file i, and there is no file for seed {seed}"
            remedy = f"Use the seeds 0 to {len(self._replicates) - 1}, or list more files."
            raise InputError(self._document.problem("seeds", cause, remedy))
        return self.replicates[seed % len(self.replicates)]
