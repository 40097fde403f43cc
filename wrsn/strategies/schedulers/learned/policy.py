"""The policy that `wrsn train` writes: a weight for each feature, and a stay."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo, WithJsonSchema, field_validator

from wrsn.errors import suggest
from wrsn.strategies.schedulers.learned.candidates import FEATURES
from wrsn.strategies.schedulers.learned.stay import USUAL_STAY, StayKey
from wrsn.values.limits import MAX_SCENARIO_BYTES
from wrsn.values.quantities import Number, Section

_REMEDY = "Make one with `wrsn train SCENARIO --out FILE`."


class LinearPolicy(Section):
    weights: dict[str, Number] = Field(description="By feature; one that is left out is 0")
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
