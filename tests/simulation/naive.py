"""A deliberately naive simulator: small fixed steps, plain Python, and none of the engine's physics.

It takes the scenario as a plain mapping in SI, and replays a run's visits.
"""

import itertools
import math


def received_power(transfer, distance):
    if transfer["model"] == "friis":
        reach = math.inf if transfer["range"] == "unlimited" else transfer["range"]
        return transfer["alpha"] / (distance + transfer["beta"]) ** 2 if distance <= reach else 0
    if transfer["model"] == "resonant":
        watts = transfer["power"] * (1 - 0.0377 * distance - 0.0958 * distance * distance)
        return watts if watts >= transfer["least"] else 0
    if transfer["model"] == "bell":  # a plug-in's
        own = transfer["parameters"]
        return own["watts"] / math.exp((distance / own["width"]) ** 2) if distance <= transfer["range"] else 0
    return transfer["received"] if distance < 1e-6 else 0


def is_lit(place, visit, angle):
    dx, dy = place[0] - visit.x_m, place[1] - visit.y_m
    ahead = dx * math.cos(visit.heading_rad) + dy * math.sin(visit.heading_rad)
    return ahead >= math.hypot(dx, dy) * math.cos(angle / 2) - 1e-6


class Naive:
    def __init__(self, data, places, energy, rates_at, sensors_of, harvest_at=None):
        """`rates_at(time)` gives each source's bit/s, and `sensors_of[source]` the nodes that report it.

        `harvest_at(time)` gives each node's watts.
        """
        self.harvest_at, self.harvested = harvest_at, 0
        self.network, self.chargers = data["network"], data["chargers"]
        self.radio, self.battery = self.network["radio"], self.network["battery"]
        self.sinks = self.network["sink"]
        self.places, self.energy = places, list(energy)
        self.rates_at, self.sensors_of = rates_at, sensors_of
        self.alive = [True] * len(places)
        self.asleep_at, self.asleep = None, set()  # a function of the time gives the nodes that sleep
        self.died = [math.nan] * len(places)
        self.beams = {}  # by the visit and who is alive
        self.transmitted = self.downtime = self.delivered = self.offered = 0

    def send_cost(self, here, there):
        distance = math.dist(here, there)
        amplifier = max(self.radio["free_space"] * distance**2, self.radio["multipath"] * distance**4)
        return self.radio["transmit"] + amplifier

    def loss(self, here, there):
        """The chance that an attempt fails."""
        given, distance = self.radio.get("loss", "0 %"), math.dist(here, there)
        if isinstance(given, str):
            return float(given[:-1]) / 100
        points = [(point["distance"], float(point["loss"][:-1]) / 100) for point in given]
        for (near, low), (far, high) in itertools.pairwise(points):
            if near <= distance <= far:
                return low + (high - low) * (distance - near) / (far - near)
        return points[0][1] if distance < points[0][0] else points[-1][1]

    def attempts(self, here, there):
        """Counted one by one: how many a packet takes on average, and the chance that one succeeds."""
        loss, attempts, waiting = self.loss(here, there), 0, 1
        for _ in range(self.radio.get("retries", 200) + 1):
            attempts, waiting = attempts + waiting, waiting * loss
            if not waiting:
                break
        return attempts, 1 - waiting

    def arriving(self, node, hops):
        share = float(node in hops)
        while node in hops:
            there, other = hops[node]
            share, node = share * self.attempts(self.places[node], there)[1], other
        return share

    def link_cost(self, node, there, other):
        attempts, success = self.attempts(self.places[node], there)
        return self.cost_of_an_attempt(node, there, other) * attempts / success

    def cost_of_an_attempt(self, node, there, other):
        send = self.send_cost(self.places[node], there)
        receive = 0 if other is None else self.radio["receive"]
        if self.network["routing"] == "min_energy":
            return send + receive
        if self.network["routing"] in ("energy_aware", "priced"):
            power = 4 if self.network["routing"] == "priced" else 1
            left = [max(energy - self.battery["floor"], 1e-9) ** power for energy in self.energy]
            return send / left[node] + (0 if other is None else receive / left[other])
        return 1

    def route(self):
        """Bellman-Ford. Gives node -> (place of the next hop, the next node or None for a sink)."""
        rule, live = self.network["routing"], [node for node, up in enumerate(self.alive) if up]
        live = [node for node in live if node not in self.asleep]
        reach = math.inf if rule == "direct" else self.radio["range"]
        best, hops = {}, {}
        for _ in live:
            for node in live:
                choices = [(sink, None) for sink in self.sinks]
                choices += [(self.places[other], other) for other in best if other != node]
                for there, other in choices:
                    distance = math.dist(self.places[node], there)
                    offer = (self.link_cost(node, there, other) + best.get(other, (0,))[0], distance)
                    if distance <= reach and offer < best.get(node, (math.inf,)):
                        best[node], hops[node] = offer, (there, other)
        return hops

    def drains(self, hops, rates):
        """Follow every stream of data, hop by hop."""
        if "drain" in self.network:
            return [self.network["drain"] if up else 0 for up in self.alive]
        drain = [self.radio["idle"] if up else 0 for up in self.alive]
        for node in self.asleep:
            drain[node] = self.radio["sleep"] * self.alive[node]
        for rate, sensors in zip(rates, self.sensors_of, strict=True):
            for node in sensors:
                flow = rate
                while flow and node in hops:
                    there, other = hops[node]
                    attempts, success = self.attempts(self.places[node], there)
                    drain[node] += flow * attempts * self.send_cost(self.places[node], there)
                    if other is not None:
                        drain[other] += flow * attempts * self.radio["receive"]
                    node, flow = other, flow * success
        return drain

    def routes_last(self, every, drain):
        """Priced routes stand for the most twelfths of `every` that fit into an eighth of every life."""
        if self.network["routing"] != "priced":
            return every
        lives = [(e - self.battery["floor"]) / d for e, d in zip(self.energy, drain, strict=True) if d]
        fitting = [k for k in range(1, 13) if all(k * every / 12 <= life / 8 for life in lives)]
        return max(fitting, default=1) * every / 12

    def beam(self, visit):
        """The watts that each node receives, and those that the charger pays."""
        kinds = self.chargers if isinstance(self.chargers, list) else [self.chargers]
        own = [kind for kind in kinds for _ in range(kind.get("count", 1))][visit.charger]
        transfer, power = own["transfer"], own.get("power")
        watts = [received_power(transfer, math.dist(place, (visit.x_m, visit.y_m))) for place in self.places]
        watts = [
            w if up or "revive_at" in self.battery else 0 for w, up in zip(watts, self.alive, strict=True)
        ]
        if "angle" in transfer:
            watts = [
                w * is_lit(at, visit, transfer["angle"]) for w, at in zip(watts, self.places, strict=True)
            ]
        if power is not None and sum(watts) > power:
            watts = [w * power / sum(watts) for w in watts]
        share = getattr(visit, "power_share", 1)
        return [share * w for w in watts], share * (sum(watts) if power is None else power)

    def charge(self, visit, seconds):
        key = visit.Index, *self.alive
        if key not in self.beams:
            self.beams[key] = self.beam(visit)
        watts, paid = self.beams[key]
        self.transmitted += paid * seconds
        self.energy = [energy + w * seconds for energy, w in zip(self.energy, watts, strict=True)]

    def harvest(self, watts, drain, seconds):
        """Before any charger, and as far as there is room by the end of the step."""
        for node, up in enumerate(self.alive):
            if up or "revive_at" in self.battery:
                room = self.battery["capacity"] - self.energy[node] + drain[node] * seconds
                taken = min(watts[node] * seconds, room)
                self.energy[node] += taken
                self.harvested += taken

    def run(self, visits, steps, step):
        visits, active, known, hops = (
            sorted(visits, key=lambda visit: -visit.arrived_s),
            [],
            None,
            self.route(),
        )
        every, due = self.network.get("reroute_every"), 0
        for count in range(steps):
            start, end = count * step, (count + 1) * step
            rates = self.rates_at(start + step / 2)
            if self.asleep_at and self.asleep != self.asleep_at(start + step / 2):
                self.asleep, known = self.asleep_at(start + step / 2), None
                hops = self.route()
            if every and start >= due:
                hops = self.route()
                due += self.routes_last(every, self.drains(hops, rates))
            if known != (hops, rates, self.alive):
                known, drain = (hops, rates, list(self.alive)), self.drains(hops, rates)
                missed = [
                    math.prod(1 - self.arriving(node, hops) for node in sensors)
                    for sensors in self.sensors_of
                ]
            self.offered += sum(rates) * step
            self.delivered += (
                sum(rate * (1 - share) for rate, share in zip(rates, missed, strict=True)) * step
            )
            self.downtime += self.alive.count(False) * step

            while visits and visits[-1].arrived_s < end:
                active.append(visits.pop())
            active = [visit for visit in active if visit.left_s > start]
            if self.harvest_at:
                self.harvest(self.harvest_at(start + step / 2), drain, step)
            for visit in active:
                self.charge(visit, min(end, visit.left_s) - max(start, visit.arrived_s))
            capacity = self.battery["capacity"]
            self.energy = [
                min(energy - d * step, capacity) for energy, d in zip(self.energy, drain, strict=True)
            ]
            if self.die_and_revive(end):
                hops = self.route()
        return self

    def die_and_revive(self, now):
        before = list(self.alive)
        for node, energy in enumerate(self.energy):
            if self.alive[node] and energy <= self.battery["floor"]:
                self.alive[node], self.energy[node] = False, self.battery["floor"]
                self.died[node] = now if math.isnan(self.died[node]) else self.died[node]
            elif not self.alive[node] and energy >= self.battery.get("revive_at", math.inf):
                self.alive[node] = True
        return before != self.alive


def drive(chargers, legs, visits, steps, step):
    """Replay one charger. Gives the least energy that it had to spare, and the joules spent hovering.

    Needs a set `power`. The charger is taken to refill whenever it is idle at the depot.
    """
    depot, capacity = tuple(chargers["depot"]), chargers["capacity"]
    place, energy, least, hovered, at_home = depot, capacity, math.inf, 0, 0
    for count in range(steps):
        now = (count + 0.5) * step
        leg = next((leg for leg in legs if leg.start_s <= now < leg.end_s), None)
        charging = any(visit.arrived_s <= now < visit.left_s for visit in visits)
        if leg or charging:
            at_home = 0
        if leg:
            share = (now - leg.start_s) / (leg.end_s - leg.start_s)
            place = (
                leg.from_x_m + (leg.to_x_m - leg.from_x_m) * share,
                leg.from_y_m + (leg.to_y_m - leg.from_y_m) * share,
            )
            energy -= chargers["speed"] * chargers["move_cost"] * step
        else:
            place = next(((leg.to_x_m, leg.to_y_m) for leg in reversed(legs) if leg.end_s <= now), depot)
            if charging or place != depot:
                hovered += chargers["hover"] * step
                energy -= (chargers["hover"] + chargers["power"] * charging) * step
            elif isinstance(chargers["refill"], str):  # seconds, which the steps can miss by one
                at_home += step
                if at_home >= float(chargers["refill"].removesuffix(" s")) - step:
                    energy = capacity
            else:
                energy = min(capacity, energy + chargers["refill"] * step)
        least = min(least, energy - math.dist(place, depot) * chargers["move_cost"])
    return least, hovered
