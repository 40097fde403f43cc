# The classic set-up for cluster heads, with no charger: 100 nodes with 0.5 J, each of which has a packet of
# 4000 bits for a distant sink in every round. The report's "Nodes alive" is the usual figure.
name: leach
seeds: 10
horizon: 2000 rounds
run_until: horizon            # go on past the first death
metrics: [lifetime_s, half_dead_s, last_death_s]

network:
  round: 1 s                  # makes "round" a unit, in this file and in the results
  field: [100 m, 100 m]
  sink: [50 m, 175 m]
  nodes: {layout: uniform, count: 100}
  battery:
    capacity: 0.5 J
    floor: 0 J
    # advanced: {share: 20 %, factor: 4}      # two-level batteries, for the preset sep
  traffic: {rate: 4000 bit/round}
  radio: {range: unlimited, idle: 0 W}        # the default radio is the usual 50 nJ/bit, 10 pJ and 0.0013 pJ
  routing: direct
  aggregation: {output: max, cost: 5 nJ/bit}  # a head sends one packet, however many it gets

strategy_defaults:
  clusters: 5                 # heads in a round, so p = 0.05
  join: nearest_or_sink

strategies:
  direct: {from: none}
  leach: {}
  leach-c: {}
  kmeans-heads: {}
  fcm-heads: {}
  # Heads win by shrinking data. So here is a rival that has none, and whose relays all shrink it.
  tree: {from: none, routing: spanning_tree, aggregate: relays, reroute_every: 1 round}
baseline: leach

report:
  labels: {direct: Direct, tree: Spanning tree}
  colors: {direct: gray, tree: black}
