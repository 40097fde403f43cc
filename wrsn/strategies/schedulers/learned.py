"""The `learned` scheduler, and its policy, which `wrsn train` writes."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    WithJsonSchema,
    field_validator,
)

from wrsn.common.limits import MAX_SCENARIO_BYTES
from wrsn.common.model import Conflict, KeysInResults
from wrsn.common.quantities import Number, Section
from wrsn.errors import suggest
from wrsn.strategies.actions import Action
from wrsn.strategies.scheduler import PlacementClass, Scheduler
from wrsn.strategies.schedulers.candidates import (
    FEATURES,
    USUAL_STAY,
    Candidates,
    StayKey,
)
from wrsn.strategies.schedulers.itinerary import Itinerary
from wrsn.strategies.view import View

_REMEDY = "Make one with `wrsn train SCENARIO --out FILE`."


class LinearPolicy(Section):
    """The policy that `wrsn train` writes: a weight for each feature, and a stay."""

    weights: dict[str, Number] = Field(
        description="The policy gives each feature this weight. A feature that is left out has the weight 0."
    )
    stay: StayKey = USUAL_STAY

    @field_validator("weights")
    @classmethod
    def _all_in_order(cls, weights: dict[str, float]) -> dict[str, float]:
        for name in weights:
            if name not in FEATURES:
                raise ValueError(f"no feature is called {name!r:.60}. {suggest(name, FEATURES)}")
        return {name: weights.get(name, 0.0) for name in FEATURES}


def _content(value: Any, info: ValidationInfo) -> Any:
    """What a file holds, so that this, and not the file's name, is the strategy's identity."""
    if not isinstance(value, str):
        return value
    path: Path = (info.context or {}).get("path_of", Path)(value)
    try:
        if path.stat().st_size > MAX_SCENARIO_BYTES:
            raise ValueError("it is too large")
        content = json.loads(path.read_bytes())
    except OSError as error:
        cause = f"cannot read {path} ({error.strerror})"
        raise ValueError(f"{cause}. Paths are relative to the scenario. {_REMEDY}") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{value} is not a policy in JSON ({error}). {_REMEDY}") from None
    if not isinstance(content, dict) or "weights" not in content:
        raise ValueError(f"{value} holds no weights. {_REMEDY}")
    return content


PolicyKey = Annotated[
    LinearPolicy | None,
    BeforeValidator(_content),
    WithJsonSchema({"type": ["string", "object"], "examples": ["policy.json"]}),
]


class Learned(Scheduler):
    """The scheduler that goes to the candidate which a trained policy scores highest."""

    name = "learned"
    sentence = "park at {stops} and go to the one that a trained linear policy scores highest"
    fixed_drains = True
    stops = "optional"
    supports_mixed_fleet = supports_beams = True

    class Keys(Section):
        policy: PolicyKey = Field(
            default=None,
            description="The scheduler `learned` follows this policy. Give a file from `wrsn train`, or the"
            " mapping that it holds.",
        )

    def __init__(self, keys: Keys, view: View) -> None:
        super().__init__(keys, view)
        assert keys.policy is not None
        self._weights = np.array(list(keys.policy.weights.values()))
        self._stay = keys.policy.stay.seconds(view)
        self._candidates = Candidates(view)
        self._itineraries = [Itinerary() for _ in range(view.chargers)]

    def decide(self, view: View) -> Action:
        itinerary = self._itineraries[view.charger]
        if action := itinerary.resume(view):
            return action
        choices = self._candidates.choices(view)
        row = int(np.where(choices.allowed, choices.features @ self._weights, -np.inf).argmax())
        if not choices.allowed[row]:
            return self._candidates.rest(view)
        return itinerary.begin(view, choices.visit(row, self._stay))

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if keys.policy is None:
            remedy = (
                "Run `wrsn train SCENARIO --out policy.json`, and write `learned: {policy: policy.json}`."
            )
            yield Conflict("policy", "a learned strategy needs a policy", remedy)

    @classmethod
    def describe(cls, keys: KeysInResults, placement: PlacementClass = None) -> str:
        return super().describe(keys, placement).replace("{stops}", "the nodes themselves")
