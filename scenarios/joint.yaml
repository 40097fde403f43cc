# The main scenario's networks, where strategies may also choose the routes. Each step down the list adds one
# thing. In the report, "Energy left at the end" shows why it pays: with fixed routes the first node dies
# while most batteries are half full.
name: joint
seeds: 10
horizon: 365 d
bound: true                   # each strategy gets the bound that fits its routes

network:
  field: [200 m, 200 m]
  nodes: {layout: uniform, count: 100}
  battery:
    capacity: 10.8 kJ
    floor: 540 J
    initial: {uniform: [50 %, 100 %]}
  traffic:
    rate: {lognormal: {mean: 7 kbit/s, sigma: 1}}
  radio: {range: 45 m}
  routing: min_energy         # for strategies that do not choose their own

chargers:
  power: 3 W
  transfer: {model: friis, alpha: 36, beta: 30 m, range: 27 m}

strategy_defaults:
  clusters: 20

strategies:
  fcm: {}
  # The same charger, under routes that spare the emptier nodes
  fcm-aware: {from: fcm, routing: energy_aware}
  fcm-priced: {from: fcm, routing: priced}
  # The charger follows the prices too, and parks at the centers of 20 clusters
  kmeans-joint: {}
  hcm-joint: {}
  fcm-joint: {}
  # ... or at the neediest member of each
  kmeans-joint-neediest: {from: kmeans-joint, stop: neediest}
  fcm-joint-neediest: {from: fcm-joint, stop: neediest}
  # ... or at any node, or anywhere
  joint-nodes: {from: joint, method: nodes}
  joint: {}
  # All of those keep to the radio range. Radios that could reach the sink from anywhere would not need to relay
  fcm-direct: {from: fcm, routing: direct}
baseline: fcm
