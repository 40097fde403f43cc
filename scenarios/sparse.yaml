# 1 km² with contact charging. A cluster center reaches no node here, so clusters are served member by
# member. The charger is a slow ground robot: time spent driving is time not spent charging.
name: sparse
seeds: 30
horizon: 20 d

network:
  field: [1 km, 1 km]
  nodes: {layout: uniform, count: 100}
  battery:
    capacity: 10.8 kJ
    floor: 540 J
    initial: {uniform: [50 %, 100 %]}
  traffic:
    rate: {uniform: [5 kbit/s, 50 kbit/s]}
    load: 93 %                # of the charger's 5 W in every seed, or the draw would decide who survives
  radio: {range: 200 m}
  routing: min_energy

chargers:
  speed: 0.5 m/s
  capacity: 500 kJ
  move_cost: 5 J/m
  transfer: {model: contact, received: 5 W}

strategy_defaults:
  clusters: 5
  service: members

strategies: [none, kmeans, hcm, fcm, fcfs, edf, njnp, inma, mts, periodic-tsp]
baseline: kmeans
