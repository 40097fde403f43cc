"""`wrsn schema`."""

import json


def schema() -> None:
    """Print the JSON Schema of scenario files, for completion in editors."""
    from wrsn.strategies.config.schema import scenario_schema

    print(json.dumps(scenario_schema(), indent=2))
