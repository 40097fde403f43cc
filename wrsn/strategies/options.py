"""The keys of a strategy. docs/strategies.md describes each."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from wrsn.clustering import INDICES, SIMILARITIES
from wrsn.errors import suggest
from wrsn.scenario.quantities import Count, Duration, Number, Section, Share

Feature = Literal["position", "energy", "traffic", "drain", "time_to_live"]
WeightedFeature = Literal["energy", "traffic", "drain", "time_to_live"]
FEATURE_WEIGHT = 0.3


def _one_complaint(wanted: str, names: tuple[str, ...]) -> WrapValidator:
    """For a key that takes either a value or a name: one message, not one for each alternative."""

    def check(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError:
            remedy = suggest(value, names) if isinstance(value, str) and names else f"Give {wanted}."
            raise ValueError(f"{value!r} is not {wanted}. {remedy}") from None

    return WrapValidator(check)


def _named(names: tuple[str, ...]) -> Any:
    return Literal[names]


def _with_position(features: Any) -> Any:
    if isinstance(features, list | tuple) and all(isinstance(name, str) for name in features):
        if "position" not in features:
            raise ValueError("a stop is the position of a center, so position must be a feature. Add it.")
        order = get_args(Feature)
        return sorted(
            set(features), key=lambda name: (order.index(name) if name in order else len(order), name)
        )
    return features


_COUNTS = ("cover", *INDICES)
_CUTS = ("finest", "f_statistic")
_Weight = Annotated[Number, Field(ge=0, le=1000)]


class Options(Section):
    """What a strategy does. Its own keys win over its preset's, and those over `strategy_defaults`."""

    preset: str | None = Field(default=None, alias="from", description="The preset to start from")
    method: str | None = Field(
        default=None, description="hard, fuzzy, equivalence, nodes, anywhere, or a plug-in"
    )
    features: Annotated[tuple[Feature, ...], BeforeValidator(_with_position)] = ("position",)
    feature_weights: Annotated[
        _Weight | dict[WeightedFeature, _Weight],
        _one_complaint(
            f"a weight from 0 to 1000, or such weights for {', '.join(get_args(WeightedFeature))}", ()
        ),
    ] = FEATURE_WEIGHT
    weighting: Literal["none", "drain", "urgency"] = "none"
    urgency_exponent: Annotated[Number, Field(gt=0, le=20)] = 2.0
    clusters: Annotated[
        Annotated[Count, Field(ge=1)] | _named(_COUNTS),  # type: ignore[valid-type]
        _one_complaint("a whole number of at least 1, cover, or a validity index", _COUNTS),
    ] = Field(default=1, description="By default the square root of the number of nodes")
    fuzzifier: Annotated[Number, Field(gt=1, le=100)] = 2.0
    restarts: Annotated[Count, Field(ge=1, le=1000)] = 1
    similarity: _named(tuple(SIMILARITIES)) = "euclidean"  # type: ignore[valid-type]
    cut: Annotated[
        Annotated[Number, Field(ge=0, le=1)] | Literal["finest", "f_statistic"],
        _one_complaint("a level from 0 to 1, finest, or f_statistic", _CUTS),
    ] = "finest"
    recluster_every: Duration = 86400.0
    stop: Literal["center", "nearest_node", "neediest"] = "center"
    service: Literal["center", "members"] = "center"
    scheduler: str = "urgent"
    threshold: Share = 0.4
    charge_to: Share = 1.0
    join_below: Share = 0.5
    min_membership: Annotated[Number, Field(gt=0, le=1)] = 0.3
    fleet: Literal["pooled", "territory"] = "pooled"
    parameters: dict[str, Any] = Field(default={}, description="Keywords for a plug-in")

    def weight_of(self, feature: Any) -> float:
        weights = self.feature_weights
        return weights.get(feature, FEATURE_WEIGHT) if isinstance(weights, dict) else weights
