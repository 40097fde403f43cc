"""The clock. Between two events every battery is a straight line, so it sleeps from one to the next.

At one instant things happen in this order: deaths and revivals, requests, changes of traffic, the ends
of all actions that are over, and then decisions, by charger number.
"""

import math
from collections.abc import Generator

import simpy

from wrsn.errors import RunError
from wrsn.network import Network
from wrsn.network.requests import Requests
from wrsn.network.state import NetworkState
from wrsn.network.streams import Source, stream
from wrsn.network.vehicle import Vehicle
from wrsn.scenario.limits import MAX_EVENTS
from wrsn.simulation.alarm import HANDOVER, REQUEST, TRAFFIC_CHANGE, TURNOVER
from wrsn.simulation.charger import Charger
from wrsn.simulation.failure import explain
from wrsn.simulation.frames import Frames
from wrsn.simulation.log import Log
from wrsn.simulation.metrics import summarize
from wrsn.simulation.run import Run, tabulate
from wrsn.strategies import Strategy
from wrsn.strategies.view import make_views

_NO_REVIVAL: tuple[float, list[int]] = (math.inf, [])


class Engine:
    def __init__(self, network: Network, strategy: Strategy) -> None:
        self._strategy, self._scenario = strategy, network.scenario
        self._env = simpy.Environment()
        self._state = state = NetworkState(network)
        self._requests = Requests(state, strategy.threshold)
        self._log = Log(state)
        self._rng = stream(network.seed, Source.STRATEGY)
        self._stops = strategy.stop_keeper(state, self._rng)
        fleet = network.scenario.chargers.count if strategy.charges else 0
        self._vehicles = [Vehicle(network.scenario) for _ in range(fleet)]
        self._frames = Frames(state, self._vehicles, self._stops)
        self._chargers: list[Charger] = []

    def run(self) -> Run:
        state, strategy = self._state, self._strategy
        try:
            if views := make_views(state, self._requests, self._vehicles, self._stops, self._rng):
                scheduler = strategy.scheduler(views[0])
                self._chargers = [
                    Charger(
                        self._env, state, self._requests, self._log, self._stops, vehicle, scheduler, view
                    )
                    for vehicle, view in zip(self._vehicles, views, strict=True)
                ]
            self._env.run(self._env.process(self._keep_time()))
        except (Exception, SystemExit) as error:
            where = f"strategy '{strategy.name}', seed {state.network.seed}, at {state.now:.10g} s"
            raise RunError(f"{where}: {explain(error)}") from error

        self._frames.capture_last()
        for charger in self._chargers:
            charger.halt()
        summary = summarize(strategy, state, self._vehicles, self._requests, self._stops, self._log)
        return Run(summary, tabulate(state, self._stops, self._log, self._frames), state.network)

    def _keep_time(self) -> Generator[simpy.Event, None, None]:
        env, state, batteries, chargers = self._env, self._state, self._state.batteries, self._chargers
        horizon, frames = self._scenario.horizon, self._frames
        yield env.timeout(0)  # lets the chargers' processes start
        now, news = 0.0, self._settle([])
        for _ in range(MAX_EVENTS):
            if now >= horizon or self._log.over:
                return

            ended = []
            for charger in chargers:
                if charger.due <= now or charger.interests & news:
                    charger.halt()
                    ended.append(charger)
            for charger in ended:
                yield charger.wake.succeed()  # over once the charger has begun its next action
            news = self._handover(ended) if len(chargers) > 1 else 0

            # The next event: the end of the run, a change of traffic, of an action, or of a node's state.
            when = now if news else state.next_change if state.next_change < horizon else horizon
            for charger in chargers:
                if (due := charger.foresee(now)) < when:
                    when = due
            revival, reviving = state.next_revival() if state.dead else _NO_REVIVAL
            alarm = batteries.next_alarm(now, when)
            if alarm < when or revival < when:
                when = min(alarm, revival)

            # `state.now` is the exact instant. SimPy adds up delays, and can be a rounding error off.
            yield simpy.Timeout(env, when - env.now if when > env.now else 0.0)
            if when > frames.next:
                frames.capture_before(when)
            batteries.advance(when - now, alarm <= when)
            state.now = now = when
            for charger in chargers:
                charger.catch_up(now)
            if self._requests.open:
                self._close_met_requests()
            if alarm < math.inf or revival <= now or state.next_change <= now:
                news |= self._settle(reviving if revival <= now else [])
        raise RunError(
            f"the run passed the limit of {MAX_EVENTS:,} events. Shorten the horizon, or act less often."
        )

    def _settle(self, reviving: list[int]) -> int:
        """Deal with all that happens to the nodes at this instant, and say what kinds of thing did."""
        state, requests, news = self._state, self._requests, 0
        dying = []
        for node in state.batteries.at_alarm():
            if state.batteries.energy[node] <= state.network.floor + state.batteries.tolerance:
                dying.append(node)
                requests.on_death(node)
            else:
                requests.ask(node)
                news |= REQUEST
        if dying or reviving:
            self._log.close_span()
            state.kill_and_revive(dying, reviving)
            for node in reviving:
                requests.on_revival(node)
            self._close_met_requests()
            self._log.note_deaths(dying)
            for charger in self._chargers:
                charger.aim_again(dying)
            news |= TURNOVER
        if state.next_change <= state.now:
            self._log.close_span()
            if state.apply_changes():
                news |= TRAFFIC_CHANGE
        return news

    def _close_met_requests(self) -> None:
        """Where several chargers have lifted a node, its wait ended with the first of their visits."""
        for charger in sorted(self._chargers, key=lambda charger: charger.arrived):
            if beam := charger.vehicle.beam:
                self._requests.close_met(beam.capacities.keys(), charger.arrived)

    def _handover(self, ended: list[Charger]) -> int:
        """News for those who wait for it, if a charger has let go of a node."""
        for charger in ended:
            if charger.released not in (None, charger.vehicle.node):
                return HANDOVER if any(other.interests & HANDOVER for other in self._chargers) else 0
        return 0
