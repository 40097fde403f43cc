"""The keys `tune`, which says what `wrsn tune` searches, and `tuned`, which it writes."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictBool

from wrsn.common.quantities import Count, Section, Text

FIXED = "fixed"
# These keys hold a value for each of several names, and `tune` has a range for each name.
BY_NAME = ("feature_weights", "parameters")


def _flat(ranges: Any) -> Any:
    """The ranges with `parameters: {width: ...}` written as `parameters.width`."""
    if not isinstance(ranges, dict):
        raise ValueError("these are not ranges. Give a mapping, such as {clusters: [5, 40]}.")
    flat: dict[str, Any] = {}
    for key, value in ranges.items():
        if key in BY_NAME and isinstance(value, dict) and not value.keys() & {"range", "choices"}:
            flat |= {f"{key}.{name}": own for name, own in value.items()}
        else:
            flat[str(key)] = value
    return flat


Ranges = Annotated[dict[str, Any], BeforeValidator(_flat)]


class TuningRecord(Section):
    """The budget of the tuning that gave a scenario its strategies' keys, for the methods paragraph."""

    metric: Text
    trials: Count
    networks: Count
    finalists: Count
    runoff_networks: Count
    on_reported_networks: StrictBool = False
    on_reported_layouts: StrictBool = False
    censored: list[Text] = Field(default=[], description="The strategies whose trials could not be ranked")
    strategies: dict[Text, Text] = Field(description="A digest of each one's keys and setting, when tuned")
