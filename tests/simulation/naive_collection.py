"""The naive simulator where chargers collect data. It counts packets, and replays where the chargers went."""

import math
from collections import defaultdict, deque, namedtuple

from tests.simulation.naive import Naive


def place_of(charger, legs, depot, now):
    """Where a charger is parked, or None while it drives."""
    last = next((leg for leg in reversed(legs) if leg.charger == charger and leg.start_s <= now), None)
    if last is None:
        return tuple(depot)
    return (last.to_x_m, last.to_y_m) if last.end_s <= now else None


class NaiveLive(Naive):
    def follow(self, legs):
        self.legs, self.fixed = legs, self.sinks
        self.die_and_revive(0)
        return self

    def die_and_revive(self, now):
        """Asked after each step, and says whether routes must be built again."""
        fleet = range(self.chargers.get("count", 1))
        parked = [place_of(charger, self.legs, self.chargers["depot"], now) for charger in fleet]
        before, self.sinks = self.sinks, self.fixed + [place for place in parked if place]
        return super().die_and_revive(now) or before != self.sinks


class Queue:
    """Packets, as [when it was made, bits], first in and first out."""

    def __init__(self):
        self.packets, self.bits = deque(), 0

    def put(self, born, bits):
        self.packets.append([born, bits])
        self.bits += bits

    def take(self, wanted):
        while self.packets and wanted > 0:
            first = self.packets[0]
            bits = min(first[1], wanted)
            first[1], self.bits, wanted = first[1] - bits, self.bits - bits, wanted - bits
            if not first[1]:
                self.packets.popleft()
            yield first[0], bits


Sending = namedtuple("Sending", "charger place queue flow since until")


class NaiveBuffered(Naive):
    def replay(self, visits, legs, tours, calls, steps, step):
        """`tours` are (time, stops), and `calls` (time, charger, place)."""
        self.buffers = [Queue() for _ in self.places]
        self.sending, self.on_board = {}, defaultdict(list)  # by node, and by charger
        self.made = self.lost = self.arrived = self.waited = self.longest = 0
        tours, calls, hops = deque(tours), deque(calls), {}
        returns = deque(
            sorted((leg.end_s, leg.charger) for leg in legs if [leg.to_x_m, leg.to_y_m] in self.sinks)
        )
        for count in range(steps):
            start, end = count * step, (count + 1) * step
            middle = start + step / 2
            while returns and returns[0][0] < middle:
                self.deliver(*returns.popleft())
            while tours and tours[0][0] < middle:
                self.sinks = tours.popleft()[1]
                hops = self.route()
            while calls and calls[0][0] < middle:
                self.begin_upload(*calls.popleft(), hops, legs)

            self.sense(self.rates_at(middle), middle, step)
            drain = self.upload(hops, start, end)
            for visit in visits:
                if visit.arrived_s < end and visit.left_s > start:
                    self.charge(visit, min(end, visit.left_s) - max(start, visit.arrived_s))
            capacity = self.battery["capacity"]
            self.energy = [min(e - d * step, capacity) for e, d in zip(self.energy, drain, strict=True)]
            if self.die_and_revive(end):
                hops = self.route()
                self.after_deaths(hops)
        return self

    def sense(self, rates, now, step):
        for rate, sensors in zip(rates, self.sensors_of, strict=True):
            for node in sensors:
                if self.alive[node]:
                    self.made += rate * step
                    self.keep(node, now, rate * step)

    def keep(self, node, born, bits):
        kept = max(min(bits, self.network.get("buffer", math.inf) - self.buffers[node].bits), 0)
        self.lost += bits - kept
        if kept:
            self.buffers[node].put(born, kept)

    def begin_upload(self, now, charger, place, hops, legs):
        nodes = [node for node in hops if stop_of(node, hops) == place and self.buffers[node].bits]
        seconds = sum(self.buffers[node].bits for node in nodes) / self.radio["upload"]
        later = [leg.start_s for leg in legs if leg.charger == charger and leg.start_s >= now]
        for node in nodes:
            queue, self.buffers[node] = self.buffers[node], Queue()
            leaves = min(later, default=math.inf)
            self.sending[node] = Sending(charger, place, queue, queue.bits / seconds, now, leaves)

    def upload(self, hops, start, end):
        """Sends a step's worth of packets, and gives each node's drain."""
        flows = [0] * len(self.places)
        for node, sending in list(self.sending.items()):
            allowed = sending.flow * (min(end, sending.until) - sending.since)
            if end >= sending.until and sending.queue.bits - allowed < sending.flow * (end - start):
                allowed = math.inf  # it is short of time only by the error of the steps
            arriving = self.arriving(node, hops)
            for born, bits in sending.queue.take(allowed):
                self.on_board[sending.charger].append((born, bits * arriving))
                flows[node] += bits / (end - start)
            self.sending[node] = sending._replace(since=end)
            if end >= sending.until or not sending.queue.packets:
                self.stop_sending(node)
        sensors, self.sensors_of = self.sensors_of, [[node] for node in range(len(flows))]
        drain = self.drains(hops, flows)
        self.sensors_of = sensors
        return drain

    def stop_sending(self, node):
        packets = [*self.sending.pop(node).queue.packets, *self.buffers[node].packets]
        self.buffers[node] = Queue()
        for born, bits in packets:
            self.keep(node, born, bits)

    def after_deaths(self, hops):
        for node, up in enumerate(self.alive):
            if node in self.sending and stop_of(node, hops) != self.sending[node].place:
                self.stop_sending(node)
            if not up:
                self.lost += self.buffers[node].bits
                self.buffers[node] = Queue()

    def deliver(self, now, charger):
        for born, bits in self.on_board.pop(charger, []):
            self.arrived += bits
            self.waited += bits * (now - born)
            self.longest = max(self.longest, now - born)

    def longest_delay(self, now):
        queues = [*self.buffers, *(sending.queue for sending in self.sending.values())]
        held = [*(queue.packets for queue in queues), *self.on_board.values()]
        return max(self.longest, now - min((born for each in held for born, _ in each), default=math.inf))


def stop_of(node, hops):
    place = None
    while node in hops:
        place, node = hops[node]
    return place
