"""The factor on a seed's rates that makes its drain a share of the chargers' power."""

from collections.abc import Iterator
from contextlib import contextmanager

from wrsn.common.quantities import as_percent
from wrsn.common.scales import quantity
from wrsn.errors import InputError
from wrsn.scenario import Scenario

_KEY = "network.traffic.load"


def load_factor(scenario: Scenario, seed: int, silent: float, as_drawn: float) -> float:
    """The factor on the rates that gives the wanted load.

    Along given routes the drain is a straight line in the factor, so the drain with no traffic and that at
    the drawn rates fix it.
    """
    load, supply = scenario.network.traffic.load, scenario.fleet.peak_power
    assert load is not None
    if as_drawn <= silent:
        cause = f"traffic drains nothing in the network of seed {seed}, so no rate gives this load"
        remedy = "Remove the load. It needs drains that are not fixed, and data that costs energy to send."
        raise InputError(scenario.problem(_KEY, cause, remedy))
    if load * supply <= silent:
        cause = (
            f"{as_percent(load)} of the chargers' {quantity(supply, 'W')} leaves nothing for traffic, since"
            f" the nodes drain {quantity(silent, 'W')} with none"
        )
        remedy = f"Give a load above {100 * silent / supply:.4g} %, or lower network.radio.idle."
        raise InputError(scenario.problem(_KEY, cause, remedy))
    return (load * supply - silent) / (as_drawn - silent)


@contextmanager
def as_basis_of_load(written: Scenario) -> Iterator[None]:
    """Says why a fault of the scenario as written stops a sweep, even if no point has the faulty value."""
    try:
        yield
    except InputError as error:
        cause = "this sweep keeps the load's factor of the scenario as written, which has the fault above"
        remedy = "Write the swept keys in the scenario too, with the values at which the load is to hold."
        raise InputError(*error.problems, written.problem(_KEY, cause, remedy)) from None
