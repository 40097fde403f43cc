"""A validated scenario, frozen and in SI units."""

from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    PrivateAttr,
    StrictBool,
    ValidationError,
    WithJsonSchema,
)

from wrsn.errors import InputError, Problem, suggest
from wrsn.files import Folder
from wrsn.scenario.chargers import Chargers
from wrsn.scenario.complaints import complaints
from wrsn.scenario.limits import MAX_RUNS
from wrsn.scenario.network import Network
from wrsn.scenario.quantities import Duration, Section, Text, as_percent, read_count, read_share
from wrsn.scenario.source import Key, Source

_Model = TypeVar("_Model", bound=BaseModel)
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
    if not seeds or not all(0 <= seed < 2**53 for seed in seeds):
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


def _refuse_repeats(values: Any) -> None:
    value, times = next(iter(Counter(values).most_common(1)), (None, 0))
    if times > 1:
        raise ValueError(f"{value!r} is listed {times} times. List it once.")


class Scenario(Section):
    """docs/scenario.md describes each key. Strategies' keys are kept as typed, for `wrsn.strategies`."""

    name: Annotated[Text, Field(min_length=1)] = Field("scenario", description="By default the file's name")
    seeds: Annotated[
        tuple[int, ...],
        PlainValidator(_seeds),
        PlainSerializer(lambda seeds: len(seeds) if seeds == tuple(range(len(seeds))) else list(seeds)),
        WithJsonSchema({"type": ["integer", "array"], "description": "A count, or a list"}),
    ] = tuple(range(10))
    horizon: Duration = 365 * 86400.0
    lifetime: Annotated[
        str | DeadShare,
        PlainValidator(_lifetime),
        PlainSerializer(lambda kind: kind if isinstance(kind, str) else {"dead": as_percent(kind.dead)}),
        WithJsonSchema({"anyOf": [{"enum": list(_MILESTONES)}, {"type": "object", "required": ["dead"]}]}),
    ] = "first_death"
    run_until: Literal["lifetime", "horizon"] = "lifetime"
    bound: StrictBool = Field(False, description="Work out the upper bound on the first death")
    network: Network
    chargers: Chargers = Field(default_factory=Chargers)
    strategy_defaults: dict[str, Any] = Field({})
    strategies: Annotated[dict[str, dict[str, Any]], BeforeValidator(_strategies)] = Field(
        {"none": {}, "kmeans": {}, "fcm": {}}
    )
    baseline: Text | None = Field(None, description="By default the first strategy that charges")
    sweep: dict[str, list[Any]] = Field({}, description="Dotted keys, each with a list of values")
    _source: Source = PrivateAttr()

    def with_changes(self, changes: Mapping[str, Any]) -> "Scenario":
        """A copy with dotted keys set, such as `{"chargers.speed": "2 m/s"}`, and validated again."""
        from wrsn.scenario.loading import build

        return build(self._source.with_changes(changes))

    def problem(self, key: str | Key, cause: str, remedy: str) -> Problem:
        """A fault that a later stage finds, at the file and line of `key`."""
        return self._source.problem(key, cause, remedy)

    def validate_keys(
        self, model: type[_Model], keys: dict[str, Any], key_of: Callable[[str], Key]
    ) -> _Model:
        """Validate keys that another package owns. `key_of` says where in the scenario each stands."""
        try:
            return model.model_validate(keys)
        except ValidationError as error:
            problems = complaints(error, model, self._source, lambda key: (*key_of(key[0]), *key[1:]))
            raise InputError(*problems) from None

    def resolved(self) -> dict[str, Any]:
        """Plain values in SI with every default filled in, which load to the same scenario."""
        from wrsn.scenario.writing import resolved

        return resolved(self, self._source)

    def inputs(self) -> tuple[Path, ...]:
        """The files that it was read from."""
        parts = (self.network.nodes, self.network.targets)
        tables = [self._source.path_of(str(part.file)) for part in parts if part and part.file is not None]
        return self._source.file, *tables

    def resolved_files(self, strategies: Mapping[str, Any] | None = None) -> dict[str, bytes]:
        """resolved.yaml and copies of the files that it names, by their names."""
        from wrsn.scenario.writing import resolved_files

        return resolved_files(self, self._source, strategies)

    def write_resolved(self, folder: Path, strategies: Mapping[str, Any] | None = None) -> Path:
        """Write resolved.yaml, with copies of the files that it names beside it."""
        from wrsn.scenario.writing import RESOLVED

        Folder(Path(folder), "scenario", self.inputs()).write(self.resolved_files(strategies))
        return Path(folder, RESOLVED)

    def identity(self) -> dict[str, Any]:
        """All that decides a run but its strategy and seed. Files count by what was read from them."""
        from wrsn.scenario.writing import identity

        return identity(self)

    def value(self, dotted: str) -> Any:
        """A key's value in SI: a float for a quantity or a share, and plain data for anything else."""
        from wrsn.scenario.writing import value_of

        return value_of(self, dotted)
