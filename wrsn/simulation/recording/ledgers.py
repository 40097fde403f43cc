"""Where every joule went and, under buffered collection, every bit."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from wrsn.models.vehicle import Vehicle
from wrsn.network.collection import Buffered
from wrsn.network.state import NetworkState
from wrsn.simulation.recording.log import Totals


@dataclass(frozen=True)
class Ledger:
    """Where a run's energy came from and went, in joules summed over nodes and chargers."""

    stored: float
    harvested: float  # as far as batteries had room
    spilled: float  # the rest of the harvest
    consumed: float
    travel: float
    hover: float
    transmitted: float
    overflow: float
    lost: float
    error: float  # the three balances' errors, added without their signs

    @property
    def spent(self) -> float:
        return self.travel + self.hover + self.transmitted


def balance(state: NetworkState, vehicles: list[Vehicle]) -> Ledger:
    batteries = state.batteries
    stored = max(batteries.received - batteries.overflow, 0.0)
    harvested = max(batteries.harvested - batteries.spilled, 0.0)
    travel = math.fsum(vehicle.distance * vehicle.move_cost for vehicle in vehicles)
    hover = math.fsum(vehicle.hovered for vehicle in vehicles)
    transmitted = math.fsum(vehicle.transmitted for vehicle in vehicles)
    lost = math.fsum(vehicle.lost for vehicle in vehicles)
    refilled = math.fsum(vehicle.refilled for vehicle in vehicles)
    used = math.fsum(vehicle.used for vehicle in vehicles)

    nodes = float((state.network.initial - batteries.energy).sum()) + stored + harvested - batteries.consumed
    chargers = used + refilled - travel - hover - transmitted
    air = transmitted - stored - batteries.overflow - lost
    error = abs(nodes) + abs(chargers) + abs(air)
    return Ledger(
        stored,
        harvested,
        batteries.spilled,
        batteries.consumed,
        travel,
        hover,
        transmitted,
        batteries.overflow,
        lost,
        error,
    )


class BitLedger(NamedTuple):
    """Where a run's data went, in bits.

    What was made is counted on its own, so the sum of the rest is a check.
    """

    made_bit: float
    delivered_bit: float
    lost_bit: float  # to full buffers, with nodes that died, and on links after the last retry
    waiting_bit: float  # in the nodes
    on_board_bit: float


def data_metrics(state: NetworkState) -> dict[str, float | None]:
    """The columns of runs.csv on delay and loss. Data that is not buffered arrives at once, or never."""
    buffered, now = state.buffered, state.now
    if buffered is None:
        at_once = dict.fromkeys(["mean_delay_s", "max_delay_s", "buffer_lost_share"], 0.0)
        return {**at_once, **dict.fromkeys(BitLedger._fields)}
    ledger, arrived = _balance(buffered, now), buffered.deliveries
    return {
        "delivered_share": arrived.bits / buffered.expected if buffered.expected else None,
        "mean_delay_s": arrived.waited / arrived.bits if arrived.bits else None,
        # Data that is still under way counts too, or leaving a node out would hide its wait.
        "max_delay_s": max(arrived.longest_wait, now - _oldest_under_way(buffered, now)),
        "buffer_lost_share": _lost_in_nodes(buffered, now) / ledger.made_bit if ledger.made_bit else 0.0,
        **ledger._asdict(),
    }


def lost_share(state: NetworkState, totals: Totals) -> float:
    """The share of all data made that will never reach a sink, wherever it was lost."""
    made, lost = totals.made, max(totals.made - totals.delivered, 0.0)
    if state.buffered:
        made, lost = state.buffered.made, _balance(state.buffered, state.now).lost_bit
    return lost / made if made else 0.0


def _balance(buffered: Buffered, now: float) -> BitLedger:
    waiting = float(buffered.buffers.held(now).bits.sum())
    on_board = math.fsum(cargo.bits for cargo in buffered.cargo.values())
    lost = _lost_in_nodes(buffered, now) + buffered.lost_on_links
    for upload in buffered.uploads.values():
        bits, progress = float(upload.batch.bits.sum()), upload.progress(now)
        dropped = float(upload.batch.bits @ (1 - upload.arriving))
        on_board += (bits - dropped) * progress
        lost += dropped * progress
        waiting += bits * (1 - progress)
    return BitLedger(buffered.made, buffered.deliveries.bits, lost, waiting, on_board)


def _lost_in_nodes(buffered: Buffered, now: float) -> float:
    return buffered.buffers.dropped(now) + buffered.lost_with_nodes


def _oldest_under_way(buffered: Buffered, now: float) -> float:
    batches = [buffered.buffers.held(now), *(upload.batch for upload in buffered.uploads.values())]
    in_nodes = [float(batch.oldest.min(initial=math.inf)) for batch in batches]
    return min(in_nodes + [cargo.oldest for cargo in buffered.cargo.values()])
