"""Training schedulers: environments for Gymnasium and PettingZoo, and a small learner of our own.

The environments need the extra `wrsn[learning]`. docs/learning.md describes everything here.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from wrsn.learning.controls import as_scheduler
from wrsn.learning.training import Training, train
from wrsn.strategies.schedulers.candidates import FEATURES

if TYPE_CHECKING:
    from wrsn.learning.charging_env import ChargingEnv
    from wrsn.learning.fleet_env import FleetEnv

__all__ = ["FEATURES", "ChargingEnv", "FleetEnv", "Training", "as_scheduler", "train"]

# Each environment's module, and the library that it needs.
_ENVIRONMENTS = {"ChargingEnv": ("charging_env", "gymnasium"), "FleetEnv": ("fleet_env", "pettingzoo")}

if find_spec("gymnasium"):
    import_module("gymnasium").register("wrsn/Charging-v0", "wrsn.learning.charging_env:ChargingEnv")


def __getattr__(name: str) -> Any:
    if name not in _ENVIRONMENTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, library = _ENVIRONMENTS[name]
    if not find_spec(library):
        message = f'{name} needs {library}, which is not installed. Run: pip install "wrsn[learning]"'
        raise ModuleNotFoundError(message, name=library)
    return getattr(import_module(f"{__name__}.{module}"), name)
