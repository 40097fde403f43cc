# A wrsn scenario. Look it over with `wrsn check FILE`, and run it with `wrsn run FILE`.
# Quantities take units; a bare number is SI. Only network.nodes is required.

seeds: 5                      # each seed is another network, met by every strategy
horizon: 365 d                # a network still alive then is shown as "≥"
lifetime: first_death         # or coverage_lost, or {dead: 30 %}

network:
  field: [200 m, 200 m]
  # sink: [100 m, 100 m]      # the center by default; a list of places gives several
  nodes: {layout: uniform, count: 100}    # or clustered, grid, corridor, ring; or {file: nodes.csv}
  battery:
    capacity: 10.8 kJ
    floor: 540 J              # a node dies on reaching this
    initial: {uniform: [50 %, 100 %]}
  traffic:
    rate: {lognormal: {mean: 7 kbit/s, sigma: 1}}
  radio:
    range: 45 m
  routing: min_energy         # or min_hop, direct, energy_aware

chargers:
  count: 1
  speed: 5 m/s
  capacity: 108 kJ
  move_cost: 1 J/m
  power: 3 W                  # drawn while transmitting; what the nodes do not receive is lost
  transfer: {model: friis, alpha: 36, beta: 30 m, range: 27 m}    # or {model: contact, received: 3 W}

strategy_defaults:            # shared by the strategies that use them
  clusters: 20
  service: center             # use members where a center is out of the nodes' reach

strategies: [none, kmeans, hcm, fcm, edf]
baseline: kmeans

# sweep:                      # every combination is run
#   strategy_defaults.clusters: [10, 20, 40]
