# Cluster heads and a charger together, on the main scenario's networks with five times the traffic. The
# clusters that the charger serves also carry the data: each sends through its richest member that the charger
# can reach from the cluster's stop.
name: heads-and-charger
seeds: 10
horizon: 60 d

network:
  field: [200 m, 200 m]
  nodes: {layout: uniform, count: 100}
  battery: {initial: {uniform: [50 %, 100 %]}}
  traffic:
    rate: {lognormal: {mean: 35 kbit/s, sigma: 1}}
  radio: {range: 45 m}        # so the ways to a head and on to the sink may take several hops
  aggregation: {output: 10 %, cost: 5 nJ/bit}

chargers:
  power: 3 W

strategy_defaults:
  clusters: 20
  round: 1 h

strategies:
  fcm: {}                     # no heads, and so no aggregation
  kmeans-heads: {}            # heads, and no charger
  leach-charged: {from: fcm, heads: leach}
  kmeans-charged: {from: kmeans, heads: richest}
  fcm-charged: {from: fcm, heads: richest}
  # The rival without heads: every relay shrinks the data
  tree-charged: {from: fcm, routing: spanning_tree, aggregate: relays}
baseline: fcm
