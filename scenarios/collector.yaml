# A slow charger that also carries the data. Nodes keep what they sense until it parks nearby, and it has to be
# back at the sink every hour. Driving past all 100 nodes takes nearly that long, which leaves next to no time
# to charge. Ten stops leave most of the hour. Read each lifetime with the delay and the loss beside it.
name: collector
seeds: 5
horizon: 30 d

network:
  field: [200 m, 200 m]
  nodes: {layout: uniform, count: 100}
  battery:
    capacity: 3 kJ
    floor: 150 J
    initial: {uniform: [50 %, 100 %]}
  traffic:
    rate: {lognormal: {mean: 24 kbit/s, sigma: 1}}
  buffer: 256 MB              # a node with a full buffer drops what is new
  radio:
    range: 45 m
    upload: 20 Mbit/s         # from the nodes of one stop together, to the charger

chargers:
  speed: 0.5 m/s
  power: 3 W
  transfer: {model: friis, alpha: 36, beta: 30 m, range: 27 m}

strategy_defaults:
  clusters: 10
  tour_every: 1 h

strategies:
  # Data flows to the sink at once, and the charger only charges
  static: {from: fcm, routing: energy_aware}
  # A parked charger is one more sink
  live: {from: fcm, routing: energy_aware, collect: live}
  # Data waits for the tour, which stops at every node
  every-node: {collect: buffered}
  # ... or at the ten with the least time to live, chosen anew for each tour, which needs no clusters
  neediest: {method: neediest_nodes, collect: buffered, recluster_every: 1 h}
  # ... or at the centers of ten hard or fuzzy clusters
  hcm: {collect: buffered}
  fcm: {collect: buffered}
baseline: every-node
