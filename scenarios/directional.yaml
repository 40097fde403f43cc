# A dense field, charged through a beam of 60 degrees. Some twenty nodes are in range of a stop, and the beam
# covers a few of them. docs/chargers.md has the results, and says how beams are aimed.
name: directional
seeds: 30
horizon: 60 d

network:
  field: [100 m, 100 m]
  nodes: {layout: uniform, count: 100}
  battery: {capacity: 1 kJ, floor: 50 J, initial: {uniform: [50 %, 100 %]}}
  drain: {uniform: [1 mW, 5 mW]}    # fixed, so that no relay near the sink decides the lifetime alone

chargers:
  power: 3 W
  transfer:
    model: friis
    alpha: 36                       # as without a beam: the antenna has no gain
    beta: 30 m
    range: 27 m
    angle: 60 deg                   # the full width

strategy_defaults:
  clusters: 10

# Stops at plain centers, at each cluster's neediest node, at weighted centers, and at every node.
strategies: [none, kmeans, kmeans-neediest, hcm, fcm, every-node]
baseline: kmeans

# To see how much the width matters:
# sweep: {chargers.transfer.angle: [30 deg, 60 deg, 120 deg, 360 deg]}
