"""The clock. Between two events every battery is a straight line, so it sleeps from one to the next.

At one instant things happen in this order: deaths and revivals, requests, changes of traffic, routes and
heads, the ends of all actions that are over, and then decisions, by charger number.

The engine decides nothing itself. Whoever runs it answers its questions:

    for view in engine.decisions():
        engine.act(scheduler.decide(view))
    run = engine.result()
"""

import math
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, cast

import simpy

from wrsn.common.limits import MAX_EVENTS
from wrsn.common.random_streams import Purpose, stream
from wrsn.errors import InputError, RunError
from wrsn.models.vehicle import Vehicle
from wrsn.network import Network
from wrsn.network.requests import Requests
from wrsn.simulation.charger import Charger
from wrsn.simulation.conditions import HANDOVER, NO_NEWS, REQUEST, TRAFFIC_CHANGE, TURNOVER
from wrsn.simulation.recording.clusterings import clustering_table
from wrsn.simulation.recording.frames import Frames
from wrsn.simulation.recording.history import Recorder
from wrsn.simulation.recording.log import Log
from wrsn.simulation.recording.metrics import summarize
from wrsn.simulation.recording.run import Run, charger_table, tabulate
from wrsn.simulation.recording.trace import Trace
from wrsn.strategies import Action, Strategy, View, Wait
from wrsn.strategies.methods.clustered import ClusteringLog
from wrsn.strategies.view import make_views


class Engine:
    """One run.

    Without `frames` it has no timeline, and is a little quicker. A `trace` keeps every decision, every
    clustering, and the whole history.
    """

    def __init__(
        self, network: Network, strategy: Strategy, *, frames: bool = True, trace: bool = False
    ) -> None:
        scenario = network.scenario
        self._strategy, self._seed, self._horizon = strategy, network.seed, scenario.horizon
        self._env = simpy.Environment()
        if problem := strategy.problem_with(network):
            raise InputError(problem)
        rng, self._clusterings = stream(network.seed, Purpose.STRATEGY), ClusteringLog(keeps_all=trace)
        with naming_failures(strategy.name, network.seed, lambda: 0.0):
            self._state = state = strategy.network_state(network)
            self._stops = strategy.stop_keeper(state, rng, self._clusterings)
            places = strategy.standing_places(state, self._stops)
            strategy.elect_heads(state, self._stops, self._clusterings)
        self._requests = Requests(state)
        self._log = Log(state, self._requests)

        self._chargers: list[Charger] = []
        for kind, keys in enumerate(scenario.fleet.kinds if strategy.charges else ()):
            for _ in range(keys.count):
                vehicle = Vehicle(keys, scenario.travel_of(keys), places.pop(0) if keys.is_placed else None)
                number = len(self._chargers)
                self._chargers.append(Charger(number, kind, vehicle, state, self._requests, self._log))
        vehicles = [charger.vehicle for charger in self._chargers]
        self.views = make_views(state, self._requests, self._chargers, self._stops, rng)
        if strategy.asks:
            with self.naming_failures():
                self._requests.set_levels(strategy.ask_levels(self.views[0]))
        self._frames = Frames(state, vehicles, self._stops, wanted=frames)
        self._trace = Trace(network) if trace else None
        self._recorder = Recorder(state, self._requests, vehicles, self._stops) if trace else None
        self._news = NO_NEWS  # what has just happened
        self._asking: Charger | None = None
        self._answer: Action = Wait()  # the last action that `act` was given

    # From outside

    def decisions(self) -> Iterator[View]:
        """Runs to the end. Whenever a charger needs an action, gives its view and waits for `act`."""
        state, chargers, log = self._state, self._chargers, self._log
        collects = state.collection is not None
        if collects:
            self._follow_chargers()
        elif not state.covered:
            log.note_deaths([])
        self._news = self._settle(reviving=[])
        for _ in range(MAX_EVENTS):
            if state.now >= self._horizon or log.is_over:
                return

            # All actions that are over end before anyone decides, so that each sees the others' claims gone.
            freed = []
            for charger in chargers:
                if charger.due <= state.now or charger.interests & self._news:
                    charger.end_action(charger.ending(self._news))
                    freed.append(charger)
            for charger in freed:
                if charger.next_stage:
                    charger.begin_next_stage()
                while not charger.is_busy:
                    if self._trace:
                        self._trace_end(charger)
                    if state.extinct:
                        charger.begin(Wait())
                        continue
                    if self._stops:
                        self._stops.refresh()
                    self._asking = charger
                    yield self.views[charger.number]
                    if self._asking is not None:
                        raise RunError("a decision was left open. Call act() once for each view.")
                    charger.begin(self._answer)
            self._news = self._handover(freed) if len(chargers) > 1 else NO_NEWS
            if collects and freed:
                self._follow_chargers()
                if log.is_over:
                    return
            self._schedule_next_event(at_once=self._news != NO_NEWS)
            self._env.step()
        raise RunError(
            f"the run passed the limit of {MAX_EVENTS:,} events. Shorten the horizon, or act less often."
        )

    def act(self, action: Action) -> None:
        if self._asking is None:
            raise RunError("no charger is waiting for an action. Call act() once for each view.")
        if self._trace:
            self._trace.begin(self._asking.number, self._asking.vehicle, self._state.now, action)
        self._asking, self._answer = None, action

    def summary(self) -> dict[str, Any]:
        """The metrics so far. Reading them changes nothing."""
        vehicles = [charger.vehicle for charger in self._chargers]
        return summarize(self._strategy, self._state, vehicles, self._requests, self._stops, self._log)

    def result(self) -> Run:
        """Ends the run where it is."""
        self._frames.capture_last()
        history = self._recorder.history() if self._recorder else None
        for charger in self._chargers:
            charger.end_action("lifetime" if self._log.is_over else "horizon")
            self._trace_end(charger)
        tables = tabulate(self._state, self._stops, self._log, self._frames)
        tables |= charger_table(self._state.network.scenario.fleet, self.views)
        if self._trace:
            tables["decisions"] = self._trace.columns()
        tables |= clustering_table(self._clusterings)
        clusterings = tuple(self._clusterings.kept)
        strategy, network = self._strategy, self._state.network
        # A user's code may not give the same run twice, and could keep the run from being pickled.
        again = None if strategy.code else strategy
        return Run(self.summary(), tables, clusterings, network, strategy.options, history, again)

    def naming_failures(self) -> AbstractContextManager[None]:
        """Turns any failure within it into a RunError that gives the strategy, the seed and the time."""
        return naming_failures(self._strategy.name, self._seed, lambda: self._state.now)

    def _trace_end(self, charger: Charger) -> None:
        if self._trace:
            self._trace.end(charger.number, charger.vehicle, charger.did, charger.ended_by)

    # The clock

    def _schedule_next_event(self, at_once: bool) -> None:
        """Sets the clock to the end of an action, a set change, a battery's alarm or a revival."""
        state, now = self._state, self._state.now
        time = now if at_once else min(state.next_change, self._horizon)
        for charger in self._chargers:
            if charger.foresee(now) < time:
                time = charger.due
        alarm = state.batteries.next_alarm(now, time)
        revival, reviving = state.next_revival() if state.dead else (math.inf, [])
        if alarm < time or revival < time:
            time = min(alarm, revival)

        # `state.now` is the exact instant. SimPy's own sum of the delays can be a rounding error off.
        event = simpy.Timeout(self._env, time - now if time > now else 0, (time, alarm, revival, reviving))
        event.callbacks.append(self._on_event)

    def _on_event(self, event: simpy.Event) -> None:
        """Brings the network to the event's instant, and adds what has happened to the news."""
        state = self._state
        time, alarm, revival, reviving = cast("tuple[float, float, float, list[int]]", event.value)
        if time > self._frames.next_time:
            self._frames.capture_before(time)
        if self._recorder and time > state.now:
            self._recorder.record_until(time)
        state.advance_to(time, alarm <= time)
        for charger in self._chargers:
            if charger.due <= time:
                charger.condition.catch_up(time)
        if self._requests.open:
            self._close_met_requests()
        if alarm < math.inf or revival <= time or state.next_change <= time:
            self._news |= self._settle(reviving if revival <= time else [])

    def _follow_chargers(self) -> None:
        """Where chargers collect data, their coming and going changes drains, and can end coverage."""
        self._log.close_span()
        self._state.follow_chargers([charger.vehicle for charger in self._chargers])
        if not self._state.covered:
            self._log.note_deaths([])

    def _settle(self, reviving: list[int]) -> int:
        """Deal with all that happens to the nodes at this instant, and say what kinds of thing did."""
        state, requests, news = self._state, self._requests, NO_NEWS
        dying = []
        for node in state.batteries.at_alarm():
            if state.batteries.is_empty(node):
                dying.append(node)
                requests.on_death(node)
            else:
                requests.ask(node)
                news |= REQUEST

        if dying or reviving:
            self._log.close_span()
            state.kill_and_revive(dying, reviving)
            self._log.note_deaths(dying)
            for node in reviving:
                requests.on_revival(node)
            self._close_met_requests()
            for charger in self._chargers:
                charger.aim_again(dying)
            news |= TURNOVER

        if state.next_change <= state.now:
            self._log.close_span()
            if state.apply_changes():
                news |= TRAFFIC_CHANGE
                if not state.covered:  # a user's rule for sleep can leave a target unheard
                    self._log.note_deaths([])
        return news

    def _close_met_requests(self) -> None:
        """Closes the requests of nodes that are above the threshold again, by charging or by harvest."""
        for charger in self._chargers:
            if beam := charger.vehicle.beam:
                for node in self._requests.met_among(beam.capacities.keys()):
                    if self._requests.is_unserved(node):
                        self._requests.serve(node, self._first_visit_to(node))
                    self._requests.close(node)
        # A line only rises between two events, so nobody can tell that this is not done at the crossing.
        if self._state.network.harvest:
            for node in self._requests.met_among(self._requests.open.keys()):
                self._requests.close(node)

    def _first_visit_to(self, node: int) -> float:
        """The start of the earliest visit that is charging this node."""
        return min(
            charger.visit_start()
            for charger in self._chargers
            if charger.vehicle.beam and node in charger.vehicle.beam.capacities
        )

    def _handover(self, freed: list[Charger]) -> int:
        """Tells the chargers that wait for it, if another charger has let go of a node."""
        if not any(charger.has_let_go for charger in freed):
            return NO_NEWS
        return HANDOVER if any(charger.interests & HANDOVER for charger in self._chargers) else NO_NEWS


_PACKAGE = Path(__file__).parent.parent


class naming_failures:
    """A context that turns a failure into a RunError with the strategy, seed and time.

    It is cheap to enter again.
    """

    def __init__(self, strategy: str, seed: int, now: Callable[[], float]) -> None:
        self._run, self._now = f"strategy '{strategy}', seed {seed}", now

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is not None and isinstance(error, Exception | SystemExit):
            raise RunError(f"{self._run}, at {self._now():.10g} s: {_explain(error)}") from error


def _explain(error: BaseException) -> str:
    """The error, with the line of the user's own code that led to it."""
    if isinstance(error, RunError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if _PACKAGE not in Path(frame.filename).parents]
    own = [frame for frame in outside if "site-packages" not in frame.filename]
    frame = (own or outside or frames)[-1]
    return (
        f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno}, in {frame.name})"
    )
