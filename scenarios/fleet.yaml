# Three chargers share a field of four groups of nodes. They are slow, and a refill takes them off the
# field for a while, so it matters who goes where.
name: fleet
seeds: 30
horizon: 20 d

network:
  field: [600 m, 600 m]
  nodes: {layout: clustered, count: 120, groups: 4, spread: 70 m}
  battery:
    initial: {uniform: [50 %, 100 %]}
  traffic:
    rate: {lognormal: {mean: 140 kbit/s, sigma: 0.5}}
    load: 80 %                # of the chargers' 15 W in every seed, or the draw would decide who survives
  radio: {range: 130 m}

chargers:
  count: 3
  speed: 0.25 m/s
  capacity: 108 kJ
  move_cost: 5 J/m
  refill: 50 W                # 36 minutes from empty
  transfer: {model: contact, received: 5 W}

strategy_defaults:
  clusters: 8
  service: members

strategies:
  none: {}
  kmeans: {}                  # pooled: any charger takes any cluster's trip
  hcm: {}
  fcm: {}
  hcm-territory: {from: hcm, fleet: territory}
  fcm-territory: {from: fcm, fleet: territory}    # a free charger helps with nodes near the border
  edf: {}
  njnp: {}
  periodic-tsp: {}
baseline: kmeans
